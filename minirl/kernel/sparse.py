"""Vectors kept without their zeros, and the matrix steps that can skip those.

A narrow kernel links a state to few others, and a table links it to none.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement, compress, islice, zip_longest

from minirl.numerics.linear import Matrix, Vector, dot
from minirl.numerics.tolerances import ROUNDING

SparseVector = dict[int, float]  # the entries that are not zero, by their places

EPSILON = 1e-16  # of a float
BLOCK = 50  # rows: enough for long dot products, and few enough to stay sparse
MOST_LINKS = 700  # entries in a row of a factor, whose cost grows with their cube


def square(z: SparseVector) -> float:
    """Return z . z."""
    return (length := math.hypot(*z.values())) * length


def sparse_add(u: SparseVector, scale: float, v: SparseVector) -> SparseVector:
    """Return u + scale * v, without the entries that are mere rounding beside u."""
    total = u | {j: u.get(j, 0.0) + scale * x for j, x in v.items()}
    tiny = ROUNDING * math.hypot(*u.values())
    return {j: x for j, x in total.items() if abs(x) > tiny}


def dense(z: SparseVector, size: int) -> list[float]:
    """Return z with its zeros."""
    return [z.get(j, 0.0) for j in range(size)]


def gram_matrix(pairs: Iterator[tuple[SparseVector, float]], size: int) -> Matrix:
    """Return the sum of h h' / d, as dot products of columns in a block of rows."""
    A = [[0.0] * size for _ in range(size)]
    while block := [(h, d**-0.5) for h, d in islice(pairs, BLOCK)]:
        used = set().union(*[h for h, _ in block])
        columns = [(j, [c * h.get(j, 0.0) for h, c in block]) for j in used]
        for (i, u), (j, v) in combinations_with_replacement(columns, 2):
            A[i][j] = A[j][i] = A[i][j] + dot(u, v)
    return A


def substitute(
    L: Matrix, b: Iterable[tuple[int, float]], size: float, z: SparseVector
) -> SparseVector:
    """Carry on solving a triangular L z = b, for each (i, b[i]) in turn.

    What is only rounding beside `size` counts as zero, so tails that fade do end.
    """
    for i, rest in b:
        row = L[i]
        for j, known in z.items():
            rest -= row[j] * known
        if not abs(rest) <= EPSILON * size:
            z[i] = rest / row[i]
    return z


def ridge_factor(A: Matrix, ridge: float) -> list[list[float]]:
    """Return the Cholesky factor of A + ridge I, skipping each row's leading zeros."""
    L: list[list[float]] = []
    for i, row in enumerate(A):
        first = next(compress(range(i), row), i)
        z = check_links(substitute(L, enumerate(row[first:i], first), row[i], {}))
        L.append([*dense(z, i), math.sqrt(row[i] + ridge - square(z))])
    return L


def solve_each(L: Matrix, bs: Iterable[Vector]) -> Iterator[list[float]]:
    """Solve L L' x = b for each b."""
    m, upper = len(L), list(zip_longest(*L, fillvalue=0.0))
    for b in bs:
        z = dense(substitute(L, zip(range(m), b), math.hypot(*b[:m]), {}), m)
        yield dense(substitute(upper, [*enumerate(z)][::-1], math.hypot(*z), {}), m)


def check_links(z: SparseVector) -> SparseVector:
    """Refuse a row that would make the work take many minutes."""
    if len(z) > MOST_LINKS:
        raise ValueError(
            f"one state is linked to over {MOST_LINKS} dictionary points: use a wider "
            "kernel or a higher threshold. In gptd, episodes that are cut off link "
            "their states too, and in klstd they don't"
        )
    return z
