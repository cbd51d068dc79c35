"""Dense vectors and matrices, as lists and lists of rows."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import starmap
from operator import indexOf, mul, sub

Vector = Sequence[float]  # a list of numbers
Matrix = Sequence[Sequence[float]]  # a list of rows of equal length

# A quicker dot product, from Python 3.12 on. It needs equal lengths.
sumprod: Callable[[Vector, Vector], float] | None = getattr(math, "sumprod", None)


def dot(u: Vector, v: Vector) -> float:
    """Return the sum of u[i] * v[i], as far as the shorter vector goes."""
    return sumprod(u, v) if sumprod and len(u) == len(v) else sum(map(mul, u, v))


def sparse_dot(x: Iterable[tuple[int, float]], w: Vector) -> float:
    """Return x . w, where x lists (index, value) pairs."""
    total = 0.0
    for i, value in x:
        total += value * w[i]
    return total


def add_scaled(u: Vector, scale: float, v: Vector) -> list[float]:
    """Return u + scale * v."""
    return [a + scale * b for a, b in zip(u, v)] if scale else [*u[: len(v)]]


def combination(amounts: Vector, vectors: Matrix) -> list[float]:
    """Return the sum of amounts[i] * vectors[i]."""
    return [dot(entries, amounts) for entries in zip(*vectors)]


def max_distance(u: Vector, v: Vector) -> float:
    """Return the largest of |u[i] - v[i]|."""
    return max(map(math.fabs, starmap(sub, zip(u, v, strict=True))))


def argmax(values: Vector) -> int:
    """Return the index of the largest value; a tie goes to the lowest index."""
    return indexOf(values, max(values))


def linspace(low: float, high: float, count: int) -> list[float]:
    """Return `count` evenly spaced numbers from `low` to `high`, both included."""
    fractions = [i / max(count - 1, 1) for i in range(count)]
    return [low * (1 - t) + high * t for t in fractions]


def transpose(A: Matrix) -> list[list[float]]:
    """Return the columns of A as rows."""
    return [list(column) for column in zip(*A)]


def matvec(A: Matrix, x: Vector) -> list[float]:
    """Return the vector A x."""
    return [dot(row, x) for row in A]


def matmul(A: Matrix, B: Matrix) -> list[list[float]]:
    """Return the matrix A B."""
    columns = transpose(B)
    return [matvec(columns, row) for row in A]
