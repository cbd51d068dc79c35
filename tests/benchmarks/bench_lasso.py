"""The lasso, on the diabetes data and on drawn problems, tall and wide."""

from functools import partial
from random import Random

import minirl
from minirl.data import diabetes
from tests.benchmarks.harness import Growth, Race

TIGHT = {"tol": 1e-8, "max_iter": 1_000_000}


def drawn(rows, columns):
    weights = [3, -2, 1.5] + [0] * (columns - 3)
    return minirl.sparse_regression(weights, rows, Random(0), correlation=0.5)


def real():
    data = diabetes()
    return data.X, data.y


def falling(top, ratio, count):
    return [top * ratio ** (i / (count - 1)) for i in range(count)]


def whole_path(load, lams):
    import numpy
    from sklearn.linear_model import lasso_path

    X, y = map(numpy.array, load())
    X, y = ((X - X.mean(axis=0)) / X.std(axis=0)).tolist(), (y - y.mean()).tolist()

    def theirs():
        arrays = numpy.array(X), numpy.array(y)
        return lasso_path(*arrays, alphas=lams, **TIGHT)[1].T

    def compare(fits, weights):
        gap = abs(numpy.array([fit.weights for fit in fits]) - weights).max()
        assert gap < 1e-3 * abs(weights).max()

    return partial(minirl.lasso_path, X, y, lams, intercept=False), theirs, compare


def close(fit, theirs):
    assert abs(theirs.coef_ - fit.weights).max() < 1e-3 * abs(theirs.coef_).max()


def one_penalty(fit, load, lam):
    from sklearn.linear_model import ElasticNet, Lasso, Ridge

    X, y = load()
    peer = {
        minirl.ridge: partial(Ridge, len(y) * lam),
        minirl.elastic_net: partial(ElasticNet, lam, **TIGHT),
    }.get(fit, partial(Lasso, lam, **TIGHT))
    return partial(fit, X, y, lam), lambda: peer().fit(X, y), close


def five_folds(load):
    """Both sides get the same folds, and the penalties that ours would choose."""
    from sklearn.linear_model import LassoCV

    X, y = load()
    lams, folds = cross_validate(X, y).lams, minirl.k_folds(len(y), 5, Random(0))

    def theirs():
        return LassoCV(alphas=lams, cv=folds, **TIGHT).fit(X, y)

    return partial(cross_validate, X, y), theirs, close


def race(method, name, prepare, *arguments, target=None):
    return Race(method, name, "scikit-learn", partial(prepare, *arguments), target)


def fits(method, fit, *cases):
    return [
        race(method, name, one_penalty, fit, DATA[name], lam) for name, lam in cases
    ]


def path_race(name, lams, target=None):
    title = f"{name}, {len(lams)} penalties"
    return race("Lasso path", title, whole_path, DATA[name], lams, target=target)


def tall(name, run, size=500):
    return Growth(name, size, "rows", lambda n: partial(run, *drawn(n, 20)))


def wide(name, run, size=700):
    return Growth(name, size, "columns", lambda k: partial(run, *drawn(40, k)))


def one_fit(X, y):
    return minirl.lasso(X, y, 0.01)


def path(X, y):
    return minirl.lasso_path(X, y, falling(3, 1e-3, 100))


def cross_validate(X, y):
    return minirl.lasso_cv(X, y, Random(0))


DATA = {
    "diabetes": real,
    "40 by 12": partial(drawn, 40, 12),
    "500 by 12": partial(drawn, 500, 12),
    "2,000 by 100": partial(drawn, 2000, 100),
    "80 by 150": partial(drawn, 80, 150),
    "60 by 2,300": partial(drawn, 60, 2300),
    "40 by 7,000": partial(drawn, 40, 7000),
}
SMALL = ("diabetes", 0.1), ("500 by 12", 0.01)

JOBS = [
    *fits("Lasso", minirl.lasso, *SMALL, ("60 by 2,300", 0.3)),
    *fits("Coordinate descent", minirl.coordinate_descent, *SMALL, ("40 by 12", 0.1)),
    *fits("Ridge", minirl.ridge, ("diabetes", 0.1), ("40 by 12", 1), ("80 by 150", 1)),
    *fits(
        "Elastic net",
        minirl.elastic_net,
        *[("diabetes", 0.1), ("40 by 12", 0.1), ("40 by 7,000", 0.5)],
    ),
    path_race("diabetes", falling(45.16, 1e-3, 200), target=2),
    path_race("2,000 by 100", falling(3, 1e-3, 100)),
    path_race("40 by 7,000", falling(3, 1e-2, 100)),
    *[
        race("Cross-validated lasso", name, five_folds, DATA[name])
        for name in ("diabetes", "500 by 12", "80 by 150")
    ],
    Growth(
        "ridge, 40 rows",
        500,
        "columns",
        lambda k: partial(minirl.ridge, *drawn(40, k), 0.1),
    ),
    tall("lasso, 20 columns", one_fit),
    wide("lasso, 40 rows", one_fit),
    tall(
        "coordinate_descent, 20 columns", partial(minirl.coordinate_descent, lam=0.01)
    ),
    tall("lasso_path, 20 columns", path),
    wide("lasso_path, 40 rows", path),
    tall("lasso_cv, 20 columns", cross_validate),
    wide("lasso_cv, 40 rows", cross_validate),
    tall("lasso_within_norm", partial(minirl.lasso_within_norm, max_norm=5)),
    tall("lasso_within_error", partial(minirl.lasso_within_error, max_error=2)),
    tall("train_test_split", partial(minirl.train_test_split, rng=Random(0))),
    Growth("k_folds", 5000, "rows", lambda n: partial(minirl.k_folds, n, 5, Random(0))),
]
