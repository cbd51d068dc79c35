"""Solving an MDP as a linear program, exactly or within the span of some features."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from math import fsum, hypot

from minirl.approximation.features import Features, Sparse
from minirl.approximation.indicators import lookup_table
from minirl.approximation.models import Model, linear_model
from minirl.approximation.value_function import Available, action_values, value
from minirl.batch.encoding import check_state_weights, check_states, encode_all
from minirl.numerics.checks import check_integer
from minirl.numerics.linear import Vector, argmax
from minirl.numerics.order import check_order
from minirl.numerics.pivoting import SimplexResult
from minirl.numerics.records import short_repr
from minirl.numerics.sampling import Rng, check_rng, index_from_totals
from minirl.numerics.simplex import sparse_simplex
from minirl.numerics.tolerances import ROUNDING, TIE
from minirl.planning.endings import zero_reward_actions
from minirl.planning.evaluation import q_from_values
from minirl.planning.improvement import greedy_policy, tied_actions
from minirl.planning.mdp import MDP

MOST_CANCELLATION = 1e9  # terms this much larger than the values leave them 7 digits

Constraint = tuple[int, int, Sparse, float]  # s, a, row, reward: row . w >= reward


@dataclass(frozen=True)
class LPResult:
    """A value function found by linear programming.

    Attributes:
        objective: The mean of the values under the state weights.
        values: The estimate of each state's value.
        policy: For each state, an action that is greedy for those values.
        occupancy: `occupancy[s][a]` is the multiplier of that pair's constraint. From
            `exact_lp`, it is the discounted number of times that `policy` takes a in s,
            starting from a state drawn uniformly.
    """

    model: Model = field(repr=False)
    weights: list[float]
    objective: float
    values: list[float] = field(repr=False)
    policy: list[int]
    occupancy: list[list[float]] = field(repr=False)
    available: Available | None = field(default=None, repr=False, kw_only=True)

    value, action_values = value, action_values
    __repr__ = short_repr

    def greedy(self, s: int) -> int:
        """Return `policy[s]`, which was found by looking ahead through the model."""
        return self.policy[check_integer(s, "the state", 0, len(self.policy) - 1)]


def approximate_lp(
    mdp: MDP,
    features: Features,
    *,
    state_weights: Vector | None = None,
    states: Sequence[int] | None = None,
) -> LPResult:
    """Minimise sum c(s) V(s) over V = Phi w, where no lookahead may exceed V(s).

    The constraints are V(s) >= R(s, a) + gamma E V(s'). With all of them kept, V is at
    least V* everywhere. There may be up to 1,000 features, independent or not.

    Args:
        features: Features of a state. A constant among them makes a solution certain
            when gamma is below 1.
        state_weights: How much each state's error matters: c, up to a scale.
        states: Keep the constraints of these states only, such as those drawn by
            `sample_states`. That shrinks the program, but the objective, `values`
            and `policy` still take a pass over every state.

    Raises:
        ValueError: If no weights meet the constraints, or too few constraints are kept
            to hold the objective up.

    Examples:
        >>> from minirl import forest, function_features
        >>> line = function_features([lambda s: 1.0, lambda s: s])
        >>> [round(v, 2) for v in approximate_lp(forest(), line).values]
        [27.23, 30.59, 33.95]
    """
    check_order("approximate_lp", mdp=mdp, features=features)
    c = state_relevance(state_weights, mdp.n_states)
    every = range(mdp.n_states)
    kept = every if states is None else sorted(set(check_states(mdp, states)))
    model = linear_model(features)
    phis = encode_all(model, range(mdp.n_states), "states")

    mean_phi = dict(weighted_sum(list(zip(c, phis))))
    costs = [mean_phi.get(i, 0.0) for i in range(features.size)]
    constraints = bellman_constraints(mdp, phis, kept)
    _, _, rows, rewards = zip(*constraints)
    result = sparse_simplex(costs, rows, rewards)
    _check_solved(result, mdp, sampled=states is not None)
    values = [model.value(result.x, x, 0) for x in phis]
    _check_digits(result.x, phis, values)
    policy = greedy_after_solving(mdp, values)

    occupancy = [[0.0] * len(actions) for actions in mdp.outcomes]
    for (s, a, _, _), multiplier in zip(constraints, result.multipliers):
        occupancy[s][a] += multiplier
    return LPResult(model, result.x, result.objective, values, policy, occupancy)


def greedy_after_solving(mdp: MDP, values: Vector) -> list[int]:
    """Return the greedy policy. Two tight constraints tie, whatever their rounding."""
    if mdp.gamma == 1:
        return greedy_policy(mdp, values)
    return [tied_actions(q, TIE * abs(max(q)))[0] for q in q_from_values(mdp, values)]


def exact_lp(mdp: MDP) -> LPResult:
    """Find V*, the least V with V(s) >= R(s, a) + gamma E V(s') for every s and a.

    This is `approximate_lp` with a weight for each state, of which there may be 1,000.
    The time can grow with the cube of their number, so past 200 or so it is far quicker
    to use `policy_iteration`.

    Examples:
        >>> from minirl import forest
        >>> [round(v, 3) for v in exact_lp(forest()).values]
        [26.244, 29.484, 33.484]
    """
    result = approximate_lp(mdp, lookup_table(mdp.n_states))
    # The multipliers pick out an optimal policy, with no near ties to judge.
    return replace(result, policy=[argmax(row) for row in result.occupancy])


def bellman_constraints(
    mdp: MDP, phis: Sequence[Sparse], states: Sequence[int]
) -> list[Constraint]:
    """Write (phi(s) - gamma E phi(s')) . w >= R(s, a) for these states' actions."""
    constraints: list[Constraint] = []
    for s in states:
        for a, (reward, ahead) in enumerate(mdp.steps[s]):
            parts = [(1.0, phis[s])] + [(-c, phis[s2]) for s2, c in ahead]
            constraints.append((s, a, weighted_sum(parts), reward))
    if mdp.gamma == 1:
        # Waiting for ever is worth 0, but its own constraint says only V(s) >= V(s).
        options = [range(len(actions)) for actions in mdp.outcomes]
        resting = zero_reward_actions(mdp.outcomes, options)
        constraints += [(s, resting[s], phis[s], 0.0) for s in states if s in resting]
    return constraints


def sample_states(state_weights: Vector, count: int, rng: Rng) -> list[int]:
    """Draw `count` states in proportion to their weights, one uniform number each.

    Examples:
        >>> from random import Random
        >>> sample_states([8, 1, 1], 5, Random(0))
        [1, 0, 0, 0, 0]
    """
    check_rng(rng)
    totals = list(accumulate(state_relevance(state_weights, None)))
    draws = range(check_integer(count, "count", 1))
    return [index_from_totals(totals, rng) for _ in draws]


def weighted_sum(parts: Sequence[tuple[float, Sparse]]) -> Sparse:
    """Add up scale * x over the parts, leaving out entries that cancel."""
    terms: dict[int, list[float]] = {}
    for scale, x in parts:
        for i, entry in x:
            terms.setdefault(i, []).append(scale * entry)
    return [(i, v) for i, t in terms.items() if abs(v := sum(t)) > ROUNDING * hypot(*t)]


def state_relevance(given: Vector | None, n: int | None) -> list[float]:
    """Return the state weights, scaled to sum to 1."""
    weights = check_state_weights(given, n)
    heaviest = max(weights)
    scale = fsum(weight / heaviest for weight in weights)
    return [weight / heaviest / scale for weight in weights]


def _check_solved(result: SimplexResult, mdp: MDP, sampled: bool) -> None:
    if result.status == "infeasible":
        cause = (
            "add a constant feature"
            if mdp.gamma < 1
            else "with gamma 1, the value is unbounded or the features are too few"
        )
        raise ValueError(f"the linear program is infeasible: {cause}")
    if result.status == "unbounded":
        cause = "with gamma 1, some state can neither end its episode nor stop paying"
        if sampled:
            cause = "keep the constraints of more states, spread like the state weights"
        elif mdp.gamma < 1:
            cause = "the features are so nearly dependent that rounding has taken over"
        raise ValueError(f"the linear program is unbounded: {cause}")


def _check_digits(w: Vector, phis: Sequence[Sparse], values: Vector) -> None:
    largest = max(abs(w[i] * value) for x in phis for i, value in [*x, (0, 0.0)])
    if largest > MOST_CANCELLATION * max(map(abs, values)) > 0:
        raise ValueError(
            "the features are so nearly dependent that the weights cancel and rounding "
            "takes over: use fewer or narrower features"
        )
