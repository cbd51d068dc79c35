"""The system A w = b that every least-squares method builds, and its solution."""

import math
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from minirl.approximation.features import Sparse
from minirl.learning.watch import check_centred, nearly_constant
from minirl.numerics.checks import check_number
from minirl.numerics.elimination import Solver, factor
from minirl.numerics.linear import Matrix, Vector
from minirl.numerics.sparse import add_outer
from minirl.numerics.tolerances import SLACK

MOST_WEIGHTS, MOST_IN_USE = 10_000, 5_000  # A is dense, and elimination copies it
MISS = 1e-4  # nearly dependent features miss by the square root of a negligible pivot

Term = tuple[Sparse, Sparse, float]  # z, x and y


class System(NamedTuple):
    """A w = b, with the lengths on the data against which rounding is judged."""

    A: list[list[float]]
    b: list[float]
    lengths: list[float]  # sqrt(sum of z[i]^2), for each i
    y_length: float


def normal_equations(terms: Iterable[Term], size: int, ridge: float = 0.0) -> System:
    """Return A = ridge I + sum of z x^T and b = sum of z y, over terms (z, x, y).

    A w = b then says that the errors y - x . w are orthogonal to every entry of z.
    Both z and x list (index, value) pairs. There may be 10,000 weights, of which the
    terms may use 5,000.

    Examples:
        >>> x = [(0, 1.0), (1, 2.0)]
        >>> system = normal_equations([(x, x, 10.0)], size=2)
        >>> system.A, system.b
        ([[1.0, 2.0], [2.0, 4.0]], [10.0, 20.0])
    """
    terms, ridge = _check_size(terms, size, ridge)
    A, b = [[0.0] * size for _ in range(size)], [0.0] * size
    squares, y_length = [0.0] * size, 0.0
    for z, x, y in terms:
        add_outer(A, z, x)
        for i, zi in z:
            b[i] += zi * y
            squares[i] += zi * zi
        y_length = math.hypot(y_length, y)
    system = System(A, b, list(map(math.sqrt, squares)), y_length)
    return with_ridge(system, [ridge] * size) if ridge else system


def with_ridge(system: System, ridges: Vector) -> System:
    """Return the system with ridges[i] added to each A[i][i]."""
    A = [
        [*row[:i], row[i] + ridge, *row[i + 1 :]] if ridge else row
        for i, (row, ridge) in enumerate(zip(system.A, ridges))
    ]
    lengths = list(map(math.hypot, system.lengths, map(math.sqrt, ridges)))
    return system._replace(A=A, lengths=lengths)


def solver(system: System, xs: Iterable[Sparse] = (), heights: Vector = ()) -> Solver:
    """Factor A, measuring each feature by its length, or a bump by its height if more.

    Given the feature vectors, refuse features that only rounding makes dependent.
    """
    _check_finite(system)
    pairs = zip_longest(system.lengths, heights, fillvalue=0.0)
    solve, free = factor(system.A, [length and max(length, h) for length, h in pairs])
    _check_centred(free, system.lengths, xs, heights)
    return solve


def check_met(solution: tuple[list[float], float], system: System) -> list[float]:
    """Return the weights that a solver found, unless they miss an equation."""
    w, missed = solution
    if not missed <= MISS * system.y_length:
        raise ValueError(
            "no weights satisfy these equations. With gamma = 1, check that the policy "
            "reaches an ending; otherwise add samples, or set ridge above 0"
        )
    return w


def _check_finite(system: System) -> None:
    if not math.isfinite(system.y_length * system.y_length + sum(map(sum, system.A))):
        raise ValueError("the features or the targets overflow when they are squared")


def _check_centred(
    free: Matrix, lengths: Vector, xs: Iterable[Sparse], heights: Vector
) -> None:
    """Refuse a nearly constant feature, such as a date, that passes for dependent."""
    used = [i for i, length in enumerate(lengths) if length]
    mixed = {i for u in free for i, share in zip(used, u) if abs(share) > SLACK**0.5}
    raw = mixed - {i for i, height in enumerate(heights) if height}
    rank = len(used) - len(free)
    steady = {i: v for i, v in nearly_constant(xs, raw).items() if len(v) > rank}
    check_centred(steady, ValueError, "rounding")


def _check_size(
    terms: Iterable[Term], size: int, ridge: float
) -> tuple[Iterable[Term], float]:
    in_use = size
    if size > MOST_IN_USE and not ridge:
        terms = list(terms)
        in_use = len({i for z, _, _ in terms for i, _ in z})
    if size > MOST_WEIGHTS or in_use > MOST_IN_USE:
        raise ValueError(
            f"least squares takes at most {MOST_WEIGHTS:,} weights, {MOST_IN_USE:,} of "
            f"them in use, not {size:,} with {in_use:,} in use: use fewer features, or "
            "a learner that needs no matrix, such as td"
        )
    return terms, check_number(ridge, "ridge", 0)
