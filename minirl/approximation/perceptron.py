"""The perceptron: a linear model whose output passes through one sigmoid unit."""

import math
from dataclasses import replace

from minirl.approximation.features import Features, Sparse
from minirl.approximation.models import Model, linear_model
from minirl.numerics.checks import check_number
from minirl.numerics.linear import Vector


def perceptron_model(
    features: Features, low: float, high: float, n_actions: int = 1
) -> Model:
    """Return Q(s, a) = m + r tanh(w_a . phi(s) / r), which lies from `low` to `high`.

    Here m is the middle of that range, and r is half its length. This is the logistic
    unit, stretched to the range. Dividing by r gives it a slope of 1 in the middle, so
    the steps that suit a linear model suit it too. The weights start at 0, in a block
    for each action, and so every value starts at m.

    It can hold no value outside the range, and learns slowly near either end, where
    tanh is flat. So make the range somewhat wider than the values.

    Examples:
        >>> from minirl import polynomials
        >>> unit = perceptron_model(polynomials(1), low=0, high=2)
        >>> [round(unit.value([0, 1], unit.encode(s), 0), 3) for s in (-9, 0, 0.5, 9)]
        [0.0, 1.0, 1.462, 2.0]
    """
    linear = linear_model(features, n_actions)
    middle, radius = _check_range(low, high)

    def value(w: Vector, x: Sparse, a: int) -> float:
        return middle + radius * math.tanh(linear.value(w, x, a) / radius)

    def gradient(w: Vector, x: Sparse, a: int) -> Sparse:
        h = math.tanh(linear.value(w, x, a) / radius)
        return [(i, (1 - h * h) * feature) for i, feature in linear.gradient(w, x, a)]

    model = replace(linear, value=value, gradient=gradient)
    return model.made_by(perceptron_model, features, low, high, n_actions)


def _check_range(low: float, high: float) -> tuple[float, float]:
    low, high = check_number(low, "low"), check_number(high, "high")
    if not low / 2 < high / 2:
        raise ValueError(f"high must be above low, but they are {high} and {low}")
    return low / 2 + high / 2, high / 2 - low / 2
