"""The lasso's path, and choosing a penalty on it: by cross-validation or a budget."""

import math
from collections.abc import Callable
from operator import mul

from minirl.numerics.checks import check_nonnegative, check_number
from minirl.numerics.factorisation import shorten
from minirl.numerics.linear import Matrix, Vector, dot, matvec
from minirl.numerics.records import Progress
from minirl.numerics.sampling import Rng
from minirl.numerics.tolerances import TIE
from minirl.supervised.coordinate_descent import MAX_ITERATIONS
from minirl.supervised.lasso import ONE_FIT, ActiveSet, active_set_descent
from minirl.supervised.linear_fit import (
    SQUARABLE,
    CrossValidatedFit,
    LassoFit,
    ScaledData,
    check_data,
    error_columns,
    is_tall,
    scale_data,
    squared_error,
)
from minirl.supervised.splits import k_folds, take

PER_DECADE = 10  # default penalties in each factor of ten
SPARE_DECADES = 8  # how much further the default grid goes, if the error keeps falling


def lasso_path(
    X: Matrix,
    y: Vector,
    lams: Vector,
    intercept: bool = True,
    *,
    standardise: bool = False,
    max_iterations: int = MAX_ITERATIONS,
    progress: Progress | None = None,
) -> list[LassoFit]:
    """Return `lasso(X, y, lam)` for each penalty in `lams`, in the order given.

    They are solved from the largest down, each starting from the one before.

    Examples:
        >>> path = lasso_path([[1], [2], [3], [4]], [3, 5, 7, 9], [0, 1.25, 3])
        >>> [round(fit.weights[0], 6) for fit in path]
        [2.0, 1.0, 0.0]
    """
    X, y, names = check_data("lasso_path", X, y, lams=lams)
    lams = check_nonnegative(lams, "lams")
    widest = ONE_FIT * min(len(lams), 10)
    state = ActiveSet(scale_data(X, y, intercept, standardise, names, widest))
    fits: dict[int, LassoFit] = {}
    for i in sorted(range(len(lams)), key=lambda i: -lams[i]):
        fits[i] = active_set_descent(state, lams[i], max_iterations)
        if progress:
            progress(len(fits) / len(lams))
    return [fits[i] for i in range(len(lams))]


def lasso_cv(
    X: Matrix,
    y: Vector,
    rng: Rng,
    *,
    lams: Vector | None = None,
    folds: int = 5,
    intercept: bool = True,
    standardise: bool = False,
    progress: Progress | None = None,
) -> CrossValidatedFit:
    """Fit the lasso with the penalty that best predicts held-out rows.

        error(lam) = mean over i of (y[i] - prediction of X[i] without its fold)^2

    A tie goes to the larger penalty. Each fold is centred and standardised from its
    own training rows. By default the penalties fall, ten to a decade, from the least
    that makes every weight zero. They cover four decades (two unless there are twice
    as many rows as columns), and go on for as long as the error keeps falling.

    Examples:
        >>> from random import Random
        >>> X = [[x, (-1) ** x] for x in range(10)]
        >>> fit = lasso_cv(X, [2 * x for x in range(10)], Random(0), lams=[10, 1, 0.1])
        >>> fit.lam, fit.selected
        (0.1, [0])
    """
    X, y, names = check_data("lasso_cv", X, y, rng=rng)
    _check_squares(y)
    paths, held_out = [], []
    for train, test in k_folds(len(y), folds, rng):
        paths.append(ActiveSet(scale_data(*take(X, y, train), intercept, standardise)))
        held_out.append(short_error_columns(*take(X, y, test)))
    whole = scale_data(X, y, intercept, standardise)
    lams, planned = penalty_grid(lams, whole, len(y))
    errors: list[float] = []
    for lam in lams:
        fits = [active_set_descent(path, lam) for path in paths]
        errors.append(sum(map(squared_error, fits, held_out)) / len(y))
        if far_enough(errors, planned, progress):
            break
    least, tried = check_number(min(errors), "y's squared error"), lams[: len(errors)]
    fit = active_set_descent(ActiveSet(whole), tried[errors.index(least)])
    return CrossValidatedFit(
        fit.weights, fit.intercept, fit.lam, least, tried, errors, names
    )


def _check_squares(y: Vector) -> None:
    """Refuse targets whose squared errors would overflow, or all round to zero."""
    spread = max(y) - min(y) or abs(y[0])
    if spread and not 1 / SQUARABLE <= spread <= SQUARABLE:
        raise ValueError(
            f"y's errors, of about {spread:.1g}, cannot be squared: change its units"
        )


