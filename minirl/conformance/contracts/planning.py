"""Contracts for MDPs and planning."""

from minirl.conformance.contract import (
    Cases,
    Contract,
    Json,
    Replay,
    recorded_uniforms,
)
from minirl.numerics.checks import check_vector
from minirl.planning import evaluation, improvement, simulator
from minirl.planning import policy_iteration as by_policies
from minirl.planning import value_iteration as by_values
from minirl.planning.mdp import MDP
from minirl.problems.decisions import forest, gambler
from minirl.problems.grids import corner_grid, frozen_lake, jump_grid


def discounted_return(rewards: Json, gamma: float) -> float:
    """Return rewards[0] + gamma * rewards[1] + gamma^2 * rewards[2] + ..."""
    return simulator.discounted_return(rewards, gamma)


def episode(
    outcomes: Json, policy: Json, state: int, max_steps: int, uniforms: Json
) -> Json:
    """Return the [s, a, r, s2, done] of each step from state, until done or max_steps.

    outcomes[s][a] lists [p, s2, r, done]. policy[s] is an action or a list of
    probabilities. Each step draws by weighted_index: first the action, but only if
    policy[s] is a list, and then the outcome, even if there is only one.
    """
    mdp, rng = MDP(outcomes, 1.0), Replay(uniforms)
    return simulator.episode(mdp, policy, rng, max_steps=max_steps, state=state)


def lookahead(outcomes: Json, gamma: float, values: Json, s: int) -> Json:
    """For each action a of state s, return the mean of r + gamma * values[s2].

    outcomes[s][a] lists [p, s2, r, done]. An outcome that is done is worth r alone.
    """
    return evaluation.lookahead(MDP(outcomes, gamma), values, s)


def evaluate_policy(outcomes: Json, gamma: float, policy: Json) -> Json:
    """Return the value of each state under a policy.

    outcomes[s][a] lists [p, s2, r, done]. policy[s] is an action or a list of
    probabilities. A loop that pays nothing is worth 0. Refuse a policy whose value is
    unbounded.
    """
    return evaluation.evaluate_policy(MDP(outcomes, gamma), policy)


def iterative_policy_evaluation(
    outcomes: Json, gamma: float, policy: Json, tol: float
) -> Json:
    """Return the value of each state under a policy, to within tol. gamma is below 1.

    outcomes and policy are those of evaluate_policy. Sweep until the largest change c
    has 2 * gamma * c <= tol * (1 - gamma).
    """
    return evaluation.iterative_policy_evaluation(MDP(outcomes, gamma), policy, tol)


def evaluate_q(outcomes: Json, gamma: float, policy: Json) -> Json:
    """Return q[s][a] under a policy, from the arguments of evaluate_policy.

    Refuse a policy whose value is unbounded.
    """
    return evaluation.evaluate_q(MDP(outcomes, gamma), policy)


def bellman_update(outcomes: Json, gamma: float, values: Json) -> Json:
    """Return each state's best lookahead, every one computed from the values given."""
    return by_values.bellman_update(MDP(outcomes, gamma), values)


def greedy_policy(outcomes: Json, gamma: float, values: Json) -> Json:
    """Return, for each state, an action with the best lookahead."""
    return improvement.greedy_policy(MDP(outcomes, gamma), values)


def improve_policy(outcomes: Json, gamma: float, policy: Json, values: Json) -> Json:
    """Return each state's action with the best lookahead, the lowest on a tie.

    A state keeps policy[s] unless another action is better by more than rounding.
    Any margin from 1e-13 to 1e-6 passes.
    """
    return by_policies.improve_policy(MDP(outcomes, gamma), policy, values)


def value_iteration(outcomes: Json, gamma: float, tol: float) -> Json:
    """Return {values, policy}: V* to within tol, and a policy that earns it.

    outcomes[s][a] lists [p, s2, r, done]. Refuse probabilities whose sum is further
    from 1 than rounding explains, and a problem whose optimal value is unbounded.
    """
    solution = by_values.value_iteration(MDP(outcomes, gamma), tol)
    return {"values": solution.values, "policy": solution.policy}


def q_value_iteration(outcomes: Json, gamma: float, tol: float) -> Json:
    """Return Q* to within tol as q[s][a], from the arguments of value_iteration.

    Refuse what value_iteration refuses.
    """
    return by_values.q_value_iteration(MDP(outcomes, gamma), tol).q


def policy_iteration(outcomes: Json, gamma: float) -> Json:
    """Return {values, policy}: V*, and a policy that earns it.

    The arguments and the refusals are those of value_iteration.
    """
    solution = by_policies.policy_iteration(MDP(outcomes, gamma))
    return {"values": solution.values, "policy": solution.policy}


