"""The batch methods, proto-value functions and discretising."""

import math
from functools import partial
from random import Random

import minirl
import minirl.data
from minirl.numerics.linear import max_distance
from tests.benchmarks.harness import Growth, Race

PENDULUM, CAR = minirl.Pendulum(), minirl.MountainCar()
CENTRES = minirl.lattice((-math.pi / 4, -1), (math.pi / 4, 1), 3)
BUMPS = minirl.with_constant(minirl.radial_basis(CENTRES, 1))


def falls(n):
    policy = minirl.uniform_policy(PENDULUM)
    return minirl.collect_samples(PENDULUM, policy, Random(0), episodes=n // 6)[:n]


def fit_pendulum(samples):
    return minirl.lspi(samples, BUMPS, PENDULUM.gamma, 3)


def wander(mdp, steps):
    policy, rng, samples = minirl.uniform_policy(mdp), Random(0), []
    while len(samples) < steps:
        samples += minirl.episode(mdp, policy, rng, max_steps=steps)
    return samples[:steps]


def drives(n):
    def mostly_pump(s):
        return [0.7, 0.15, 0.15] if s[1] < 0 else [0.15, 0.15, 0.7]

    return minirl.collect_samples(CAR, mostly_pump, Random(0), episodes=n // 80)[:n]


def dataset(samples, gamma, n_actions, ending):
    """Return MushroomRL's forms of the samples and of the problem."""
    from mushroom_rl.core import MDPInfo
    from mushroom_rl.utils.spaces import Discrete
    from numpy import array, atleast_1d

    rows = [
        (atleast_1d(s), array([a]), r, atleast_1d(ending if done else s2), done, done)
        for s, a, r, s2, done in samples
    ]
    return rows, MDPInfo(None, Discrete(n_actions), gamma, math.inf)


# Each gives the samples, gamma, our features and the peer's, and a state at which the
# peer's are all 0. Its LSPI bootstraps from an ending too, so endings go there.
def pendulum_bumps():
    from mushroom_rl.features.basis import GaussianRBF
    from numpy import array

    bumps = [GaussianRBF(array(centre), array([2.0, 2.0])) for centre in CENTRES]
    basis = {"basis_list": [lambda s: float(s[0] < 99), *bumps]}
    return falls(8500), PENDULUM.gamma, BUMPS, basis, (99.0, 99.0)


def chain_quartic():
    from mushroom_rl.features.basis import PolynomialBasis

    samples = wander(minirl.chain_walk(20), 5000)
    basis = {"basis_list": PolynomialBasis.generate(4, 1)}
    return samples, 0.9, minirl.polynomials(4, 0, 19), basis, None


def lake_table():
    from mushroom_rl.features.tiles import Tiles

    samples, table = wander(minirl.frozen_lake(), 5000), [Tiles([0, 16], [16])]
    return samples, 0.95, minirl.lookup_table(16), {"tilings": table}, 99


def mushroom_lspi(problem, n_actions):
    from mushroom_rl.algorithms.value import LSPI
    from mushroom_rl.features import Features
    from mushroom_rl.policy import EpsGreedy

    samples, gamma, features, basis, ending = problem()
    rows, info = dataset(samples, gamma, n_actions, ending)
    shape = {"input_shape": (features.size,), "output_shape": (n_actions,)}
    shape["n_actions"] = n_actions

    def theirs():
        phi = Features(**basis)
        agent = LSPI(info, EpsGreedy(1.0), dict(shape), features=phi)
        agent.fit(rows)
        return agent

    def agree(ours, agent):
        for (s, *_), (x, *_) in zip(samples[::50], rows[::50]):
            q = agent.approximator.predict(agent.phi(x)).ravel()
            assert max_distance(ours.action_values(s), q) < 1e-3

    return partial(minirl.lspi, samples, features, gamma, n_actions), theirs, agree


def mushroom_fqi(problem, iterations=8):
    from mushroom_rl.algorithms.value import FQI
    from mushroom_rl.policy import EpsGreedy
    from numpy import array
    from sklearn.ensemble import ExtraTreesRegressor

    samples, gamma, n_actions = problem()
    rows, info = dataset(samples, gamma, n_actions, samples[0].state)
    trees = {"n_estimators": 10, "min_samples_split": 5, "random_state": 0}
    trees |= {"input_shape": rows[0][0].shape, "n_actions": n_actions}

    def ours():
        fit = minirl.extra_trees(Random(0), trees=10, min_split=5)
        return minirl.fitted_q_iteration(
            samples, fit, gamma, n_actions, iterations=iterations
        )

    def theirs():
        settings = iterations, dict(trees)
        agent = FQI(info, EpsGreedy(1.0), ExtraTreesRegressor, *settings, quiet=True)
        agent.fit(rows)
        return agent.approximator

    def agree(ours, theirs):  # the trees are random, so only on average
        values = theirs.predict(array([x for x, *_ in rows])).max(axis=1)
        gaps = [abs(ours.value(x.state) - v) for x, v in zip(samples, values)]
        assert sum(gaps) < 0.1 * sum(abs(values))

    return ours, theirs, agree


# Each gives the inputs, the targets, and what makes our features and the peer's.
def diabetes_plane():
    data = minirl.data.diabetes()
    box = [list(map(edge, zip(*data.X))) for edge in (min, max)]
    return data.X, data.y, partial(minirl.polynomials, 1, *box), list


def pendulum_quartic():
    from sklearn.preprocessing import PolynomialFeatures

    xs, _, ys, _, _ = map(list, zip(*falls(1000)))
    ours = partial(minirl.polynomials, 4, (-2, -6), (2, 6))
    return xs, ys, ours, lambda: [PolynomialFeatures(4)]


def wave_splines():
    from sklearn.preprocessing import SplineTransformer

    rng = Random(0)
    xs = [[0.0], [1.0], *[[rng.random()] for _ in range(1998)]]
    ys = [math.sin(12 * x) + rng.gauss(0, 0.3) for [x] in xs]
    ours = partial(minirl.cubic_splines, 0, 1, 20)
    return xs, ys, ours, lambda: [SplineTransformer(21, include_bias=False)]


def linear_regression(problem):
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline

    xs, ys, features, steps = problem()

    def theirs():
        model = LinearRegression()
        return (make_pipeline(*made, model) if (made := steps()) else model).fit(xs, ys)

    def agree(ours, theirs):
        assert max_distance(list(map(ours.value, xs)), theirs.predict(xs)) < 1e-6

    return lambda: minirl.least_squares(xs, ys, features()), theirs, agree


def arpack(problem, count):
    from scipy.sparse import csc_matrix
    from scipy.sparse.csgraph import laplacian
    from scipy.sparse.linalg import eigsh

    graph = minirl.state_graph(problem())

    def theirs():
        number = {s: i for i, s in enumerate(graph)}
        i, j = zip(*[(number[s], number[s2]) for s in graph for s2 in graph[s]])
        moves = csc_matrix(([1.0] * len(i), (i, j)), shape=(len(graph), len(graph)))
        L = laplacian(moves.maximum(moves.T)).tocsc()
        return L, sorted(eigsh(L, count, sigma=-0.01)[0])

    def agree(features, theirs):
        (L, values), vectors = theirs, zip(*map(features.dense, graph))
        for value, v in zip(values, vectors, strict=True):
            assert max_distance(L @ v, [value * entry for entry in v]) < 1e-9

    return partial(minirl.proto_value_functions, graph, count), theirs, agree


def open_field():
    return minirl.grid_world(["." * 15] * 14 + ["." * 14 + "G"], 0.9)


def races(method, peer, prepare, inputs, target=None):
    return [
        Race(method, name, peer, partial(prepare, *arguments), target)
        for name, *arguments in inputs
    ]


def evaluation(name, method):
    def prepare(n):
        samples = falls(n)
        return lambda: method(samples, BUMPS, PENDULUM.gamma)

    return Growth(name, 1000, "samples", prepare)


def lstd_for_q(n):
    samples, policy = falls(n), minirl.uniform_policy(PENDULUM)
    write = partial(minirl.sample_q_equations, samples, policy, BUMPS, 0.95, 3)
    return lambda: minirl.lstd(write())


def lstd_on_tiles(n):
    samples = minirl.collect_samples(
        CAR, lambda s: 2 * (s[1] >= 0), Random(0), episodes=n // 80
    )[:n]
    tiles = minirl.tile_coding(CAR.LOW, CAR.HIGH, 8, 4)
    return lambda: minirl.lstd(minirl.sample_equations(samples, tiles, CAR.gamma))


def lstd_on_model(write, n):
    chain, quartic = minirl.chain_walk(n, [n // 3]), minirl.polynomials(4, 0, n - 1)
    return lambda: minirl.lstd(write(chain, [0] * n, quartic))


def double_sampling(n):
    states, policy = [x.state for x in falls(n)], minirl.uniform_policy(PENDULUM)
    write = partial(minirl.double_sample_equations, PENDULUM, policy, BUMPS, states)
    return lambda: minirl.bellman_residual(write(Random(0)))


def regression(n):
    states, _, rewards, _, _ = zip(*falls(n))
    return partial(minirl.least_squares, states, rewards, BUMPS)


def dense_solve(entries):
    n, rng = round(math.sqrt(entries)), Random(0)
    A = [[rng.random() for _ in range(n)] for _ in range(n)]
    return partial(minirl.solve_linear, A, [1.0] * n)


def discretise(cells):
    grid = minirl.Grid(CAR.LOW, CAR.HIGH, round(math.sqrt(cells)))
    return lambda: minirl.discretise(CAR, grid, Random(0), samples=20)


BATCHES = [
    ("pendulum, 8,500 samples", pendulum_bumps, 3),
    ("chain, a quartic, 5,000 samples", chain_quartic, 2),
    ("lake, a table, 5,000 samples", lake_table, 4),
]
LOGS = [
    ("pendulum, 1,500 samples", lambda: (falls(1500), PENDULUM.gamma, 3)),
    ("mountain car, 2,000 samples", lambda: (drives(2000), CAR.gamma, 3)),
    ("chain, 1,000 samples", lambda: (wander(minirl.chain_walk(20), 1000), 0.9, 2)),
]
REGRESSIONS = [
    ("diabetes, 442 rows of 10", diabetes_plane),
    ("pendulum, a quartic, 1,000 rows", pendulum_quartic),
    ("a wave, 23 splines, 2,000 rows", wave_splines),
]
GRAPHS = [
    ("10 of three rooms", minirl.three_rooms, 10),
    ("20 of a field of 225", open_field, 20),
    ("5 of a chain of 200", partial(minirl.chain_walk, 200, [0]), 5),
]

JOBS = [
    *races("LSPI", "MushroomRL", mushroom_lspi, BATCHES, 3),
    *races("Fitted Q-iteration", "MushroomRL", mushroom_fqi, LOGS),
    *races("Least squares", "scikit-learn", linear_regression, REGRESSIONS),
    *races("Proto-value functions", "SciPy", arpack, GRAPHS),
    Growth("lspi", 1000, "samples", lambda n: partial(fit_pendulum, falls(n))),
    evaluation("lstd", minirl.lstd),
    Growth("lstd, for Q", 1000, "samples", lstd_for_q),
    Growth("lstd, tile coding", 2000, "samples", lstd_on_tiles),
    Growth(
        "lstd, model", 500, "states", partial(lstd_on_model, minirl.model_equations)
    ),
    Growth(
        "lstd, model, for Q",
        500,
        "states",
        partial(lstd_on_model, minirl.model_q_equations),
    ),
    evaluation("lspe", minirl.lspe),
    evaluation("bellman_residual", minirl.bellman_residual),
    evaluation("hybrid_least_squares", partial(minirl.hybrid_least_squares, xi=0.5)),
    evaluation("hybrid_fixed_point", partial(minirl.hybrid_fixed_point, xi=0.5)),
    Growth("double_sample_equations", 1000, "states", double_sampling),
    Growth("least_squares", 1000, "rows", regression),
    Growth("solve_linear (cubic in the unknowns)", 3600, "entries", dense_solve),
    Growth("collect_samples, pendulum", 3000, "samples", lambda n: partial(falls, n)),
    Growth("discretise, mountain car", 400, "cells", discretise),
]
