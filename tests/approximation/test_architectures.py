import itertools
import math
from random import Random

import pytest

from minirl import (
    ValueFunction,
    aggregation,
    concatenate_features,
    delta_kernel,
    discretisation,
    function_features,
    gaussian_kernel,
    kernel_features,
    lattice,
    linear_kernel,
    linear_model,
    lookup_table,
    matrix_features,
    pair_model,
    partitioning,
    polynomial_kernel,
    polynomials,
    radial_basis,
    tile_coding,
    variable_discretisation,
    with_constant,
)
from minirl.numerics.linear import dot
from tests.numerics.examples import cholesky

LOW, HIGH = (-1.2, -0.07), (0.5, 0.07)
CORNERS = lattice(LOW, HIGH, 2)
ON_THE_PLANE = {
    "grid": discretisation(LOW, HIGH, (3, 4)),
    "cuts": variable_discretisation([[-1, 0], [0.01]]),
    "tiles": tile_coding(LOW, HIGH, 8, 8),
    "polynomials": polynomials(3, LOW, HIGH),
    "bumps": radial_basis(CORNERS, 0.5),
    "stretched bumps": radial_basis(CORNERS, (0.5, 0.05)),
    "gaussian": kernel_features(gaussian_kernel(0.5), CORNERS),
    "stretched gaussian": kernel_features(gaussian_kernel((0.5, 0.05)), CORNERS),
    "linear": kernel_features(linear_kernel, CORNERS),
    "polynomial kernel": kernel_features(polynomial_kernel(3), CORNERS),
    "delta": kernel_features(delta_kernel, CORNERS),
    "with a constant": with_constant(discretisation(LOW, HIGH, 2)),
}


def active(features, x):
    return [i for i, _ in features.phi(x)]


@pytest.mark.parametrize("name", ON_THE_PLANE)
def test_indices_are_distinct_and_in_range_even_outside_the_box(name):
    features, rng = ON_THE_PLANE[name], Random(0)
    outside = [(rng.uniform(-2, 2), rng.uniform(-0.1, 0.1)) for _ in range(50)]
    for x in CORNERS + outside:
        indices = active(features, x)
        assert indices == sorted(set(indices))
        assert all(type(i) is int and 0 <= i < features.size for i in indices)
        assert features.phi(list(x)) == features.phi(x)


@pytest.mark.parametrize("name", ON_THE_PLANE)
@pytest.mark.parametrize(
    ("x", "message"),
    [
        ((0.0, math.nan), r"\[1\] must be finite"),
        ((math.inf, 0.0), r"\[0\] must be finite"),
        ((math.inf, -math.inf), r"\[0\] must be finite"),
        ((0.0, "1"), r"\[1\] must be a number"),
        ((0.0, 0.0, 0.0), "has 3 entries, but needs 2"),
        (0.0, "has 1 entry, but needs 2"),
        ((), "is empty"),
        ({0: 1.0, 1: 2.0}, "must be a list"),
    ],
)
def test_bad_points(name, x, message):
    with pytest.raises(ValueError, match=message):
        ON_THE_PLANE[name].phi(x)


@pytest.mark.parametrize("name", ON_THE_PLANE)
def test_numpy_points(name):
    np = pytest.importorskip("numpy")
    features, x = ON_THE_PLANE[name], (0.25, 0.03125)
    for dtype in (np.float32, np.float64):
        assert features.phi(np.array(x, dtype)) == features.phi(x)
        assert features.phi(tuple(np.array(x, dtype))) == features.phi(x)


def test_numpy_settings():
    np = pytest.importorskip("numpy")
    tiles = tile_coding(np.array(LOW), np.array(HIGH), np.array([8, 8]), np.int64(8))
    assert tiles.phi((0, 0)) == ON_THE_PLANE["tiles"].phi((0, 0))
    assert lookup_table(np.int64(3)).phi(np.int64(2)) == [(2, 1.0)]
    assert matrix_features(np.eye(3)).phi(np.int64(2)) == [(2, 1.0)]
    assert active(variable_discretisation(np.array([0.0, 1.0])), np.float32(1)) == [2]
    assert radial_basis(np.array([0.0]), np.float64(2)).phi(np.array(0.0)) == [(0, 1)]
    assert aggregation(lambda x: x > 0, 2).phi(np.float64(1)) == [(1, 1.0)]


