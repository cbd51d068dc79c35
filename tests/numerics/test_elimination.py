from fractions import Fraction
from random import Random

import pytest

from minirl import solve_linear
from minirl.numerics.elimination import eliminate, substitute
from minirl.numerics.linear import matmul, matvec, transpose


def gaussians(rows, columns, rng):
    return [[rng.gauss(0, 1) for _ in range(columns)] for _ in range(rows)]


def exactly(A, b):
    rows = [[*map(Fraction, row), Fraction(y)] for row, y in zip(A, b)]
    for j, pivot in enumerate(rows):
        pivot[:] = [v / pivot[j] for v in pivot]
        for row in rows:
            if row is not pivot:
                row[:] = [u - row[j] * v for u, v in zip(row, pivot)]
    return [float(row[-1]) for row in rows]


@pytest.mark.parametrize("seed", range(30))
def test_a_regular_system_agrees_with_exact_arithmetic(seed):
    rng, n = Random(seed), 1 + seed % 8
    A, [b] = gaussians(n, n, rng), gaussians(1, n, rng)
    assert solve_linear(A, b) == pytest.approx(exactly(A, b), rel=1e-8)


@pytest.mark.parametrize("seed", range(30))
def test_a_singular_system_gets_the_limit_of_a_vanishing_ridge(seed):
    rng, n, rank = Random(seed), 6, 1 + seed % 5
    left, right = (
        [[rng.choice([1, 2, 3, 5, 7]) for _ in range(rank)] for _ in range(n)]
        for _ in range(2)
    )
    A = matmul(left, transpose(right))
    b = matvec(A, [rng.randrange(-5, 5) for _ in range(n)])
    ridged = [
        [v * (1 + Fraction(i == j, 10**30)) for j, v in enumerate(row)]
        for i, row in enumerate(A)
    ]
    assert solve_linear(A, b) == pytest.approx(exactly(ridged, b), rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("seed", range(30))
def test_rescaling_an_unknown_changes_no_other(seed):
    rng, n = Random(seed), 7
    X = gaussians(n, 1 + seed % n, rng)
    A = matmul(X, transpose(X))
    b = matvec(A, gaussians(1, n, rng)[0])
    units = [10 ** rng.uniform(-100, 100) for _ in range(n)]
    scaled = [[u * v * w for v, w in zip(row, units)] for row, u in zip(A, units)]
    x = solve_linear(scaled, [u * y for u, y in zip(units, b)])
    unscaled = [u * v for u, v in zip(units, x)]
    assert unscaled == pytest.approx(solve_linear(A, b), rel=1e-6, abs=1e-8)


@pytest.mark.parametrize(
    ("A", "b", "x"),
    [
        ([[0, 1], [1, 0]], [2, 3], [3, 2]),
        ([[1e-20, 1], [1, 1]], [1, 2], [1, 1]),
        ([[0, 1], [0, 0]], [5, 0], [0, 5]),
        ([[1, -0.9], [0, 0]], [1, 0], [1, 0]),
        ([[0]], [0], [0]),
        ([[1, 1], [1e-15, 2e-15]], [3, 5e-15], [1, 2]),
        ([[1, 1e-15], [1, 2e-15]], [3, 5], [1, 2e15]),
    ],
)
def test_awkward_systems(A, b, x):
    assert solve_linear(A, b) == pytest.approx(x)


def test_an_ill_conditioned_system_is_not_taken_for_a_singular_one():
    hilbert = [[1 / (i + j + 1) for j in range(8)] for i in range(8)]
    b = [1.0] * 8
    assert solve_linear(hilbert, b) == pytest.approx(exactly(hilbert, b), rel=1e-5)


@pytest.mark.parametrize("scale", [1e-100, 1, 1e100])
@pytest.mark.parametrize(
    ("A", "b"),
    [([[1, 1], [1, 1]], [1, 1.001]), ([[0]], [1]), ([[1, 0], [0, 0]], [1, 1])],
)
def test_a_contradiction_raises(A, b, scale):
    with pytest.raises(ValueError, match="no solution"):
        solve_linear([[scale * v for v in row] for row in A], [scale * y for y in b])


@pytest.mark.parametrize(
    ("A", "b", "place"),
    [
        ([], [], "b is empty"),
        ([[1, 2], [3]], [1, 2], r"A\[1\]"),
        ([[1, 2]], [1, 2], "A has 1 entry"),
        ([[float("nan")]], [1], r"A\[0\]\[0\]"),
        ([[1e-300]], [1e300], "too large"),
    ],
)
def test_bad_input_is_named(A, b, place):
    with pytest.raises(ValueError, match=place):
        solve_linear(A, b)


def test_the_input_is_left_alone():
    A, b = [[1.0, 2.0], [3.0, 4.0]], [1.0, 1.0]
    solve_linear(A, b)
    assert (A, b) == ([[1.0, 2.0], [3.0, 4.0]], [1.0, 1.0])


def test_elimination_keeps_a_sparse_system_sparse():
    n = 1000
    rows = [{i: 1.0, (7 * i + 1) % n: -0.9} for i in range(n)]
    steps = eliminate(rows)
    assert sum(len(row) + len(multiples) for *_, row, multiples in steps) <= 2 * n
    assert substitute(steps, [1.0] * n)[0] == pytest.approx([10.0] * n)
