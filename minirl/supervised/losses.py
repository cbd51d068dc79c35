"""Losses of the margin z = y f(x), and the weights and votes that each one implies."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import exp

from minirl.numerics.bisection import Solver, bisect
from minirl.numerics.checks import check_number, check_vector
from minirl.numerics.linear import Vector

LARGEST_VOTE = 256.0  # a loss that is still falling here is taken to fall for ever
FLAT = 1e-200  # slopes this small are about to underflow


@dataclass(frozen=True)
class Loss:
    """A decreasing function of the margin, with its derivative.

    Attributes:
        value: L(z).
        derivative: L'(z). It is checked against `value` at a few points.
        vote: The best vote as a function of the weighted error, if there is such a
            formula. Otherwise the vote is found by a line search.
        tail: A margin beyond which L' is a multiple of exp(-z), if there is one.
            Knowing it lets a long run carry on where exp(-z) would underflow.

    Examples:
        >>> loss = Loss(lambda z: max(0, 1 - z) ** 2, lambda z: -2 * max(0, 1 - z))
        >>> loss.value(-1), loss.derivative(-1)
        (4, -4)
    """

    value: Callable[[float], float]
    derivative: Callable[[float], float]
    vote: Callable[[float], float] | None = None
    tail: float = math.inf

    def __post_init__(self) -> None:
        for z in (-0.37, 0.0123, 0.61):  # unlikely places for a kink
            claimed = check_number(self.derivative(z), f"the derivative at {z}")
            measured = (self.value(z + 1e-6) - self.value(z - 1e-6)) / 2e-6
            if not math.isclose(claimed, measured, rel_tol=1e-3, abs_tol=1e-6):
                raise ValueError(
                    f"the derivative at {z} is given as {claimed:.4g}, "
                    f"but the slope of the loss there is {measured:.4g}"
                )


def adaboost_vote(error: float) -> float:
    """Return alpha = ln((1 - e) / e) / 2, which is infinite for an error of 0 or 1.

    Examples:
        >>> round(adaboost_vote(0.2), 4), adaboost_vote(0.5)
        (0.6931, 0.0)
    """
    e = check_number(error, "error", 0, 1)
    if e in (0, 1):
        return math.inf if e == 0 else -math.inf
    return (math.log(1 - e) - math.log(e)) / 2


def _exponential(z: float) -> float:
    return exp(-z)


def _exponential_derivative(z: float) -> float:
    return -exp(-z)


def _logistic(z: float) -> float:
    return max(-z, 0.0) + math.log1p(exp(-abs(z)))


def _logistic_derivative(z: float) -> float:
    # exp overflows just past 709, long after the 1 has stopped counting.
    return -1.0 / (1.0 + exp(z)) if z < 700.0 else -exp(-z)


exponential_loss = Loss(_exponential, _exponential_derivative, adaboost_vote, tail=0.0)
"""L(z) = exp(-z). Boosting with it is AdaBoost."""

logistic_loss = Loss(_logistic, _logistic_derivative, tail=40.0)
"""L(z) = ln(1 + exp(-z)), which makes the score an estimate of the log odds."""


def boosting_weights(margins: Vector, loss: Loss) -> list[float]:
    """Return W_i = -L'(z_i), scaled to sum to 1. They are all 0 if the loss is flat.

    Examples:
        >>> weights = boosting_weights([math.log(2), -math.log(2)], exponential_loss)
        >>> [round(w, 2) for w in weights]
        [0.2, 0.8]
    """
    margins = check_vector(margins, "margins")
    slopes = [loss.derivative(z) for z in lower_margins(margins, loss)]
    total = sum(_check_slopes(slopes, margins))
    return [slope / total for slope in slopes] if -total > FLAT else [0.0] * len(slopes)


def _check_slopes(slopes: Vector, margins: Vector) -> Vector:
    if not math.isfinite(sum(slopes)) or max(slopes) > 0:
        for z, slope in zip(margins, slopes):
            if not -math.inf < slope <= 0:
                raise ValueError(
                    f"the loss must decrease, but its derivative at {z:g} is {slope:g}"
                )
    return slopes


def bisection_vote(
    margins: Vector, agreements: Vector, loss: Loss, *, solve: Solver = bisect
) -> float:
    """Return the alpha >= 0 that minimises sum_i L(z_i + alpha u_i), for a convex L.

    The agreement u_i = y_i h(x_i) is 1 where the new stump is right and -1 where it
    is wrong. If the sum keeps falling as alpha grows, the vote is infinite.
    `solve(f, low, high)` finds the zero of its slope, once that is bracketed.

    Examples:
        >>> round(bisection_vote([0, 0, 0], [1, 1, -1], logistic_loss), 4)  # ln 2
        0.6931
    """
    margins = lower_margins(check_vector(margins, "margins"), loss)
    agreements = check_vector(agreements, "agreements", len(margins))
    derivative = loss.derivative

    @cache
    def slope(alpha: float) -> float:
        return sum([u * derivative(z + alpha * u) for z, u in zip(margins, agreements)])

    high = 1.0
    while slope(high) <= 0:
        high *= 2
        if high > LARGEST_VOTE:
            return math.inf
    return solve(slope, 0.0, high)


def lower_margins(margins: Vector, loss: Loss) -> Vector:
    """Lower margins that are all in the exponential tail. Their ratios of L' stay."""
    if any(z <= loss.tail for z in margins):
        return margins
    excess = min(margins) - loss.tail
    return [z - excess for z in margins]


def chance(loss: Loss, f: float) -> float:
    """Return the chance of +1 for which the score f has the least expected loss."""
    f = max(-LARGEST_VOTE, min(f, LARGEST_VOTE))  # exp could overflow
    up, down = abs(loss.derivative(-f)), abs(loss.derivative(f))
    return 0.5 if up == down else up / (up + down)
