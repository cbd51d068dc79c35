"""Every random draw in minirl, each a stated formula on `rng.random()`.

Nothing else is asked of a generator. So a seed gives the same run on every version
of Python, and a port can replay a recorded list of uniform numbers.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Protocol, TypeVar

T = TypeVar("T")


class Rng(Protocol):
    """A source of uniform numbers, such as `random.Random(seed)`."""

    def random(self) -> float:
        """Return a number u with 0 <= u < 1."""


def check_rng(rng: Rng) -> None:
    """Refuse anything that is not a generator, such as a bare seed."""
    if not hasattr(rng, "random"):
        raise ValueError(
            f"rng must be a generator, such as random.Random(0), not {rng!r:.40}"
        )


def uniform(low: float, high: float, rng: Rng) -> float:
    """Draw low + (high - low) u."""
    return low + (high - low) * rng.random()


def random_index(n: int, rng: Rng) -> int:
    """Draw floor(n u): one of 0 to n - 1, all equally likely."""
    return int(n * rng.random())


def weighted_index(probabilities: Sequence[float], rng: Rng) -> int:
    """Draw the first index at which the running total of probabilities exceeds u."""
    u, total = rng.random(), 0.0
    for i, p in enumerate(probabilities):
        total += p
        if u < total:
            return i
    # Rounding left the total just under 1.
    return max(i for i, p in enumerate(probabilities) if p > 0)


def index_from_totals(totals: Sequence[float], rng: Rng) -> int:
    """Draw as `weighted_index` does, from running totals kept for many draws."""
    return bisect_right(totals, rng.random(), hi=bisect_left(totals, totals[-1]))


def normal(rng: Rng) -> float:
    """Draw sqrt(-2 ln(1 - u1)) cos(2 pi u2), a standard normal (Box and Muller).

    Examples:
        >>> from random import Random
        >>> round(normal(Random(0)), 4)
        0.0964
    """
    radius = math.sqrt(-2.0 * math.log(1.0 - rng.random()))
    return radius * math.cos(math.tau * rng.random())


def shuffled(items: Sequence[T], rng: Rng) -> list[T]:
    """Copy `items`; for i from last down to 1, swap i with floor((i + 1) u)."""
    check_rng(rng)
    result = list(items)
    for i in range(len(result) - 1, 0, -1):
        j = random_index(i + 1, rng)
        result[i], result[j] = result[j], result[i]
    return result