def modified_policy_iteration(
    outcomes: Json, gamma: float, tol: float, sweeps: int
) -> Json:
    """Return {values, policy}, as value_iteration does. gamma is below 1.

    Follow each greedy sweep with this many sweeps that keep to its actions. Test for
    stopping on the change that a greedy sweep makes, and on no other.
    """
    mdp = MDP(outcomes, gamma)
    solution = by_values.modified_policy_iteration(mdp, tol, sweeps=sweeps)
    return {"values": solution.values, "policy": solution.policy}


def _earnings(answer: Json, outcomes: Json, gamma: float, *_: Json) -> Json:
    """Any policy that earns the expected values."""
    earned = evaluate_policy(outcomes, gamma, check_actions(answer["policy"]))
    return {"values": answer["values"], "earned": earned}


def _chosen_lookaheads(
    policy: Json, outcomes: Json, gamma: float, values: Json
) -> Json:
    """Any choice among actions whose lookaheads tie."""
    q = evaluation.q_from_values(MDP(outcomes, gamma), values)
    return {"lookahead": evaluation.values_from_q(q, check_actions(policy))}


def check_actions(policy: Json) -> list[int]:
    """Return a port's policy as integers; some languages write action 1 as 1.0."""
    if not all(a.is_integer() for a in check_vector(policy, "policy")):
        raise ValueError("an action must be a whole number")
    return [int(a) for a in policy]


_SWAP = [[[(0.75, s, r, False), (0.25, 1 - s, r, False)]] for s, r in enumerate([1, 3])]
_TWICE = [
    [[(0.25, 0, -1, False), (0.25, 0, -5, False), (0.5, 1, 10, True)]],
    [[(1, 1, 0, True)]],
]
_DONE_INTO_LIVE = [[[(1, 1, 5, True)]], [[(1, 1, -1, False)]]]
_STAY_OR_END = [[[(1, 0, -1, False)], [(1, 0, -3, True)]]]
_TIED = [[[(p, 0, 1, False), (1 - p, 1, 1, False)] for p in (0.1, 0.2)]] * 2
_WAIT_OR_WIN = [[[(1, 0, 0, False)], [(0.5, 0, 0, False), (0.5, 0, 1, True)]]]
_WAIT_OR_PAY = [[[(1, 0, 0, False)], [(1, 0, -3, True)]]]
_TRICKLE = [[[(1, 0, 0.001, False)]], [[(1, 1, -0.001, False)]]]
_ROUNDED = [[[(0.7, 0, 1, False), (0.2, 0, -2, False), (0.1, 0, 4, True)]]]
_PAY_THEN_CIRCLE = [[[(1, 1, -2, False)]], [[(1, 2, 0, False)]], [[(1, 1, 0, False)]]]
_LONG_SHOT = [[[(0.1, 0, 10, True), (0.9, 0, 0, True)], [(1, 0, 2, True)]]]
_NOW_OR_LATER = [[[(1, 0, 0, False)], [(1, 0, 6, True)], [(1, 0, 2, False)]]]
_THREE = [[[(1, 0, r, True)] for r in (1, 2, 3, 3)]]
_FOR_EVER = [[[(1, 0, 1, False)], [(1, 0, -3, True)]]]


def _models() -> Cases:
    return {
        "two states": [_SWAP, 0.9],
        "gamma near 1": [_SWAP, 0.999],
        "gamma near 1, where small changes hide a large error": [_TRICKLE, 0.999],
        "gamma 0": [_SWAP, 0.0],
        "a successor listed twice": [_TWICE, 0.9],
        "done into a live state": [_DONE_INTO_LIVE, 0.9],
        "every action loses": [_STAY_OR_END, 0.5],
        "ties up to rounding": [_TIED, 0.9],
        "0.7 + 0.2 + 0.1 is near enough to 1": [_ROUNDED, 0.5],
        "a long shot is worth its chance": [_LONG_SHOT, 0.9],
        "the forest": [forest().outcomes, 0.96],
        "the 5 by 5 grid": [jump_grid().outcomes, 0.9],
        "the frozen lake": [frozen_lake().outcomes, 0.99],
    }


