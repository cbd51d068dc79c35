"""Penalties on the squares of the weights: ridge regression and the elastic net."""

import math

from minirl.numerics.checks import check_integer, check_number
from minirl.numerics.errors import ConvergenceError
from minirl.numerics.factorisation import nearest_solution, shorten
from minirl.numerics.linear import Matrix, Vector, add_scaled, combination, matvec
from minirl.supervised.coordinate_descent import MAX_ITERATIONS, sweep
from minirl.supervised.lasso import ENTERING, NOT_MET, ONE_FIT, lasso, move
from minirl.supervised.linear_fit import (
    SQUARABLE,
    ElasticNetFit,
    LassoFit,
    ScaledData,
    check_data,
    in_use,
    scale_data,
)


def ridge(
    X: Matrix,
    y: Vector,
    lam: float,
    intercept: bool = True,
    *,
    standardise: bool = False,
) -> ElasticNetFit:
    """Return the weights w and intercept b with the least error plus L2 penalty.

        sum_i (y[i] - b - w . X[i])^2 / (2 n) + lam / 2 * sum_k w[k]^2

    `intercept` and `standardise` are as in `lasso`, and so is `lam=0`. For n rows and
    k columns, the time grows as n * k * min(n, k).

    Examples:
        >>> ridge([[1], [2], [3], [4]], [3, 5, 7, 9], 1.25)
        ElasticNetFit(weights=[1.0], intercept=3.5, lam=1.25, l1_ratio=0.0)
    """
    X, y, names = check_data("ridge", X, y, lam=lam)
    if check_number(lam, "lam", 0) == 0:
        fit = lasso(X, y, 0, intercept, standardise=standardise)
    else:
        data = scale_data(X, y, intercept, standardise, widest=0)
        w = solve_ridge(centred(data), data.y, lam, [0.0] * len(data.columns))
        fit = in_original_units(data, w)
    return ElasticNetFit(fit.weights, fit.intercept, float(lam), 0.0, names)


def solve_ridge(columns: Matrix, y: Vector, lam: float, slopes: Vector) -> list[float]:
    """Solve (X'X / n + lam I) w = X'y / n - slopes, without forming X'X.

    The answer is the first part of the (w, u) nearest to (-slopes / lam, 0) for which
    X w + sqrt(n lam) u = y.
    """
    size, k = math.sqrt(len(y)) * math.sqrt(lam), len(columns)
    if k < len(y) or size < max(math.hypot(*column) for column in columns) / 1000:
        columns, y = in_own_basis(columns, y)
    rows = [[*row, *[0.0] * len(y)] for row in zip(*columns)]
    for i, row in enumerate(rows):
        row[k + i] = size
    return nearest_solution(rows, y, [-s / lam for s in slopes] + [0.0] * len(y))[:k]


def in_own_basis(columns: Matrix, y: Vector) -> tuple[Matrix, Vector]:
    """Return the columns and y, in coordinates along the space that the columns span.

    No weights can fit the rest of y, and its rounding would drown a tiny penalty.
    """
    # Taking the long columns first keeps their rounding from drowning the short ones.
    order = sorted(range(len(columns)), key=lambda k: -math.hypot(*columns[k]))
    *short, y = shorten([*[columns[k] for k in order], y])
    rank = sum(map(any, zip(*short)))
    return [column[:rank] for _, column in sorted(zip(order, short))], y[:rank]


