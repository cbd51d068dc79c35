import copy
import itertools
import math
import tracemalloc
from fractions import Fraction
from importlib import import_module
from random import Random

import pytest

from minirl import (
    ConvergenceError,
    coordinate_descent,
    lasso,
    lasso_path,
    mean_squared_errors,
    soft_threshold,
    sparse_regression,
    sweep,
)
from minirl.data import diabetes
from minirl.numerics.linear import add_scaled, transpose
from minirl.numerics.sampling import normal
from tests.supervised.examples import (
    KINDS,
    assert_optimal,
    awkward_problem,
    dot,
    exact_lasso,
    exact_objective,
    solve_exactly,
    standardised,
)

LINE, ODD = [[1], [2], [3], [4]], [3, 5, 7, 9]


@pytest.mark.parametrize("kind", KINDS)
def test_awkward_data_meets_the_optimality_conditions(kind):
    rng = Random(kind)
    for i in range(100):
        X, y = (
            awkward_problem(kind, rng) if i < 80 else awkward_problem(kind, rng, [60])
        )
        lams = rng.sample(
            [0, 1e-30, 1e-12, 1e-7, 1e-4, 0.01, 0.1, 1], rng.choice([1, 4])
        )
        intercept, standardise = rng.random() < 0.6, rng.random() < 0.3
        for fit in lasso_path(X, y, lams, intercept, standardise=standardise):
            assert_optimal(X, y, fit, intercept, standardise)


@pytest.mark.parametrize("gap", [1e-2, 1e-4, 1e-6, 1e-8, 1e-10])
@pytest.mark.parametrize("relative_lam", [0, 0.01, 1, 100])
@pytest.mark.parametrize("n", [8, 50])
def test_nearly_equal_columns_get_the_true_minimiser_in_any_order(n, gap, relative_lam):
    rng, lam = Random(0), gap * relative_lam
    rows, y = sparse_regression([1, 1, 1], n, rng)
    X = [[a, a + gap * b, c] for a, b, c in rows]
    weights, least = exact_lasso(X, y, lam)
    for order in itertools.permutations(range(3)):
        reordered = [[x[k] for k in order] for x in X]
        fit = lasso(reordered, y, lam)
        assert fit.weights == pytest.approx(
            [weights[k] for k in order], rel=1e-13 / gap
        )
        reached = exact_objective(reordered, y, lam, fit.weights, fit.intercept)
        assert float(reached / least) == pytest.approx(1, abs=1e-9)


@pytest.mark.parametrize("lam", [1e-3, 1e-8, 1e-14, 1e-100])
def test_more_columns_than_rows_with_a_tiny_penalty(lam):
    rng = Random(1)
    for _ in range(3):
        X, y = sparse_regression([1, -1, 0, 0, 0, 0], 4, rng)
        weights = exact_lasso(X, y, lam)[0]
        assert lasso(X, y, lam).weights == pytest.approx(weights, abs=1e-10)
        assert lasso([x[::-1] for x in X], y, lam).weights == pytest.approx(
            weights[::-1]
        )


def test_columns_at_the_edge_of_rounding_still_give_a_perfect_fit():
    rng = Random(0)
    for _ in range(300):
        rows, y = sparse_regression([1] * 4, 4, rng, noise=0.01, correlation=0.9)
        X = [[x[k % 4] + 1e-13 * normal(rng) for k in range(12)] for x in rows]
        assert_optimal(X, y, lasso(X, y, 0))


@pytest.mark.parametrize("lam", [0, 1e-18])
@pytest.mark.parametrize("n", [30, 60])
def test_a_polynomial_of_degree_twelve_gets_its_least_squares(n, lam):
    X = [[(i / (n - 1)) ** power for power in range(1, 13)] for i in range(n)]
    y = [math.sin(i / 5) + 0.1 * (-1) ** i for i in range(n)]
    rows = [[1, *map(Fraction, x)] for x in X]
    products = [[dot(u, v) for v in zip(*rows)] for u in zip(*rows)]
    exact = solve_exactly(products, [dot(u, map(Fraction, y)) for u in zip(*rows)])
    for fit in lasso(X, y, lam), *lasso_path(X, y, [lam]):
        assert fit.weights == pytest.approx(exact[1:], abs=1e-6 * max(exact))
        reached = exact_objective(X, y, lam, fit.weights, fit.intercept)
        assert reached <= exact_objective(X, y, lam, exact[1:], exact[0]) * (1 + 1e-9)


def test_badly_scaled_columns_get_the_true_minimiser():
    rows, y = sparse_regression([1, 2, -1, 1], 12, Random(2), correlation=0.8)
    X = [[a * 1e-9, b * 1e9, c + 1e6, d * 1e-4] for a, b, c, d in rows]
    for lam in [0, 1e-11, 1e-6, 0.1, 1e6]:
        weights = exact_lasso(X, y, lam)[0]
        assert lasso(X, y, lam).weights == pytest.approx(weights, rel=1e-8, abs=0)


