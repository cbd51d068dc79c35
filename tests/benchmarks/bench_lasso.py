"""The lasso, on the diabetes data and on drawn problems, tall and wide."""

from functools import partial
from random import Random

import minirl
from minirl.data import diabetes
from tests.benchmarks.harness import Growth, Race

TOL = 1e-8


def drawn(rows, columns):
    weights = [3, -2, 1.5] + [0] * (columns - 3)
    return minirl.sparse_regression(weights, rows, Random(0), correlation=0.5)


def real():
    data = diabetes()
    return data.X, data.y


def falling(top, ratio, count):
    return [top * ratio ** (i / (count - 1)) for i in range(count)]


def against_scikit_learn(load, lams):
    import numpy
    from sklearn.linear_model import lasso_path

    X, y = map(numpy.array, load())
    X, y = ((X - X.mean(axis=0)) / X.std(axis=0)).tolist(), (y - y.mean()).tolist()

    def theirs():
        arrays = numpy.array(X), numpy.array(y)
        return lasso_path(*arrays, alphas=lams, tol=TOL, max_iter=1_000_000)[1].T

    def compare(fits, weights):
        gap = abs(numpy.array([fit.weights for fit in fits]) - weights).max()
        assert gap < 1e-3 * abs(weights).max()

    return partial(minirl.lasso_path, X, y, lams, intercept=False), theirs, compare


def race(name, load, lams, target=None):
    prepare = partial(against_scikit_learn, load, lams)
    return Race("Lasso path", f"{name}", "scikit-learn", prepare, target)


def penalised(load, lam, l1_ratio):
    from sklearn.linear_model import ElasticNet, Ridge

    X, y = load()
    net = ElasticNet(lam, l1_ratio=l1_ratio, tol=TOL, max_iter=1_000_000)
    peer = net if l1_ratio else Ridge(len(y) * lam)

    def compare(fit, theirs):
        assert abs(theirs.coef_ - fit.weights).max() < 1e-3 * abs(theirs.coef_).max()

    ours = partial(minirl.elastic_net, X, y, lam, l1_ratio=l1_ratio)
    return ours, partial(peer.fit, X, y), compare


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


JOBS = [
    Race("Ridge", "diabetes", "scikit-learn", partial(penalised, real, 0.1, 0)),
    Race("Elastic net", "diabetes", "scikit-learn", partial(penalised, real, 0.1, 0.5)),
    Race(
        "Elastic net",
        "40 by 7,000",
        "scikit-learn",
        partial(penalised, partial(drawn, 40, 7000), 0.5, 0.5),
    ),
    Growth(
        "ridge, 40 rows",
        500,
        "columns",
        lambda k: partial(minirl.ridge, *drawn(40, k), 0.1),
    ),
    race("diabetes, 200 penalties", real, falling(45.16, 1e-3, 200), 2),
    race(
        "2,000 by 100, 100 penalties", partial(drawn, 2000, 100), falling(3, 1e-3, 100)
    ),
    race("40 by 7,000, 100 penalties", partial(drawn, 40, 7000), falling(3, 1e-2, 100)),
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
