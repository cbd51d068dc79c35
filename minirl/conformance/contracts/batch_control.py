"""Contracts for control from stored samples: LSPI, and fitted Q with its trees."""

from minirl.approximation import regressors, trees
from minirl.approximation.features import matrix_features
from minirl.approximation.indicators import lookup_table
from minirl.batch import fitted_q
from minirl.batch import lspi as control
from minirl.batch import lstd as evaluation
from minirl.batch.equations import sample_q_equations
from minirl.conformance.contract import Cases, Contract, Json, Replay, recorded_uniforms
from minirl.conformance.contracts.least_squares import _LINE, _TABLE, _values, _walk
from minirl.problems.chains import chain_walk


def lstd_q(samples: Json, policy: Json, phi: Json, gamma: float, counts: Json) -> Json:
    """Return q[s][a] = phi[s] . w[a] by LSTD, with a block of weights for each action.

    A sample is [s, a, r, s2, done], and state s has counts[s] actions. The next action
    is policy[s2]: an action, or probabilities over which the next features are
    averaged. Every case tries each action wherever it matters.
    """
    features, count = matrix_features(phi), counts.__getitem__
    fit = evaluation.lstd(sample_q_equations(samples, policy, features, gamma, count))
    return [fit.action_values(s) for s in range(len(phi))]


def lspi(samples: Json, phi: Json, gamma: float, counts: Json) -> Json:
    """Return {q, cycle}: repeat lstd_q and improvement, from action 0 everywhere.

    A next state keeps its action unless another is better by more than rounding. Stop
    when the actions at the samples' next states are as they were cycle rounds before,
    and return the last q fitted. So cycle is 1 if LSPI converged. Refuse samples
    from which an action is missing. Every case tries each action wherever it matters.
    Any margin for rounding from 1e-13 to 1e-6 passes.
    """
    fit = control.lspi(samples, matrix_features(phi), gamma, counts.__getitem__)
    return {"q": [fit.action_values(s) for s in range(len(phi))], "cycle": fit.cycle}


def batch_constrained_lspi(
    samples: Json, n_states: int, gamma: float, n_actions: int
) -> Json:
    """Return each state's value from lspi on a table, choosing only tried actions.

    In a state that has samples, the policy and the value range over their actions only.
    Refuse if over 5% of the samples lead, without ending, to a state that has none.
    """
    return _values(
        control.lspi(samples, lookup_table(n_states), gamma, n_actions), range(n_states)
    )


def table_regressor(xs: Json, ys: Json, queries: Json) -> Json:
    """For each query, return the mean of the ys whose x equals it, or 0 if none."""
    return list(map(regressors.table_regressor(xs, ys), queries))


def extra_trees(
    xs: Json, ys: Json, n_trees: int, min_split: int, uniforms: Json, queries: Json
) -> Json:
    """Grow n_trees trees in turn, and return their mean prediction for each query.

    A node is a leaf, which predicts its mean target, if it has fewer than min_split
    rows, equal targets or equal inputs. Otherwise each column that varies, in order,
    draws the threshold low + (high - low) u. The cut that leaves the least squared
    error wins; a later column must gain more by a factor of 1 + 1e-9. Rows with
    x <= threshold go left, and the whole left side is grown before the right. A
    threshold that rounds up to high is replaced by low.
    """
    fit = trees.extra_trees(Replay(uniforms), trees=n_trees, min_split=min_split)
    return list(map(fit(xs, ys), queries))


def fitted_q_iteration(
    samples: Json, gamma: float, n_states: int, n_actions: int, iterations: int
) -> Json:
    """Return q[s][a] after that many fits of a table, starting from all zeros.

    A sample is [s, a, r, s2, done]. Its target is r if done, and otherwise
    r + gamma * max(q[s2]), from the table of the iteration before. The new q[s][a] is
    the mean of its samples' targets. Every case tries each action in each state.
    """
    fit = regressors.table_regressor
    q = fitted_q.fitted_q_iteration(
        samples, fit, gamma, n_actions, iterations=iterations
    )
    return [q.action_values(s) for s in range(n_states)]


def _control_cases() -> Cases:
    stay_or_leave = [[0, 0, 1, 0, False], [0, 1, 20, 0, True]]
    losing = [[0, 0, -1, 1, False], [1, 0, -2, 0, True], [0, 1, -9, 0, True]]
    tied = [[0, 0, 1, 0, False], [0, 1, 1, 0, False]]
    moves = [[s, a, s * a, a, False] for s in (0, 1) for a in (0, 1)]
    parabola = [[1, s, s * s] for s in range(4)]
    return {
        "stay or leave": [stay_or_leave, [[1]], 0.9, [2]],
        "a tie": [tied, [[1]], 0.9, [2]],
        "a missing action is not worth 0": [losing, _TABLE, 0.9, [2, 1]],
        "features below zero": [moves, [[-0.3, 0.1], [0.2, -0.4]], 0.8, [2, 2]],
        "hardening: dependent features": [moves, [[1, 0, 1], [0, 2, 2]], 0.8, [2, 2]],
        "an oscillation": [moves, [[1], [2]], 0.9, [2, 2]],
        "the four-state chain": [_walk(chain_walk(4), 1, 50), parabola, 0.9, [2] * 4],
    }


