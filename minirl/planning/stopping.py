"""What the methods that sweep have in common: a start, a tolerance and a budget."""

import math
from operator import itemgetter

from minirl.numerics.checks import check_integer, check_positive
from minirl.numerics.errors import ConvergenceError
from minirl.numerics.linear import Vector
from minirl.numerics.records import Progress
from minirl.planning.mdp import MDP

MOST_SWEEPS = 100_000
WINDOW = 100  # sweeps over which the rate of convergence is measured
EXACT = "use policy_iteration or evaluate_policy, which are exact"


def default_tolerance(mdp: MDP) -> float:
    """Return 1e-8, times the size of the largest mean reward if that is below 1."""
    return 1e-8 * min(1.0, max(abs(r) for steps in mdp.steps for r, _ in steps))


def lower_bound(mdp: MDP) -> float:
    """Return a number that no optimal value lies below, or 0 if gamma is 1.

    From below, the best action is the one whose successor was just updated, so good
    news crosses the whole model in one sweep.
    """
    worst = min(max(map(itemgetter(0), steps)) for steps in mdp.steps)
    return min(0.0, worst) / (1 - mdp.gamma) if mdp.gamma < 1 else 0.0


def has_stalled(changes: Vector, tol: float) -> bool:
    """Say whether the change is down to `tol`, or has failed to halve for long."""
    slow = len(changes) > WINDOW and changes[-1] > changes[-1 - WINDOW] / 2
    return slow or changes[-1] <= tol


def watch(
    changes: Vector, gamma: float, tol: float, most: int, progress: Progress | None
) -> None:
    """Report progress, and raise if the sweeps run out or plainly will."""
    _check_pace(changes, gamma, tol, most)
    if progress:
        progress(_digits_gained(changes[0], changes[-1], _goal(gamma, tol)))


def _goal(gamma: float, tol: float) -> float:
    return tol * (1 - gamma) / 2 if gamma < 1 else tol


def _digits_gained(first: float, now: float, goal: float) -> float:
    return max(0.0, math.log(first / now) / math.log(first / goal))


def _check_pace(changes: Vector, gamma: float, tol: float, most: int) -> None:
    sweeps, change = len(changes), check_no_overflow([changes[-1]])[0]
    if sweeps >= most:
        raise ConvergenceError(
            f"after {sweeps} sweeps a value still moved by {change:.3g}: "
            f"raise max_iterations or tol, or {EXACT}"
        )
    if sweeps >= 2 * WINDOW:
        rate = min(gamma, (change / changes[-1 - WINDOW]) ** (1 / WINDOW))
        if change * rate ** max(most, MOST_SWEEPS) > _goal(gamma, tol):
            raise ConvergenceError(
                f"gamma = {gamma} would take more than max_iterations sweeps: {EXACT}"
            )


def check_settings(mdp: MDP, tol: float | None, max_iterations: int) -> None:
    """Refuse a bad tol or cap, and a gamma at which rounding swamps the bound."""
    if not isinstance(mdp, MDP):
        raise ValueError(f"the first argument must be an MDP, not {mdp!r:.40}")
    if tol is not None:
        check_positive(tol, "tol")
    check_integer(max_iterations, "max_iterations", 1)
    if 1 - 1e-6 < mdp.gamma < 1:
        raise ConvergenceError(f"gamma = {mdp.gamma} is too near 1 for sweeps: {EXACT}")


def check_no_overflow(values: list[float]) -> list[float]:
    """Return the values, unless some have outgrown a float."""
    if not all(map(math.isfinite, values)):
        raise ValueError("the values are too large for a float: scale the rewards down")
    return values
