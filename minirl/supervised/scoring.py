"""What sums of stumps share. A model here has a `_sum`, labels, names and a width."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from operator import add, itemgetter, sub
from typing import Any, NamedTuple

from minirl.numerics.checks import check_list
from minirl.numerics.linear import Matrix, Vector
from minirl.supervised.tables import check_table, for_rows

Step = tuple[int, float, float, float]  # column, threshold, value below, value above


class StumpSum(NamedTuple):
    """A constant and some stumps, in the order of their rounds and merged by column.

    Values are whole multiples of 1 / `scale`. So sums are exact, and both orders give
    the same score, even in a dead heat.
    """

    steps: list[tuple[int, float, int, int]]
    columns: list[tuple[int, Vector, list[int]]]  # thresholds, and the sum between them
    scale: int


def stump_sum(constant: float, stumps: Iterable[Step]) -> StumpSum:
    given = [(0, -math.inf, 0.0, constant), *stumps]
    ratios = {v: v.as_integer_ratio() for step in given for v in step[2:]}
    scale = max(d for _, d in ratios.values())  # they are all powers of 2
    whole = {v: n * scale // d for v, (n, d) in ratios.items()}
    steps = [(j, cut, whole[low], whole[high]) for j, cut, low, high in given]
    columns: list[tuple[int, Vector, list[int]]] = []
    for j, own in groupby(sorted(steps), itemgetter(0)):
        _, cuts, below, above = zip(*own)
        sums = accumulate(map(sub, above, below), initial=sum(below))
        columns.append((j, cuts, list(sums)))
    return StumpSum(steps, columns, scale)


def score(f: StumpSum, x: Vector) -> float:
    total = 0
    for j, cuts, sums in f.columns:
        total += sums[bisect_left(cuts, x[j])]
    return total / f.scale


def running_totals(f: StumpSum, x: Vector) -> Iterator[int]:
    return accumulate([high if x[j] > cut else low for j, cut, low, high in f.steps])


def stages(f: StumpSum, x: Vector) -> list[float]:
    """Return one row's score after 0, 1, 2, ... rounds."""
    return [total / f.scale for total in running_totals(f, x)]


def answer(model: Any, x: Any, g: Callable[[Any], Any], read: Any = score) -> Any:
    """Return g(read(f, x)) for one row x, or a list of the answers for many."""
    f = model._sum
    return for_rows(lambda row: g(read(f, row)), x, model.names, model.width)


def shares_wrong(model: Any, X: Matrix, y: Sequence[Any]) -> list[float]:
    examples, f = check_examples(model, X, y), model._sum
    return means([(v > 0) != c for v in running_totals(f, x)] for x, c in examples)


def means(errors: Iterator[Vector]) -> list[float]:
    """Return the mean of each position, over lists that need not all fit in memory."""
    totals, n = next(errors), 1
    for row in errors:
        totals, n = list(map(add, totals, row)), n + 1
    return [total / n for total in totals]


def rules(model: Any, names: Any, answers: Iterable[Sequence[Any]]) -> list[str]:
    """Return each stump in words, given its answers below and above its threshold."""
    own = model.names or [f"x[{j}]" for j in range(model.width)]
    columns = check_list(own if names is None else names, "names", model.width)
    lines = []
    for h, (below, above) in zip(model.stumps, answers):
        # Drop the digits that are only rounding, but none that a long integer needs.
        cut = format(h.threshold, ".15g" if abs(h.threshold) < 1e14 else ".17g")
        rule = f"if {columns[h.column]} > {cut} then {above}, else {below}"
        lines.append(f"always {above}" if h.threshold == -math.inf else rule)
    return lines


def check_examples(model: Any, X: Matrix, y: Sequence[Any]) -> list[tuple[Vector, int]]:
    """Return each clean row, with the place of its label among the model's."""
    rows, labels = check_table(X, model.names, model.width), model.labels
    listed = check_list(y, "y", len(rows))
    for i, label in enumerate(listed):
        if label not in labels:
            raise ValueError(f"y[{i}] is {label!r}, but the labels are {labels}")
    return list(zip(rows, map(labels.index, listed)))
