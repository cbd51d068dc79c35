"""A neural network with one hidden layer, as a model that any learner can train."""

import math
from collections.abc import Callable
from functools import partial
from random import Random
from typing import NamedTuple

from minirl.approximation.features import Features, Sparse, check_phi
from minirl.approximation.models import (
    Model,
    check_features,
    check_weight_count,
    no_inputs,
)
from minirl.numerics.checks import check_integer, check_positive
from minirl.numerics.linear import Vector, add_scaled, dot
from minirl.numerics.sampling import Rng, check_rng, uniform


class Activation(NamedTuple):
    """What a hidden unit does to its input z.

    Attributes:
        output: The function h = sigma(z).
        slope: Its derivative, written in terms of the output h.

    Examples:
        >>> LOGISTIC.output(0.0), LOGISTIC.slope(0.5)
        (0.5, 0.25)
    """

    output: Callable[[float], float]
    slope: Callable[[float], float]


def tanh_slope(h: float) -> float:
    """Return the slope of tanh where its output is h."""
    return 1.0 - h * h


def logistic(z: float) -> float:
    """Return 1 / (1 + exp(-z)), in a form that cannot overflow."""
    return (1 + math.tanh(z / 2)) / 2


def logistic_slope(h: float) -> float:
    """Return the slope of the logistic function where its output is h."""
    return h * (1.0 - h)


TANH = Activation(math.tanh, tanh_slope)  # units that run from -1 to 1
LOGISTIC = Activation(logistic, logistic_slope)  # units that run from 0 to 1


def neural_model(
    features: Features,
    hidden: int,
    rng: Rng,
    *,
    n_actions: int = 1,
    activation: Activation = TANH,
    spread: float = 3.0,
) -> Model:
    """Return the network Q(s, a) = sum_i theta_ai sigma(sum_j phi_j(s) w_ji).

    With one action it stands for V. The features should include a constant, as
    `polynomials(1, low, high)` does.

    The weights are listed in rows of `hidden`: a row w_j for each feature, then a
    row theta_a for each action. Each w_ji is drawn, in that order, uniformly between
    -spread and spread, and divided by its feature's scale if that is known. Each
    theta_ai starts at 0, and so does every value.

    Examples:
        >>> from random import Random
        >>> from minirl import polynomials
        >>> net = neural_model(polynomials(1), 1, Random(0))
        >>> round(net.value([0.0, 1.0, 2.0], net.encode(0.5), 0), 4)  # 2 tanh(0.5)
        0.9242
    """
    check_rng(rng)
    m, n_actions = _check_network(features, hidden, n_actions, activation)
    k, spread = features.size, check_positive(spread, "spread")

    def row(w: Vector, j: int) -> Vector:
        return w[j * m : (j + 1) * m]

    def units(w: Vector, x: Sparse) -> list[float]:
        z = [0.0] * m
        for j, feature in x:
            z = add_scaled(z, feature, row(w, j))
        return list(map(activation.output, z))

    def value(w: Vector, x: Sparse, a: int) -> float:
        return dot(row(w, k + a), units(w, x))

    def gradient(w: Vector, x: Sparse, a: int) -> Sparse:
        h = units(w, x)
        back = [theta * activation.slope(y) for theta, y in zip(row(w, k + a), h)]
        inner = [(i, b * f) for j, f in x for i, b in enumerate(back, j * m)]
        return inner + list(enumerate(h, (k + a) * m))

    def inputs(x: Sparse) -> Sparse:
        return [(i, f) for j, f in x for i in range(j * m, (j + 1) * m)]

    scales = [features.scale(j) for j in range(k) for _ in range(m)]
    weights = [uniform(-spread, spread, rng) / (scale or 1.0) for scale in scales]
    weights += [0.0] * (n_actions * m)
    scales += [1.0] * (n_actions * m)
    encode, watched = partial(check_phi, features), no_inputs if all(scales) else inputs
    model = Model(weights, n_actions, encode, value, gradient, k * m, scales, watched)
    return model.made_by(rebuild_network, features, m, n_actions, activation)


def rebuild_network(
    features: Features, hidden: int, n_actions: int, activation: Activation
) -> Model:
    """Return a network of this shape, whose weights will be replaced by stored ones."""
    return neural_model(
        features, hidden, Random(0), n_actions=n_actions, activation=activation
    )


def _check_network(
    features: Features, hidden: int, n_actions: int, activation: Activation
) -> tuple[int, int]:
    if not isinstance(activation, Activation):
        raise ValueError(
            f"activation must be like TANH or LOGISTIC, not {activation!r}"
        )
    hidden = check_integer(hidden, "hidden", 1)
    n_actions = check_integer(n_actions, "n_actions", 1)
    check_weight_count((check_features(features).size + n_actions) * hidden)
    return hidden, n_actions
