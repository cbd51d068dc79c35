"""Linear predictors, and the way from a data set to unit scale and back again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress, repeat
from operator import truediv
from typing import Any, NamedTuple

from minirl.numerics.checks import check_list, check_vector
from minirl.numerics.factorisation import shorten
from minirl.numerics.linear import Matrix, Vector, combination, dot
from minirl.numerics.order import check_order
from minirl.numerics.records import short_repr
from minirl.supervised.tables import Names, check_names, check_table, for_rows

PRECISION = 4e-16  # how far, for its size, rounding may have moved a stored number
SQUARABLE = 1e140  # floats end near 1e308, and a sum of squares needs some room


def selected(self: "Fit") -> list[int]:
    """The columns whose weights are not zero."""
    return in_use(self.weights)


def in_use(w: Vector) -> list[int]:
    return list(compress(range(len(w)), w))


def norm(self: "Fit") -> float:
    """The L1 norm of the weights: the sum of their sizes."""
    return math.fsum(map(abs, self.weights))


def predict(self: "Fit", x: Any) -> Any:
    """Return intercept + weights . x for one row, or a list of them for many rows."""
    w, b = self.weights, self.intercept
    return for_rows(lambda row: b + dot(w, row), x, self.names, len(w))


@dataclass(frozen=True)
class LassoFit:
    """A linear predictor, in the units of the data, and the penalty that gave it.

    A fit to a data frame or to dicts keeps the columns' `names`, and matches later
    frames, series and dicts by them.

    Examples:
        >>> fit = LassoFit(weights=[2.0, 0.0, -1.0], intercept=5.0, lam=0.1)
        >>> fit.predict([1, 1, 1]), fit.selected, fit.norm
        (6.0, [0, 2], 3.0)
    """

    weights: list[float]
    intercept: float
    lam: float
    names: Names = field(default=None, repr=False)

    selected, norm, predict = property(selected), property(norm), predict
    __repr__ = short_repr


@dataclass(frozen=True)
class CrossValidatedFit:
    """All that a `LassoFit` has, at the chosen penalty `lam`, and the evidence for it.

    Attributes:
        error: The cross-validated mean squared error at `lam`.
        lams: The penalties that were tried, from the largest down.
        errors: The cross-validated mean squared error at each.
    """

    weights: list[float]
    intercept: float
    lam: float
    error: float
    lams: list[float]
    errors: list[float]
    names: Names = field(default=None, repr=False)

    selected, norm, predict = property(selected), property(norm), predict
    __repr__ = short_repr


@dataclass(frozen=True)
class ElasticNetFit:
    """All that a `LassoFit` has, for `elastic_net` or `ridge`.

    Attributes:
        l1_ratio: The share of `lam` that was charged on the L1 norm. For ridge it is 0.
    """

    weights: list[float]
    intercept: float
    lam: float
    l1_ratio: float
    names: Names = field(default=None, repr=False)

    selected, norm, predict = property(selected), property(norm), predict
    __repr__ = short_repr


Fit = LassoFit | CrossValidatedFit | ElasticNetFit  # any fitted linear predictor


def mean_squared_errors(fits: Sequence[Fit], X: Matrix, y: Vector) -> list[float]:
    """Return the mean of (y[i] - fit.predict(X[i]))^2 for each fit.

    Examples:
        >>> mean_squared_errors([LassoFit([1.0], 0.0, 0.0)], [[1], [2]], [1, 5])
        [4.5]
    """
    check_order("mean_squared_errors", X=X, y=y)
    errors, last = [], None
    for fit in check_list(fits, "fits"):
        if (fit.names, len(fit.weights)) != last:  # the fits of a path share one table
            last = fit.names, len(fit.weights)
            rows = check_table(X, fit.names, len(fit.weights))
            columns = error_columns(rows, check_vector(y, "y", len(rows)))
        errors.append(squared_error(fit, columns) / len(columns[0]))
    return errors


def error_columns(X: Matrix, y: Vector) -> Matrix:
    """Return the columns of X, then ones, then y."""
    return [*zip(*X), [1.0] * len(y), y]


def squared_error(fit: Fit, columns: Matrix) -> float:
    """Return the sum of squared errors, given the `error_columns` of the data."""
    used = fit.selected
    amounts = [*(fit.weights[k] for k in used), fit.intercept, -1.0]
    errors = combination(amounts, [*(columns[k] for k in used), *columns[-2:]])
    return dot(errors, errors)


class ScaledData(NamedTuple):
    """Each column of X, and last y, written as mean + spread * (scaled values)."""

    columns: Matrix
    y: Vector
    means: Vector
    spreads: Vector
    sizes: Vector  # what divides each column's penalty
    names: Names

    def penalties(self, lam: float) -> list[float]:
        """Return the penalty on each scaled weight that leaves the problem the same."""
        return list(map(truediv, repeat(lam / (self.spreads[-1] or 1.0)), self.sizes))

    def fit(self, w: Vector, lam: float) -> LassoFit:
        """Return the predictor that has the scaled weights w, in the data's units."""
        weights = [u and u * self.spreads[-1] / s for u, s in zip(w, self.spreads)]
        intercept = self.means[-1] - dot(weights, self.means)
        return _check_finite(LassoFit(weights, intercept, lam, self.names))


