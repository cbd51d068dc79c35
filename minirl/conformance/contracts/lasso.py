"""Contracts for the lasso and for choosing its penalty."""

from random import Random

from minirl.conformance.contract import (
    Cases,
    Contract,
    Json,
    Replay,
    recorded_uniforms,
)
from minirl.numerics.checks import check_number, check_vector
from minirl.numerics.linear import dot, transpose
from minirl.problems import regression
from minirl.supervised import coordinate_descent as descent
from minirl.supervised import lasso as fitting
from minirl.supervised import lasso_selection, splits
from minirl.supervised.linear_fit import Fit, LassoFit, mean_squared_errors


def soft_threshold(c: float, lam: float) -> float:
    """Return c - lam if c > lam, c + lam if c < -lam, and otherwise 0."""
    return descent.soft_threshold(c, lam)


def lasso_sweep(X: Json, y: Json, w: Json, lam: float) -> Json:
    """Return the weights after updating w[0], w[1], ... once each, in that order.

    X is a list of n rows, and there is no intercept. With r = y - X w at the latest
    weights, a = column . column / n and c = column . r / n + a * w[k], the new w[k] is
    soft_threshold(c, lam) / a, or 0 if a is 0.
    """
    w, residual = list(w), [target - dot(w, x) for x, target in zip(X, y)]
    descent.sweep(transpose(X), residual, w, [lam] * len(w), range(len(w)))
    return [float(weight) for weight in w]


def coordinate_descent(X: Json, y: Json, lam: float, intercept: bool) -> Json:
    """Return the {weights, intercept} of `lasso`, by repeating lasso_sweep from w = 0.

    For an intercept, first subtract its mean from each column and from y. With
    g = column . r / n, stop when g = lam * sign(w[k]) wherever w[k] is not 0, and
    |g| <= lam elsewhere, to 1e-12. Refuse a negative lam.
    """
    return _as_json(descent.coordinate_descent(X, y, lam, intercept))


def lasso(X: Json, y: Json, lam: float, intercept: bool) -> Json:
    """Return {weights, intercept} that minimise RSS / (2 n) + lam * sum |weights[k]|.

    X is a list of n rows, and RSS is the sum of the squared errors. The intercept is
    not penalised, and is 0 if `intercept` is false. Columns are not rescaled. Meeting
    the optimality conditions to 1e-12 is enough. Refuse a negative lam, ragged rows,
    and a y of the wrong length.
    """
    return _as_json(fitting.lasso(X, y, lam, intercept))


def lasso_path(X: Json, y: Json, lams: Json, intercept: bool) -> Json:
    """Return the {weights, intercept} of `lasso` for each lam, in the order given."""
    return [_as_json(fit) for fit in lasso_selection.lasso_path(X, y, lams, intercept)]


def standardised_lasso(X: Json, y: Json, lam: float) -> Json:
    """Return {weights, intercept} in the original units, after fitting scaled columns.

    Each column is centred and divided by the root of its mean square (over n, not
    n - 1), and `lasso` is fitted with an intercept. A constant column gets weight 0.
    """
    return _as_json(fitting.lasso(X, y, lam, standardise=True))


def lasso_within_norm(X: Json, y: Json, max_norm: float) -> Json:
    """Return {weights, intercept} of least RSS with sum |weights[k]| <= max_norm."""
    return _as_json(lasso_selection.lasso_within_norm(X, y, max_norm))


def lasso_within_error(X: Json, y: Json, max_error: float) -> Json:
    """Return the {weights, intercept} of least sum |weights[k]| within an error budget.

    The budget is RSS / n <= max_error. Refuse one that least squares cannot meet.
    """
    return _as_json(lasso_selection.lasso_within_error(X, y, max_error))


def cross_validated_errors(X: Json, y: Json, lams: Json, splits: Json) -> Json:
    """Return, for each lam, the mean over all n rows of the held-out squared error.

    splits lists each fold's [training indices, held-out indices]. A row is predicted
    by `lasso`, with an intercept, fitted to the training rows of its fold.
    """
    totals = [0.0] * len(lams)
    for train, held in splits:
        fits = lasso_selection.lasso_path(
            [X[i] for i in train], [y[i] for i in train], lams
        )
        means = mean_squared_errors(fits, [X[i] for i in held], [y[i] for i in held])
        totals = [total + mean * len(held) for total, mean in zip(totals, means)]
    return [total / len(y) for total in totals]


def lasso_cv(X: Json, y: Json, lams: Json, folds: int, uniforms: Json) -> Json:
    """Return {lam, weights, intercept}: `lasso` on all rows at the best of lams.

    The folds come from `k_folds`. The best lam has the least of the
    `cross_validated_errors`, and a tie goes to the larger lam.
    """
    fit = lasso_selection.lasso_cv(X, y, Replay(uniforms), lams=lams, folds=folds)
    return {"lam": fit.lam, **_as_json(fit)}


