"""Coordinate descent for the lasso, stopping on the optimality conditions."""

import math
from collections.abc import Iterable

from minirl.numerics.checks import check_integer, check_number, check_vector
from minirl.numerics.errors import ConvergenceError
from minirl.numerics.linear import Matrix, Vector, add_scaled, dot
from minirl.numerics.tolerances import RANK_TOLERANCE
from minirl.supervised.linear_fit import LassoFit, ScaledData, check_data, scale_data

MAX_ITERATIONS = 10_000


def soft_threshold(c: float, lam: float) -> float:
    """Return c moved towards zero by `lam`, or zero if it is no further than that.

        soft_threshold(c, lam) = sign(c) * max(|c| - lam, 0)

    Examples:
        >>> [soft_threshold(c, 1.0) for c in (-3.0, -0.5, 1.0, 2.5)]
        [-2.0, 0.0, 0.0, 1.5]
    """
    c, lam = _check_threshold(c, lam)
    return c - lam if c > lam else c + lam if c < -lam else 0.0


def _check_threshold(c: float, lam: float) -> tuple[float, float]:
    if type(c) is type(lam) is float and lam >= 0.0 and math.isfinite(c + lam):
        return c, lam  # quickly, since every step of a sweep comes here
    return check_number(c, "c"), check_number(lam, "lam", 0)


def sweep(
    columns: Matrix,
    residual: Vector,
    w: list[float],
    lams: Vector,
    order: Iterable[int],
    l2: float = 0.0,
) -> Vector:
    """Set each w[k] in turn to its best value, in place. Return the new y - X w.

        a = column . column / n
        c = column . residual / n + a * w[k]
        w[k] = soft_threshold(c, lams[k]) / (a + l2)

    `l2` is the elastic net's second penalty. For the lasso it is 0.

    Examples:
        >>> w = [0.0]
        >>> sweep([[2, 2, 2, 2]], [3, 3, 3, 3], w, [2], [0]), w
        ([1.0, 1.0, 1.0, 1.0], [1.0])
    """
    n = len(residual)
    for k in order:
        a = math.hypot(*columns[k]) ** 2 / n
        c = dot(columns[k], residual) / n + a * w[k]
        best = soft_threshold(c, lams[k]) / (a + l2) if a > 0 else 0.0
        residual = add_scaled(residual, w[k] - best, columns[k])
        w[k] = best
    return residual


def is_optimal(columns: Matrix, residual: Vector, w: Vector, lams: Vector) -> bool:
    """Say whether every weight meets its optimality condition, to the tolerance."""
    tol = min(RANK_TOLERANCE, min(lams) / 1000 or 1)  # a tiny penalty still counts
    for column, weight, lam in zip(columns, w, lams):
        g = dot(column, residual) / len(residual)
        if (abs(g - math.copysign(lam, weight)) if weight else abs(g) - lam) > tol:
            return False
    return True


def starting_point(
    data: ScaledData, start: Vector | None
) -> tuple[list[float], Vector]:
    """Return the scaled weights that `start` stands for, and their residual."""
    w, residual = [0.0] * len(data.columns), data.y
    if start is not None and data.spreads[-1]:
        for k, weight in enumerate(check_vector(start, "start", len(w))):
            w[k] = weight * data.spreads[k] / data.spreads[-1]
            residual = add_scaled(residual, -w[k], data.columns[k])
    return w, residual


def coordinate_descent(
    X: Matrix,
    y: Vector,
    lam: float,
    intercept: bool = True,
    *,
    start: Vector | None = None,
    max_iterations: int = MAX_ITERATIONS,
) -> LassoFit:
    """Minimise the objective of `lasso` by sweeps alone, from `start` or from zero.

    It stops when the optimality conditions hold to 1e-12, on data of unit scale.
    After `max_iterations` sweeps it raises `ConvergenceError`.

    Examples:
        >>> coordinate_descent([[1], [2], [3], [4]], [3, 5, 7, 9], 0.25)
        LassoFit(weights=[1.8], intercept=1.5, lam=0.25)
    """
    X, y, names = check_data("coordinate_descent", X, y, lam=lam)
    lam = check_number(lam, "lam", 0)
    data = scale_data(X, y, intercept, standardise=False, names=names)
    columns, lams = data.columns, data.penalties(lam)
    w, residual = starting_point(data, start)
    for _ in range(check_integer(max_iterations, "max_iterations", 1)):
        residual = sweep(columns, residual, w, lams, range(len(w)))
        if is_optimal(columns, residual, w, lams):
            return data.fit(w, lam)
    raise ConvergenceError(
        f"the optimality conditions were not met in {max_iterations} sweeps. "
        "Use lasso, whose Newton step copes with correlated columns and tiny penalties."
    )
