"""Rasmussen and Kuss's policy iteration: a Gaussian process spreads the values."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from minirl.approximation.features import Sparse
from minirl.approximation.kernels import bell, check_widths
from minirl.approximation.models import Model
from minirl.approximation.value_function import Available, action_values, greedy, value
from minirl.kernel.gp_dynamics import Dynamics
from minirl.learning.samples import ActionCount
from minirl.numerics.checks import check_integer, check_list, check_number
from minirl.numerics.elimination import solve_linear
from minirl.numerics.grid import Point, check_point, check_points
from minirl.numerics.linear import Matrix, Vector, add_scaled, argmax, dot
from minirl.numerics.order import check_order
from minirl.numerics.records import Progress, short_repr
from minirl.planning.iteration import improve_actions, iterate_policies, tie_margin
from minirl.planning.simulator import State

MOST_SUPPORT = 2000  # each round solves a dense system of this size

Steps = list[tuple[float, list[float]]]  # for each action: R, and gamma [*W, p]


def expected_kernel(
    means: Vector, variances: Vector, points: Matrix, widths: Vector
) -> list[float]:
    """Return E[k(s', x)] for each point x, where s' is normal and k is Gaussian.

    On each axis, uncertainty widens the bump from l to b = sqrt(l^2 + variance), and
    lowers it by l / b.

    Examples:
        >>> expected_kernel([0.0], [16.0], [[0.0]], widths=[3.0])
        [0.6]
    """
    wider = [math.sqrt(w * w + variance) for w, variance in zip(widths, variances)]
    height = math.prod(w / b for w, b in zip(widths, wider))
    return [
        height * bell(math.hypot(*[(m - c) / b for m, c, b in zip(means, x, wider)]))
        for x in points
    ]


@dataclass(frozen=True)
class GPPlan:
    """A Q that looks one step ahead through a model. Its method `greedy` is the policy.

    Attributes:
        weights: The coefficient in V of each support point's kernel, then V's level.
        iterations: How many policies were evaluated.
        converged: Whether the last of them is greedy for its own V.
        cycle: How many policies take turns for ever: 1 if it converged.
    """

    model: Model = field(repr=False)
    weights: list[float]
    iterations: int
    converged: bool
    cycle: int
    available: Available | None = field(default=None, repr=False, kw_only=True)

    value, action_values, greedy = value, action_values, greedy
    __repr__ = short_repr


def gp_policy_iteration(
    dynamics: Dynamics,
    support: Sequence[Point],
    width: Point,
    gamma: float,
    n_actions: ActionCount,
    *,
    smoothing: float | None = None,
    max_iterations: int = 100,
    progress: Progress | None = None,
) -> GPPlan:
    """Run policy iteration on values that a Gaussian process spreads from `support`.

    V(x) = b + k(x) . c, where the c add up to 0, so the level b is never shrunk. Let
    K be the support's kernel matrix plus smoothing^2 I, W[i][j] the mean of k(s', x_j)
    after the policy's step from x_i, and p[i] its chance of going on. Each round solves
    (K - gamma W) c + (1 - gamma p) b = R, in about n^3 operations for n points.
    A next state whose mean is outside the support's box is moved to the box's edge.

    Args:
        dynamics: A function from (s, a) to a `Forecast`, such as `gp_dynamics` returns.
        support: The states whose Bellman equations are solved, at most 2,000. With
            1,000, a round takes about ten seconds.
        width: The Gaussian kernel's width, or one for each axis. One so narrow that
            next states fall between the support's kernels is refused.
        n_actions: A number, or a function from a state to how many it offers.
        smoothing: How far V may miss the support's values, as a share of their spread.
            The misses add up over the horizon, so it is 0.1 sqrt(1 - gamma) by default.

    Examples:
        >>> from minirl import Forecast
        >>> def dynamics(s, a):  # stay for 1, or leave for 20
        ...     return Forecast(20.0, []) if a else Forecast(1.0, [(1.0, [s], [0.0])])
        >>> plan = gp_policy_iteration(dynamics, [0.0], 1.0, 0.9, 2)
        >>> [round(q, 6) for q in plan.action_values(0.0)]
        [19.0, 20.0]
    """
    points, widths = _check_plan(dynamics, support, width, gamma, n_actions)
    offered = partial(count_actions, n_actions)
    encode = partial(expected_steps, dynamics, points, widths, gamma, offered)
    ahead = _check_reach([encode(x) for x in support])
    K = [[*expected_kernel(x, [0.0] * len(x), points, widths), 1.0] for x in points]
    if smoothing is None:  # never 0, or close points would be singular
        smoothing = 0.1 * math.sqrt(max(1 - gamma, 1e-4))
    for i, row in enumerate(K):
        row[i] += check_number(smoothing, "smoothing", 0, 1e6) ** 2

    def evaluate(actions: list[int]) -> list[float]:
        R, gamma_W = zip(*(steps[a] for steps, a in zip(ahead, actions)))
        A = [add_scaled(k, -1.0, row) for k, row in zip(K, gamma_W)]
        try:  # the last equation says that the c add up to 0
            return solve_linear([*A, [1.0] * len(K) + [0.0]], [*R, 0.0])
        except ValueError:
            raise ValueError(
                "no values fit the support points: narrow the width, or raise "
                "smoothing. With gamma = 1, every policy must reach an ending"
            ) from None

    def improve(actions: list[int], w: list[float]) -> list[int]:
        q = [[r + dot(row, w) for r, row in steps] for steps in ahead]
        return improve_actions(actions, q, tie_margin(q))

    first = [argmax([r for r, _ in steps]) for steps in ahead]
    limit = check_integer(max_iterations, "max_iterations", 1)
    w, _, iterations, cycle = iterate_policies(
        evaluate, improve, first, limit, progress
    )
    model = step_model(encode, len(w), max(map(len, ahead)))
    return GPPlan(model, w, iterations, cycle == 1, cycle, available=offered)


def expected_steps(
    dynamics: Dynamics,
    points: Matrix,
    widths: Vector,
    gamma: float,
    offered: Available,
    s: State,
) -> Steps:
    """Return each action's R, and its row of gamma W followed by gamma p."""
    box, steps = [(min(axis), max(axis)) for axis in zip(*points)], []
    for a in range(offered(s)):
        reward, landings = check_list(dynamics(s, a), "a forecast", 2)
        row = [0.0] * (len(points) + 1)
        for p, means, variances in landings:
            means = check_point(means, "a forecast's means", len(widths))
            variances = check_point(variances, "a forecast's variances", len(widths))
            check_number(min(variances), "a forecast's variances", 0)
            weight = gamma * check_number(p, "a forecast's probability", 0, 1)
            # Beyond the support V is a guess, and a plan would chase its overshoot.
            means = [min(max(m, low), high) for m, (low, high) in zip(means, box)]
            W = expected_kernel(means, variances, points, widths)
            row = add_scaled(row, weight, [*W, 1.0])
        steps.append((check_number(reward, "a forecast's reward"), row))
    return steps


def step_model(encode: Callable[[State], Steps], size: int, n_actions: int) -> Model:
    """Return the model of Q that looks one expected step ahead."""
    model = Model([0.0] * size, n_actions, encode, step_value, step_gradient)
    return model.made_by(step_model, encode, size, n_actions)


def step_value(w: Vector, steps: Steps, a: int) -> float:
    """Return Q(s, a) = R + gamma (W . c + p b)."""
    return steps[a][0] + dot(steps[a][1], w)


def step_gradient(w: Vector, steps: Steps, a: int) -> Sparse:
    return list(enumerate(steps[a][1]))


def count_actions(n_actions: ActionCount, s: State) -> int:
    count = n_actions(s) if callable(n_actions) else n_actions
    return check_integer(count, "n_actions", 1)


def _check_plan(
    dynamics: Dynamics,
    support: Sequence[Point],
    width: Point,
    gamma: float,
    n_actions: ActionCount,
) -> tuple[Matrix, Vector]:
    check_order(
        "gp_policy_iteration",
        dynamics=dynamics,
        support=support,
        width=width,
        gamma=gamma,
        n_actions=n_actions,
    )
    if not callable(dynamics):
        raise ValueError(
            "dynamics must be a function from (s, a) to a Forecast, not a "
            f"{type(dynamics).__name__}. To plan on an MDP, use bre_policy_iteration"
        )
    check_number(gamma, "gamma", 0, 1)
    points = check_points(support, "support")
    check_integer(len(points), "the number of support points", 1, MOST_SUPPORT)
    return points, check_widths(width, len(points[0]))


def _check_reach(ahead: list[Steps]) -> list[Steps]:
    """Where the kernels add up to much less than 1, V falls back to its level."""
    rows = [(i, row) for i, steps in enumerate(ahead) for _, row in steps]
    gaps = [i for i, (*W, p) in rows if sum(W) < 0.9 * p]
    if len(gaps) > len(rows) / 10:
        raise ValueError(
            f"the next states of support[{gaps[0]}] and others fall where the "
            "support's kernels don't reach: widen the width, or add support points"
        )
    return ahead
