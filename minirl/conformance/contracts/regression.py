"""Contracts for ridge regression, the elastic net and gradient boosting."""

import math
from random import Random

from minirl.conformance.contract import Cases, Contract, Json
from minirl.problems.regression import sparse_regression
from minirl.supervised import elastic_net as penalised
from minirl.supervised import gradient_boosting
from minirl.supervised.losses import logistic_loss
from minirl.supervised.stumps import sort_columns


def ridge(X: Json, y: Json, lam: float, intercept: bool) -> Json:
    """Return {weights, intercept} that minimise RSS / (2 n) + lam / 2 * sum w[k]^2.

    X is a list of n rows, and RSS is the sum of the squared errors. The intercept is
    not penalised, and is 0 if `intercept` is false. Columns are not rescaled. Refuse
    a negative lam.
    """
    fit = penalised.ridge(X, y, lam, intercept)
    return {"weights": fit.weights, "intercept": fit.intercept}


def elastic_net(X: Json, y: Json, lam: float, l1_ratio: float) -> Json:
    """Return {weights, intercept} that minimise the elastic net's objective.

    It is RSS / (2 n) + l1 * sum |w[k]| + l2 / 2 * sum w[k]^2, where l1 = lam * l1_ratio
    and l2 = lam - l1. The intercept is not penalised, and columns are not rescaled.
    Refuse a negative lam, and an l1_ratio outside 0 to 1.
    """
    fit = penalised.elastic_net(X, y, lam, l1_ratio=l1_ratio)
    return {"weights": fit.weights, "intercept": fit.intercept}


def least_squares_split(X: Json, residuals: Json) -> Json:
    """Return [column, threshold]: the cut whose two means fit the residuals best.

    Best means the least squared error. A threshold is midway between two neighbouring
    different values of a column. A tie, to a relative 1e-9 in the fall of the error,
    goes to the lowest column, then the lowest threshold. Return null if no cut helps.
    """
    j, threshold = gradient_boosting.least_squares_split(sort_columns(X), residuals)
    return None if threshold == -math.inf else [j, threshold]


def gradient_boost(X: Json, y: Json, rounds: int, shrinkage: float) -> Json:
    """Return the prediction f for each row of X, after boosting the squared error.

    Start every f at the mean of y. In each round, cut the rows by least_squares_split
    of y - f, and add to each side `shrinkage` times its mean of y - f. If there is no
    cut, all the rows are one side.
    """
    return gradient_boosting.gradient_boost(X, y, rounds, shrinkage=shrinkage).score(X)


def logistic_gradient_boost(X: Json, y: Json, rounds: int, shrinkage: float) -> Json:
    """Return the score f for each row of X, after boosting the logistic loss.

    Labels are -1 and 1. Start every f at ln(count of 1 / count of -1). In each round,
    cut the rows by least_squares_split of r = y / (1 + exp(y f)). A side's step is
    sum r / sum |r| (1 - |r|). Halve it while adding it to f would raise that side's
    sum of ln(1 + exp(-y f)). Add `shrinkage` times the step. Refuse a single class.
    """
    fit = gradient_boosting.gradient_boost
    return fit(X, y, rounds, logistic_loss, shrinkage=shrinkage).score(X)


LINE = [[1], [2], [3], [4]], [3, 5, 7, 9]
TWINS = [[1, 1], [2, 2], [3, 3], [4, 4]], LINE[1]
SIX = [[1], [2], [3], [4], [5], [6]]


def _drawn(weights: list[float], n: int) -> tuple[Json, Json]:
    X, y = sparse_regression(weights, n, Random(0), correlation=0.6)
    return [[round(v + 1, 2) for v in x] for x in X], [round(v + 5, 2) for v in y]


def _ridge_cases() -> Cases:
    return {
        "the penalty is halved, and the errors averaged": (*LINE, 1.25, True),
        "no intercept": (*LINE, 2.5, False),
        "no penalty": (*LINE, 0.0, True),
        "twins share their weight": (*TWINS, 0.5, True),
        "a constant column": ([[1, 7], [2, 7], [3, 7], [4, 7]], LINE[1], 0.5, True),
        "correlated columns": (*_drawn([2, 0, -1, 1], 12), 0.3, True),
        "more columns than rows": (*_drawn([2, 0, -1, 1, 0, 0], 4), 0.1, True),
        "refused: a negative penalty": (*LINE, -1.0, True),
    }


def _elastic_net_cases() -> Cases:
    tall = _drawn([2, 0, -1, 0, 0], 15)
    return {
        "threshold, then divide": (*LINE, 1.0, 0.25),
        "twins share their weight": (*TWINS, 1.0, 0.5),
        "a penalty that leaves nothing": (*LINE, 6.0, 0.5),
        "the lasso": (*tall, 0.2, 1.0),
        "ridge": (*tall, 0.2, 0.0),
        "some weights are zero": (*tall, 0.4, 0.7),
        "more weights in use than rows": (*_drawn([1] * 12, 4), 1.0, 0.2),
        "refused: a negative penalty": (*LINE, -1.0, 0.5),
        "refused: a ratio above 1": (*LINE, 1.0, 1.5),
    }


def _split_cases() -> Cases:
    return {
        "the sides' sizes count": (SIX, [5, 1, 1, -2, -2, -3]),
        "one far residual is cut off": (SIX, [9, 1, 1, -3, -4, -4]),
        "residuals whose mean is not 0": (SIX, [10, 10, 10, 10, 11, 11]),
        "no cut between equal values": ([[1], [2], [2], [3]], [0, 0, 5, 6]),
        "a tie": (TWINS[0], [1, 0, 0, 1]),
        "several columns": _drawn([0, 0, 3], 12),
        "no cut helps": ([[0, 0], [0, 1], [1, 0], [1, 1]], [1, -1, -1, 1]),
    }


def _boost_cases() -> Cases:
    y = [1, 3, 2, 8, 9, 13]
    return {
        "one full step": (SIX, y, 1, 1.0),
        "the start is not shrunk": (SIX, y, 1, 0.1),
        "residuals follow the shrunken steps": (SIX, y, 5, 0.5),
        "no cut between equal values": ([[1], [2], [2], [3]], [0, 0, 5, 6], 2, 0.5),
        "several columns": (*_drawn([2, 0, -1], 20), 15, 0.3),
        "nothing to cut": ([[1], [1]], [2, 4], 2, 0.5),
    }


def _logistic_cases() -> Cases:
    X, y = _drawn([2, 0, -1], 20)
    steep = [[0]] * 2 + [[1]] * 28, [1] + [-1] * 29
    return {
        "it starts at the log odds": (SIX, [-1, -1, -1, 1, -1, 1], 1, 0.1),
        "full Newton steps": (SIX, [-1, 1, 1, 1, -1, -1], 3, 1.0),
        "several columns": (X, [1 if v > 5 else -1 for v in y], 12, 0.5),
        "a Newton step overshoots": (*steep, 2, 1.0),
        "refused: one class": (SIX, [1] * 6, 1, 0.1),
    }


CONTRACTS = [
    Contract(ridge, 37, _ridge_cases),
    Contract(elastic_net, 37, _elastic_net_cases, tolerance=1e-6),
    Contract(least_squares_split, 38, _split_cases),
    Contract(gradient_boost, 38, _boost_cases),
    Contract(logistic_gradient_boost, 38, _logistic_cases),
]
