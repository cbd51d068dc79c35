"""Gradient boosting: stumps with a number in each leaf, fitted to the residuals."""

import math
from collections.abc import Sequence
from numbers import Number
from operator import sub
from statistics import fmean
from typing import Any

from minirl.numerics.checks import check_number, check_positive, check_vector
from minirl.numerics.linear import Matrix, Vector
from minirl.numerics.records import Progress
from minirl.numerics.tolerances import ROUNDING, TIE
from minirl.supervised.additive_model import AdditiveModel, RegressionStump
from minirl.supervised.boosting import check_boosting, check_classes
from minirl.supervised.losses import FLAT, Loss, logistic_loss
from minirl.supervised.stumps import SortedColumn, sort_columns


def gradient_boost(
    X: Matrix,
    y: Sequence[Any],
    rounds: int,
    loss: Loss | None = None,
    *,
    shrinkage: float = 0.1,
    progress: Progress | None = None,
) -> AdditiveModel:
    """Fit f = constant + sum_t h_t, a stump a round, by Friedman's gradient boosting.

    Each round splits the rows so as to fit the residuals -dL/df by least squares.
    Each side of the split then moves by `shrinkage` times its Newton step.

    Numbers in y are measurements, and the loss is the squared error. Text and truth
    values are two classes, with the logistic loss. For two classes that are written
    as numbers, pass `loss=logistic_loss`. `boost` takes more classes and losses.

    Examples:
        >>> model = gradient_boost([[1], [2], [3]], [1, 1, 7], 2, shrinkage=0.5)
        >>> model.constant, model.predict([[1], [3]])
        (3.0, [1.5, 6.0])
        >>> gradient_boost([[1], [2], [3]], ["no", "no", "yes"], 20).predict([2.8])
        'yes'
    """
    rows, y, names = check_boosting("gradient_boost", X, y, rounds)
    y, labels = _check_targets(y, loss, shrinkage)
    derivatives = logistic_derivatives if labels else squared_derivatives
    constant = math.log(y.count(1) / y.count(-1)) if labels else fmean(y)
    model = AdditiveModel(constant, [], labels, len(rows[0]), names)
    columns, scores = sort_columns(rows), [constant] * len(y)
    for t in range(rounds):
        r, q = derivatives(y, scores)
        j, threshold = least_squares_split(columns, r)
        below = len([x for x in rows if x[j] <= threshold])
        (order, _), leaves = columns[j], []
        for side in order[:below], order[below:]:
            step = sum([r[i] for i in side]) / max(sum([q[i] for i in side]), FLAT)
            leaf = shrinkage * (backtrack(step, side, y, scores) if labels else step)
            leaves.append(leaf)
            for i in side:
                scores[i] += leaf
        model.stumps.append(RegressionStump(j, threshold, *leaves))
        if progress:
            progress((t + 1) / rounds)
    return model


def least_squares_split(
    columns: Sequence[SortedColumn], r: Vector
) -> tuple[int, float]:
    """Return the column and threshold whose two means fit r with least squared error.

    With r centred, a cut above m rows that sum to S lowers the squared error by
    S^2 n / (m (n - m)). A tie goes to the lowest column, then the lowest threshold.
    If no cut helps, the threshold is minus infinity, and every row is above it.

    Examples:
        >>> least_squares_split(sort_columns([[1], [2], [3]]), [1, 1, 7])
        (0, 2.5)
    """
    n, mean = len(r), fmean(r)
    size = math.dist(r, [mean] * n) or 1.0
    r = [(value - mean) / size for value in r]  # so that no square can overflow
    factors = [n / (m * (n - m)) for m in range(1, n)]
    best, record = (0, -math.inf), ROUNDING**2
    for j, (order, thresholds) in enumerate(columns):
        total = 0.0
        for i, factor in zip(order, factors):
            total += r[i]
            if total * total * factor > record and i in thresholds:
                best, record = (j, thresholds[i]), total * total * factor * (1 + TIE)
    return best


def squared_derivatives(y: Vector, scores: Vector) -> tuple[Vector, Vector]:
    """Return each row's -dL/df and second derivative, for L = (y - f)^2 / 2."""
    return list(map(sub, y, scores)), [1.0] * len(y)


def logistic_derivatives(y: Vector, scores: Vector) -> tuple[Vector, Vector]:
    """Return each r = y / (1 + exp(y f)) and |r| (1 - |r|), for labels of -1 and 1."""
    r, q = [], []
    for label, f in zip(y, scores):
        odds = math.exp(-abs(f))
        likelier = 1.0 / (1.0 + odds)
        other = odds * likelier  # 1 - likelier would lose its digits
        r.append(label * (other if label * f > 0.0 else likelier))
        q.append(likelier * other)
    return r, q


def backtrack(step: float, side: Sequence[int], y: Vector, scores: Vector) -> float:
    """Halve a step while it would raise the logistic loss of the rows in `side`.

    Examples:
        >>> backtrack(50.0, [0, 1], y=[1, -1], scores=[-4.6, -4.6])
        6.25
    """

    def loss(step: float) -> float:
        return sum([logistic_loss.value(y[i] * (scores[i] + step)) for i in side])

    while abs(step) > 1 and loss(step) > loss(0.0):  # a shorter one always helps
        step /= 2
    return step


def _check_targets(
    y: list[Any], loss: Loss | None, shrinkage: float
) -> tuple[list[float], tuple[Any, ...] | None]:
    """Return the targets (-1 and 1 for classes), and the labels if there are any."""
    check_positive(check_number(shrinkage, "shrinkage", 0, 1), "shrinkage")
    if loss not in (None, logistic_loss):
        raise ValueError("loss must be logistic_loss or None: boost takes other losses")
    numbers = [v for v in y if isinstance(v, Number) and not isinstance(v, bool)]
    if numbers and not loss:
        targets = check_vector(y, "y")
        check_number(max(map(abs, targets)), "the largest of y", 0, 1e150)
        return targets, None
    labels = check_classes(y)
    if len(labels) > 2:
        raise ValueError(f"y has {len(labels)} classes, not 2: boost takes more")
    return [1.0 if label == labels[1] else -1.0 for label in y], labels
