"""Vectors kept without their zeros, as (index, value) pairs or as a dict of them."""

import math
from collections.abc import Iterable

from minirl.numerics.tolerances import ROUNDING

Pairs = Iterable[tuple[int, float]]
SparseVector = dict[int, float]
Rows = list[list[float]] | dict[int, list[float]]


def square(z: SparseVector) -> float:
    """Return z . z."""
    return (length := math.hypot(*z.values())) * length


def dense(z: SparseVector, size: int) -> list[float]:
    """Return z with its zeros."""
    return [z.get(j, 0.0) for j in range(size)]


def combine(parts: Iterable[tuple[float, Pairs]]) -> list[tuple[int, float]]:
    """Return the sum of scale * x over the parts (scale, x), each index listed once."""
    total: SparseVector = {}
    for scale, x in parts:
        for i, value in x:
            total[i] = total.get(i, 0.0) + scale * value
    return list(total.items())


def sparse_add(u: SparseVector, scale: float, v: SparseVector) -> SparseVector:
    """Return u + scale * v, without the entries that are mere rounding beside u."""
    total = u | {j: u.get(j, 0.0) + scale * x for j, x in v.items()}
    tiny = ROUNDING * math.hypot(*u.values())
    return {j: x for j, x in total.items() if abs(x) > tiny}


def add_outer(A: Rows, z: Pairs, x: Pairs) -> None:
    """Add z x^T to A."""
    for i, zi in z:
        row = A[i]
        for j, xj in x:
            row[j] = row[j] + zi * xj  # quicker than +=
