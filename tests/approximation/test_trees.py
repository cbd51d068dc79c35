import math
from random import Random
from statistics import fmean, pvariance

import pytest

from minirl import extra_trees, table_regressor
from minirl.approximation.trees import random_cut
from minirl.conformance.contract import Replay


def cloud(n, rng):
    xs = [(rng.random(), rng.random()) for _ in range(n)]
    return xs, [math.sin(6 * a) + b for a, b in xs]


@pytest.mark.parametrize("seed", range(10))
def test_the_cut_chosen_leaves_the_least_squared_error(seed):
    rng = Random(seed)
    columns = [[rng.random() for _ in range(12)] for _ in range(4)]
    ys, draws = [rng.random() for _ in range(12)], [rng.random() for _ in range(4)]
    cuts = [min(c) + u * (max(c) - min(c)) for c, u in zip(columns, draws)]

    def left_over(j):
        left = [y for x, y in zip(columns[j], ys) if x <= cuts[j]]
        right = [y for x, y in zip(columns[j], ys) if x > cuts[j]]
        return len(left) * pvariance(left) + len(right) * pvariance(right)

    j = min(range(4), key=left_over)
    assert random_cut(columns, list(range(12)), ys, Replay(draws)) == (j, cuts[j])


def test_full_trees_on_repeated_inputs_are_a_table_of_means():
    rng = Random(0)
    xs = [(rng.randrange(4), rng.randrange(4)) for _ in range(80)]
    ys = [rng.random() for _ in xs]
    forest, table = extra_trees(rng, min_split=2)(xs, ys), table_regressor(xs, ys)
    assert list(map(forest, xs)) == pytest.approx(list(map(table, xs)))


def test_in_one_dimension_many_trees_interpolate_linearly():
    predict = extra_trees(Random(0), trees=3000, min_split=2)([0, 1, 3], [0, 4, 2])
    assert [predict(0.25), predict(2)] == pytest.approx([1, 3], abs=0.15)


@pytest.mark.parametrize("seed", range(3))
def test_a_forest_beats_one_tree_and_stays_in_range(seed):
    rng = Random(seed)
    (xs, ys), test = cloud(300, rng), cloud(200, rng)
    one, many = (extra_trees(rng, trees=count)(xs, ys) for count in (1, 20))
    errors = [fmean((f(x) - y) ** 2 for x, y in zip(*test)) for f in (one, many)]
    assert errors[1] < min(errors[0] / 2, 0.01)
    assert min(ys) <= many((-50, 50)) <= max(ys)


def test_the_work_grows_as_n_log_n(monkeypatch):
    sizes = []

    def counted(columns, rows, targets, rng):
        sizes.append(len(rows))
        return random_cut(columns, rows, targets, rng)

    monkeypatch.setattr("minirl.approximation.trees.random_cut", counted)
    for n in (300, 3000):
        sizes.clear()
        extra_trees(Random(0), trees=1)(*cloud(n, Random(1)))
        assert n < sum(sizes) < 1.5 * n * math.log2(n)


def test_awkward_inputs():
    fit = extra_trees(Random(0), trees=2, min_split=2)
    for low, high in [(1.0, math.nextafter(1, 2)), (-1.7e308, 1.7e308)]:
        assert list(map(fit([low, high], [0, 1]), [low, high])) == [0, 1]
    # Drawing the lowest threshold every time makes a tree as deep as it can be.
    deep = extra_trees(Replay([0.0] * 1200), trees=1, min_split=2)
    assert deep(range(1200), range(1200))(1199) == 1199


@pytest.mark.parametrize(
    ("xs", "ys", "message"),
    [
        ([], [], "xs is empty"),
        ([1, 2], [1], "ys has 1 entry"),
        ([1, 2], [1, math.nan], r"ys\[1\] must be finite"),
        ([(1, 2), [1]], [1, 2], r"xs\[1\]"),
    ],
)
@pytest.mark.parametrize("fit", [extra_trees(Random(0)), table_regressor])
def test_bad_input_is_refused_by_name(fit, xs, ys, message):
    with pytest.raises(ValueError, match=message):
        fit(xs, ys)
