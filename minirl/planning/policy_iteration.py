"""Evaluate a policy, improve it, and repeat."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from minirl.numerics.checks import check_integer, check_list
from minirl.numerics.linear import Vector, add_scaled
from minirl.numerics.order import check_order
from minirl.numerics.records import Progress, short_repr
from minirl.numerics.tolerances import ROUNDING
from minirl.planning.endings import proper_actions, zero_reward_actions
from minirl.planning.evaluation import evaluate_policy, lookahead, q_from_values
from minirl.planning.iteration import iterate_policies
from minirl.planning.mdp import MDP
from minirl.planning.stopping import check_no_overflow, lower_bound


@dataclass(frozen=True)
class Solution:
    """A solved MDP.

    Attributes:
        values: The optimal value of each state.
        policy: An action for each state. Following it earns `values`.
        iterations: How many sweeps value iteration took, or how many rounds of
            evaluation and improvement either kind of policy iteration took.
        q: `q[s][a]` is the optimal value of action a in state s.
    """

    values: list[float]
    policy: list[int]
    iterations: int
    q: list[list[float]] = field(repr=False)

    __repr__ = short_repr

    def value(self, s: int) -> float:
        """Return the value of state s."""
        return self.values[check_integer(s, "the state", 0, len(self.values) - 1)]

    def action_values(self, s: int) -> list[float]:
        """Return the value of each action in state s."""
        return list(self.q[check_integer(s, "the state", 0, len(self.values) - 1)])

    def greedy(self, s: int) -> int:
        """Return the policy's action. This method is itself a policy."""
        return self.policy[check_integer(s, "the state", 0, len(self.values) - 1)]


def improve_policy(mdp: MDP, policy: Sequence[int], values: Vector) -> list[int]:
    """Switch each state to its best action, unless that only ties with its own.

    Examples:
        >>> stay, leave = [(1.0, 0, 1.0, False)], [(1.0, 0, 5.0, True)]
        >>> improve_policy(MDP([[stay, leave]], 0.75), [0], [4.0])
        [1]
    """
    improved = _check_actions("improve_policy", mdp, policy)
    for s, (a, q) in enumerate(zip(improved, q_from_values(mdp, values))):
        if max(q) > q[a] and max(q) - q[a] > ROUNDING * term_sizes(mdp, values, s, a):
            improved[s] = q.index(max(q))
    return improved


def term_sizes(mdp: MDP, values: Vector, s: int, a: int) -> float:
    """Add up the sizes of a lookahead's terms, which decide its rounding error."""
    terms = mdp.outcomes[s][a]
    return sum(p * (abs(r) + (0 if end else abs(values[t]))) for p, t, r, end in terms)


def policy_iteration(
    mdp: MDP,
    policy: Sequence[int] | None = None,
    *,
    max_iterations: int = 10_000,
    progress: Progress | None = None,
) -> Solution:
    """Solve an MDP exactly, by improving a policy until nothing improves it.

    It starts from `policy`, or else from what a few sweeps of value iteration suggest.
    When gamma is 1, the start is first made proper, so that its episodes end.

    Raises:
        ValueError: If gamma is 1 and the optimal value is unbounded.
        ConvergenceError: If `max_iterations` evaluations are not enough.

    Examples:
        >>> stay, leave = [(1.0, 0, 1.0, False)], [(1.0, 0, 5.0, True)]
        >>> policy_iteration(MDP([[stay, leave]], 0.9))
        Solution(values=[10.0], policy=[0], iterations=1)
    """
    policy = _check_start(mdp, policy, max_iterations) or first_policy(mdp)
    if mdp.gamma == 1:
        policy = proper_policy(mdp, policy)
    history: list[list[float]] = []

    def improve(policy: list[int], values: list[float]) -> list[int]:
        if history and sum(add_scaled(values, -1.0, history.pop())) <= 0:
            return policy  # the last round gained only rounding
        history.append(values)
        return improve_policy(mdp, policy, values)

    values, policy, rounds, _ = iterate_policies(
        partial(evaluate_policy, mdp), improve, policy, max_iterations, progress
    )
    return Solution(values, policy, rounds, q_from_values(mdp, values))


def first_policy(mdp: MDP) -> list[int]:
    """Sweep both ways until that moves no further state, and act greedily."""
    low, states, moved = lower_bound(mdp), range(mdp.n_states), -1
    values = [low] * mdp.n_states
    while moved < (moved := sum(abs(v - low) > ROUNDING * -low for v in values)):
        for s in [*reversed(states), *states]:
            values[s] = max(lookahead(mdp, values, s))
    return improve_policy(mdp, [0] * mdp.n_states, check_no_overflow(values))


def proper_policy(mdp: MDP, policy: list[int]) -> list[int]:
    """Change a policy where it never ends, or pays to end when waiting is free."""
    options = [range(len(actions)) for actions in mdp.outcomes]
    free = zero_reward_actions(mdp.outcomes, options)
    kept = proper_actions(mdp.outcomes, [[a] for a in policy], {})
    proper = proper_actions(mdp.outcomes, options, free | kept)
    policy = [proper.get(s, a) for s, a in enumerate(policy)]
    # A lookahead can't see that waiting for ever beats paying to leave.
    values = evaluate_policy(mdp, policy) if free else []
    return [free[s] if s in free and values[s] < 0 else a for s, a in enumerate(policy)]


def _check_actions(function: str, mdp: MDP, policy: Sequence[int]) -> list[int]:
    check_order(function, mdp=mdp, policy=policy)
    return [
        check_integer(a, f"policy[{s}]", 0, len(mdp.outcomes[s]) - 1)
        for s, a in enumerate(check_list(policy, "policy", mdp.n_states))
    ]


def _check_start(
    mdp: MDP, policy: Sequence[int] | None, max_iterations: int
) -> list[int] | None:
    check_integer(max_iterations, "max_iterations", 1)
    return None if policy is None else _check_actions("policy_iteration", mdp, policy)
