"""Apply the Bellman optimality equation as an update until the values settle."""

from dataclasses import replace

from minirl.numerics.checks import check_integer
from minirl.numerics.linear import Vector, max_distance
from minirl.numerics.order import check_order
from minirl.numerics.records import Progress
from minirl.planning.evaluation import lookahead, q_from_values
from minirl.planning.improvement import tied_actions
from minirl.planning.mdp import MDP
from minirl.planning.policy_iteration import Solution, policy_iteration
from minirl.planning.stopping import (
    MOST_SWEEPS,
    check_no_overflow,
    check_settings,
    default_tolerance,
    has_stalled,
    lower_bound,
    watch,
)


def bellman_update(mdp: MDP, values: Vector) -> list[float]:
    """Return T V, where (T V)(s) is the best lookahead from state s.

    Examples:
        >>> stay, leave = [(1.0, 0, 1.0, False)], [(1.0, 0, 5.0, True)]
        >>> bellman_update(MDP([[stay, leave]], 0.9), [5.0])
        [5.5]
    """
    check_order("bellman_update", mdp=mdp, values=values)
    return [max(row) for row in q_from_values(mdp, values)]


def value_iteration(
    mdp: MDP,
    tol: float | None = None,
    *,
    max_iterations: int = MOST_SWEEPS,
    progress: Progress | None = None,
) -> Solution:
    """Repeat V(s) <- max_a lookahead until V is within `tol` of V* in every state.

    Sweeps start from a lower bound and update in place, forwards and backwards in turn.
    If one changes no value by more than c, the error is at most gamma c / (1 - gamma),
    plus rounding. They stop when that is half of `tol`, so that the greedy policy too
    is within `tol` of the best. `tol` is 1e-8 by default, and less in proportion if
    all the mean rewards are smaller than 1. At gamma = 1 there is no such bound, so
    policy iteration finishes what the sweeps began.

    Raises:
        ValueError: If gamma is 1 and the optimal value is unbounded.
        ConvergenceError: As soon as it is plain that `max_iterations` sweeps won't do.

    Examples:
        >>> stay, leave = [(1.0, 0, 1.0, False)], [(1.0, 0, 5.0, True)]
        >>> value_iteration(MDP([[stay, leave]], 0.9), tol=1e-3)
        Solution(values=[10.0], policy=[0], iterations=89)
    """
    check_settings(mdp, tol, max_iterations)
    gamma, tol, changes = mdp.gamma, tol or default_tolerance(mdp), []
    values, order = [lower_bound(mdp)] * mdp.n_states, list(range(mdp.n_states))
    while True:
        before = list(values)
        for s in order:
            values[s] = max(lookahead(mdp, values, s))
        changes.append(max_distance(values, before))
        if gamma == 1 and has_stalled(changes, tol):
            return finish_undiscounted(mdp, values, len(changes))
        if 2 * gamma * changes[-1] <= tol * (1 - gamma):
            return greedy_solution(mdp, check_no_overflow(values), len(changes))
        watch(changes, gamma, tol, max_iterations, progress)
        order.reverse()


def q_value_iteration(
    mdp: MDP,
    tol: float | None = None,
    *,
    max_iterations: int = MOST_SWEEPS,
    progress: Progress | None = None,
) -> Solution:
    """Repeat Q(s, a) <- mean of r + gamma max_b Q(s2, b), until within `tol` of Q*.

    Every entry is computed from the table of the sweep before. It starts, stops and
    fails as `value_iteration` does.

    Examples:
        >>> stay, leave = [(1.0, 0, 1.0, False)], [(1.0, 0, 5.0, True)]
        >>> solution = q_value_iteration(MDP([[stay, leave]], 0.9))
        >>> [round(value, 6) for value in solution.q[0]]
        [10.0, 5.0]
    """
    check_settings(mdp, tol, max_iterations)
    gamma, tol, changes = mdp.gamma, tol or default_tolerance(mdp), []
    best = [lower_bound(mdp)] * mdp.n_states
    while True:
        q = [lookahead(mdp, best, s) for s in range(mdp.n_states)]
        before, best = best, [max(row) for row in q]
        changes.append(max_distance(best, before))
        if gamma == 1 and has_stalled(changes, tol):
            return finish_undiscounted(mdp, best, len(changes))
        if 2 * gamma * changes[-1] <= tol * (1 - gamma):
            return greedy_solution(mdp, check_no_overflow(best), len(changes))
        watch(changes, gamma, tol, max_iterations, progress)


def modified_policy_iteration(
    mdp: MDP,
    tol: float | None = None,
    *,
    sweeps: int = 15,
    max_iterations: int = MOST_SWEEPS,
    progress: Progress | None = None,
) -> Solution:
    """Follow each sweep of value iteration with `sweeps` that evaluate its policy.

    Those look at one action in each state, and so are cheap. It starts, stops and fails
    as `value_iteration` does, and `iterations` counts the greedy sweeps.

    Examples:
        >>> stay, leave = [(1.0, 0, 1.0, False)], [(1.0, 0, 5.0, True)]
        >>> modified_policy_iteration(MDP([[stay, leave]], 0.9), tol=1e-3)
        Solution(values=[10.0], policy=[0], iterations=8)
    """
    check_settings(mdp, tol, max_iterations)
    check_integer(sweeps, "sweeps")
    gamma, tol, changes = mdp.gamma, tol or default_tolerance(mdp), []
    values, order = [lower_bound(mdp)] * mdp.n_states, list(range(mdp.n_states))
    while True:
        before, chosen = list(values), []
        for s in order:  # improve
            q = lookahead(mdp, values, s)
            values[s] = max(q)
            chosen.append((s, *mdp.steps[s][q.index(values[s])]))
        changes.append(max_distance(values, before))
        if gamma == 1 and has_stalled(changes, tol):
            return finish_undiscounted(mdp, values, len(changes))
        if 2 * gamma * changes[-1] <= tol * (1 - gamma):
            return greedy_solution(mdp, check_no_overflow(values), len(changes))
        for _ in range(sweeps):  # evaluate
            chosen.reverse()
            for s, total, ahead in chosen:
                for s2, weight in ahead:
                    total += weight * values[s2]
                values[s] = total
        watch(changes, gamma, tol, max_iterations, progress)
        order.reverse()


def finish_undiscounted(mdp: MDP, values: list[float], iterations: int) -> Solution:
    """Make sure of the answer, by policy iteration from the greedy policy."""
    greedy = [q.index(max(q)) for q in q_from_values(mdp, check_no_overflow(values))]
    return replace(policy_iteration(mdp, greedy), iterations=iterations)


def greedy_solution(mdp: MDP, values: list[float], iterations: int) -> Solution:
    """Add the action values and the greedy policy to the values."""
    q = [lookahead(mdp, values, s) for s in range(mdp.n_states)]
    return Solution(values, [tied_actions(row)[0] for row in q], iterations, q)