def sparse_regression(
    weights: Json, n: int, noise: float, correlation: float, uniforms: Json
) -> Json:
    """Return [X, y] of n rows. Every z is a fresh `normal`, which takes two uniforms.

    In each row x[0] = z, x[k] = correlation * x[k - 1] + sqrt(1 - correlation^2) * z,
    and then y = weights . x + noise * z, where z is drawn even if noise is 0.
    """
    rng = Replay(uniforms)
    return regression.sparse_regression(
        weights, n, rng, noise=noise, correlation=correlation
    )


def _as_json(fit: Fit) -> Json:
    return {"weights": fit.weights, "intercept": fit.intercept}


def _what_minimisers_share(
    answer: Json, X: Json, y: Json, lam: float, intercept: bool
) -> Json:
    """Any minimiser passes: only its predictions and its penalty are compared."""
    weights = check_vector(answer["weights"], "weights", len(X[0]))
    fit = LassoFit(weights, check_number(answer["intercept"], "intercept"), lam)
    if not intercept and fit.intercept != 0:
        raise ValueError(f"the intercept must be 0, not {fit.intercept}")
    return {"predictions": [fit.predict(x) for x in X], "penalty": lam * fit.norm}


LINE, ODD = [[1.0], [2.0], [3.0], [4.0]], [3.0, 5.0, 7.0, 9.0]
PAIR, PAIR_Y = [[1.0, 0.0], [2.0, 1.0], [3.0, 0.0], [4.0, 1.0]], [1.0, 3.0, 2.0, 6.0]


def _drawn(n: int, k: int) -> tuple[Json, Json]:
    weights = [3.0, -2.0, 1.0] + [0.0] * (k - 3)
    X, y = regression.sparse_regression(weights, n, Random(n), correlation=0.5)
    return [[round(v, 2) for v in x] for x in X], [round(v + 5, 2) for v in y]


def _threshold_cases() -> Cases:
    return {
        "above the penalty": (3.0, 1.0),
        "below minus the penalty": (-3.0, 1.0),
        "inside the dead zone": (0.5, 1.0),
        "inside the dead zone, negative": (-0.5, 1.0),
        "on the edge": (1.0, 1.0),
        "no penalty": (-0.25, 0.0),
        "zero": (0.0, 0.0),
        "fractions": (2.5, 0.25),
    }


def _sweep_cases() -> Cases:
    return {
        "one column: divide by n and by a": (LINE, ODD, [0.0], 0.25),
        "c leaves out the weight being updated": (LINE, ODD, [5.0], 0.25),
        "the second weight sees the first's update": (PAIR, PAIR_Y, [0.0, 0.0], 0.1),
        "a weight returns to zero": (PAIR, PAIR_Y, [1.0, -2.0], 1.0),
        "hardening: a column of zeros": (
            [[0.0, 1.0], [0.0, 2.0]],
            [-1.0, -3.0],
            [4.0, 0.0],
            0.5,
        ),
        "six columns": (*_drawn(10, 6), [0.5] * 6, 0.3),
    }


def _lasso_cases() -> Cases:
    nudges = [0.02, -0.02, -0.02, 0.02]
    near = [[x, x + nudge] for (x,), nudge in zip(LINE, nudges)]
    rounds = [[1.0, 0.1], [2.0, 0.1], [3.0, 0.1]]
    return {
        "one column: the error is divided by 2 n": (LINE, ODD, 0.25, True),
        "no intercept": (LINE, ODD, 0.25, False),
        "a negative weight": (LINE, ODD[::-1], 0.25, True),
        "a large penalty leaves the intercept alone": (LINE, ODD, 10.0, True),
        "hardening: a constant column": ([[x, 7.0] for (x,) in LINE], ODD, 0.25, True),
        "a constant target": (LINE, [5.0] * 4, 0.25, True),
        "hardening: a constant whose mean rounds": (rounds, [1.0, 2.0, 4.0], 0.0, True),
        "a duplicate column": ([[x, x] for (x,) in LINE], ODD, 0.25, True),
        "a column and its negative": ([[x, -x] for (x,) in LINE], ODD, 0.25, True),
        "columns are not rescaled": ([[1000 * x] for (x,) in LINE], ODD, 0.25, True),
        "no penalty is least squares": (PAIR, PAIR_Y, 0.0, True),
        "hardening: nearly equal columns: slow is not done": (
            near,
            PAIR_Y,
            0.001,
            True,
        ),
        "more columns than rows": (*_drawn(5, 9), 0.01, True),
        "a whole run": (*_drawn(25, 8), 0.2, True),
        "refused: a negative penalty": (LINE, ODD, -1.0, True),
        "refused: ragged rows": ([[1.0, 2.0], [3.0]], [1.0, 2.0], 0.1, True),
        "refused: too few targets": (LINE, ODD[:3], 0.1, True),
    }


