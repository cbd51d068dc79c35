"""The lowest eigenvalues and eigenvectors of a sparse symmetric matrix."""

import heapq
import itertools
import math
from collections.abc import Callable
from random import Random

from minirl.numerics.factorisation import gram_schmidt
from minirl.numerics.linear import Vector, add_scaled, dot, matmul
from minirl.numerics.tolerances import ROUNDING, SLACK, TIE

SparseRows = list[list[tuple[int, float]]]  # (column, entry) pairs, diagonal included
Pairs = list[tuple[float, list[float]]]  # eigenvalues, each with its unit vector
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

    multiply = sparse_solver(rows, (count / n) ** 2) or diffuse
    rng, found = Random(0), Pairs()  # any start serves, and a fixed one is repeatable
    while len(found) < n and (more := lanczos(multiply, n, found, count, rng)):
        found = sorted(found + more, reverse=True)[:count]
    signs = [math.copysign(1, next(a for a in v if abs(a) > SLACK)) for _, v in found]
    return [[sign * a for a in v] for sign, (_, v) in zip(signs, found)]


def lanczos(multiply: Operator, n: int, found: Pairs, count: int, rng: Random) -> Pairs:
    """Return eigenpairs, perpendicular to those found, that join the highest `count`.

    In the unit vectors Q that it builds from a random one, the operator is tridiagonal.
    """
    known, due = [v for _, v in found], 2 * (count - len(found)) + 17
    bars = [0.0] * (count - len(found)) + [x * (1 + TIE) for x, _ in reversed(found)]
    Q, diagonal, beside = [], [], []  # the i-th highest new value must pass bars[i]
    _, v = gram_schmidt(known, [rng.random() - 0.5 for _ in range(n)])
    for m in itertools.count(1):
        length = math.hypot(*v)
        Q.append([entry / length for entry in v])
        v = multiply(Q[-1])
        diagonal.append(dot(v, Q[-1]))
        for amount, q in zip([diagonal[-1], length], reversed(Q)):
            v = add_scaled(v, -amount, q)
        _, v = gram_schmidt(known + Q, v)  # or rounding brings old directions back
        beside.append(math.hypot(*v))
        if m >= due or beside[-1] < SLACK * diagonal[-1]:
            last = [[0.0]] * (m - 1) + [beside[-1:]]  # an eigenvector's error lies here
            ends = tridiagonal_eigen(diagonal, beside, last)
            new = sum(value > bar for (value, _), bar in zip(ends, bars))
            errors = [abs(error) / value for value, [error] in ends]
            if not new and errors[0] < SLACK:
                return []
            if new and max(errors[:new]) < TOLERANCE:
                break
            due = m + m // 5 + 3  # a look costs more than a step
    identity = [[float(i == j) for j in range(m)] for i in range(m)]
    values, mixtures = zip(*tridiagonal_eigen(diagonal, beside, identity)[:new])
    return list(zip(values, matmul(mixtures, Q)))


def tridiagonal_eigen(diagonal: Vector, beside: Vector, V: list[list[float]]) -> Pairs:
    """Take QR steps with Wilkinson's shift, rotating the rows of V. Highest first."""
    d, e = list(diagonal), list(beside)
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
                u, v = V[i], V[i + 1]
                V[i] = [c * x + s * y for x, y in zip(u, v)]
                V[i + 1] = [c * y - s * x for x, y in zip(u, v)]
            e[last - 1], d[last] = s * p, shift + c * p
    return sorted(zip(d, V), reverse=True)


def sparse_solver(rows: SparseRows, shift: float) -> Operator | None:
    """Factor A + shift I as L D L', taking the shortest row first (minimum degree).

    Give up if a row outgrows those of a flat map, as it will on a random graph.
    """
    A, steps = [dict(row) for row in rows], []
    queue = [(0, i) for i in range(len(A))]
    while queue:
        expected, i = heapq.heappop(queue)
        if len(A[i]) > expected:
            heapq.heappush(queue, (len(A[i]), i))
            continue
        if len(A[i]) > 3 * math.sqrt(len(A)) + 50:
            return None
        pivot = A[i].pop(i) + shift
        column = [(j, entry / pivot) for j, entry in A[i].items()]
        for j in A[i]:
            row, entry = A[j], A[j].pop(i)
            for k, multiple in column:
                row[k] = row.get(k, 0.0) - multiple * entry
        steps.append((i, pivot, column))

    def solve(b: Vector) -> list[float]:
        x = list(b)
        for i, pivot, column in steps:
            known, x[i] = x[i], x[i] / pivot
            for j, multiple in column:
                x[j] -= multiple * known
        for i, _, column in reversed(steps):
            for j, multiple in column:
                x[i] -= multiple * x[j]
        return x

    return solve
