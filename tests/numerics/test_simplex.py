import copy
import math
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from random import Random
from unittest.mock import Mock

import pytest

from minirl import simplex
from minirl.numerics import pivoting
from minirl.numerics.linear import dot, matvec, transpose
from minirl.numerics.simplex import check_exact


def small_program(rng):
    """Entries of -2 to 2 make ties, repeated rows and empty columns common."""
    k, m = rng.randint(1, 5), rng.randint(1, 10)
    A = [[rng.randint(-2, 2) for _ in range(k)] for _ in range(m)]
    c = [Fraction(rng.randint(-1, 1)) for _ in range(k)]
    return c, A, [rng.randint(-2, 1) for _ in range(m)]


def test_every_exact_answer_carries_its_own_proof():
    rng, seen = Random(0), set()
    for _ in range(500):
        c, A, b = small_program(rng)
        result = simplex(c, A, b)
        seen.add(result.status)
        y = result.multipliers
        if result.status == "infeasible":
            assert min(y) >= 0
            assert not any(matvec(transpose(A), y))
            assert dot(b, y) > 0
            continue
        assert all(left >= right for left, right in zip(matvec(A, result.x), b))
        if result.status == "unbounded":
            assert min(matvec(A, result.ray)) >= 0 > dot(c, result.ray)
        else:
            assert min(y) >= 0
            assert matvec(transpose(A), y) == c
            assert dot(b, y) == dot(c, result.x) == result.objective
            assert all(type(value) is Fraction for value in result.x + y)
    assert seen == {"optimal", "infeasible", "unbounded"}


@pytest.mark.parametrize("spread", [0, 8])
def test_floats_agree_with_fractions_whatever_the_scale_of_rows_and_columns(spread):
    rng = Random(1)
    for _ in range(400):
        c, A, b = small_program(rng)
        exact = simplex(c, A, b)
        across = [10 ** rng.uniform(-spread, spread) / 3 for _ in c]
        down = [10 ** rng.uniform(-spread, spread) / 7 for _ in b]
        result = simplex(
            [float(cost) * u for cost, u in zip(c, across)],
            [[a * u * v for a, u in zip(row, across)] for row, v in zip(A, down)],
            [bound * v for bound, v in zip(b, down)],
        )
        assert result.status == exact.status
        assert result.objective == pytest.approx(float(exact.objective), abs=1e-8)


def test_the_optimum_in_the_plane_is_the_best_corner():
    rng = Random(2)
    for _ in range(50):
        A = [[1, 0], [-1, 0], [0, 1], [0, -1]]
        A += [[rng.gauss(0, 1), rng.gauss(0, 1)] for _ in range(6)]
        b, c = [-rng.random() for _ in A], [rng.gauss(0, 1), rng.gauss(0, 1)]
        costs = []
        for ((p, q), u), ((r, s), v) in combinations(zip(A, b), 2):
            if det := p * s - q * r:
                x = [(u * s - q * v) / det, (p * v - u * r) / det]
                if all(dot(row, x) >= bound - 1e-12 for row, bound in zip(A, b)):
                    costs.append(dot(c, x))
        assert simplex(c, A, b).objective == pytest.approx(min(costs))


@pytest.mark.parametrize("number", [float, Fraction])
def test_beales_cycling_example_ends_in_both_its_forms(number):
    gains = [number(v) for v in ("0.75", "-20", "0.5", "-6")]
    rows, limits = [[0.25, -8, -1, 9], [0.5, -12, -0.5, 3], [0, 0, 1, 0]], [0, 0, 1]

    def identity(n):
        return [[int(i == j) for j in range(n)] for i in range(n)]

    negated = [[-a for a in row] for row in rows]
    primal = simplex([-g for g in gains], negated + identity(4), [0, 0, -1, 0, 0, 0, 0])
    dual = simplex(limits, transpose(rows) + identity(3), [*gains, 0, 0, 0])
    assert -primal.objective == pytest.approx(1.25) == dual.objective


def test_a_corner_where_hundreds_of_constraints_meet():
    rng = Random(3)
    A = [[rng.randint(0, 3) for _ in range(12)] for _ in range(300)]
    c = [sum(column) for column in zip(*A[:3])]
    assert simplex(c, A, [sum(row) for row in A]).objective == pytest.approx(sum(c))