@pytest.mark.parametrize(
    "build", [discretisation, lambda *box: tile_coding(*box, tilings=1)]
)
def test_tile_edges(build):
    xs = (0, 0.25, 1, -0.1, 1.5)
    assert [active(build(0, 1, 4), x) for x in xs] == [[0], [1], [3], [0], [3]]
    assert active(build(-1.2, 0.6, 8), 0.5999999999999999) == [7]
    with pytest.raises(ValueError, match="finite"):
        build(-math.inf, 1, 4)


def test_tile_coding_is_shifted_grids_side_by_side():
    rng, size = Random(0), [(b - a) / 8 for a, b in zip(LOW, HIGH)]
    grids = []
    for t in range(8):
        low = [a - shift % 8 / 8 * s for a, shift, s in zip(LOW, (t, 3 * t), size)]
        grids.append(discretisation(low, [a + 9 * s for a, s in zip(low, size)], 9))
    slow, tiles = concatenate_features(grids), ON_THE_PLANE["tiles"]
    assert tiles.size == slow.size == 648
    for _ in range(500):
        x = [rng.uniform(a, b) for a, b in zip(LOW, HIGH)]
        assert tiles.phi(x) == slow.phi(x)


@pytest.mark.parametrize("tilings", [1, 2, 3, 5, 6, 8, 15])
def test_each_sliver_along_each_axis_changes_exactly_one_tile(tilings):
    tiles = tile_coding([0] * 3, [1] * 3, 2, tilings)
    for axis in range(3):
        line = [
            [(i + 0.5) / (2 * tilings) if j == axis else 0.3 for j in range(3)]
            for i in range(2 * tilings)
        ]
        for x, y in itertools.pairwise(line):
            assert len(set(active(tiles, x)) - set(active(tiles, y))) == 1


def test_variable_cuts():
    cells = variable_discretisation([[0, 1], [], [5]])
    points = [(-9, 0, 0), (0, 7, 4.9), (0, -7, 5), (1, 0, 99)]
    assert cells.size == 6
    assert [active(cells, x) for x in points] == [[0], [2], [3], [5]]


@pytest.mark.parametrize(("degree", "dimension"), [(0, 2), (5, 1), (3, 2), (4, 4)])
def test_polynomials_against_brute_force(degree, dimension):
    x = [2, 3, 5, 7][:dimension]
    terms = [
        math.prod(factors)
        for power in range(degree + 1)
        for factors in itertools.combinations_with_replacement(x, power)
    ]
    assert polynomials(degree, [-1] * dimension, [1] * dimension).dense(x) == terms


def test_polynomials_map_the_box_to_plus_and_minus_one():
    assert [polynomials(1, 1, 1000).dense(x)[1] for x in (1, 1000)] == [-1, 1]


@pytest.mark.parametrize("width", [0.5, (0.5, 0.05)])
def test_bumps_follow_the_formula_and_equal_gaussian_kernel_features(width):
    x, (u, v) = (0.1, 0.02), width if isinstance(width, tuple) else (width, width)
    expected = pytest.approx(
        [
            math.exp(-((x[0] - a) ** 2) / (2 * u**2) - (x[1] - b) ** 2 / (2 * v**2))
            for a, b in CORNERS
        ]
    )
    assert radial_basis(CORNERS, width).dense(x) == expected
    assert kernel_features(gaussian_kernel(width), CORNERS).dense(x) == expected


def test_a_far_point_is_zero_and_no_overflow():
    assert radial_basis([0], 1e-200).dense(1e100) == [0.0]
    assert gaussian_kernel(1e-200)(0, 1e100) == 0.0


def test_the_quadratic_kernel_is_a_dot_product_of_monomials():
    def lifted(x, y):
        return [1, 2**0.5 * x, 2**0.5 * y, x * x, 2**0.5 * x * y, y * y]

    assert polynomial_kernel(2)((2, -3), (5, 7)) == pytest.approx(
        dot(lifted(2, -3), lifted(5, 7))
    )


@pytest.mark.parametrize(
    "kernel", [gaussian_kernel(1), linear_kernel, polynomial_kernel(3), delta_kernel]
)
def test_kernel_matrices_are_symmetric_and_never_negative(kernel):
    rng = Random(0)
    points = [(rng.gauss(0, 1), rng.gauss(0, 1)) for _ in range(12)]
    K = [[kernel(x, y) + 1e-6 * (x is y) for y in points] for x in points]
    assert all(K[i][j] == K[j][i] for i in range(12) for j in range(i))
    assert len(cholesky(K)) == 12


