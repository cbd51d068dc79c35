import math
from fractions import Fraction
from functools import partial
from importlib import import_module
from random import Random

import pytest

from minirl import elastic_net, lasso, mean_squared_errors, ridge, sparse_regression
from minirl.data import diabetes
from minirl.numerics.factorisation import nearest_solution
from minirl.numerics.linear import transpose
from tests.supervised.examples import (
    KINDS,
    awkward_problem,
    centred,
    dot,
    solve_exactly,
    spread,
    standardised,
)

LINE = [[1], [2], [3], [4]], [3, 5, 7, 9]


def exact_ridge(X, y, lam):
    columns = [centred([Fraction(v) for v in column]) for column in zip(*X)]
    A = [
        [dot(u, v) + (u is v) * len(y) * Fraction(lam) for v in columns]
        for u in columns
    ]
    return solve_exactly(A, [dot(u, map(Fraction, y)) for u in columns])


@pytest.mark.parametrize("kind", KINDS)
def test_ridge_equals_the_answer_in_fractions(kind):
    rng = Random(0)
    for _ in range(25):
        X, y = awkward_problem(kind, rng)
        X, lam = [x[:6] for x in X], rng.choice([1e-6, 0.01, 1, 1e6])
        exact, fit = list(map(float, exact_ridge(X, y, lam))), ridge(X, y, lam)
        columns = [centred(column) for column in zip(*X)]
        gaps = [w - v for w, v in zip(fit.weights, exact)]
        moved = [dot(gaps, x) for x in zip(*columns)]
        assert spread(moved) + math.sqrt(lam) * math.hypot(*gaps) <= 1e-6 * spread(y)


@pytest.mark.parametrize("kind", KINDS)
def test_the_optimality_conditions_hold(kind):
    rng = Random(0)
    for i in range(50):
        X, y = (
            awkward_problem(kind, rng) if i < 40 else awkward_problem(kind, rng, [60])
        )
        lam, ratio = rng.choice([1e-9, 1e-3, 0.1, 3]), rng.choice([0, 0.01, 0.5, 0.99])
        fit = elastic_net(X, y, lam, l1_ratio=ratio)
        residual = [target - f for target, f in zip(y, fit.predict(X))]
        terms = dot(map(abs, fit.weights), map(spread, transpose(X)))
        slack = 1e-9 * spread(y) + 1e-13 * terms
        assert abs(sum(residual)) / len(y) <= slack
        for raw, w in zip(transpose(X), fit.weights):
            g = dot(centred(raw), residual) / len(y) - lam * (1 - ratio) * w
            l1 = lam * ratio
            breach = abs(g - math.copysign(l1, w)) if w else abs(g) - l1
            assert breach <= slack * (spread(raw) + math.sqrt(lam))


@pytest.mark.parametrize("fit", [ridge, elastic_net])
def test_twins_share_and_constants_get_nothing(fit):
    X, y = [[v, v, 0.1] for v in (1, 2, 4)], [1, 3, 4]
    for lam in 1, 1e-6:
        a, b, c = fit(X, y, lam).weights
        assert (a, c) == (pytest.approx(b), 0)
    assert fit(X, [5, 5, 5], 1).predict([9, 9, 9]) == 5
    assert fit([[1]], [5], 1).weights == [0]
    assert fit(*LINE, 0).weights == pytest.approx([2])


@pytest.mark.parametrize(("fit", "lam"), [(ridge, 1e-200), (elastic_net, 1e-10)])
def test_twins_share_under_a_tiny_penalty(fit, lam):
    assert fit([[v, v] for v in (1, 2, 4)], [1, 3, 4], lam).weights == pytest.approx(
        [13 / 28] * 2
    )


def test_many_weights_in_use_need_only_small_factorisations(monkeypatch):
    module, sizes = import_module("minirl.supervised.elastic_net"), []

    def counted(rows, *others):
        sizes.append(len(rows))
        return nearest_solution(rows, *others)

    monkeypatch.setattr(module, "nearest_solution", counted)
    X, y = sparse_regression([3, -2, 1] + [0] * 997, 20, Random(0))
    assert len(elastic_net(X, y, 0.5, l1_ratio=0.02).selected) > 300
    assert max(sizes) <= 20
    assert len(sizes) < 60


@pytest.mark.parametrize("size", [1e-300, 1e300])
def test_ridge_takes_targets_and_columns_of_any_size(size):
    X, y = LINE
    assert ridge(X, [size * v for v in y], 1.25).weights[0] / size == pytest.approx(1)
    assert ridge([[1e200 * x] for (x,) in X], y, 1).predict([5e200]) == pytest.approx(
        11
    )


def test_a_ratio_of_one_is_the_lasso():
    X, y = sparse_regression([2, 0, 1, 0], 20, Random(0))
    assert elastic_net(X, y, 0.3, l1_ratio=1).weights == lasso(X, y, 0.3).weights


@pytest.mark.parametrize("fit", [ridge, elastic_net])
def test_standardising_names_and_many_rows(fit):
    X, y = sparse_regression([2, 0, 1], 20, Random(0))
    X = [[a, 1000 * b + 5, c / 100] for a, b, c in X]
    named = fit([dict(zip("abc", x)) for x in X], y, 0.3, standardise=True)
    plain = fit(standardised(X), y, 0.3)
    backwards = [dict(zip("cba", x[::-1])) for x in X]
    assert named.predict(backwards) == pytest.approx(plain.predict(standardised(X)))
    errors = mean_squared_errors([plain], standardised(X), y)
    assert mean_squared_errors([named], backwards, y) == pytest.approx(errors)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (partial(ridge, *LINE, -1), "lam"),
        (partial(ridge, LINE[1], LINE[0], 1), "wrong order"),
        (partial(elastic_net, *LINE, 1, l1_ratio=2), "l1_ratio"),
        (partial(elastic_net, *LINE, 1, 0.5), "l1_ratio="),
        (partial(elastic_net, [[0], [1e200]], [1, 2], 1), "spread"),
        (partial(elastic_net, [[1], [math.nan]], [1, 2], 1), r"X\[1\]"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("intercept", [True, False])
def test_agrees_with_scikit_learn(intercept):
    peers, data = pytest.importorskip("sklearn.linear_model"), diabetes()
    wide = sparse_regression([1] * 5 + [0] * 75, 15, Random(0), correlation=0.8)
    for X, y in (data.X, data.y), wide:
        net = peers.ElasticNet(0.4, l1_ratio=0.3, tol=1e-13, max_iter=10**6)
        for ours, peer in [
            (ridge(X, y, 0.4, intercept), peers.Ridge(0.4 * len(y))),
            (elastic_net(X, y, 0.4, intercept, l1_ratio=0.3), net),
        ]:
            peer.set_params(fit_intercept=intercept).fit(X, y)
            theirs = pytest.approx([*peer.coef_, peer.intercept_], rel=1e-6, abs=1e-7)
            assert [*ours.weights, ours.intercept] == theirs


@pytest.mark.parametrize("seed", range(1, 6))
def test_the_lasso_chooses_between_thermometers_and_the_net_keeps_both(seed):
    rng = Random(seed)
    samples = [sparse_regression([1, 1], 30, rng, correlation=0.99) for _ in range(40)]
    assert sum(all(lasso(X, y, 0.2).weights) for X, y in samples) < 30
    assert all(all(elastic_net(X, y, 0.4).weights) for X, y in samples)