@pytest.mark.parametrize(
    ("X", "y", "lam", "weights", "intercept"),
    [
        (LINE, ODD, 0.25, [1.8], 1.5),
        ([[x, 7] for (x,) in LINE], ODD, 0.25, [1.8, 0], 1.5),
        (LINE, [5] * 4, 0.25, [0], 5),
        (LINE, [5] * 4, 0, [0], 5),
        ([[1, 0.1], [2, 0.1], [3, 0.1]], [1, 2, 4], 0, [1.5, 0], -2 / 3),
        ([[1, 0.3], [2, 0.1 + 0.2], [3, 0.3]], [1, 2, 4], 0, [1.5, 0], -2 / 3),
        ([[1000 * x] for (x,) in LINE], ODD, 0.25, [0.0019998], 1.0005),
        ([[1, 0], [2, 1], [3, 0], [4, 1]], [1, 3, 2, 6], 0, [1, 2], -0.5),
        ([[3, 4]], [2], 0, [0, 0], 2),
    ],
)
def test_small_cases_worked_by_hand(X, y, lam, weights, intercept):
    fit = lasso(X, y, lam)
    assert fit.weights == pytest.approx(weights, rel=1e-12, abs=0)
    assert fit.intercept == pytest.approx(intercept, rel=1e-12)
    plain = coordinate_descent(X, y, lam)
    assert [*plain.weights, plain.intercept] == pytest.approx([*weights, intercept])


def test_duplicate_columns_share_one_weight():
    X = [[x, x] for (x,) in LINE]
    fit = lasso(X, ODD, 0.25)
    assert fit.weights == pytest.approx([1.8, 0])
    assert exact_objective(X, ODD, 0.25, fit.weights, fit.intercept) == pytest.approx(
        0.475
    )


def test_a_column_repeated_in_other_units_does_not_fit_its_rounding():
    rows, y = sparse_regression([1], 20, Random(3))
    fit = lasso([[x, x + 273.15, x + 1.7e9] for (x,) in rows], y, 0)
    assert len(fit.selected) == 1
    assert fit.norm == pytest.approx(lasso(rows, y, 0).norm)


@pytest.mark.parametrize("size", [1e-300, 1e-160, 1e160, 1e300])
def test_extreme_sizes_neither_overflow_nor_vanish(size):
    fit = lasso([[x * size] for (x,) in LINE], ODD, 0.25 * size)
    assert (fit.weights[0] * size, fit.intercept) == pytest.approx((1.8, 1.5))
    fit = lasso(LINE, [target * size for target in ODD], 0.25 * size)
    assert (fit.weights[0] / size, fit.intercept / size) == pytest.approx((1.8, 1.5))


def test_values_whose_sum_overflows():
    fit = lasso([[x * 4e307] for (x,) in LINE], ODD, 0.25 * 4e307)
    assert (fit.weights[0] * 4e307, fit.intercept) == pytest.approx((1.8, 1.5))


def test_dependence_that_no_single_angle_shows():
    """Each column is far from those before it, yet the condition number is 2^30."""
    rows, _ = sparse_regression([0] * 31, 200, Random(0))
    X = [[x[0], *[b - 2 * a for a, b in itertools.pairwise(x)]] for x in rows]
    fit = lasso(X, [x[-1] for x in rows], 0, intercept=False)
    assert fit.weights == pytest.approx([2**k for k in range(30, -1, -1)], rel=1e-5)


def test_categories_are_shortened_at_the_cost_of_their_own_columns(monkeypatch):
    """Each category's indicators add up to 1, so its last is a mix of its others."""
    rng, module, passes = Random(0), import_module("minirl.numerics.factorisation"), []
    drawn = [[rng.randrange(4) for _ in range(20)] for _ in range(400)]
    X = [[float(c == level) for c in row for level in range(4)] for row in drawn]
    y = [sum(row[:5]) + normal(rng) for row in drawn]

    def counted(u, scale, v):
        passes.append(len(v) == len(y))
        return add_scaled(u, scale, v)

    monkeypatch.setattr(module, "add_scaled", counted)
    for fit in lasso_path(X, y, [0.1, 1e-4]):
        assert_optimal(X, y, fit)
    assert 20 * 3 <= sum(passes) < 20 * 61  # 61 a category would be one full projection


def test_plain_sweeps_reach_the_same_weights():
    X, y = sparse_regression([2, 0, -1, 0, 0], 30, Random(4), correlation=0.5)
    w, residual = [0.0] * 5, y
    for _ in range(300):
        residual = sweep(transpose(X), residual, w, [0.1] * 5, range(5))
    assert w == pytest.approx(lasso(X, y, 0.1, intercept=False).weights, abs=1e-12)


def test_soft_threshold_minimises_its_objective():
    grid = [i / 100 for i in range(-400, 401)]
    for c, lam in itertools.product([-3, -1, -0.5, 0, 1, 2.5], [0, 1, 2]):
        best = min(grid, key=lambda w: (w - c) ** 2 / 2 + lam * abs(w))
        assert soft_threshold(c, lam) == best