def test_three_ways_to_write_the_table():
    identity = [[float(i == j) for j in range(4)] for i in range(4)]
    for features in (
        lookup_table(4),
        matrix_features(identity),
        kernel_features(delta_kernel, range(4)),
    ):
        assert [features.phi(s) for s in range(4)] == [[(s, 1.0)] for s in range(4)]


def test_partitioning_is_each_block_times_its_indicator():
    parts = [polynomials(2), tile_coding(0, 1, 2, 2), radial_basis([1, 2], 1)]
    whole = partitioning(lambda x: min(math.floor(x) + 1, 2), parts)
    for here, x in enumerate([-0.5, 0.5, 1.5]):
        blocks = [[f * (j == here) for f in p.dense(x)] for j, p in enumerate(parts)]
        assert whole.dense(x) == list(itertools.chain(*blocks))


def test_features_keep_their_own_copy_of_the_settings():
    rows, centres = [[1.0, 2.0]], [[0.0, 0.0]]
    table, bumps = matrix_features(rows), radial_basis(centres, 1)
    rows[0][0] = centres[0][0] = 9.0
    table.phi(0).clear()
    assert table.dense(0) == [1, 2]
    assert bumps.dense((0, 0)) == [1]


def test_a_pair_model_shares_weights_between_actions():
    model = pair_model(linear_model(polynomials(2, (-1, -1), (1, 1))), [-1, 0, 1])
    q = ValueFunction(model, [0, 0, 0, -1, 2, -1])  # -(s - u)^2
    assert q.action_values(0.5) == [-2.25, -0.25, -0.25]
    assert [q.greedy(s) for s in (-0.9, 0.1, 0.9)] == [0, 1, 2]
    assert dict(model.gradient(q.weights, model.encode(0.5), 0))[4] == -0.5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lookup_table(0), "n_states must be at least 1"),
        (lambda: lookup_table(3).phi(3), "between 0 and 2, not 3"),
        (lambda: lookup_table(3).phi(-1), "between 0 and 2, not -1"),
        (lambda: lookup_table(3).phi(1.5), "whole number"),
        (lambda: aggregation(lambda s: s // 2, 2).phi(5), "index of 5"),
        (lambda: aggregation([0, 0, 1], 2), "group_of must be a function"),
        (lambda: matrix_features([[1], [2]]).phi(-1), "the state"),
        (lambda: matrix_features([[1], [2, 3]]), r"rows\[1\]"),
        (lambda: function_features([]), "functions is empty"),
        (lambda: function_features([abs, 1]), r"functions\[1\]"),
        (lambda: function_features([abs]).phi(math.nan), r"phi\(x\)\[0\]"),
        (lambda: variable_discretisation([1, 1]), "must increase"),
        (lambda: variable_discretisation([[0], [math.nan]]), r"cuts\[1\]\[0\]"),
        (lambda: tile_coding(0, 1, 4, 0), "tilings"),
        (lambda: tile_coding([0] * 12, [1] * 12, 8, 8), "number of features"),
        (lambda: polynomials(-1), "degree"),
        (lambda: polynomials(20, [0] * 20, [1] * 20), "over 1000000 terms"),
        (lambda: polynomials(3).phi(1e200), "must be finite"),
        (lambda: radial_basis([], 1), "centres is empty"),
        (lambda: radial_basis([(0, 0), (1,)], 1), r"centres\[1\] has 1 entry"),
        (lambda: radial_basis([0], 0), "width must be above 0"),
        (lambda: radial_basis([(0, 0)], (1, 1, 1)), "width has 3 entries"),
        (lambda: gaussian_kernel((1, -1)), r"width\[1\] must be above 0"),
        (lambda: kernel_features(1.0, [0]), "kernel must be a function"),
        (lambda: polynomial_kernel(2, -1), "offset"),
        (lambda: polynomial_kernel(9)(1e30, 1e30), "overflows"),
        (lambda: partitioning(int, [polynomials(1)]).phi(1), "part_of"),
        (lambda: partitioning(int, [abs]), r"parts\[0\]"),
        (lambda: pair_model(polynomials(1), [0, 1]), "one output"),
        (lambda: pair_model(linear_model(polynomials(1)), 3), "actions must be"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
