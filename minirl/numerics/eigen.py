"""The lowest eigenvalues and eigenvectors of a sparse symmetric matrix."""

import math
from collections.abc import Callable
from functools import partial
from random import Random

from minirl.numerics.chain import eliminate, substitute
from minirl.numerics.factorisation import gram_schmidt
from minirl.numerics.linear import Vector, add_scaled, dot, matmul
from minirl.numerics.multigrid import END
from minirl.numerics.tolerances import ROUNDING, SLACK, TIE

SparseRows = list[list[tuple[int, float]]]  # (column, entry) pairs, diagonal included
Pairs = list[tuple[float, list[float]]]  # eigenvalues, each with its unit vector
Ends = list[tuple[float, float, int]]  # eigenvalue, its vector's last entry, its axis
Rotations = list[tuple[int, float, float]]  # of axes i and i + 1: i, cosine, sine
Operator = Callable[[list[float]], list[float]]

TOLERANCE = 1e-11


def lowest_eigenvectors(rows: SparseRows, count: int) -> list[list[float]]:
    """Return the lowest eigenvectors of a matrix A that has no negative eigenvalue.

    They are the highest of (A + shift I)^-1, or if that fills in, of (I - A / top)^20.
    Lanczos's method sees a repeated eigenvalue only once, so it runs again and again.
    """
    n, top = len(rows), 1.5 * max(sum(abs(a) for _, a in row) for row in rows) or 1.0

    def diffuse(x: list[float]) -> list[float]:
        for _ in range(20):
            x = [y - sum([a * x[j] for j, a in row]) / top for y, row in zip(x, rows)]
        return x

    multiply = shifted_inverse(rows, (count / n) ** 2) or diffuse
    rng, found = Random(0), Pairs()  # any start serves, and a fixed one is repeatable
    while len(found) < n and (more := lanczos(multiply, n, found, count, rng)):
        found = sorted(found + more, reverse=True)[:count]
    signs = [math.copysign(1, next(a for a in v if abs(a) > SLACK)) for _, v in found]
    return [[sign * a for a in v] for sign, (_, v) in zip(signs, found)]


def lanczos(multiply: Operator, n: int, found: Pairs, count: int, rng: Random) -> Pairs:
    """Return eigenpairs, perpendicular to those found, that join the highest `count`.

    In the unit vectors Q that it builds from a random one, the operator is tridiagonal.
    """
    known, due = [v for _, v in found], 2 * (count - len(found)) + 10
    bars = [0.0] * (count - len(found)) + [x * (1 + TIE) for x, _ in reversed(found)]
    Q, diagonal, beside = [], [], []  # the i-th highest new value must pass bars[i]
    _, v = gram_schmidt(known, [rng.random() - 0.5 for _ in range(n)])
    for m in range(1, n + 1):
        length = math.hypot(*v)
        Q.append([entry / length for entry in v])
        v = multiply(Q[-1])
        diagonal.append(dot(v, Q[-1]))
        for amount, q in zip([diagonal[-1], length], reversed(Q)):
            v = add_scaled(v, -amount, q)
        _, v = gram_schmidt(known + Q, v)  # or rounding brings old directions back
        beside.append(math.hypot(*v))
        if m >= due or beside[-1] < SLACK * diagonal[-1]:
            ends, rotations = tridiagonal_eigen(diagonal, beside)
            new = sum(value > bar for (value, _, _), bar in zip(ends, bars))
            errors = [abs(end) * beside[-1] / value for value, end, _ in ends]
            if not new and errors[0] < SLACK:
                return []
            if new and max(errors[:new]) < TOLERANCE:
                break
            due = m + m // 8 + 3  # a look costs more than a step
    mixtures = [[float(i == j) for j in range(m)] for _, _, i in ends[:new]]
    for x in mixtures:  # undoing the rotations turns an axis into its eigenvector
        for i, c, s in reversed(rotations):
            x[i], x[i + 1] = c * x[i] - s * x[i + 1], s * x[i] + c * x[i + 1]
    return [(value, v) for (value, _, _), v in zip(ends, matmul(mixtures, Q))]


def tridiagonal_eigen(diagonal: Vector, beside: Vector) -> tuple[Ends, Rotations]:
    """Rotate to a diagonal matrix by QR steps with Wilkinson's shift. Highest first."""
    d, e, rotations = list(diagonal), list(beside), Rotations()
    z = [0.0] * (len(d) - 1) + [1.0]  # the eigenvectors' last entries give their errors
    for last in reversed(range(1, len(d))):
        while abs(b := e[last - 1]) > ROUNDING * abs(d[last]):
            half = (d[last - 1] - d[last]) / 2
            shift = d[last] - b * b / (half + math.copysign(math.hypot(half, b), half))
            c, s, p = 1.0, 0.0, d[0] - shift
            for i in range(last):
                r, g, h, q = math.hypot(p, e[i]), c * e[i], c * p, d[i + 1] - shift
                e[i - 1] = s * r  # at i = 0 this is the spare entry at the end
                c, s = (p / r, e[i] / r) if r else (1.0, 0.0)
                p, d[i] = c * q - s * g, shift + h + s * (c * g + s * q)
                z[i], z[i + 1] = c * z[i] + s * z[i + 1], c * z[i + 1] - s * z[i]
                rotations.append((i, c, s))
            e[last - 1], d[last] = s * p, shift + c * p
    return sorted(zip(d, z, range(len(d))), reverse=True), rotations


def shifted_inverse(rows: SparseRows, shift: float) -> Operator | None:
    """Return b -> (A + shift I)^-1 b, unless A fills in more than a flat map would."""
    P = [{j: -a for j, a in row} for row in rows]
    for weights in P:  # a chain's diagonal is the sum of its row, so END makes that up
        weights[END] = shift - sum(weights.values())
    steps = eliminate(P, room=20 * len(P) + 5_000)
    return partial(substitute, P, steps) if len(steps) == len(P) else None
