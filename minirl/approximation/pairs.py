"""Models of Q that treat the action as one more input."""

from collections.abc import Sequence
from typing import Any

from minirl.approximation.features import Sparse
from minirl.approximation.models import Model
from minirl.numerics.grid import Point, check_point, check_points
from minirl.numerics.linear import Vector


def pair_model(model: Model, actions: Sequence[Point]) -> Model:
    """Return Q(s, a) = model(s joined with actions[a]), for a model with one output.

    `actions[a]` is the number, or the list of numbers, that describes action a: a
    force, say. The model sees the coordinates of s followed by those, in one tuple.
    All actions share its weights, so what one learns carries over to its neighbours.

    Examples:
        >>> from minirl import ValueFunction, function_features, linear_model
        >>> product = function_features([lambda pair: pair[0] * pair[1]])
        >>> model = pair_model(linear_model(product), actions=[-1, 0, 1])
        >>> ValueFunction(model, [2.0]).action_values(3.0)
        [-6.0, 0.0, 6.0]
    """
    if not isinstance(model, Model) or model.n_actions != 1:
        raise ValueError("model must have one output, like linear_model(features)")
    tails = [tuple(u) for u in check_points(actions, "actions")]

    def encode(s: Point) -> list[Any]:
        head = tuple(check_point(s, "the state"))
        return [model.encode(head + tail) for tail in tails]

    def value(w: Vector, x: list[Any], a: int) -> float:
        return model.value(w, x[a], 0)

    def gradient(w: Vector, x: list[Any], a: int) -> Sparse:
        return model.gradient(w, x[a], 0)

    def inputs(x: list[Any]) -> Sparse:
        return [pair for joined in x for pair in model.inputs(joined)]

    weights, inner, scales = list(model.weights), model.inner, model.scales
    pairs = Model(weights, len(tails), encode, value, gradient, inner, scales, inputs)
    return pairs.made_by(pair_model, model, list(map(list, tails)))
