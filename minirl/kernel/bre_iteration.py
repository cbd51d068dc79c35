"""Policy iteration that evaluates by Bellman residual elimination."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from minirl.approximation.kernels import Kernel
from minirl.approximation.value_function import Estimate, value
from minirl.batch.encoding import check_states
from minirl.kernel.residual_elimination import bre_gp
from minirl.numerics.checks import check_integer
from minirl.numerics.linear import max_distance
from minirl.numerics.order import check_order
from minirl.numerics.records import Progress, short_repr
from minirl.planning.evaluation import lookahead, q_from_values
from minirl.planning.improvement import greedy_policy
from minirl.planning.iteration import improve_actions, iterate_policies, tie_margin
from minirl.planning.mdp import MDP
from minirl.planning.policy_iteration import Solution
from minirl.planning.simulator import Policy


@dataclass(frozen=True)
class BREResult:
    """What `bre_policy_iteration` ended with.

    Attributes:
        values: The last estimate of V, at every state.
        policy: An action for each state, greedy for `values`.
        residual: The largest |TV - V| at any state, chosen or not. The values are
            within residual / (1 - gamma) of the optimal ones.
        iterations: How many policies were evaluated.
        converged: Whether the last of them is greedy for its own estimate.
        cycle: How many policies take turns for ever: 1 if it converged.
        q: The value of each action in each state, by one step of lookahead.
    """

    values: list[float]
    policy: list[int]
    residual: float
    iterations: int
    converged: bool
    cycle: int
    q: list[list[float]] = field(repr=False)

    value, action_values = Solution.value, Solution.action_values
    greedy = Solution.greedy
    __repr__ = short_repr


def bre_policy_iteration(
    mdp: MDP,
    kernel: Kernel,
    states: Sequence[int],
    *,
    evaluate: Callable[[MDP, Policy, Kernel, list[int]], Estimate] = bre_gp,
    max_iterations: int = 100,
    progress: Progress | None = None,
) -> BREResult:
    """Run policy iteration, evaluating each policy by residual elimination.

    `evaluate` is `bre_gp`, or `partial(bre_svr, tube=...)`. A round looks only at
    `states` and their successors. Every state is visited to choose the first policy,
    and again to report the last.

    Examples:
        >>> from minirl import chain_walk, gaussian_kernel
        >>> plan = bre_policy_iteration(chain_walk(4), gaussian_kernel(1), range(4))
        >>> plan.policy, [round(v, 6) for v in plan.values]
        ([1, 1, 0, 0], [8.1, 9.1, 9.1, 8.1])
    """
    check_order("bre_policy_iteration", mdp=mdp, kernel=kernel, states=states)
    chosen, values = check_states(mdp, states), [0.0] * mdp.n_states
    outcomes = [outcome for s in chosen for row in mdp.outcomes[s] for outcome in row]
    reached = {s2 for _, s2, _, _ in outcomes}
    policy = greedy_policy(mdp, values)

    def evaluate_actions(actions: list[int]) -> Estimate:
        for s, a in zip(chosen, actions):
            policy[s] = a
        return evaluate(mdp, policy, kernel, chosen)

    def improve(actions: list[int], v: Estimate) -> list[int]:
        for s in reached:
            values[s] = value(v, s)
        q = [lookahead(mdp, values, s) for s in chosen]
        return improve_actions(actions, q, tie_margin(q))

    limit = check_integer(max_iterations, "max_iterations", 1)
    v, actions, iterations, cycle = iterate_policies(
        evaluate_actions, improve, [policy[s] for s in chosen], limit, progress
    )
    values = [value(v, s) for s in range(mdp.n_states)]
    q, policy = q_from_values(mdp, values), greedy_policy(mdp, values)
    for s, a in zip(chosen, actions):
        policy[s] = a  # these have had their ties broken already
    residual = max_distance([max(row) for row in q], values)
    return BREResult(values, policy, residual, iterations, cycle == 1, cycle, q)
