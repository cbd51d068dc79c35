"""Extremely randomised regression trees (Geurts, Ernst and Wehenkel, 2006)."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from minirl.approximation.regressors import Predictor, Regressor
from minirl.numerics.checks import check_integer, check_vector
from minirl.numerics.grid import check_point, check_points
from minirl.numerics.linear import Matrix, Vector, transpose
from minirl.numerics.sampling import Rng, check_rng, uniform
from minirl.numerics.tolerances import TIE

# A node is [column, threshold, left node, right node], or [mean target] at a leaf.
Node = list[Any]


def extra_trees(rng: Rng, *, trees: int = 10, min_split: int = 5) -> Regressor:
    """Return a regressor that averages trees whose thresholds are drawn at random.

    Each tree sees all the data. A prediction is a weighted mean of the targets, so
    it never lies outside their range.

    Args:
        rng: The source of the thresholds. Every fit draws new ones.
        trees: How many trees to average.
        min_split: A node with fewer examples than this becomes a leaf.

    Examples:
        >>> from random import Random
        >>> fit = extra_trees(Random(0), min_split=2)
        >>> predict = fit([0, 1, 2, 3], [0, 0, 8, 8])
        >>> predict(0), predict(3), predict(100), 0 < predict(1.5) < 8
        (0.0, 8.0, 8.0, True)
    """
    check_rng(rng)
    trees = check_integer(trees, "trees", 1)
    min_split = check_integer(min_split, "min_split", 2)

    def fit(xs: Sequence[Any], ys: Vector) -> Predictor:
        rows = check_points(xs, "xs")
        columns, targets = transpose(rows), check_vector(ys, "ys", len(rows))
        roots = [grow_tree(columns, targets, min_split, rng) for _ in range(trees)]
        return partial(forest_mean, roots, len(columns))

    return fit


def grow_tree(columns: Matrix, ys: Vector, min_split: int, rng: Rng) -> Node:
    """Split until the nodes are small or their targets agree: left side first."""
    root: Node = []
    waiting = [(root, list(range(len(ys))))]  # a stack, since trees can be deep
    while waiting:
        node, rows = waiting.pop()
        targets = [ys[i] for i in rows]
        mixed = len(rows) >= min_split and targets.count(targets[0]) < len(rows)
        if mixed and (cut := random_cut(columns, rows, targets, rng)):
            column, threshold, left, right = columns[cut[0]], cut[1], [], []
            for i in rows:
                if column[i] <= threshold:
                    left.append(i)
                else:
                    right.append(i)
            node += [*cut, [], []]
            waiting += (node[3], right), (node[2], left)
        else:
            node.append(sum(targets) / len(rows))
    return root


def random_cut(
    columns: Matrix, rows: list[int], targets: Vector, rng: Rng
) -> tuple[int, float] | None:
    """Draw one threshold for each column that varies, and return the best of them.

    A cut with m of the n rows on its left lowers the sum of squared errors by
    (m (n - m) / n) (left mean - right mean)^2. A tie goes to the lowest column.

    Examples:
        >>> from random import Random
        >>> random_cut([[5, 5], [0, 10]], [0, 1], [1, 3], Random(0))
        (1, 8.444218515250482)
    """
    n, total = len(rows), sum(targets)
    best, best_gain = None, -1.0
    for j, column in enumerate(columns):
        low = high = column[rows[0]]
        for i in rows:
            if (value := column[i]) < low:
                low = value
            elif value > high:
                high = value
        if low < high:
            threshold = uniform(low, high, rng)
            if not threshold < high:  # rounding must not leave one side empty
                threshold = low
            m, left_sum = 0, 0.0
            for i, target in zip(rows, targets):
                if column[i] <= threshold:
                    m, left_sum = m + 1, left_sum + target
            gap = left_sum / m - (total - left_sum) / (n - m)
            gain = m * (n - m) / n * gap * gap
            if gain > best_gain * (1 + TIE):  # two columns often cut the rows alike
                best, best_gain = (j, threshold), gain
    return best


def forest_mean(roots: Sequence[Node], width: int, point: Any) -> float:
    """Walk down each tree to the leaf that holds a point, and average what is there."""
    x, total = check_point(point, "x", width), 0.0
    for node in roots:
        while len(node) > 1:
            j, threshold, left, right = node
            node = left if x[j] <= threshold else right
        total += node[0]
    return total / len(roots)
