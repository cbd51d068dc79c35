"""Cholesky's factor L of a symmetric matrix, built one row at a time.

Each step skips the zeros that it finds. A narrow kernel links a state to few others,
and a table links it to none.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from minirl.numerics.linear import Matrix, Vector
from minirl.numerics.sparse import Pairs, SparseVector, dense, square

EPSILON = 1e-16  # of a float


def cholesky_row(L: Matrix, column: Pairs, own: float) -> tuple[list[float], float]:
    """Return what L L' = A gains when A gains a last `column` and diagonal entry `own`.

    That is (z, pivot): the new row of L is z followed by the pivot's square root. The
    column may leave out its first entries, if they are zeros.
    """
    z = substitute(L, column, own, {})
    return dense(z, len(L)), own - square(z)


def substitute(L: Matrix, b: Pairs, size: float, z: SparseVector) -> SparseVector:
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


def solve_each(L: Matrix, bs: Iterable[Vector]) -> Iterator[list[float]]:
    """Solve L L' x = b for each b."""
    m, upper = len(L), list(zip_longest(*L, fillvalue=0.0))
    for b in bs:
        z = dense(substitute(L, zip(range(m), b), math.hypot(*b[:m]), {}), m)
        yield dense(substitute(upper, [*enumerate(z)][::-1], math.hypot(*z), {}), m)
