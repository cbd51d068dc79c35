"""A model is a list of weights, a value and a gradient."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter
from typing import Any, Self, SupportsIndex

from minirl.approximation.features import FEWER, Features, Recipe, Sparse, check_phi
from minirl.numerics.checks import check_integer, check_number, check_vector
from minirl.numerics.linear import Vector
from minirl.numerics.records import short_repr
from minirl.planning.simulator import State

MOST_WEIGHTS = 30_000_000  # a learner's copies of them then fill about a gigabyte


def no_inputs(x: Any) -> Sparse:
    """The `inputs` of a model whose scales are all known."""
    return ()


@dataclass(frozen=True)
class Model:
    """A family of value functions. One with a single action stands for V.

    The last three attributes serve only the `normalised` default step.

    Attributes:
        weights: Where learning starts. Learners work on a copy.
        n_actions: How many values it gives to a state.
        encode: Turns a state into x, once for all actions.
        value: `value(w, x, a)` is the estimate for action a under weights w.
        gradient: `gradient(w, x, a)` is its gradient in w, as (index, value) pairs.
        inner: How many of the first weights lie inside hidden units.
        scales: For each weight, the size of the feature that it multiplies, or 0 if
            that isn't known. By default, 1.
        inputs: `inputs(x)` pairs each weight with its feature's value in x, so that
            unknown scales can be measured.
    """

    weights: list[float]
    n_actions: int
    encode: Callable[[State], Any] = field(repr=False)
    value: Callable[[Vector, Any, int], float] = field(repr=False)
    gradient: Callable[[Vector, Any, int], Sparse] = field(repr=False)
    inner: int = field(default=0, repr=False)
    scales: Vector = field(default=(), repr=False)
    inputs: Callable[[Any], Sparse] = field(default=no_inputs, repr=False)
    _made: "tuple[Recipe, Model] | None" = field(
        default=None, repr=False, compare=False
    )

    __repr__ = short_repr

    def made_by(self, maker: Callable[..., Any], *arguments: Any) -> Self:
        """Note the call that makes this model, if its functions can't be stored."""
        return replace(self, _made=((maker, arguments), self))

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        own = {"weights": self.weights, "scales": self.scales}
        return (
            (*call, own) if (call := recipe(self)) else super().__reduce_ex__(protocol)
        )


def recipe(model: Model) -> Recipe | None:
    """Return the call noted by `made_by`, unless a function has since been replaced."""
    call, original = model._made or (None, model)
    parts = attrgetter("n_actions", "encode", "value", "gradient")
    return call if parts(model) == parts(original) else None


def linear_model(
    features: Features, n_actions: int = 1, *, initial: float | Vector = 0.0
) -> Model:
    """Return the model w . phi(s), with one block of weights for each action.

    Action a owns the weights from a * features.size on. `initial` is one starting
    value for all the weights, or a list of them. There may be 30 million weights.

    Examples:
        >>> line = linear_model(Features(2, lambda x: [(0, 1.0), (1, x)]))
        >>> line.value([1.0, 2.0], line.encode(3.0), 0)
        7.0
    """
    weights = _check_initial(features, n_actions, initial)
    encode, q = partial(check_phi, features), Linear(features.size, n_actions)
    scales = list(map(features.scale, range(features.size))) * n_actions
    inputs = no_inputs if all(scales) else q.inputs
    return Model(weights, n_actions, encode, q.value, q.gradient, 0, scales, inputs)


@dataclass(frozen=True)
class Linear:
    """The functions of a linear model, whose actions each have a block of k weights."""

    k: int
    n_actions: int

    def value(self, w: Vector, x: Sparse, a: int) -> float:
        """Return x dotted with action a's block."""
        offset, total = a * self.k, 0.0
        for j, feature in x:
            total += w[offset + j] * feature
        return total

    def gradient(self, w: Vector, x: Sparse, a: int) -> Sparse:
        """Return the features x, moved to action a's block."""
        return [(a * self.k + j, feature) for j, feature in x] if a else x

    def inputs(self, x: Sparse) -> Sparse:
        """Return the features x, in every action's block."""
        return [(a * self.k + j, f) for a in range(self.n_actions) for j, f in x]


def action_values(model: Model, w: Vector, x: Any, n_actions: int) -> list[float]:
    """Return the estimates of the first `n_actions` actions in the encoded state x."""
    return [model.value(w, x, a) for a in range(n_actions)]


def check_features(features: Any) -> Features:
    """Return `features` if that is what they are."""
    if not isinstance(features, Features):
        raise ValueError(f"features must be Features, not a {type(features).__name__}")
    return features


def check_weight_count(count: int) -> int:
    """Refuse a model that would not fit in memory."""
    if count > MOST_WEIGHTS:
        raise ValueError(
            f"the number of weights must be at most {MOST_WEIGHTS:,}, not {count:,}: "
            f"{FEWER}"
        )
    return count


def _check_initial(features: Features, n_actions: int, initial: Any) -> list[float]:
    size = check_features(features).size
    count = check_weight_count(size * check_integer(n_actions, "n_actions", 1))
    if hasattr(initial, "__len__"):
        return check_vector(initial, "initial", count)
    return [check_number(initial, "initial")] * count
