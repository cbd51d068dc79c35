"""What sums of stumps share. A model here has `_steps()`, labels, names and a width."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from operator import add
from typing import Any

from minirl.numerics.checks import check_list
from minirl.numerics.linear import Matrix, Vector
from minirl.supervised.tables import check_table, for_rows

Steps = list[tuple[int, float, float, float]]
"""(column, threshold, value below, value above) for a constant, then for each stump."""


def score(steps: Steps, x: Vector) -> float:
    f = 0.0  # not sum(), which from Python 3.12 on rounds differently from `stages`
    for j, threshold, below, above in steps:
        f += above if x[j] > threshold else below
    return f


def stages(steps: Steps, x: Vector) -> list[float]:
    """Return one row's score after 0, 1, 2, ... rounds."""
    terms = [above if x[j] > cut else below for j, cut, below, above in steps]
    return list(accumulate(terms))


def answer(model: Any, x: Any, g: Callable[[Any], Any], f: Any = score) -> Any:
    """Return g(f(steps, x)) for one row x, or a list of the answers for many."""
    steps = model._steps()
    return for_rows(lambda row: g(f(steps, row)), x, model.names, model.width)


def shares_wrong(model: Any, X: Matrix, y: Sequence[Any]) -> list[float]:
    examples, steps = check_examples(model, X, y), model._steps()
    return means([(f > 0.0) != c for f in stages(steps, x)] for x, c in examples)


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
