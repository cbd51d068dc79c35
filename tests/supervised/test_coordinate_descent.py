import pickle
from importlib import import_module
from random import Random

import pytest

from minirl import (
    ConvergenceError,
    boost,
    coordinate_descent,
    lasso,
    lasso_cv,
    lasso_path,
    logistic_loss,
    sparse_regression,
    sweep,
)
from minirl.data import diabetes
from minirl.numerics.linear import dot, linspace
from tests.supervised.examples import assert_optimal, exact_lasso

MODULE = import_module("minirl.supervised.lasso")


@pytest.mark.parametrize("start", [None, [5, -5, 5, 0]])
@pytest.mark.parametrize("lam", [0, 0.01, 0.5, 100])
def test_sweeps_alone_reach_the_exact_minimiser(lam, start):
    X, y = sparse_regression([2, 0, -1, 0], 12, Random(0), correlation=0.6)
    fit = coordinate_descent(X, y, lam, start=start)
    assert fit.weights == pytest.approx(exact_lasso(X, y, lam)[0], abs=1e-9)


def test_a_start_at_the_answer_needs_one_sweep():
    X, y = sparse_regression([2, 0, -1, 0], 12, Random(0), correlation=0.6)
    best = lasso(X, y, 0.1).weights
    fit = coordinate_descent(X, y, 0.1, start=best, max_iterations=1)
    assert fit.weights == pytest.approx(best)


def test_slow_progress_is_not_taken_for_convergence():
    twins = [[1, 1.001], [1, 0.999], [-1, -1.001], [-1, -0.999]]
    with pytest.raises(ConvergenceError, match="Use lasso"):
        coordinate_descent(twins, [v for _, v in twins], 0.1)
    with pytest.raises(ConvergenceError):
        coordinate_descent(*sparse_regression([1] * 6, 4, Random(1)), 1e-14)


def test_the_lasso_gets_nowhere_without_its_sweeps(monkeypatch):
    monkeypatch.setattr(MODULE, "sweep", lambda *arguments: None)
    with pytest.raises(ConvergenceError):
        lasso([[1], [2], [3]], [1, 2, 4], 0.1, max_iterations=20)


@pytest.mark.parametrize("lams", [[1.0], linspace(45, 0.05, 200)])
def test_the_sweeps_make_most_of_the_objectives_fall(monkeypatch, lams):
    falls = {"sweep": 0.0, "newton": 0.0}
    newton_step, after_sweep = MODULE.newton_step, []

    def objective(residual, w, lams):
        return dot(residual, residual) / len(residual) / 2 + dot(lams, [*map(abs, w)])

    def watched_sweep(columns, residual, w, lams, order):
        before = objective(residual, w, lams)
        after_sweep.append(objective(sweep(columns, residual, w, lams, order), w, lams))
        falls["sweep"] += before - after_sweep[-1]

    def watched_step(state, lams):
        signs = newton_step(state, lams)
        falls["newton"] += after_sweep[-1] - objective(state.residual, state.w, lams)
        return signs

    monkeypatch.setattr(MODULE, "sweep", watched_sweep)
    monkeypatch.setattr(MODULE, "newton_step", watched_step)
    lasso_path(diabetes().X, diabetes().y, lams, standardise=True)
    assert falls["sweep"] > falls["newton"] > 0


def test_results_pickle():
    X, y = sparse_regression([2, 0, -1], 12, Random(0))
    labels = [target > 0 for target in y]
    fits = lasso(X, y, 0.1), lasso_cv(X, y, Random(0))
    for result in *fits, boost(X, labels, 3), boost(X, labels, 3, logistic_loss):
        assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize("fit", [coordinate_descent, lasso, boost])
def test_arguments_in_the_wrong_order_are_told_so(fit):
    with pytest.raises(ValueError, match="wrong order"):
        fit([0, 1], [[1], [2]], 1)


def test_screening_spares_most_columns_their_test(monkeypatch):
    X, y = sparse_regression([3, -2, 1] + [0] * 497, 40, Random(0))
    lams, tests = [3 * 0.95**i for i in range(50)], []
    monkeypatch.setattr(MODULE, "dot", lambda u, v: tests.append(1) or dot(u, v))
    for fit in lasso_path(X, y, lams):
        assert_optimal(X, y, fit)
    assert 500 <= len(tests) < 500 * len(lams) / 3
