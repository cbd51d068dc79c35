"""The step towards a target that learners take, and a softmax policy's gradient."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

from minirl.approximation.features import Sparse
from minirl.approximation.models import Model
from minirl.numerics.checks import check_vector
from minirl.numerics.linear import Vector
from minirl.planning.simulator import State


def gradient_step(
    model: Model, w: list[float], x: Any, a: int, target: float, alpha: float
) -> float:
    """Move the estimate for action a in the encoded state x towards a target.

    w <- w + alpha * (target - estimate) * gradient. This changes w in place, so that
    a step costs no more than its active features. It returns target - estimate.

    Examples:
        >>> from minirl import Features, linear_model
        >>> model = linear_model(Features(2, lambda x: [(0, 1.0), (1, x)]))
        >>> w = [0.0, 0.0]
        >>> gradient_step(model, w, model.encode(2.0), 0, 5.0, alpha=0.1), w
        (5.0, [0.5, 1.0])
    """
    error = target - model.value(w, x, a)
    for i, slope in model.gradient(w, x, a):
        w[i] += alpha * error * slope
    return error


def normalised(model: Model, w: list[float]) -> Model:
    """Return the model whose `gradient_step` on w ignores the features' units.

    Each slope is divided by the square of its feature's scale, and by the largest
    squared length that a scaled gradient has had. So a step closes at most the share
    alpha of an error. All states get the same divisors, which leaves the limit of
    learning where it was. This follows the normalised gradient descent of Ross, Mineiro
    and Langford (2013).

    Examples:
        >>> from minirl import Features, linear_model
        >>> w = [0.0, 0.0]
        >>> line = normalised(linear_model(Features(2, lambda x: [(0, 1), (1, x)])), w)
        >>> gradient_step(line, w, line.encode(1000), 0, 8.0, alpha=1), w
        (8.0, [4.0, 0.004])
    """
    scales, longest = list(model.scales) or [1.0] * len(w), 1.0

    def gradient(w: Vector, x: Any, a: int) -> Sparse:
        nonlocal longest
        slopes = model.gradient(w, x, a)
        c = network_scales(model, w, scales, slopes) if model.inner else scales
        scaled = [(i, slope / (c[i] or 1.0)) for i, slope in slopes]
        longest = max(longest, sum([slope * slope for _, slope in scaled]))
        return [(i, slope / (c[i] or 1.0) / longest) for i, slope in scaled]

    encode = partial(measure_scales, model, w, scales)
    return replace(model, encode=encode, gradient=gradient, scales=scales)


def measure_scales(model: Model, w: list[float], scales: list[float], s: State) -> Any:
    """Encode s. Where a feature outgrows its scale, shrink what w learned to match."""
    x = model.encode(s)
    for i, feature in model.inputs(x):
        if abs(feature) > scales[i]:
            fixed = 0.0 if i < model.inner else model.weights[i]
            w[i] = fixed + (w[i] - fixed) * (scales[i] or 1.0) / abs(feature)
            scales[i] = abs(feature)
    return x


def network_scales(
    model: Model, w: Vector, scales: Vector, slopes: Sparse
) -> dict[int, float]:
    """Return each slope's scale. An inner weight's grows with the output weights."""
    outer = math.hypot(*w[model.inner :])
    return {i: scales[i] * outer if i < model.inner else scales[i] for i, _ in slopes}


def softmax(preferences: Vector) -> list[float]:
    """Return probabilities in proportion to exp(preference).

    Examples:
        >>> [round(p, 3) for p in softmax([1000, 1001])]
        [0.269, 0.731]
    """
    top = max(check_vector(preferences, "preferences"))
    sizes = [math.exp(h - top) for h in preferences]
    total = sum(sizes)
    return [size / total for size in sizes]


def log_gradient(model: Model, w: Vector, x: Any, a: int, chances: Vector) -> Sparse:
    """Return the gradient of ln pi(a | s), for a softmax policy with these chances.

    It is the sum over b of ([b = a] - pi(b | s)) times the gradient of b's preference.
    Where actions share a weight, its index comes more than once, and the parts add up.

    Examples:
        >>> from minirl import linear_model, lookup_table
        >>> model = linear_model(lookup_table(1), n_actions=2)
        >>> log_gradient(model, [0, 0], model.encode(0), 1, [0.5, 0.5])
        [(0, -0.5), (1, 0.5)]
    """
    return [
        (i, ((b == a) - chance) * slope)
        for b, chance in enumerate(chances)
        for i, slope in model.gradient(w, x, b)
    ]