def _descent_cases() -> Cases:
    slow = ("hardening: nearly equal", "refused: ragged", "refused: too few")
    return {k: case for k, case in _lasso_cases().items() if not k.startswith(slow)}


def _path_cases() -> Cases:
    return {
        "fits come in the order given": (LINE, ODD, [0.25, 3.0, 0.0, 1.25], True),
        "no intercept": (PAIR, PAIR_Y, [1.0, 0.1], False),
        "a constant target": (LINE, [5.0] * 4, [1.0, 0.0], True),
        "a whole path": (*_drawn(20, 6), [3.0, 1.0, 0.3, 0.1, 0.03, 0.0], True),
    }


def _standardised_cases() -> Cases:
    mixed = [[1000 * a, 0.01 * b, 7.0] for a, b in PAIR]
    return {
        "the variance is over n": (LINE, ODD, 0.25),
        "hardening: mixed units, and a constant": (mixed, PAIR_Y, 0.25),
        "a whole run": (*_drawn(20, 6), 0.2),
        "more columns than rows": (*_drawn(6, 9), 0.02),
    }


def _norm_cases() -> Cases:
    return {
        "the budget is spent": (LINE, ODD, 1.0),
        "a budget of zero": (LINE, ODD, 0.0),
        "more than least squares needs": (PAIR, PAIR_Y, 10.0),
        "a whole run": (*_drawn(20, 6), 3.0),
        "nearly all that least squares needs": (*_drawn(9, 6), 5.5),
    }


def _error_cases() -> Cases:
    return {
        "the error is not halved": (LINE, ODD, 1.25),
        "the mean alone is good enough": (LINE, ODD, 6.0),
        "a whole run": (*_drawn(20, 6), 2.0),
        "refused: better than least squares": (PAIR, PAIR_Y, 0.01),
    }


def _held_out_cases() -> Cases:
    halves = [[[0, 1], [2, 3]], [[2, 3], [0, 1]]]
    uneven = splits.k_folds(14, 3, Random(0))
    return {
        "each fold has its own mean": (LINE, ODD, [10.0], halves),
        "two penalties": (LINE, ODD, [0.25, 0.0], halves),
        "wide data": (
            *_drawn(8, 10),
            [1.0, 0.3, 0.03],
            splits.k_folds(8, 2, Random(0)),
        ),
        "uneven folds: rows count equally": (*_drawn(14, 4), [1.0, 0.1, 0.3], uneven),
    }


def _cv_cases() -> Cases:
    lams = [0.01, 0.03, 0.1, 0.3, 1.0, 3.0]
    return {
        "the least error wins": (LINE, ODD, [1.0, 0.05, 9.0], 2, recorded_uniforms(3)),
        "wide data, where weights come and go": (
            *_drawn(8, 10),
            lams,
            3,
            recorded_uniforms(7),
        ),
        "a tie": (LINE, [5.0] * 4, [0.1, 1.0, 0.5], 2, recorded_uniforms(3)),
        "a whole run": (*_drawn(23, 8), lams, 4, recorded_uniforms(22)),
    }


def _regression_cases() -> Cases:
    return {
        "one row": ([2.0], 1, 0.5, 0.0, recorded_uniforms(4)),
        "no noise": ([1.0, 0.0], 2, 0.0, 0.0, recorded_uniforms(12, 1)),
        "correlated": ([3.0, 0.0, -1.0], 3, 2.0, 0.8, recorded_uniforms(24, 2)),
    }


CONTRACTS = [
    Contract(soft_threshold, 23, _threshold_cases),
    Contract(lasso_sweep, 23, _sweep_cases),
    Contract(coordinate_descent, 23, _descent_cases, 1e-6, _what_minimisers_share),
    Contract(lasso, 23, _lasso_cases, 1e-6, _what_minimisers_share),
    Contract(sparse_regression, 23, _regression_cases),
    Contract(lasso_path, 24, _path_cases, 1e-6),
    Contract(standardised_lasso, 24, _standardised_cases, 1e-6),
    Contract(cross_validated_errors, 24, _held_out_cases, 1e-6),
    Contract(lasso_cv, 24, _cv_cases, 1e-6),
    Contract(lasso_within_norm, 24, _norm_cases, 1e-6),
    Contract(lasso_within_error, 24, _error_cases, 1e-6),
]