def _check_finite(fit: LassoFit) -> LassoFit:
    if not math.isfinite(fit.intercept):
        k = fit.weights.index(max(fit.weights, key=abs))
        raise ValueError(f"column {k} needs a weight too large for a float")
    return fit


def scale_data(
    X: Matrix,
    y: Vector,
    intercept: bool,
    standardise: bool,
    names: Names = None,
    widest: int = 500,
) -> ScaledData:
    """Centre the columns and y, if `intercept`, and give each a mean square of 1.

    Unless `standardise`, each column's spread goes into a penalty of its own, so the
    problem is the same and rounding treats all the columns alike. A tall table of up
    to `widest` columns is swapped for a short one, on which any w has the same error.
    """
    values, means, spreads = zip(*[scale(v, intercept) for v in [*zip(*X), y]])
    *columns, y = fewer_rows(values) if is_tall(values, widest) else values
    sizes = [1.0 if standardise else spread or 1.0 for spread in spreads[:-1]]
    return ScaledData(columns, y, means, spreads, sizes, names)


def is_tall(columns: Matrix, widest: int) -> bool:
    """Say whether `fewer_rows` is likely to save more time than it takes."""
    return len(columns) <= widest and len(columns[0]) >= max(2 * len(columns), 50)


def fewer_rows(columns: Matrix) -> Matrix:
    """Return short columns with the same mean products."""
    short = shorten(columns)
    share = math.sqrt(len(short[0]) / len(columns[0]))
    return [[entry * share for entry in v] or [0.0] for v in short]


def scale(
    column: Vector, centre: bool, offset: float = 0.0, unit: float = 1.0
) -> tuple[Vector, float, float]:
    """Return (values, mean, spread) for unit * (offset + column). Constants give 0s."""
    mean = sum(column) / len(column) if centre else 0.0
    spread = math.dist(column, (mean,) * len(column)) / math.sqrt(len(column))
    if not math.isfinite(spread):  # the sums overflowed
        return scale([v / 2**64 for v in column], centre, 0.0, 2**64)
    if spread <= PRECISION * abs(offset + mean):
        return [0.0] * len(column), (offset + mean) * unit, 0.0
    if abs(mean) > spread and not offset:  # a second pass removes the mean's rounding
        return scale([v - mean for v in column], centre, mean, unit)
    return [(v - mean) / spread for v in column], (offset + mean) * unit, spread * unit


def root_mean_square(v: Vector) -> float:
    """Return sqrt(the mean of v[i]^2)."""
    return math.hypot(*v) / math.sqrt(len(v))


def check_data(
    function: str, X: Matrix, y: Vector, **others: object
) -> tuple[Matrix, Vector, Names]:
    """Return clean copies of the rows and targets, and the columns' names if any."""
    check_order(function, X=X, y=y, **others)
    names = check_names(X)
    rows = check_table(X, names)
    return rows, check_vector(y, "y", len(rows)), names
