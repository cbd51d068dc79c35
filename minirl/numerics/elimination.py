"""Gaussian elimination for any square system, a singular one included."""

import math
from collections.abc import Callable
from operator import truediv

from minirl.numerics.checks import check_matrix, check_vector
from minirl.numerics.linear import (
    Matrix,
    Vector,
    add_scaled,
    argmax,
    combination,
    matvec,
    sparse_dot,
)
from minirl.numerics.tolerances import RANK_TOLERANCE, SLACK

Solver = Callable[[Vector], tuple[list[float], float]]
Row = dict[int, float]  # the entries that are not zero, by their places
# A pivot's place (i, j), the pivot, the rest of its row, and the rest of its column
# divided by the pivot.
Step = tuple[int, int, float, Row, Row]


def solve_linear(A: Matrix, b: Vector) -> list[float]:
    """Return an x with A x = b, or raise a ValueError if there is none.

    Where there are many, this is the one that a vanishing ridge term would pick: an
    unknown whose row is empty gets 0, and unknowns that do the same job share it.
    Rescaling an unknown together with its equation rescales its answer and no other.

    Examples:
        >>> [round(x, 6) for x in solve_linear([[2, 1], [1, 3]], [5, 10])]
        [1.0, 3.0]
        >>> solve_linear([[1, 1, 0], [1, 1, 0], [0, 0, 0]], [4, 4, 0])
        [2.0, 2.0, 0.0]
    """
    b = check_vector(b, "b")
    A = check_matrix(A, "A", len(b), len(b))
    sizes = [abs(row[i]) or max(map(abs, row)) or 1.0 for i, row in enumerate(A)]
    scales = list(map(math.sqrt, sizes))
    x, missed = factor(A, scales)[0](b)
    if not all(map(math.isfinite, x)):
        raise ValueError("the solution of A x = b is too large for a float")
    absurd = any(y and not any(row) for row, y in zip(A, b))  # 0 = y, in any units
    if absurd or missed > SLACK * max(map(abs, map(truediv, b, scales))):
        raise ValueError("A x = b has no solution: its equations contradict each other")
    return x


def factor(A: Matrix, scales: Vector) -> tuple[Solver, Matrix]:
    """Return a function from b to (x, the worst equation's miss), and A's null space.

    A[i][j] is measured against scales[i] * scales[j]. A scale of 0 leaves out that
    equation and sets that unknown to 0; the null space lists only the other unknowns.
    """
    used = [i for i, scale in enumerate(scales) if scale]
    steps = eliminate([scaled_row(A[i], scales[i], scales, used) for i in used])
    singular = len(steps) < len(used)
    free, shorten = minimum_norm(steps, len(used)) if singular else ([], list)

    def solve(b: Vector) -> tuple[list[float], float]:
        x, missed = substitute(steps, [b[i] / scales[i] for i in used])
        found = {i: value / scales[i] for i, value in zip(used, shorten(x))}
        return [found.get(i, 0.0) for i in range(len(b))], missed

    return solve, free


def scaled_row(row: Vector, own: float, scales: Vector, used: list[int]) -> Row:
    return {j: row[t] / own / scales[t] for j, t in enumerate(used) if row[t]}


def eliminate(M: list[Row]) -> list[Step]:
    """Pivot on the largest entry (complete pivoting) until M holds only rounding.

    Each step takes a row and a column out of M. The number of steps is M's rank.
    """
    steps, largest = [], list(map(size, M))
    while max(largest, default=0.0) > RANK_TOLERANCE:
        i = argmax(largest)
        j = next(j for j, entry in M[i].items() if abs(entry) == largest[i])
        pivot, row, M[i], largest[i] = M[i].pop(j), M[i], {}, 0.0
        multiples = {k: other.pop(j) / pivot for k, other in enumerate(M) if j in other}
        for k, multiple in multiples.items():
            other = M[k]
            for t, entry in row.items():
                other[t] = other.get(t, 0.0) - multiple * entry
            largest[k] = size(other)
        steps.append((i, j, pivot, row, multiples))
    return steps


def size(row: Row) -> float:
    return max(map(abs, row.values()), default=0.0)


def substitute(steps: list[Step], b: list[float]) -> tuple[list[float], float]:
    """Use up b to solve M x = b, with the free unknowns at 0. Say what is left of b."""
    x = [0.0] * len(b)
    for i, j, _, _, multiples in steps:
        x[j], b[i] = b[i], 0.0
        for k, multiple in multiples.items():
            b[k] -= multiple * x[j]
    for _, j, pivot, row, _ in reversed(steps):
        x[j] = (x[j] - sparse_dot(row.items(), x)) / pivot
    return x, max(map(abs, b), default=0.0)


def minimum_norm(
    steps: list[Step], n: int
) -> tuple[Matrix, Callable[[Vector], Vector]]:
    """Return M's null space, and a function that moves x along it into M's range.

    There x is orthogonal to the null space of the transpose. In least squares that
    holds the mixes of features that are 0 on the data, so x is as short as can be.
    """

    def units(taken: set[int]) -> list[list[float]]:
        return [[float(i == j) for i in range(n)] for j in range(n) if j not in taken]

    free, relations = units({s[1] for s in steps}), units({s[0] for s in steps})
    for u, v in zip(free, relations):
        for i, j, pivot, row, multiples in reversed(steps):
            u[j] = -sparse_dot(row.items(), u) / pivot
            v[i] = -sparse_dot(multiples.items(), v)
    overlaps = eliminate([dict(enumerate(matvec(free, v))) for v in relations])

    def shorten(x: Vector) -> Vector:
        amounts, _ = substitute(overlaps, matvec(relations, x))
        return add_scaled(x, -1.0, combination(amounts, free))

    return free, shorten
