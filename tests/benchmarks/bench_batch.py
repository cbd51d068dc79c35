"""Least-squares methods and discretising, mostly on the pendulum."""

import math
from functools import partial
from random import Random

import minirl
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


def mushroom():
    import numpy
    from mushroom_rl.algorithms.value import LSPI
    from mushroom_rl.environments import CartPole
    from mushroom_rl.features import Features
    from mushroom_rl.features.basis import GaussianRBF
    from mushroom_rl.policy import EpsGreedy

    samples, array = falls(8500), numpy.array
    # The peer bootstraps from an ending too, so endings go where every feature is 0.
    dataset = [
        (array(s), array([a]), r, array((99.0, 99.0) if done else s2), done, done)
        for s, a, r, s2, done in samples
    ]
    bumps = [GaussianRBF(array(centre), array([2.0, 2.0])) for centre in CENTRES]
    features = Features(basis_list=[lambda s: float(s[0] < 99), *bumps])
    shape = {"input_shape": (10,), "output_shape": (3,), "n_actions": 3}

    def theirs():
        policy = EpsGreedy(1.0)
        agent = LSPI(CartPole().info, policy, dict(shape), features=features)
        agent.fit(dataset)
        return agent.approximator.get_weights()

    def agree(ours, theirs):
        assert max_distance(ours.weights, theirs) < 1e-2

    return partial(fit_pendulum, samples), theirs, agree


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


JOBS = [
    Race("LSPI", "pendulum, 8,500 samples", "MushroomRL", mushroom, 3),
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
