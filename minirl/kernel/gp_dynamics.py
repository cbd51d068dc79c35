"""Learning what one step does, by Gaussian-process regression."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

from minirl.approximation.kernels import Kernel
from minirl.kernel.dictionary import KernelDictionary, sparse_dictionary
from minirl.kernel.posterior import Equation, bayesian_regression, linear_variance
from minirl.learning.samples import ActionCount, check_actions_tried, check_samples
from minirl.numerics.checks import check_integer
from minirl.numerics.grid import check_point
from minirl.numerics.linear import Matrix, Vector, add_scaled, sparse_dot
from minirl.numerics.order import check_order
from minirl.numerics.sparse import SparseVector
from minirl.planning.simulator import Sample, State


class Forecast(NamedTuple):
    """What a model expects of one step.

    Attributes:
        reward: The mean reward.
        landings: Each is (p, means, variances): with probability p the next state is
            normal, independently along each axis. What p leaves over is an ending.
    """

    reward: float
    landings: Sequence[tuple[float, Vector, Vector]]


Dynamics = Callable[[State, int], Forecast]
"""A function from (s, a) to what a model expects of that step."""
Fit = tuple[float, Vector, Matrix, float, float]  # centre, w, C, scale, noise
Prediction = tuple[list[float], list[float]]  # each target's mean and variance
Regression = Callable[[State], Prediction]


def gp_dynamics(
    samples: Sequence[Sample],
    kernel: Kernel,
    n_actions: ActionCount,
    *,
    threshold: float = 0.001,
) -> Dynamics:
    """Learn a function from (s, a) to a `Forecast`, by Gaussian-process regression.

    For each action, it regresses the reward, the ending (0 or 1), and the change along
    each axis. Each target's scale and noise maximise its evidence. A forecast's
    variance is that noise plus the posterior's, which grows far from the data. The
    reward is kept within the range seen. `n_actions` is a number or `mdp.n_actions`.
    Random jumps between discrete states over a fifth of their range apart are refused.

    Examples:
        >>> from minirl import gaussian_kernel
        >>> samples = [(x, 0, -1.0, 0.5 * x, False) for x in (0, 1, 2, 3)]
        >>> reward, [(p, mean, _)] = gp_dynamics(samples, gaussian_kernel(3), 1)(1.5, 0)
        >>> reward, p, round(mean[0], 2)
        (-1.0, 1.0, 0.75)
    """
    check_order("gp_dynamics", samples=samples, kernel=kernel, n_actions=n_actions)
    samples, models = check_samples(samples), []
    for taken in _check_moves(samples, n_actions):
        states = [sample.state for sample in taken]
        dictionary = sparse_dictionary(states, kernel, threshold=threshold)
        results = [(s, [r, 1.0 - done]) for s, _, r, _, done in taken]
        changes = [(s, change(s, s2)) for s, _, _, s2, done in taken if not done]
        move = gp_regression(changes, dictionary) if changes else None
        models.append((gp_regression(results, dictionary), move))
    rewards = [sample.reward for sample in samples]
    return partial(forecast, models, min(rewards), max(rewards))


def forecast(
    models: Sequence[tuple[Regression, Regression | None]],
    least: float,
    most: float,
    s: State,
    a: int,
) -> Forecast:
    """Put together the predictions of one action's regressions."""
    result, move = models[check_integer(a, "a", 0, len(models) - 1)]
    (reward, p), _ = result(s)
    reward = min(most, max(least, reward))  # or a plan would chase the overshoot
    if move is None:
        return Forecast(reward, [])
    changes, variances = move(s)
    means = add_scaled(check_point(s, "s", len(changes)), 1.0, changes)
    return Forecast(reward, [(min(1.0, max(0.0, p)), means, variances)])


def change(s: State, s2: State) -> list[float]:
    """Return s2 - s."""
    before = check_point(s, "a state")
    return add_scaled(check_point(s2, "a next state", len(before)), -1.0, before)


def gp_regression(
    pairs: Sequence[tuple[State, Vector]], dictionary: KernelDictionary
) -> Regression:
    """Return a function from x to the means and variances of fresh targets at x."""
    Z, m = [dictionary.z(x) for x, _ in pairs], len(dictionary.points)
    fits = [fit_target(Z, ys, m) for ys in zip(*(y for _, y in pairs))]
    return partial(gp_predict, dictionary, fits)


def fit_target(Z: list[SparseVector], ys: Vector, m: int) -> Fit:
    """Regress a target about its mean. One that never varies is taken as certain."""
    if min(ys) == max(ys):
        return ys[0], [], [], 0.0, 0.0
    centre = fmean(ys)
    equations = [Equation(z, y - centre, 1.0) for z, y in zip(Z, ys)]
    (w, C, *_), scale, noise = bayesian_regression(equations, m)
    return centre, w, C, scale, noise


def gp_predict(dictionary: KernelDictionary, fits: list[Fit], x: State) -> Prediction:
    z, novelty, means, variances = dictionary.z(x), dictionary.novelty(x), [], []
    for centre, w, C, scale, noise in fits:
        means.append(centre + sparse_dot(z.items(), w) if w else centre)
        share = linear_variance(C, z) + novelty if w else novelty
        variances.append(scale**2 * share + noise**2)
    return means, variances


def _check_moves(samples: list[Sample], n_actions: ActionCount) -> list[list[Sample]]:
    """Return each action's samples, if a normal distribution can describe them."""
    count = check_actions_tried(samples, n_actions)
    taken = [[sample for sample in samples if sample.action == a] for a in range(count)]
    moves = Counter(
        (tuple(check_point(s, "a state")), a, tuple(check_point(s2, "a next state")))
        for s, a, _, s2, done in samples
        if not done
    )
    axes = zip(*(x for s, _, s2 in moves for x in (s, s2)))
    far = [(max(axis) - min(axis)) / 5 for axis in axes]
    usual = {(s, a): s2 for (s, a, s2), n in moves.most_common()[::-1] if n > 1}
    for s, a, s2 in moves:
        if any(abs(x - y) > gap for x, y, gap in zip(usual.get((s, a), s2), s2, far)):
            raise ValueError(
                f"action {a} takes {s} either to {usual[s, a]} or to {s2}, and no "
                "normal distribution fits such jumps: for discrete states, use klspi"
            )
    return taken