def elastic_net(
    X: Matrix,
    y: Vector,
    lam: float,
    intercept: bool = True,
    *,
    l1_ratio: float = 0.5,
    standardise: bool = False,
    max_iterations: int = MAX_ITERATIONS,
) -> ElasticNetFit:
    """Return the weights w and intercept b with the least error plus both penalties.

        sum_i (y[i] - b - w . X[i])^2 / (2 n)
            + l1 * sum_k |w[k]| + l2 / 2 * sum_k w[k]^2

    Here l1 = lam * l1_ratio and l2 = lam - l1. An `l1_ratio` of 1 gives `lasso`,
    whose other arguments these are, and 0 gives `ridge`.

    Examples:
        >>> elastic_net([[1, 1], [2, 2], [3, 3], [4, 4]], [3, 5, 7, 9], 1)
        ElasticNetFit(weights=[0.6667, 0.6667], intercept=2.667, lam=1.0, l1_ratio=0.5)
    """
    X, y, names = check_data("elastic_net", X, y, lam=lam)
    l1, l2 = _check_penalties(lam, intercept, l1_ratio, max_iterations)
    if l2 == 0:
        fit = lasso(
            X, y, l1, intercept, standardise=standardise, max_iterations=max_iterations
        )
    else:
        data = scale_data(X, y, intercept, standardise, widest=ONE_FIT)
        check_number(max(data.sizes), "each column's spread", 0, SQUARABLE)
        l1 /= data.spreads[-1] or 1.0
        w = solve_elastic_net(centred(data), data.y, l1, l2, max_iterations)
        fit = in_original_units(data, w)
    return ElasticNetFit(fit.weights, fit.intercept, float(lam), float(l1_ratio), names)


def solve_elastic_net(
    columns: Matrix,
    y: Vector,
    l1: float,
    l2: float,
    max_iterations: int = MAX_ITERATIONS,
) -> list[float]:
    """Return the elastic net's weights, by sweeps and Newton steps in turn.

    Examples:
        >>> [round(w, 6) for w in solve_elastic_net([[1, -1], [1, -1]], [4, -4], 1, 1)]
        [1.0, 1.0]
    """
    if l1 == 0:
        return solve_ridge(columns, y, l2, [0.0] * len(columns))
    w, residual, lams = [0.0] * len(columns), y, [l1] * len(columns)
    patterns: list[list[int]] = []
    for _ in range(max_iterations):
        patterns.append([(weight > 0) - (weight < 0) for weight in w])
        entering = worst_outside(columns, residual, w, l1)
        if not entering or patterns[-1] in patterns[:-1]:  # only rounding can lead back
            return w
        working = entering + in_use(w)
        for _ in range(1 + min(len(working), len(y)) // 3):
            residual = sweep(columns, residual, w, lams, working, l2)
        residual = ridge_step(columns, y, w, lams, l2)
    raise ConvergenceError(NOT_MET.format(max_iterations))


def worst_outside(columns: Matrix, r: Vector, w: Vector, l1: float) -> list[int]:
    """Return the zero weights whose |g| most exceeds l1: enough to double the set."""
    excess = [abs(total) / len(r) - l1 for total in matvec(columns, r)]
    outside = [k for k, e in enumerate(excess) if e > 0 and not w[k]]
    outside.sort(key=lambda k: -excess[k] / math.hypot(*columns[k]))
    return outside[: max(ENTERING, len(in_use(w)))]


def ridge_step(
    columns: Matrix, y: Vector, w: list[float], lams: Vector, l2: float
) -> Vector:
    """Take the lasso's Newton step with both penalties. Return the new residual."""
    while active := in_use(w):
        chosen = [columns[k] for k in active]
        slopes = [math.copysign(lams[k], w[k]) for k in active]
        best = solve_ridge(chosen, y, l2, slopes)
        move(w, active, [new - w[k] for k, new in zip(active, best)], 1.0, lams)
        if in_use(w) == active:
            return add_scaled(y, -1.0, combination(best, chosen))
    return y


def centred(data: ScaledData) -> Matrix:
    """Return the centred columns, in the units that the penalty applies to."""
    return [[v * size for v in c] for c, size in zip(data.columns, data.sizes)]


def in_original_units(data: ScaledData, w: Vector) -> LassoFit:
    """Return the predictor that fits `data.y` with weights w on `centred(data)`."""
    return data.fit([u * size for u, size in zip(w, data.sizes)], 0.0)


def _check_penalties(
    lam: float, intercept: bool, l1_ratio: float, steps: int
) -> tuple[float, float]:
    if isinstance(intercept, float):
        raise ValueError(f"intercept must be True or False: write l1_ratio={intercept}")
    check_integer(steps, "max_iterations", 1)
    lam, share = check_number(lam, "lam", 0), check_number(l1_ratio, "l1_ratio", 0, 1)
    return lam * share, lam * (1 - share)
