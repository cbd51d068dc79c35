"""What a fixed policy is worth."""

from minirl.numerics.chain import solve_chain
from minirl.numerics.checks import check_integer, check_list, check_vector
from minirl.numerics.linear import Matrix, Vector, dot, max_distance
from minirl.numerics.multigrid import END
from minirl.numerics.order import check_order
from minirl.numerics.records import Progress
from minirl.planning.endings import proper_actions, zero_reward_actions
from minirl.planning.mdp import MDP, Outcome, expected_step
from minirl.planning.simulator import Policy, as_probabilities, check_choice
from minirl.planning.stopping import (
    MOST_SWEEPS,
    check_no_overflow,
    check_settings,
    default_tolerance,
    watch,
)


def lookahead(mdp: MDP, values: Vector, s: int) -> list[float]:
    """Return, for each action a, R(s, a) + gamma sum P(s2 | s, a) values[s2].

    This is the inner loop of planning, so it doesn't scan `values` for NaN;
    `q_from_values` does.

    Examples:
        >>> stay, leave = [(1.0, 0, 1.0, False)], [(1.0, 0, 5.0, True)]
        >>> lookahead(MDP([[stay, leave]], 0.9), [10.0], 0)
        [10.0, 5.0]
    """
    if not 0 <= s < len(values) == mdp.n_states:
        raise ValueError(f"state {s} and {len(values)} values don't fit {mdp}")
    q = []
    for total, ahead in mdp.steps[s]:
        for s2, weight in ahead:
            total += weight * values[s2]
        q.append(total)
    return q


def q_from_values(mdp: MDP, values: Vector) -> list[list[float]]:
    """Return Q(s, a) = R(s, a) + gamma sum_s2 P(s2 | s, a) V(s2) as `q[s][a]`.

    Examples:
        >>> stay, leave = [(1.0, 0, 1.0, False)], [(1.0, 0, 5.0, True)]
        >>> q_from_values(MDP([[stay, leave]], 0.9), [5.0])
        [[5.5, 5.0]]
    """
    check_order("q_from_values", mdp=mdp, values=values)
    values = check_vector(values, "values", mdp.n_states)
    return [lookahead(mdp, values, s) for s in range(mdp.n_states)]


def values_from_q(q: Matrix, policy: Policy) -> list[float]:
    """Return V(s) = sum_a pi(a | s) Q(s, a).

    Examples:
        >>> values_from_q([[2.0, 4.0], [1.0, 7.0]], [[0.5, 0.5], 1])
        [3.0, 7.0]
    """
    rows = check_q(q)
    chances = policy_table(policy, [len(row) for row in rows])
    return [dot(pi, row) for pi, row in zip(chances, rows)]


def evaluate_policy(mdp: MDP, policy: Policy) -> list[float]:
    """Return the policy's value in every state, by solving V = R + gamma P V.

    `policy[s]` is an action or a list of probabilities; a function of s serves too.
    The answer is exact but for rounding, and P is never stored as a matrix.

    Raises:
        ValueError: If gamma is 1 and the policy collects rewards for ever.

    Examples:
        >>> stay, leave = [(1.0, 0, 1.0, False)], [(1.0, 0, 5.0, True)]
        >>> evaluate_policy(MDP([[stay, leave]], 0.75), [0])
        [4.0]
    """
    check_order("evaluate_policy", mdp=mdp, policy=policy)
    gamma, chain = mdp.gamma, policy_outcomes(mdp, policy)
    if gamma == 1:
        chain = end_zero_reward_loops(mdp, chain)
    P, R = [{END: 1 - gamma} for _ in chain], [0.0] * mdp.n_states
    for s, outcomes in enumerate(chain):
        for p, s2, r, done in outcomes:
            t = END if done else s2
            P[s][t] = P[s].get(t, 0.0) + gamma * p
            R[s] += p * r
    return check_no_overflow(solve_chain(P, R))