def test_a_hilbert_matrix_is_too_much_for_floats_and_still_comes_out_right():
    A = [[1 / (i + j + 1) for j in range(13)] for i in range(13)]
    c, b = [math.fsum(row) for row in A], [(-1) ** i for i in range(13)]
    box = [[sign * (i == j) for j in range(13)] for i in range(13) for sign in (1, -1)]
    A, b = A + box, b + [-1e14] * 26
    exact = simplex([Fraction(v) for v in c], [list(map(Fraction, r)) for r in A], b)
    assert simplex(c, A, b).objective == pytest.approx(float(exact.objective))


def test_fractions_see_a_gap_that_floats_cannot():
    tiny = Fraction(1, 10**30)
    assert simplex([1], [[1], [-1]], [1 + tiny, -1]).status == "infeasible"
    assert simplex([1], [[1], [-1]], [1 - tiny, -1]).x == [1 - tiny]


def test_infeasible_comes_before_unbounded():
    assert simplex([0, -1], [[1, 0], [-1, 0]], [1, 0]).objective == math.inf
    assert simplex([0, -1], [[1, 0], [-1, 0]], [0, 0]).objective == -math.inf
    assert simplex([0], [[0]], [1]).status == "infeasible"


def test_typed_decimals_and_computed_floats_both_keep_their_relations():
    a, b, c = map(Fraction, check_exact([0.1, 0.2, 0.3], "x"))
    assert a + b == c
    x, double = map(Fraction, check_exact([math.pi / 7, 2 * math.pi / 7], "x"))
    assert 2 * x == double


@pytest.mark.parametrize("one", [1.0, Fraction(1)])
@pytest.mark.parametrize(
    ("A", "b", "message"),
    [
        ([], [1], "A is empty"),
        ([[1], [1, 2]], [1, 1], r"A\[1\] has 2 entries"),
        ([[1]], [1, 2], "b has 2 entries"),
        ([[math.nan]], [1], r"A\[0\]\[0\] must be finite"),
        ([[1]], [math.inf], r"b\[0\] must be finite"),
        ([["1"]], [1], r"A\[0\]\[0\] must be a number"),
    ],
)
def test_bad_input_is_named(one, A, b, message):
    with pytest.raises(ValueError, match=message):
        simplex([one], A, b)


def test_too_many_unknowns_are_refused_and_lists_are_left_alone():
    with pytest.raises(ValueError, match="limit is 1,000"):
        simplex([1] * 1001, [[1] * 1001], [1])
    program = [1.0, 1.0], [[2.0, 1.0], [1.0, 3.0]], [4.0, 7.0]
    before = copy.deepcopy(program)
    simplex(*program)
    assert program == before


def test_exact_numbers_may_be_beyond_the_range_of_floats():
    for size in Fraction(10) ** 400, Fraction(10) ** 200, Fraction(10) ** -400:
        A = [[2 * size, size], [1 / size, 3 / size]]
        assert simplex([size, size], A, [4 * size, 7 / size]).x == [1, 2]


def test_a_step_does_not_measure_every_constraint(monkeypatch):
    rng, sums, steps = (
        Random(0),
        Mock(wraps=pivoting.total),
        Mock(wraps=pivoting._pivot),
    )
    monkeypatch.setattr(pivoting, "total", sums)
    monkeypatch.setattr(pivoting, "_pivot", steps)
    A = [[rng.gauss(0, 1) for _ in range(15)] for _ in range(400)]
    assert simplex([1] * 15, A, [-1] * 400).status == "optimal"
    assert sums.call_count < 400 * steps.call_count / 3


def test_an_exact_sum_takes_numbers_of_any_type():
    row = enumerate([Decimal("0.1"), 0.1, 3, Fraction(-2, 7), 5])
    x = [Fraction(1, 3), Fraction(5, 6), Decimal("1e-40"), 0.5, 0]
    terms = Fraction(1, 30), Fraction(0.1) * 5 / 6, Fraction(3, 10**40), Fraction(-1, 7)
    assert pivoting.exact_total(row, x) == sum(terms)
    assert pivoting.exact_total([], x) == 0