def largest_penalty(data: ScaledData) -> tuple[float, float]:
    """Return the least penalty that zeroes w: as it is, and in the smallest units."""
    unit = data.spreads[-1] / len(data.y)
    g = [unit * abs(total) for total in matvec(data.columns, data.y)]
    finest = min((size for size, s in zip(data.sizes, data.spreads) if s), default=0.0)
    top = check_number(max(map(mul, g, data.sizes)), "the size of X times that of y")
    return top, max(g) * finest


def penalty_grid(
    lams: Vector | None, data: ScaledData, rows: int
) -> tuple[list[float], int]:
    """Return falling penalties, and how many of them must be tried."""
    if lams is not None:
        lams = sorted(check_nonnegative(lams, "lams"), reverse=True)
        return lams, len(lams)
    top, fine = largest_penalty(data)
    if fine == 0:  # no column has anything to say about y
        return [1.0], 1
    decades = 4 if rows >= 2 * len(data.columns) else 2
    planned = round(PER_DECADE * (decades + math.log10(top) - math.log10(fine))) + 1
    count = planned + PER_DECADE * SPARE_DECADES
    return [top * 10 ** (-i / PER_DECADE) for i in range(count)], planned


def far_enough(errors: list[float], planned: int, progress: Progress | None) -> bool:
    """Report progress. Stop past the plan, if half a decade has gained under 0.1%."""
    if progress:
        progress(min(len(errors) / planned, 1.0))
    earlier, latest = errors[: -PER_DECADE // 2], errors[-PER_DECADE // 2 :]
    falling = min(latest) < 0.999 * min(earlier, default=math.inf)
    return len(errors) >= planned and not falling


def short_error_columns(X: Matrix, y: Vector) -> Matrix:
    """Return `error_columns`, with fewer rows if that saves time over many fits."""
    columns = error_columns(X, y)
    return shorten(columns) if is_tall(columns, 50) else columns


def lasso_within_norm(
    X: Matrix,
    y: Vector,
    max_norm: float,
    intercept: bool = True,
    *,
    standardise: bool = False,
) -> LassoFit:
    """Return the fit of least squared error among those with sum |w[k]| <= max_norm.

    It is the lasso's fit for some penalty, which bisection finds and `.lam` reports.
    With `standardise`, the budget applies to the weights of the standardised columns.

    Examples:
        >>> lasso_within_norm([[1], [2], [3], [4]], [3, 5, 7, 9], 1.0)
        LassoFit(weights=[1.0], intercept=3.5, lam=1.25)
    """
    X, y, names = check_data("lasso_within_norm", X, y)
    max_norm = check_number(max_norm, "max_norm", 0)
    data = scale_data(X, y, intercept, standardise, names)
    units = data.spreads if standardise else [1.0] * len(X[0])

    def overspent(fit: LassoFit) -> bool:
        return math.fsum(map(mul, map(abs, fit.weights), units)) > max_norm

    return boundary(data, overspent)[1]


def lasso_within_error(
    X: Matrix,
    y: Vector,
    max_error: float,
    intercept: bool = True,
    *,
    standardise: bool = False,
) -> LassoFit:
    """Return the fit of least sum |w[k]| whose mean squared error is <= max_error.

    `.lam` is the penalty that gives it. A budget that no fit meets raises ValueError.

    Examples:
        >>> lasso_within_error([[1], [2], [3], [4]], [3, 5, 7, 9], 1.25)
        LassoFit(weights=[1.0], intercept=3.5, lam=1.25)
    """
    X, y, names = check_data("lasso_within_error", X, y)
    _check_squares(y)
    max_error = check_number(max_error, "max_error", 0)
    data = scale_data(X, y, intercept, standardise, names)
    columns = error_columns(X, y)
    fit = boundary(data, lambda f: squared_error(f, columns) / len(y) <= max_error)[0]
    error = squared_error(fit, columns) / len(y)
    if error > max_error * (1 + TIE) + 1e-24 * dot(y, y) / len(y):  # not rounding
        raise ValueError(
            f"max_error is {max_error:g}, but no weights do better than {error:g}"
        )
    return fit


def boundary(
    data: ScaledData, is_below: Callable[[LassoFit], bool]
) -> tuple[LassoFit, LassoFit]:
    """Return the fits on either side of the penalty below which `is_below` holds.

    If it always holds, or never does, both are the fit at that end of the path.
    """
    path, (top, fine) = ActiveSet(data), largest_penalty(data)
    above = below = active_set_descent(path, top)
    while not is_below(below):
        if below.lam <= 1e-20 * fine:  # as good as no penalty at all
            return below, below
        above, below = below, active_set_descent(path, below.lam / 10)
    for _ in range(50):  # bisection, down to the last digit
        fit = active_set_descent(path, below.lam + (above.lam - below.lam) / 2)
        below, above = (fit, above) if is_below(fit) else (below, fit)
    return below, above
