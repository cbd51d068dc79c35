"""The Bellman equations of a linear value function, from samples or from a model.

Each says: here . w = reward + ahead . w. There are usually far more of them than
weights, and each least-squares method is one way to settle their disagreement.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any, NamedTuple, TypeVar

from minirl.approximation.features import Features, Sparse
from minirl.approximation.models import Linear, Model, linear_model
from minirl.approximation.value_function import Available, ValueFunction
from minirl.batch.encoding import (
    bump_heights,
    check_state_weights,
    encode_all,
    in_blocks,
)
from minirl.learning.coverage import Batch, batch_constrained, unconstrained
from minirl.learning.samples import (
    ActionCount,
    action_count,
    check_action_counts,
    check_samples,
    encode_samples,
)
from minirl.numerics.checks import check_number, check_vector
from minirl.numerics.linear import Vector
from minirl.numerics.order import check_order
from minirl.numerics.sparse import combine
from minirl.planning.evaluation import policy_outcomes, policy_table
from minirl.planning.mdp import MDP, Outcome, expected_step
from minirl.planning.simulator import Policy, Sample, action_probabilities

Fit = TypeVar("Fit")


class Equation(NamedTuple):
    """One Bellman equation: here . w = reward + ahead . w."""

    here: Sparse  # the features of where we are
    reward: float
    ahead: Sparse  # gamma times the features of what follows: none at an ending


@dataclass(frozen=True)
class BellmanEquations:
    """What `lstd`, `lspe`, `bellman_residual` and the hybrids take.

    Attributes:
        rows: The equations, each with fields `here`, `reward` and `ahead`.
        model: The linear model whose weights are the unknowns.
        gamma: The discount, which is already part of each `ahead`.
        available: How many actions a state offers, where that varies.
        heights: For each weight, its feature's height if that is a bump, and else 0.
        limit: The largest size that a return made of the samples' rewards can have.
        twins: With double sampling, an independent second draw of each row.
        samples: For V from samples, the one behind each row.

    Examples:
        >>> constant = Features(1, lambda s: [(0, 1.0)])
        >>> sample_equations([("A", 0, 1.0, "A", False)], constant, gamma=0.9)
        BellmanEquations(rows=1, weights=1)
    """

    rows: list[Equation]
    model: Model
    gamma: float
    available: Available | None = None
    heights: Vector = ()
    limit: float = math.inf
    twins: list[Equation] | None = None
    samples: list[Sample] | None = None

    @property
    def size(self) -> int:
        """The number of weights."""
        return len(self.model.weights)

    def value_function(self, weights: Vector) -> ValueFunction:
        """Return the value function that has these weights."""
        weights = check_vector(weights, "weights", self.size)
        return ValueFunction(self.model, weights, available=self.available)

    def __repr__(self) -> str:
        return f"BellmanEquations(rows={len(self.rows)}, weights={self.size})"


def difference(row: Equation, share: float = 1.0) -> Sparse:
    """Return d = phi - gamma phi', or take away only a `share` of gamma phi'."""
    return combine([(1.0, row.here), (-share, row.ahead)])


def accepts_samples(method: Callable[..., Fit]) -> Callable[..., Fit]:
    """Let a method on equations take `samples, features, gamma` in their place."""

    @wraps(method)
    def either(*args: Any, **settings: Any) -> Fit:
        if isinstance(args[0] if args else settings.get("equations"), BellmanEquations):
            return method(*args, **settings)
        data = _check_data(method.__name__, args, settings)
        return method(sample_equations(*data), *args[3:], **settings)

    return either


def _check_data(name: str, args: Sequence[Any], settings: dict[str, Any]) -> list[Any]:
    names = ["samples", "features", "gamma"]
    data = [*args[:3], *[settings.pop(n) for n in names[len(args) :] if n in settings]]
    if len(data) < 3 or isinstance(data[0], MDP):
        raise ValueError(
            f"call {name} with samples, features and gamma, or with the result of "
            "sample_equations or model_equations"
        )
    check_order(name, **dict(zip(names, data)))
    return data


def sample_equations(
    samples: Sequence[Sample], features: Features, gamma: float
) -> BellmanEquations:
    """Write V(s) = r + gamma V(s') for each sample. V is the sampling policy's value.

    Examples:
        >>> line = Features(1, lambda s: [(0, s)])
        >>> sample_equations([(1.0, 0, 5.0, 2.0, False)], line, gamma=0.9).rows
        [Equation(here=[(0, 1.0)], reward=5.0, ahead=[(0, 1.8)])]
    """
    check_order("sample_equations", samples=samples, features=features, gamma=gamma)
    samples, gamma = check_samples(samples), check_number(gamma, "gamma", 0, 1)
    model, heights = linear_model(features), bump_heights(features)
    rows = [
        Equation(x, sample.reward, [(i, gamma * value) for i, value in x2])
        for sample, (x, x2) in zip(samples, encode_samples(samples, model))
    ]
    limit = return_limit(samples, gamma)
    return BellmanEquations(rows, model, gamma, None, heights, limit, samples=samples)


def sample_q_equations(
    samples: Sequence[Sample],
    policy: Policy,
    features: Features,
    gamma: float,
    n_actions: ActionCount,
) -> BellmanEquations:
    """Write Q(s, a) = r + gamma sum pi(a'|s') Q(s', a') for each sample.

    The samples may come from any policy. Each action has its own block of weights.
    Where states differ in their actions, pass `mdp.n_actions` for `n_actions`.

    An action that no sample takes in a state is worth minus infinity there. Samples
    after which the policy takes such an action are left out, and if they pass 5% of
    the batch, a ValueError names the state and the action.

    Examples:
        >>> line = Features(1, lambda s: [(0, s)])
        >>> samples = [(1.0, 0, 5.0, 2.0, False), (2.0, 1, 0.0, None, True)]
        >>> sample_q_equations(samples, lambda s: 1, line, 0.9, n_actions=2).rows[0]
        Equation(here=[(0, 1.0)], reward=5.0, ahead=[(1, 1.8)])
    """
    data = {"samples": samples, "policy": policy, "features": features, "gamma": gamma}
    check_order("sample_q_equations", **data, n_actions=n_actions)
    samples, gamma = check_samples(samples), check_number(gamma, "gamma", 0, 1)
    batch = batch_constrained(q_batch(samples, features, gamma, n_actions), policy)
    chances = [
        [] if done else action_probabilities(policy, s2, batch.available(s2))
        for _, _, _, s2, done in batch.samples
    ]
    rows = list(q_rows(batch, chances))
    heights = bump_heights(features) * batch.model.n_actions
    limit = return_limit(samples, gamma)
    return BellmanEquations(rows, batch.model, gamma, batch.available, heights, limit)


def q_batch(
    samples: list[Sample],
    features: Features,
    gamma: float,
    n_actions: ActionCount,
    copies: dict[int, int] | None = None,
) -> Batch:
    """Encode the samples for a linear model of Q."""
    model = linear_model(features, check_action_counts(samples, n_actions))
    available = partial(action_count, n_actions, model.n_actions)
    return unconstrained(samples, model, gamma, available, copies)


def q_rows(batch: Batch, chances: Iterable[Vector]) -> Iterator[Equation]:
    """Write each sample's equation for Q, given the chances of its next actions."""
    q = Linear(batch.k, batch.model.n_actions)
    for sample, (x, x2), pi in zip(batch.samples, batch.encoded, chances):
        here = q.gradient([], x, sample.action)
        yield Equation(here, sample.reward, in_blocks(x2, pi, batch.k, batch.gamma))


def return_limit(samples: list[Sample], gamma: float) -> float:
    """Return max |r| / (1 - gamma), which no return exceeds in size."""
    return max(abs(x.reward) for x in samples) / (1 - gamma) if gamma < 1 else math.inf


def model_equations(
    mdp: MDP, policy: Policy, features: Features, *, state_weights: Vector | None = None
) -> BellmanEquations:
    """Write V(s) = E[r + gamma V(s')] for each state, with the exact expectation.

    `state_weights` say how much each state's squared error counts: by default, 1.

    Examples:
        >>> from minirl import boyan_chain
        >>> line = Features(1, lambda s: [(0, float(s))])
        >>> model_equations(boyan_chain(), [0] * 13, line).rows[12]
        Equation(here=[(0, 12.0)], reward=-3.0, ahead=[(0, 10.5)])
    """
    check_order("model_equations", mdp=mdp, policy=policy, features=features)
    model = linear_model(features)
    phis = encode_all(model, range(mdp.n_states), "states")
    weights = check_state_weights(state_weights, mdp.n_states)
    rows = [
        _expected(phis[s], outcomes, phis, mdp.gamma, weights[s])
        for s, outcomes in enumerate(policy_outcomes(mdp, policy))
    ]
    return BellmanEquations(rows, model, mdp.gamma, None, _heights(features, weights))


def model_q_equations(
    mdp: MDP, policy: Policy, features: Features, *, state_weights: Vector | None = None
) -> BellmanEquations:
    """Write Q(s, a) = E[r + gamma sum pi(a'|s') Q(s', a')] for each state and action.

    Each action of a state gets that state's weight: by default, 1.

    Examples:
        >>> from minirl import chain_walk
        >>> constant = Features(1, lambda s: [(0, 1.0)])
        >>> model_q_equations(chain_walk(4), [1, 1, 0, 0], constant)
        BellmanEquations(rows=8, weights=2)
    """
    check_order("model_q_equations", mdp=mdp, policy=policy, features=features)
    counts = [len(actions) for actions in mdp.outcomes]
    model = linear_model(features, max(counts))
    phis = encode_all(model, range(mdp.n_states), "states")
    weights = check_state_weights(state_weights, mdp.n_states)
    table = policy_table(policy, counts)
    nexts = [in_blocks(x, chances, features.size) for x, chances in zip(phis, table)]
    rows = [
        _expected(model.gradient(model.weights, x, a), outcomes, nexts, mdp.gamma, d)
        for x, actions, d in zip(phis, mdp.outcomes, weights)
        for a, outcomes in enumerate(actions)
    ]
    heights = _heights(features, weights) * model.n_actions
    return BellmanEquations(rows, model, mdp.gamma, mdp.n_actions, heights)


def _expected(
    x: Sparse, outcomes: list[Outcome], phis: list[Sparse], gamma: float, weight: float
) -> Equation:
    root = math.sqrt(weight)  # multiplying both sides by this weights the square
    reward, steps = expected_step(outcomes, gamma)
    ahead = combine([(root * c, phis[s2]) for s2, c in steps])
    return Equation(combine([(root, x)]), root * reward, ahead)


def _heights(features: Features, weights: Vector) -> list[float]:
    """Only states of weight 0 leave bumps faint, and then beside the mean weight."""
    counted = sum(map(bool, weights))
    mean = sum(weights) / counted if counted < len(weights) else 0.0
    return bump_heights(features, math.sqrt(mean))
