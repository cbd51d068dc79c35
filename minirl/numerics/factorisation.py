"""Orthogonal factors of some vectors, built one vector at a time."""

import math

from minirl.numerics.cholesky import cholesky_row
from minirl.numerics.linear import Matrix, Vector, add_scaled, combination, dot, matvec
from minirl.numerics.tolerances import ROUNDING, TIE

MOST_CONDITION = 100  # of the vectors that `cholesky_qr` takes as they are


def forward_substitute(L: Matrix, b: Vector) -> list[float]:
    """Solve L x = b for a lower triangular L, whose row i stops at the diagonal."""
    x: list[float] = []
    for i, row in enumerate(L):
        x.append((b[i] - dot(row[:i], x)) / row[i])
    return x


def back_substitute(L: Matrix, b: Vector) -> list[float]:
    """Solve L' x = b for the same L."""
    x = list(b)
    for i, row in reversed(list(enumerate(L))):
        x[i] = known = x[i] / row[i]
        for j in range(i):
            x[j] = x[j] - known * row[j]
    return x


def gram_schmidt(Q: Matrix, v: Vector) -> tuple[list[float], list[float]]:
    """Return v's coordinates along the unit vectors Q, and the perpendicular rest."""
    along, rest = [0.0] * len(Q), list(v)
    for _ in range(2):  # where most of v cancels, rounding tilts the rest: go again
        length, parts = math.hypot(*rest), matvec(Q, rest)
        along = add_scaled(along, 1.0, parts)
        rest = combination([1.0, *[-part for part in parts]], [rest, *Q])
        if math.hypot(*rest) > length / 2:
            break
    return along, rest


def remove_vector(Q: list[list[float]], L: list[list[float]], position: int) -> None:
    """Take one of the vectors sum_j L[i][j] * Q[j] out of its factors, in place.

    Givens rotations of pairs of unit vectors make L triangular again.
    """
    del L[position]
    for i in range(position, len(L)):
        length = math.hypot(L[i][i], L[i][i + 1])
        cos, sin = L[i][i] / length, L[i][i + 1] / length
        L[i][i:] = [length]
        for row in L[i + 1 :]:
            a, b = row[i], row[i + 1]
            row[i], row[i + 1] = cos * a + sin * b, cos * b - sin * a
        u, v = Q[i], Q[i + 1]
        Q[i] = [cos * a + sin * b for a, b in zip(u, v)]
        Q[i + 1] = [cos * b - sin * a for a, b in zip(u, v)]
    Q.pop()


def cholesky_qr(vectors: Matrix, tol: float) -> tuple[Matrix, Matrix, Matrix]:
    """Return (units, C, L), where L lists each vector's coordinates along C^-1 units.

    Those are perpendicular unit vectors, and not forming them saves most of the time.
    C is Cholesky's factor of the unit vectors' cosines. That squares the condition
    number, so a vector that is nearly a mix of the earlier ones gives way to its rest,
    which counts only if it is more than `tol` of the whole.
    """
    units: list[Vector] = []
    C: list[Vector] = []
    L = []
    for v in vectors:
        along, rest, least = [0.0] * len(C), v, tol * math.hypot(*v)
        while (length := math.hypot(*rest)) > least:
            unit = tuple([entry / length for entry in rest])
            cosines = [1 - math.dist(unit, u) ** 2 / 2 for u in units]  # outruns dot
            z, pivot = cholesky_row(C, enumerate(cosines), 1.0)
            mix = back_substitute(C, z)
            if 1 + dot(mix, mix) < pivot * MOST_CONDITION**2:
                units.append(unit)
                C.append([*z, math.sqrt(pivot)])
                along = add_scaled([*along, 0.0], length, C[-1])
                break
            for part, u, row in zip(mix, units, C):
                if abs(part) > TIE:  # a smaller part is rounding, or can wait its turn
                    rest = add_scaled(rest, -length * part, u)
                    along[: len(row)] = add_scaled(along, length * part, row)
        L.append(along)
    return units, C, L


def shorten(vectors: Matrix) -> list[list[float]]:
    """Return vectors with the same dot products, and as many entries as their rank."""
    units, _, L = cholesky_qr(vectors, ROUNDING / 10)
    return [[*row, *[0.0] * (len(units) - len(row))] for row in L]


def nearest_solution(A: Matrix, b: Vector, x: list[float]) -> list[float]:
    """Return the point nearest to x that solves A x = b. A's rows are independent."""
    units, C, L = cholesky_qr(A, 0.0)
    for _ in range(3 if A else 0):  # iterative refinement
        along = forward_substitute(L, add_scaled(b, -1.0, matvec(A, x)))
        x = add_scaled(x, 1.0, combination(back_substitute(C, along), units))
    return x
