"""Gaussian elimination for any square system, a singular one included."""

import math
from collections.abc import Callable
from operator import truediv

from minirl.numerics.checks import check_matrix, check_vector
from minirl.numerics.linear import Matrix, Vector, add_scaled, combination, dot, matvec
from minirl.numerics.tolerances import RANK_TOLERANCE, SLACK

Solver = Callable[[Vector], tuple[list[float], float]]
# A pivot's place (i, j) in what was left of the matrix, the pivot, the rest of its row,
# and the rest of its column divided by the pivot.
Step = tuple[int, int, float, list[float], list[float]]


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
    steps = eliminate([[A[i][j] / scales[i] / scales[j] for j in used] for i in used])
    singular = len(steps) < len(used)
    free, shorten = minimum_norm(steps, len(used)) if singular else ([], list)

    def solve(b: Vector) -> tuple[list[float], float]:
        x, missed = substitute(steps, [b[i] / scales[i] for i in used])
        found = {i: value / scales[i] for i, value in zip(used, shorten(x))}
        return [found.get(i, 0.0) for i in range(len(b))], missed

    return solve, free


def eliminate(M: list[list[float]]) -> list[Step]:
    """Pivot on the largest entry (complete pivoting) until M holds only rounding.

    Each step takes a row and a column out of M. The number of steps is M's rank.
    """
    steps, largest = [], [max(map(abs, row)) for row in M]
    while M and max(largest) > RANK_TOLERANCE:
        i = largest.index(max(largest))
        j = list(map(abs, M[i])).index(largest.pop(i))
        pivot, row = M[i].pop(j), M.pop(i)
        multiples = [other.pop(j) / pivot for other in M]
        for k, multiple in enumerate(multiples):
            if multiple:
                M[k] = add_scaled(M[k], -multiple, row)
                largest[k] = max(map(abs, M[k]))
        steps.append((i, j, pivot, row, multiples))
    return steps


def substitute(steps: list[Step], b: list[float]) -> tuple[list[float], float]:
    """Use up b to solve M x = b, with the free unknowns at 0. Say what is left of b."""
    targets, x = [], [0.0] * (len(b) - len(steps))
    for i, _, _, _, multiples in steps:
        targets.append(b.pop(i))
        b = add_scaled(b, -targets[-1], multiples)
    for _, j, pivot, row, _ in reversed(steps):
        x.insert(j, (targets.pop() - dot(row, x)) / pivot)
    return x, max(map(abs, b), default=0.0)


def minimum_norm(
    steps: list[Step], n: int
) -> tuple[Matrix, Callable[[Vector], Vector]]:
    """Return M's null space, and a function that moves x along it into M's range.

    There x is orthogonal to the null space of the transpose. In least squares that
    holds the mixes of features that are 0 on the data, so x is as short as can be.
    """
    spare = range(n - len(steps))
    free = [[float(i == j) for i in spare] for j in spare]
    relations = [list(u) for u in free]
    for u, v in zip(free, relations):
        for i, j, pivot, row, multiples in reversed(steps):
            u.insert(j, -dot(row, u) / pivot)
            v.insert(i, -dot(multiples, v))
    overlaps = eliminate([matvec(free, v) for v in relations])

    def shorten(x: Vector) -> Vector:
        amounts, _ = substitute(overlaps, matvec(relations, x))
        return add_scaled(x, -1.0, combination(amounts, free))

    return free, shorten
