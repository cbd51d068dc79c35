"""A model with its learned weights, and the questions that every result answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from minirl.approximation.models import Model
from minirl.numerics.checks import check_list
from minirl.numerics.linear import argmax
from minirl.numerics.records import short_repr
from minirl.planning.simulator import State

Available = Callable[[State], int]  # how many actions a state offers


class Estimate(Protocol):
    """Any learner's result. Its record takes the three functions below as methods."""

    @property
    def model(self) -> Model: ...
    @property
    def weights(self) -> list[float]: ...
    @property
    def available(self) -> Available | None: ...


def action_values(self: Estimate, s: State) -> list[float]:
    """Return the estimate of Q(s, a) for each action a."""
    model, x = self.model, self.model.encode(s)
    count = self.available(s) if self.available else model.n_actions
    return [model.value(self.weights, x, a) for a in range(count)]


def value(self: Estimate, s: State) -> float:
    """Return the estimate of V(s): for a model of Q, its best action's value."""
    return max(action_values(self, s))


def greedy(self: Estimate, s: State) -> int:
    """Return the best action, the lowest on a tie. This method is a policy."""
    if self.model.n_actions == 1 and self.available is None:
        raise ValueError(
            "state values cannot choose an action without a model of the problem: "
            "use greedy_policy(mdp, values), or learn Q, as sarsa and lspi do"
        )
    return argmax(action_values(self, s))


@dataclass(frozen=True)
class ValueFunction:
    """A model with its weights. Every learner's result has these fields and methods.

    Attributes:
        available: How many actions a state offers, which may be fewer than the model
            has. Without this, a model with one output stands for V.

    Examples:
        >>> from minirl import Features, linear_model
        >>> model = linear_model(Features(1, lambda x: [(0, x)]), n_actions=2)
        >>> q = ValueFunction(model, [1.0, -1.0])
        >>> q.action_values(-3.0), q.value(-3.0), q.greedy(-3.0)
        ([-3.0, 3.0], 3.0, 1)
    """

    model: Model = field(repr=False)
    weights: list[float]
    available: Available | None = field(default=None, repr=False, kw_only=True)

    value, action_values, greedy = value, action_values, greedy
    __repr__ = short_repr

    def __post_init__(self) -> None:
        _check_weights(self.weights, self.model)


def _check_weights(weights: list[float], model: Model) -> None:
    if model.weights and not (
        type(weights) is list and len(weights) == len(model.weights)
    ):
        check_list(weights, "weights", len(model.weights))
