"""The kernel methods. With a dictionary, their cost should follow the samples."""

import math
from functools import partial
from random import Random

import minirl
from tests.benchmarks.harness import Growth, Race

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


def scikit_learn(n):
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    rng = Random(0)
    X = [[rng.random()] for _ in range(n)]
    y = [math.sin(6 * x) + rng.gauss(0, 0.1) for [x] in X]
    samples = [(x, 0, r, None, True) for x, r in zip(X, y)]

    def ours():
        kernel = minirl.gaussian_kernel(0.2)
        v = minirl.gptd(samples, kernel, 0.9, noise=0.1, scale=1, threshold=1e-6)
        return [v.value(x) for x in X[:20]]

    def theirs():
        peer = GaussianProcessRegressor(kernels.RBF(0.2), alpha=0.01, optimizer=None)
        return peer.fit(X, y).predict(X[:20])

    def agree(ours, theirs):
        assert max(abs(ours - theirs)) < 1e-3

    return ours, theirs, agree


JOBS = [
    *(
        Race(
            "GPTD as regression",
            f"{n:,} samples",
            "scikit-learn, no dictionary",
            partial(scikit_learn, n),
        )
        for n in (300, 3000)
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