def _solvable() -> Cases:
    return {
        **_models(),
        "hardening: gamma 1, where the first action never ends": [_STAY_OR_END, 1.0],
        "hardening: gamma 1, where waiting ties with winning": [_WAIT_OR_WIN, 1.0],
        "hardening: gamma 1, where waiting for nothing beats paying": [
            _WAIT_OR_PAY,
            1.0,
        ],
        "hardening: gamma 1, with more actions in some states": [
            gambler(8).outcomes,
            1.0,
        ],
        "hardening: gamma 1, and a circle that pays nothing": [_PAY_THEN_CIRCLE, 1.0],
        "refused: an unbounded value": [_FOR_EVER, 1.0],
        "refused: probabilities that sum to 0.999": [[[[(0.999, 0, 1, False)]]], 0.9],
    }


def _with_tol() -> Cases:
    return {label: [*case, 1e-8] for label, case in _solvable().items()}


def _with_values(*extra: Json) -> Cases:
    return {
        label: [
            outcomes,
            gamma,
            [(3 * s + 2) % 7 for s in range(len(outcomes))],
            *extra,
        ]
        for label, (outcomes, gamma) in _models().items()
    }


def _with_policies() -> Cases:
    return {
        **{label: [*case, [0] * len(case[0])] for label, case in _models().items()},
        "a stochastic policy": [forest().outcomes, 0.9, [[0.5, 0.5], 0, [0.9, 0.1]]],
        "gamma 1": [corner_grid().outcomes, 1.0, [[0.25] * 4] * 16],
        "hardening: gamma 1, and a loop that pays nothing": [_WAIT_OR_PAY, 1.0, [0]],
        "hardening: gamma 1, and done into a loop": [
            *(
                [[[(1, 1, 5, True)]], [[(1, 1, 0, False)], [(1, 0, 1, False)]]],
                1.0,
                [0, 1],
            )
        ],
        "hardening: gamma 1, and a circle of two": [_PAY_THEN_CIRCLE, 1.0, [0] * 3],
        "refused: gamma 1 and no ending": [_STAY_OR_END, 1.0, [0]],
    }


def _discounted(cases: Cases, *extra: Json) -> Cases:
    return {label: [*case, *extra] for label, case in cases.items() if case[1] < 1}


def _improvable() -> Cases:
    return {
        "a better action": [_STAY_OR_END, 0.9, [0], [-10]],
        "an ending adds no future": [_STAY_OR_END, 0.5, [1], [2]],
        "the best action, not the first that is better": [_THREE, 0.9, [0], [0]],
        "outcomes count by their chances": [_LONG_SHOT, 0.9, [0], [0]],
        "the future is discounted": [_NOW_OR_LATER, 0.5, [0], [7]],
        "a reward on the way counts": [_NOW_OR_LATER, 0.5, [0], [10]],
        "a tie keeps the action": [_TIED, 0.9, [1, 0], [10, 10]],
        "hardening: so does a tie up to rounding": [
            _TIED,
            0.9,
            [1, 0],
            [10 + 1e-14, 10],
        ],
        "the forest": [forest().outcomes, 0.9, [1, 1, 1], [0, 1, 2]],
    }


def _episodes() -> Cases:
    mixed = [[0.5, 0.5], 0, [0.9, 0.1]]
    return {
        "done ends it": [_DONE_INTO_LIVE, [0, 0], 0, 5, [0.5]],
        "running out of steps is not done": [_SWAP, [0, 0], 0, 2, [0.75, 0.5]],
        "a stochastic policy": [forest().outcomes, mixed, 0, 20, recorded_uniforms(40)],
    }


CONTRACTS = [
    Contract(
        discounted_return,
        1,
        lambda: {
            "the first reward is not discounted": [[5], 0.5],
            "three steps": [[1, 1, 4], 0.5],
            "gamma 0": [[2, 9], 0.0],
            "gamma 1": [[-1, -1, -1, 10], 1.0],
            "a long wait": [[0] * 30 + [100], 0.9],
        },
    ),
    Contract(episode, 1, _episodes),
    Contract(lookahead, 2, lambda: _with_values(0)),
    Contract(evaluate_policy, 2, _with_policies, 1e-7),
    Contract(
        iterative_policy_evaluation,
        2,
        lambda: _discounted(_with_policies(), 1e-8),
        1e-7,
    ),
    Contract(evaluate_q, 2, _with_policies, 1e-7),
    Contract(bellman_update, 3, _with_values),
    Contract(value_iteration, 3, _with_tol, 1e-7, _earnings),
    Contract(q_value_iteration, 3, _with_tol, 1e-7),
    Contract(greedy_policy, 4, _with_values, essence=_chosen_lookaheads),
    Contract(improve_policy, 4, _improvable),
    Contract(policy_iteration, 4, _solvable, 1e-7, _earnings),
    Contract(
        modified_policy_iteration,
        4,
        lambda: _discounted(_models(), 1e-8, 6),
        1e-7,
        _earnings,
    ),
]
