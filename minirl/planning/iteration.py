"""Generalised policy iteration: the loop that every kind of policy iteration shares."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from minirl.numerics.errors import ConvergenceError
from minirl.numerics.linear import Vector
from minirl.numerics.records import Progress
from minirl.numerics.tolerances import TIE

Actions = TypeVar("Actions")
Estimate = TypeVar("Estimate")

UNSETTLED = (
    "the policy is still changing at max_iterations={}. Raise that or, if the values "
    "are fitted to samples, use more samples, fewer features or a ridge"
)


def iterate_policies(
    evaluate: Callable[[Actions], Estimate],
    improve: Callable[[Actions, Estimate], Actions],
    policy: Actions,
    max_iterations: int,
    progress: Progress | None = None,
) -> tuple[Estimate, Actions, int, int]:
    """Evaluate a policy and improve it, until a policy comes back.

    Returns:
        The last estimate, the policy that improves on it, the number of evaluations,
        and how many policies take turns for ever, which is 1 at convergence.

    Examples:
        >>> iterate_policies(lambda p: 10 * p, lambda p, v: min(p + 1, 2), 0, 100)
        (20, 2, 3, 1)
    """
    seen = []
    for iteration in range(1, max_iterations + 1):
        seen.append(policy)
        estimate = evaluate(policy)
        policy = improve(policy, estimate)
        if progress:
            progress(1.0 if policy in seen else iteration / max_iterations)
        if policy in seen:
            return estimate, policy, iteration, iteration - seen.index(policy)
    raise ConvergenceError(UNSETTLED.format(max_iterations))


def improve_actions(
    actions: Sequence[int], q: Iterable[Vector], margin: float
) -> list[int]:
    """Switch each action to the best in its row of q, if that gains over `margin`."""
    return [
        a if row[a] >= max(row) - margin else row.index(max(row))
        for a, row in zip(actions, q)
    ]


def tie_margin(q: Iterable[Vector]) -> float:
    """Return the gain that may be only the rounding of a kernel method's solve."""
    return 10 * TIE * max(abs(max(row)) for row in q)