def test_standardising_equals_fitting_scaled_columns():
    data = diabetes()
    scaled = standardised(data.X)
    direct, by_hand = (
        lasso(data.X, data.y, 2, standardise=True),
        lasso(scaled, data.y, 2),
    )
    assert direct.selected == by_hand.selected
    assert list(map(direct.predict, data.X)) == pytest.approx(
        list(map(by_hand.predict, scaled))
    )


def test_diabetes_weights_and_objectives():
    X, y = standardised(diabetes().X), diabetes().y
    table = {
        20: [0, 0, 18.0350, 0.8930, 0, 0, 0, 0, 15.1784, 0],
        5: [0, -2.1554, 24.2156, 10.3315, 0, 0, -7.0272, 0, 21.2293, 0],
        1: [0, -9.3193, 24.8315, 14.089, -4.8389, 0, -10.6228, 0, 24.4209, 2.5619],
    }
    objectives = {20: 2552.8879, 5: 1839.1437, 1: 1533.7687}
    fits = lasso_path(X, y, list(table))
    for fit, error in zip(fits, mean_squared_errors(fits, X, y)):
        objective = error / 2 + fit.lam * fit.norm
        assert fit.weights == pytest.approx(table[fit.lam], abs=1e-4)
        assert objective == pytest.approx(objectives[fit.lam], abs=1e-4)
        assert fit.intercept == pytest.approx(152.1335, abs=1e-4)
    assert lasso(X, y, 0).norm * math.sqrt(442) == pytest.approx(3459.98, abs=0.01)


def test_diabetes_columns_enter_in_the_published_order():
    data = diabetes()
    lams = [45.16003, 42.30034, 21.54205, 15.03408, 6.18963, 4.22304, 3.28032]
    lams += [0.95041, 0.26054, 0.24202, 0.10380, 0.06233]
    around = [lam + nudge for lam in lams for nudge in (1e-5, -1e-5)]
    fits = lasso_path(data.X, data.y, around, standardise=True)
    changes = [set(a.selected) ^ set(b.selected) for a, b in zip(fits[::2], fits[1::2])]
    assert changes == [{k - 1} for k in (3, 9, 4, 7, 2, 10, 5, 8, 6, 1, 7, 7)]


def test_a_path_equals_separate_fits_in_the_order_given():
    X, y = sparse_regression([2, -1] + [0] * 18, 12, Random(5), correlation=0.7)
    lams, told = [0.1, 5, 1e-4, 0.1, 0.7], []
    for lam, fit in zip(lams, lasso_path(X, y, lams, progress=told.append)):
        assert (fit.lam, fit.weights) == (lam, pytest.approx(lasso(X, y, lam).weights))
    assert told == [0.2, 0.4, 0.6, 0.8, 1]


def test_wide_data_needs_no_square_matrix():
    X, y = sparse_regression([3, -2, 1] + [0] * 6997, 40, Random(6))
    for fit in lasso_path(X, y, [1, 1e-6]):
        assert len(fit.selected) < 40
        assert_optimal(X, y, fit)
    tracemalloc.start()
    lasso(X[:5], y[:5], 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 7000**2 / 4


def test_running_out_of_rounds_raises():
    X, y = sparse_regression([1] * 30, 40, Random(7))
    with pytest.raises(ConvergenceError, match="not met in 2 rounds"):
        lasso(X, y, 0, max_iterations=2)


def test_the_callers_lists_are_left_alone():
    arguments = (*sparse_regression([1, 2], 9, Random(8)), [0.1, 1.0])
    before = copy.deepcopy(arguments)
    lasso_path(*arguments, standardise=True)
    assert arguments == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lasso([], [], 1), "X is empty"),
        (lambda: lasso([[], []], [1, 2], 1), r"X\[0\] is empty"),
        (lambda: lasso([1, 2], [1, 2], 1), r"X\[0\] must be a list"),
        (lambda: lasso([[1, 2], [3]], [1, 2], 1), r"X\[1\] has 1 entry"),
        (lambda: lasso(LINE, [1, 2], 1), "y has 2 entries, but needs 4"),
        (lambda: lasso([[1], [math.nan]], [1, 2], 1), r"X\[1\]\[0\] must be finite"),
        (lambda: lasso([[1], [2]], [1, math.inf], 1), r"y\[1\] must be finite"),
        (lambda: lasso(LINE, ODD, -1), "lam must be at least 0"),
        (lambda: lasso_path(LINE, ODD, []), "lams is empty"),
        (lambda: lasso_path(LINE, ODD, [1, math.nan]), r"lams\[1\] must be finite"),
        (lambda: lasso(LINE, ODD, 1).predict([1, 2]), "x has 2 entries, but needs 1"),
        (lambda: lasso([[0], [1e-300]], [0, 1e300], 0), "column 0 needs a weight"),
        (lambda: mean_squared_errors([lasso(LINE, ODD, 1)], [[1, 2]], [1]), "needs 1"),
        (lambda: soft_threshold(math.nan, 1), "c must be finite"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
