"""Decision stumps: classifiers that compare one column with one threshold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from minirl.numerics.checks import check_vector
from minirl.numerics.linear import Matrix, Vector
from minirl.numerics.order import check_order
from minirl.numerics.records import short_repr
from minirl.numerics.tolerances import TIE
from minirl.supervised.tables import check_names, check_table

SortedColumn = tuple[list[int], dict[int, float]]
"""The rows in order of value, and the threshold just above each that has one."""


@dataclass(frozen=True)
class Stump:
    """The classifier h(x) = sign if x[column] > threshold, and -sign otherwise.

    A threshold of minus infinity gives the constant stump, which always says `sign`.

    Examples:
        >>> h = Stump(column=0, threshold=2.5, sign=1)
        >>> h([2.0]), h([3.0])
        (-1, 1)
    """

    column: int
    threshold: float
    sign: int

    __repr__ = short_repr

    def __call__(self, x: Vector) -> int:
        return self.sign if x[self.column] > self.threshold else -self.sign


def best_stump(X: Matrix, y: Vector, weights: Vector | None = None) -> Stump:
    """Return the stump with the least weighted error on labels of -1 and +1.

    `weights` says what a mistake on each example costs; by default all cost the same.
    A tie goes to the lowest column, then to the lowest threshold.

    Examples:
        >>> X, y = [[1], [2], [3], [4]], [-1, 1, -1, 1]
        >>> best_stump(X, y, weights=[1, 1, 5, 1])
        Stump(column=0, threshold=3.5, sign=1)
    """
    check_order("best_stump", X=X, y=y)
    rows = check_table(X, check_names(X))
    signs = check_vector(y, "y", len(rows))
    given = [1] * len(rows) if weights is None else weights
    costs = check_vector(given, "weights", len(rows))
    for i, (sign, cost) in enumerate(zip(signs, costs)):
        if abs(sign) != 1:
            raise ValueError(f"y[{i}] must be -1 or 1, not {sign:g}")
        if cost < 0:
            raise ValueError(f"weights[{i}] must be at least 0, not {cost:g}")
    largest = max(costs)
    if largest == 0:
        raise ValueError("the weights are all 0")
    total = sum(cost / largest for cost in costs)  # a plain sum could overflow
    shares = [cost / largest / total for cost in costs]
    return search_stumps(sort_columns(rows), signs, shares)


def sort_columns(X: Matrix) -> list[SortedColumn]:
    """Sort each column. A row has no threshold if it is last, or ties with the next."""
    # The columns share these numbers, which keeps a search in the processor's cache.
    rows, columns = list(range(len(X))), []
    for values in zip(*X):
        order, thresholds = sorted(rows, key=values.__getitem__), {}
        for i, above in pairwise(order):
            if values[i] < values[above]:
                middle = values[i] / 2.0 + values[above] / 2.0  # a sum could overflow
                thresholds[i] = middle if middle < values[above] else values[i]
        columns.append((order, thresholds))
    return columns


def search_stumps(columns: Sequence[SortedColumn], y: Vector, w: Vector) -> Stump:
    """Return the stump with the largest edge, sum_i w_i y_i h(x_i).

    The weights sum to 1, so the weighted error is (1 - edge) / 2.

    Examples:
        >>> search_stumps(sort_columns([[1], [2], [3]]), [1, 1, -1], [1 / 3] * 3)
        Stump(column=0, threshold=2.5, sign=-1)
    """
    flips = [2.0 * weight * label for weight, label in zip(w, y)]
    total = sum(flips) / 2  # the edge of the stump that always says +1
    best = 0, -math.inf, total
    high, low = abs(total) + TIE, -abs(total) - TIE  # the edges to beat
    for j, (order, thresholds) in enumerate(columns):
        edge = total
        for i in order:
            edge -= flips[i]
            if (edge > high or edge < low) and i in thresholds:
                best = j, thresholds[i], edge
                high, low = abs(edge) + TIE, -abs(edge) - TIE
    j, threshold, edge = best
    return Stump(j, threshold, 1 if edge >= 0 else -1)


def stump_agreements(h: Stump, X: Matrix, y: Vector) -> list[float]:
    """Return y_i h(x_i) for each example: 1 where h is right, -1 where it is wrong."""
    j, threshold, sign = h.column, h.threshold, float(h.sign)
    return [label * (sign if x[j] > threshold else -sign) for x, label in zip(X, y)]
