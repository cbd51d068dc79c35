"""A regressor is a function `fit(xs, ys)` that returns a function `predict(x)`."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from minirl.numerics.checks import check_hashable, check_list, check_vector
from minirl.numerics.linear import Vector

Predictor = Callable[[Any], float]  # a function from an input to a number
Regressor = Callable[[Sequence[Any], Vector], Predictor]
"""`fit(xs, ys)`, which returns a predictor."""


def table_regressor(xs: Sequence[Hashable], ys: Vector) -> Predictor:
    """Predict the mean of the targets that came with x, or 0 for an x never seen.

    Examples:
        >>> predict = table_regressor(["A", "A", "B"], [1, 2, 5])
        >>> predict("A"), predict("B"), predict("C")
        (1.5, 5.0, 0.0)
    """
    inputs = check_list(xs, "xs")
    groups: dict[Hashable, list[float]] = {}
    for i, (x, y) in enumerate(zip(inputs, check_vector(ys, "ys", len(inputs)))):
        groups.setdefault(check_hashable(x, f"xs[{i}]"), []).append(y)
    means = {x: sum(group) / len(group) for x, group in groups.items()}
    return partial(look_up, means)


def look_up(means: dict[Hashable, float], x: Hashable) -> float:
    return means.get(x, 0.0)
