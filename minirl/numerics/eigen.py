"""Eigenvalues and eigenvectors of symmetric matrices."""

import math
from itertools import combinations
from operator import sub
from random import Random

from minirl.numerics.errors import ConvergenceError
from minirl.numerics.factorisation import qr
from minirl.numerics.linear import Matrix, Vector, dot, matmul, matvec
from minirl.numerics.sampling import uniform
from minirl.numerics.tolerances import ROUNDING, SLACK

SparseRows = list[list[tuple[int, float]]]  # (column, entry) pairs, diagonal included
Eigenpairs = tuple[list[float], list[list[float]]]  # values, and a unit vector for each
Interval = tuple[float, float]

MOST_ROUNDS = 500
SPARE_VECTORS = 4  # the last vectors of a block settle slowly, so carry extra ones
GROWTH = 1e10  # one round stretches a vector this much at most, which spares 6 digits
TOLERANCE = 1e-11


def symmetric_eigen(A: Matrix) -> Eigenpairs:
    """Return all eigenpairs of a small symmetric matrix, lowest first.

    This is the one-sided Jacobi method. Shift A until its eigenvalues are positive,
    and rotate pairs of rows until all are perpendicular. Each is then an eigenvector,
    as long as its eigenvalue.
    """
    shift = 2 * max(sum(map(abs, row)) for row in A) or 1.0
    rows = [[a + shift * (i == j) for j, a in enumerate(A[i])] for i in range(len(A))]
    settled = False
    while not settled:
        settled = True
        for i, j in combinations(range(len(A)), 2):
            u, v = rows[i], rows[j]
            if abs(overlap := dot(u, v)) > ROUNDING * shift * shift:
                gap = math.hypot(*v) ** 2 - math.hypot(*u) ** 2
                angle = math.atan(2 * overlap / gap) / 2 if gap else math.pi / 4
                c, s, settled = math.cos(angle), math.sin(angle), False
                rows[i] = [c * a - s * b for a, b in zip(u, v)]
                rows[j] = [s * a + c * b for a, b in zip(u, v)]
    pairs = sorted((math.hypot(*row), row) for row in rows)
    return [n - shift for n, _ in pairs], [[a / n for a in row] for n, row in pairs]


def lowest_eigen(rows: SparseRows, count: int) -> Eigenpairs:
    """Return the lowest eigenpairs of a sparse symmetric matrix with none below 0.

    This is Chebyshev-filtered subspace iteration. Each round damps the high
    eigenvectors in a block of vectors, and solves the small eigenproblem within the
    block (Rayleigh-Ritz). Repeated eigenvalues need no special care.
    """
    n, size = len(rows), min(count + count // 8 + SPARE_VECTORS, len(rows))
    top = max(sum(abs(a) for _, a in row) for row in rows) or 1.0  # none is higher
    rng = Random(0)  # any start without a pattern serves; a fixed one is repeatable
    block = [[uniform(-1, 1, rng) for _ in rows] for _ in range(size)]
    highest, cutoff, error = 0.0, top * size / n, top  # guesses, for the first round
    for _ in range(MOST_ROUNDS):
        damped = cutoff, max(top, 1.5 * cutoff)
        needed = chebyshev_degree(damped, highest, 10 * error / (TOLERANCE * top))
        degree = min(needed, chebyshev_degree(damped, 0.0, GROWTH))
        block, _ = qr(chebyshev_filter(rows, block, damped, degree))
        images = [sparse_matvec(rows, vector) for vector in block]
        values, mixtures = symmetric_eigen([matvec(block, image) for image in images])
        block = matmul(mixtures, block)
        error = max(
            math.dist(sparse_matvec(rows, vector), [value * entry for entry in vector])
            for value, vector in zip(values[:count], block)
        )
        if error <= TOLERANCE * top:
            return values[:count], [_fix_sign(vector) for vector in block[:count]]
        # The cutoff must stay clear of the wanted values, even if they are repeated.
        highest = values[count - 1]
        cutoff = max(values[-1], 1.1 * highest, top / n**2)
    raise ConvergenceError("the eigenvectors did not settle: is the matrix symmetric?")


def sparse_matvec(rows: SparseRows, x: Vector) -> list[float]:
    product = []
    for row in rows:
        total = 0.0
        for j, entry in row:
            total += entry * x[j]
        product.append(total)
    return product


def chebyshev_degree(damped: Interval, value: float, growth: float) -> int:
    """Return the least degree that stretches an eigenvector of this value so much."""
    low, high = damped
    return math.ceil(
        math.acosh(growth) / math.acosh(1 + 2 * (low - value) / (high - low))
    )


def chebyshev_filter(
    rows: SparseRows, block: Matrix, damped: Interval, degree: int
) -> list[list[float]]:
    """Apply a polynomial of the matrix that is small on an interval, large below it."""
    middle, half = (damped[1] + damped[0]) / 2, (damped[1] - damped[0]) / 2
    mapped = [  # 2 (middle - A) / half, which sends the interval to [-2, 2]
        [(j, 2 * (middle * (i == j) - a) / half) for j, a in row]
        for i, row in enumerate(rows)
    ]
    filtered = []
    for old in block:
        new = [entry / 2 for entry in sparse_matvec(mapped, old)]
        for _ in range(degree - 1):
            old, new = new, list(map(sub, sparse_matvec(mapped, new), old))
        filtered.append(new)
    return filtered


def _fix_sign(vector: list[float]) -> list[float]:
    """Choose between v and -v by the first entry that is more than rounding."""
    first = next(entry for entry in vector if abs(entry) > SLACK)
    return vector if first > 0 else [-entry for entry in vector]