def iterative_policy_evaluation(
    mdp: MDP,
    policy: Policy,
    tol: float | None = None,
    *,
    max_iterations: int = MOST_SWEEPS,
    progress: Progress | None = None,
) -> list[float]:
    """Repeat V(s) <- sum_a pi(a | s) lookahead, until the error is below `tol`.

    Sweeps start from 0 and update in place. They stop and fail as those of
    `value_iteration` do. At gamma = 1 they give no bound, so the answer is exact.

    Examples:
        >>> stay, leave = [(1.0, 0, 1.0, False)], [(1.0, 0, 5.0, True)]
        >>> iterative_policy_evaluation(MDP([[stay, leave]], 0.5), [0], tol=0.2)
        [1.9375]
    """
    check_order("iterative_policy_evaluation", mdp=mdp, policy=policy)
    check_settings(mdp, tol, max_iterations)
    if mdp.gamma == 1:
        return evaluate_policy(mdp, policy)
    chain = MDP([[outcomes] for outcomes in policy_outcomes(mdp, policy)], mdp.gamma)
    gamma, tol = mdp.gamma, tol or default_tolerance(chain)
    values, changes = [0.0] * mdp.n_states, []
    while True:
        before = list(values)
        for s in range(mdp.n_states):
            values[s] = lookahead(chain, values, s)[0]
        changes.append(max_distance(values, before))
        if 2 * gamma * changes[-1] <= tol * (1 - gamma):
            return check_no_overflow(values)
        watch(changes, gamma, tol, max_iterations, progress)


def evaluate_q(mdp: MDP, policy: Policy) -> list[list[float]]:
    """Return `q[s][a]`: the value of taking action a, and then following the policy.

    Examples:
        >>> stay, leave = [(1.0, 0, 1.0, False)], [(1.0, 0, 5.0, True)]
        >>> evaluate_q(MDP([[stay, leave]], 0.75), [0])
        [[4.0, 5.0]]
    """
    check_order("evaluate_q", mdp=mdp, policy=policy)
    return q_from_values(mdp, evaluate_policy(mdp, policy))


def policy_matrices(mdp: MDP, policy: Policy) -> tuple[list[list[float]], list[float]]:
    """Return the P and R of V = R + gamma P V, written out in full.

    A row of P falls short of 1 by the probability of ending. This is for looking at
    small models, and refuses more than 5,000 states.

    Examples:
        >>> stay, leave = [(1.0, 0, 1.0, False)], [(1.0, 0, 5.0, True)]
        >>> policy_matrices(MDP([[stay, leave]], 0.9), [[0.5, 0.5]])
        ([[0.5]], [3.0])
    """
    check_order("policy_matrices", mdp=mdp, policy=policy)
    n = check_integer(mdp.n_states, "the number of states in a full matrix", 1, 5000)
    P, R = [[0.0] * n for _ in range(n)], [0.0] * n
    for s, outcomes in enumerate(policy_outcomes(mdp, policy)):
        R[s], ahead = expected_step(outcomes, 1.0)
        for s2, p in ahead:
            P[s][s2] += p
    return P, R


def policy_outcomes(mdp: MDP, policy: Policy) -> list[list[Outcome]]:
    """Return each state's outcomes when the policy chooses the action."""
    choices = check_choices(policy, list(map(len, mdp.outcomes)))
    return list(map(pool, mdp.outcomes, choices))


def pool(actions: list[list[Outcome]], pi: int | list[float]) -> list[Outcome]:
    """Return the outcomes of one action, or of a random choice of actions."""
    if isinstance(pi, int):
        return actions[pi]
    taken = [(c, listed) for c, listed in zip(pi, actions) if c > 0]
    return [(c * p, s2, r, done) for c, listed in taken for p, s2, r, done in listed]


def policy_table(policy: Policy, counts: list[int]) -> list[list[float]]:
    """Return pi(a | s) for every state and action, given the counts of actions."""
    return list(map(as_probabilities, check_choices(policy, counts), counts))


def end_zero_reward_loops(mdp: MDP, chain: list[list[Outcome]]) -> list[list[Outcome]]:
    """End a policy's episodes where it pays nothing more. Refuse other endless ones."""
    outcomes, only = [[listed] for listed in chain], [[0]] * len(chain)
    free = zero_reward_actions(outcomes, only)
    _check_bounded(mdp, proper_actions(outcomes, only, free))
    return [[(1.0, s, 0.0, True)] if s in free else chain[s] for s in range(len(chain))]


def _check_bounded(mdp: MDP, proper: dict[int, int]) -> None:
    for s, name in enumerate(mdp.state_names):
        if s not in proper:
            raise ValueError(
                f"the value of state {name} is unbounded or undefined: gamma is 1, and "
                "a policy collects rewards from there for ever. Add an ending, or "
                "use a gamma below 1"
            )


def check_choices(policy: Policy, counts: list[int]) -> list[int | list[float]]:
    """Return what a policy says in each state, given the counts of actions."""
    policy = policy if callable(policy) else check_list(policy, "policy", len(counts))
    return [check_choice(policy, s, n) for s, n in enumerate(counts)]


def check_q(q: Matrix) -> list[list[float]]:
    """Return a table of finite action values, whose rows may differ in length."""
    return [check_vector(row, f"q[{s}]") for s, row in enumerate(check_list(q, "q"))]