def _lspi_cases() -> Cases:
    untried = [[[0, 0, -1, 0, True]], [[1]], 0.9, [2]]
    # The oscillation again, with gains the size of rounding beside state 2's reward.
    faint = [[s, a, 1e-15 * s * a, a, False] for s in (0, 1) for a in (0, 1)]
    faint += [[2, a, 1, 2, True] for a in (0, 1)]
    return {
        **_control_cases(),
        "hardening: a gain the size of rounding is a tie": [
            *(faint, [[1, 0], [2, 0], [0, 1]], 0.9, [2] * 3)
        ],
        "refused: no sample takes action 1": untried,
    }


def _q_cases() -> Cases:
    cases: Cases = {}
    for label, (samples, phi, gamma, counts) in _control_cases().items():
        cases[label] = [samples, [n - 1 for n in counts], phi, gamma, counts]
    samples = _walk(chain_walk(4), 1, 30)
    cases["a stochastic policy"] = [samples, [[0.25, 0.75]] * 4, _LINE, 0.9, [2] * 4]
    return cases


def _patchy_logs() -> Cases:
    log = [[0, 0, -1, 1, False], [0, 1, -95, 0, True], [1, 0, -100, 0, True]]
    later = [[0, 0, -1, 1, False], [0, 1, -9, 0, True], [1, 1, -2, 0, True]]
    return {
        "an untried action is not worth 0": [log, 2, 0.9, 2],
        "the untried action comes first": [later, 2, 0.9, 2],
        "refused: nothing was tried in state 1": [log[:2], 2, 0.9, 2],
    }


def _tree_cases() -> Cases:
    u = [round(u, 2) for u in recorded_uniforms(70, 1)]
    points = [[a, b] for a, b in zip(u[::2], u[1::2])]
    ys = [round(a * a - b, 4) for a, b in points[:30]]
    line, close = [[0], [4], [8]], [[1.0], [1 + 2**-52]]
    return {
        "the threshold itself goes left": [line[::2], [1, 3], 1, 2, [0.5], [[4], [5]]],
        "too few rows to split": [line, [1, 2, 6], 1, 4, [], [[0]]],
        "just enough rows": [line, [1, 2, 6], 1, 3, [0.75], line],
        "equal targets draw nothing": [line, [1, 1, 6], 2, 2, [0.75, 0.9], [[6.5]]],
        "nor does a constant column": [[[7, 0], [7, 8]], [1, 3], 1, 2, [0.5], [[7, 5]]],
        "equal inputs": [[[1], [1]], [1, 3], 1, 2, [], [[1]]],
        "a tie": [[[0, 8], [8, 0]], [1, 3], 1, 2, [0.5, 0.5], [[0, 0]]],
        "hardening: a threshold that rounds up": [close, [1, 3], 1, 2, [0.9], close],
        "a forest": [points[:30], ys, 3, 4, recorded_uniforms(150), points[25:]],
    }


def _batches() -> Cases:
    chain = [[1, 0, 4, 1, True], [0, 0, 0, 1, False]]
    choice = [[0, 0, 1, 0, False], [0, 1, 4, 0, True], [0, 1, 0, 0, True]]
    u = recorded_uniforms(120)
    mixed = [
        [
            int(4 * u[i]),
            i % 2,
            round(u[i + 40] - 0.5, 2),
            int(4 * u[i + 80]),
            i % 7 == 0,
        ]
        for i in range(40)
    ]
    return {
        "one iteration fits the rewards": [chain, 0.5, 2, 1, 1],
        "targets come from the table before": [chain, 0.5, 2, 1, 2],
        "repeated pairs are averaged": [choice, 0.5, 1, 2, 1],
        "the best next action counts": [choice, 0.9, 1, 2, 3],
        "a time limit is not an ending": [[[0, 0, 1, 0, False]], 0.9, 1, 1, 100],
        "forty-one samples": [[*mixed, [0, 0, -0.5, 1, False]], 0.9, 4, 2, 25],
    }


CONTRACTS = [
    Contract(batch_constrained_lspi, 15, _patchy_logs, 1e-6),
    Contract(lstd_q, 15, _q_cases, 1e-6),
    Contract(lspi, 15, _lspi_cases, 1e-6),
    Contract(
        table_regressor,
        17,
        lambda: {
            "means": [[0, 1, 0], [1, 5, 2], [0, 1]],
            "queries in any order, and repeated": [[2, 7, 7], [1, 4, -1], [7, 2, 7]],
            "never seen": [[0], [-3], [1]],
        },
    ),
    Contract(fitted_q_iteration, 17, _batches),
    Contract(extra_trees, 17, _tree_cases),
]
