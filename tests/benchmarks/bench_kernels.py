"""The kernel methods. With a dictionary, their cost should follow the samples."""

import math
from functools import partial
from itertools import chain, compress
from random import Random
from warnings import catch_warnings

import minirl
from tests.benchmarks.harness import Growth, Race
from tests.kernel.examples import RIVER

KERNEL = minirl.gaussian_kernel([0.5, 2])


def falls(n):
    pendulum = minirl.Pendulum()
    policy = minirl.uniform_policy(pendulum)
    return minirl.collect_samples(pendulum, policy, Random(0), episodes=n // 5)[:n]


def on_samples(name, run, size=1000):
    return Growth(name, size, "samples", lambda n: partial(run, falls(n)))


def track(n):
    """The track of lesson 20, with the same shape at any number of states."""

    def move(s, step):
        cost, slips = (2 * s / n - 1.4) ** 2, [(0.25, -1), (0.5, 0), (0.25, 1)]
        landings = [(p, s + (step + slip) * n // 100) for p, slip in slips]
        return [(p, min(max(s2, 0), n - 1), -cost, False) for p, s2 in landings]

    return minirl.MDP([[move(s, -2), move(s, 2)] for s in range(n)], 0.9)


def on_track(name, run):
    def prepare(n):
        return partial(run, track(n), minirl.gaussian_kernel(0.15 * n), n)

    return Growth(name, 100, "states", prepare)


def drive(episodes):
    car, kernel = minirl.MountainCar(), minirl.gaussian_kernel([0.4, 0.035])
    settings = {"episodes": episodes, "epsilon": 0, "threshold": 0.3, "lam": 0}
    return lambda: minirl.gpsarsa(car, kernel, Random(0), **settings)


def learn_model(samples):
    return minirl.gp_dynamics(samples, minirl.gaussian_kernel([1, 4]), 3)


def plan(points):
    side = round(math.sqrt(points))
    support = minirl.lattice((-1.5, -4.5), (1.5, 4.5), side)
    widths, dynamics = [3 / (side - 1), 9 / (side - 1)], learn_model(falls(200))
    return partial(minirl.gp_policy_iteration, dynamics, support, widths, 0.95, 3)


def endings(X, y):
    """Rewards with nothing after them make GPTD a plain regression."""
    return [minirl.Sample(x, 0, r, None, True) for x, r in zip(X, y)], X, y


def wave(n):
    rng = Random(0)
    X = [[rng.random()] for _ in range(n)]
    y = [math.sin(6 * x) + rng.gauss(0, 0.1) for [x] in X]
    return *endings(X, y), 0.2, 0.1


def patients():
    """The diabetes data's body-mass index and blood pressure."""
    data = minirl.data.diabetes()
    X = [[x[2], x[3]] for x in data.X]
    return *endings(X, [(y - 152) / 77 for y in data.y]), [12.0, 40.0], 0.8


def river():
    """Whole trips down lesson 18's river, on which GPTD regresses the returns."""
    rng = Random(0)
    trips = [minirl.episode(RIVER, [0] * 50, rng) for _ in range(30)]
    samples = [step for trip in trips for step in trip]
    returns = [minirl.returns_to_go([x.reward for x in trip], 0.8) for trip in trips]
    return samples, [[x.state] for x in samples], [*chain(*returns)], 6.0, 0.3


def gaussian_process(width, noise=None):
    """Return scikit-learn's regressor. Without a noise, it fits that and the scale."""
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    kernel = kernels.RBF(width, "fixed")
    if noise:
        return GaussianProcessRegressor(kernel, alpha=noise**2, optimizer=None)
    white = kernels.WhiteKernel(noise_level_bounds=(1e-10, 1e5))
    return GaussianProcessRegressor(kernels.ConstantKernel() * kernel + white)


def agree(ours, theirs):
    assert max(abs(ours - theirs)) < 1e-3


def regressing(make, by_evidence):
    samples, X, y, width, noise = make()
    prior = {} if by_evidence else {"noise": noise, "scale": 1}

    def ours():
        kernel = minirl.gaussian_kernel(width)
        v = minirl.gptd(samples, kernel, 0.8, threshold=1e-6, **prior)
        return [v.value(x.state) for x in samples[:20]]

    def theirs():
        return gaussian_process(width, prior.get("noise")).fit(X, y).predict(X[:20])

    return ours, theirs, agree


def forecasting(make):
    """The peer fits a process to each action's change along each axis."""
    import numpy

    samples, width, n_actions = make()
    asked = [x.state for x in samples[:10]]

    def ours():
        kernel = minirl.gaussian_kernel(width)
        model = minirl.gp_dynamics(samples, kernel, n_actions, threshold=1e-6)
        forecasts = [model(s, a) for a in range(n_actions) for s in asked]
        return numpy.array([[r, p, *means] for r, [(p, means, _)] in forecasts])

    def regress(X, y):
        y, at = numpy.array(y, float), numpy.reshape(asked, (len(asked), -1))
        if y.min() == y.max():
            return numpy.full(len(at), y[0])
        with catch_warnings(action="ignore"):  # that pure noise gets the least scale
            peer = gaussian_process(width).fit(X, (y - y.mean()) / y.std())
        return y.mean() + y.std() * peer.predict(at, return_std=True)[0]

    def theirs():
        blocks, rewards = [], [x.reward for x in samples]
        for a in range(n_actions):
            s, _, r, s2, done = zip(*(x for x in samples if x.action == a))
            X, going = numpy.reshape(s, (len(s), -1)), ~numpy.array(done)
            moves = numpy.reshape([*compress(s2, going)], X[going].shape) - X[going]
            changes = numpy.transpose([regress(X[going], y) for y in moves.T])
            reward = regress(X, r).clip(min(rewards), max(rewards))
            means = numpy.reshape(asked, changes.shape) + changes
            blocks.append(numpy.c_[reward, regress(X, going).clip(0, 1), means])
        return numpy.vstack(blocks)

    def compare(ours, theirs):
        assert abs(ours - theirs).max() < 0.01

    return ours, theirs, compare


def puck():
    rng = Random(0)
    starts = [rng.uniform(-1, 1) for _ in range(40)]
    return (
        [minirl.Sample(s, 0, 0, rng.gauss(0.8 * s, 0.1), False) for s in starts],
        1,
        1,
    )


def walks():
    mdp = minirl.chain_walk(50)
    policy, rng = minirl.uniform_policy(mdp), Random(0)
    return minirl.collect_samples(mdp, policy, rng, episodes=30, max_steps=10), 6, 2


REGRESSIONS = {
    "300 samples": partial(wave, 300),
    "442 patients": patients,
    "30 trips on the river": river,
}
MODELS = {
    "40 slides of a puck": puck,
    "300 steps on a chain": walks,
    "250 steps of the pendulum": lambda: (falls(250), [1, 4], 3),
}

JOBS = [
    *(
        Race(method, name, "scikit-learn", partial(regressing, make, by_evidence))
        for method, by_evidence, more in [
            ("GPTD as regression", False, {"3,000 samples": partial(wave, 3000)}),
            ("GPTD choosing its prior", True, {}),
        ]
        for name, make in (REGRESSIONS | more).items()
    ),
    *(
        Race("GP dynamics", name, "scikit-learn", partial(forecasting, make))
        for name, make in MODELS.items()
    ),
    on_samples(
        "sparse_dictionary",
        lambda s: minirl.sparse_dictionary(
            [x.state for x in s], KERNEL, threshold=0.01
        ),
    ),
    on_samples("gptd", lambda s: minirl.gptd(s, KERNEL, 0.95, threshold=0.01)),
    Growth("gpsarsa, mountain car", 10, "episodes", drive),
    on_samples("klstd", lambda s: minirl.klstd(s, KERNEL, 0.95)),
    on_samples("klspi", lambda s: minirl.klspi(s, KERNEL, 0.95, 3, threshold=0.3)),
    on_track(
        "bre_gp, 10 chosen",
        lambda mdp, k, n: minirl.bre_gp(mdp, [1] * n, k, range(0, n, n // 10)),
    ),
    on_track(
        "bre_svr, all chosen",
        lambda mdp, k, n: minirl.bre_svr(mdp, [1] * n, k, range(n), tube=0.05),
    ),
    on_track(
        "bre_policy_iteration, 10 chosen",
        lambda mdp, k, n: minirl.bre_policy_iteration(mdp, k, range(0, n, n // 10)),
    ),
    on_samples("gp_dynamics", learn_model, 200),
    Growth("gp_policy_iteration", 16, "support points", plan),
]
