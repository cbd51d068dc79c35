"""Contracts for elimination and least-squares evaluation."""

from random import Random

from minirl.approximation.features import matrix_features
from minirl.approximation.value_function import Estimate, value
from minirl.batch import lstd as evaluation
from minirl.batch import regression, residual
from minirl.batch.equations import (
    model_equations,
    model_q_equations,
    sample_equations,
)
from minirl.conformance.contract import Cases, Contract, Json, Replay, recorded_uniforms
from minirl.numerics import elimination
from minirl.numerics.checks import check_vector
from minirl.numerics.linear import matvec
from minirl.planning.experience import collect_samples
from minirl.planning.mdp import MDP
from minirl.planning.simulator import uniform_policy
from minirl.problems.chains import boyan_chain, chain_walk


def solve_linear(A: Json, b: Json) -> Json:
    """Return an x with A x = b. A is square and may be singular. Refuse if none."""
    return elimination.solve_linear(A, b)


def _product(x: Json, A: Json, b: Json) -> Json:
    """Any x that gives the same A x."""
    return matvec(A, check_vector(x, "x", len(b)))


def least_squares(phi: Json, ys: Json, ridge: float) -> Json:
    """Return the fitted values phi w, for a w minimising |ys - phi w|^2 + ridge |w|^2.

    The columns of phi may be dependent.
    """
    fit = regression.least_squares(
        range(len(phi)), ys, matrix_features(phi), ridge=ridge
    )
    return _values(fit, phi)


def lstd_system(samples: Json, phi: Json, gamma: float) -> Json:
    """Return {A, b}: the sums of x (x - gamma x2)^T and of x r over the samples.

    A sample is [s, a, r, s2, done]. x is phi[s], and x2 is phi[s2], or zero if done.
    """
    return hybrid_system(samples, phi, gamma, 0.0)


def lstd(samples: Json, phi: Json, gamma: float, ridge: float) -> Json:
    """Return phi[s] . w for each state, where (A + ridge I) w = b as in lstd_system.

    The answer lists the values and not the weights, which need not be unique.
    Features may be dependent. One that is zero in every sample's s gets weight 0.
    Refuse a system that has no solution.
    """
    equations = sample_equations(samples, matrix_features(phi), gamma)
    return _values(evaluation.lstd(equations, ridge=ridge), phi)


def lspe(samples: Json, phi: Json, gamma: float) -> Json:
    """Return phi[s] . w for each state, in the limit of repeated regression from w = 0.

    A sample is [s, a, r, s2, done]. Each round fits phi[s] to r + gamma phi[s2] . w, or
    to r if done. Refuse if the rounds diverge.
    """
    equations = sample_equations(samples, matrix_features(phi), gamma)
    return _values(evaluation.lspe(equations), phi)


def bellman_residual(samples: Json, phi: Json, gamma: float) -> Json:
    """Return phi[s] . w for each state, for a w that minimises sum (r - d . w)^2.

    A sample is [s, a, r, s2, done], and d is phi[s] - gamma phi[s2], or phi[s] if done.
    """
    equations = sample_equations(samples, matrix_features(phi), gamma)
    return _values(residual.bellman_residual(equations), phi)


def hybrid_system(samples: Json, phi: Json, gamma: float, xi: float) -> Json:
    """Return {A, b}: the sums of z d^T and of z r over the samples [s, a, r, s2, done].

    With x2 = phi[s2], or zero if done, d = phi[s] - gamma x2 and z = phi[s] - xi gamma
    x2.
    """
    equations = sample_equations(samples, matrix_features(phi), gamma)
    system = residual.blended_system(equations, xi)
    return {"A": system.A, "b": system.b}


def hybrid_fixed_point(samples: Json, phi: Json, gamma: float, xi: float) -> Json:
    """Return phi[s] . w for each state, where A w = b as in hybrid_system."""
    equations = sample_equations(samples, matrix_features(phi), gamma)
    return _values(residual.hybrid_fixed_point(equations, xi), phi)


def hybrid_least_squares(samples: Json, phi: Json, gamma: float, xi: float) -> Json:
    """Return phi[s] . w for each state, for a w minimising xi e.e + (1 - xi) p.p.

    e lists the samples' errors r - d . w, as in bellman_residual. p is the
    least-squares fit to e by the features phi[s] of the same samples.
    """
    equations = sample_equations(samples, matrix_features(phi), gamma)
    return _values(residual.hybrid_least_squares(equations, xi), phi)


def model_least_squares(
    outcomes: Json, gamma: float, policy: Json, phi: Json, state_weights: Json
) -> Json:
    """Return {lstd, residual, q}: three sets of weights, computed from a model.

    outcomes[s][a] lists [p, s2, r, done]; policy[s] is an action or probabilities. With
    Z = Phi - gamma P Phi and D = diag(state_weights), lstd solves Phi^T D (R - Z w) = 0
    and residual solves Z^T D (R - Z w) = 0. q is LSTD with a row for each state and
    action, weighted as its state is, and with one block of weights after another.
    """
    problem = MDP(outcomes, gamma), policy, matrix_features(phi)
    for_v = model_equations(*problem, state_weights=state_weights)
    for_q = model_q_equations(*problem, state_weights=state_weights)
    return {
        "lstd": evaluation.lstd(for_v).weights,
        "residual": residual.bellman_residual(for_v).weights,
        "q": evaluation.lstd(for_q).weights,
    }


def double_sampling(
    outcomes: Json, gamma: float, phi: Json, repeats: int, uniforms: Json
) -> Json:
    """Return {A, b} for the Bellman residual, from two steps out of each state.

    outcomes[s][0] lists [p, s2, r, done]. Go through the states `repeats` times. Each
    of a state's two steps draws one uniform number u, and takes the first outcome whose
    running total of p passes u. With d = phi[s] - gamma phi[s2], or phi[s] if done, add
    d1 d2^T + d2 d1^T to A, and d1 r2 + d2 r1 to b.
    """
    problem = MDP(outcomes, gamma), [0] * len(phi), matrix_features(phi)
    twice = residual.double_sample_equations(
        *problem, range(len(phi)), Replay(uniforms), repeats=repeats
    )
    system = residual.blended_system(twice, 1.0)
    return {"A": system.A, "b": system.b}


def _values(fit: Estimate, phi: Json) -> list[float]:
    return [value(fit, s) for s in range(len(phi))]


_TABLE, _LINE = [[1, 0], [0, 1]], [[1, s] for s in range(4)]
_TWO_STEPS = [[0, 0, 1, 1, False], [1, 0, 2, 0, True]]
_TENTS = [[max(0, 1 - abs(s - top) / 4) for top in (12, 8, 4, 0)] for s in range(13)]


def _walk(mdp: MDP, episodes: int, max_steps: int) -> Json:
    policy, rng = uniform_policy(mdp), Random(0)
    return collect_samples(mdp, policy, rng, episodes=episodes, max_steps=max_steps)


def _batches(*settings: Json) -> Cases:
    fork = [[0, 0, 0, 1, False], [0, 0, 0, 2, False], [1, 0, 1, 0, True]]
    cases = {
        "a time limit is not an ending": [[[0, 0, 1, 0, False]], [[1]], 0.9],
        "an ending has no next features": [_TWO_STEPS, _TABLE, 0.9],
        "hardening: an unvisited feature": [_TWO_STEPS, [[1, 0, 0], [0, 1, 0]], 0.9],
        "hardening: dependent features": [_TWO_STEPS, [[1, 1, 0], [1, 0, 1]], 0.9],
        "hardening: tiny features": [_TWO_STEPS, [[1e-8, 0], [0, 1e-8]], 0.9],
        "too few features": [_TWO_STEPS, [[2], [1]], 0.5],
        "features below zero": [_TWO_STEPS, [[-2, 0.5], [-1, -3]], 0.9],
        "a random step": [[*fork, [2, 0, 0, 0, True]], [[1, 0], [0, 1], [1, 1]], 1.0],
        "a walk on a chain": [_walk(chain_walk(4), 1, 30), _LINE, 0.9],
        "Boyan's chain": [_walk(boyan_chain(), 4, 20), _TENTS, 1.0],
    }
    return {label: [*case, *settings] for label, case in cases.items()}


def _lstd_cases() -> Cases:
    return {
        **_batches(0.0),
        "the ridge is added once": [_TWO_STEPS * 2, _TABLE, 0.9, 0.5],
        "a ridge on features that overlap": [
            _TWO_STEPS,
            [[1, 2, 3], [2, -1, 1]],
            0.9,
            2.0,
        ],
        "hardening: a state that is never left": [_TWO_STEPS[:1], _TABLE, 0.9, 0.0],
        "refused: gamma 1 and no ending": [[[0, 0, 1, 0, False]], [[1]], 1.0, 0.0],
    }


def _lspe_cases() -> Cases:
    return {**_batches(), "refused: it diverges": [_TWO_STEPS[:1], [[1], [2]], 0.9]}


def _hybrid_cases() -> Cases:
    ends = {f"xi {xi}": [_TWO_STEPS, [[2], [1]], 0.5, xi] for xi in (0.0, 1.0)}
    return {**ends, **_batches(0.25)}


def _model_cases() -> Cases:
    chain, mixed = chain_walk(4).outcomes, [1, [0.25, 0.75], 0, 0]
    return {
        "equal weights": [chain, 0.9, [1, 1, 1, 0], _LINE, [1] * 4],
        "unequal weights, a stochastic policy": [
            chain,
            0.9,
            mixed,
            _LINE,
            [1, 4, 2, 0],
        ],
        "endings": [boyan_chain(4).outcomes, 1.0, [0] * 4, _LINE, [1] * 4],
    }


def _double_cases() -> Cases:
    toss = [[[[0.5, 1, 0, False], [0.5, 0, 3, True]]], [[[1.0, 0, 1, True]]]]
    return {
        "the two steps agree": [toss, 0.9, [[1], [3]], 1, [0.2, 0.4, 0.5, 0.5]],
        "the two steps differ": [toss, 0.9, _TABLE, 1, [0.2, 0.7, 0.5, 0.5]],
        "Boyan's chain": [
            boyan_chain(4).outcomes,
            1.0,
            _LINE,
            3,
            recorded_uniforms(24),
        ],
    }


def _systems() -> Cases:
    return {
        "two equations": [[[2, 1], [1, 3]], [5, 10]],
        "three that are not symmetric": [
            [[1, 2, -1], [4, 1, 3], [-2, 5, 2]],
            [1, -2, 6],
        ],
        "a pivot is large by its size, not its sign": [[[1e-20, 1], [-1, 1]], [1, 0]],
        "all below zero": [[[-2, -1], [-1, -3]], [5, 10]],
        "a zero on the diagonal": [[[0, 1], [2, 0]], [2, 3]],
        "a tiny first pivot": [[[1e-20, 1], [1, 1]], [1, 2]],
        "hardening: small is not singular": [[[1e-18, 0], [0, 1]], [1, 1]],
        "hardening: dependent up to rounding": [[[0.1, 0.3], [0.3, 0.9]], [1, 3]],
        "hardening: an empty row": [[[1, -0.9, 0], [0, 1, 0], [0, 0, 0]], [1, 2, 0]],
        "refused: a contradiction": [[[1, 1], [1, 1]], [1, 2]],
    }


def _regressions() -> Cases:
    ys = [0, 0, 3, 4]
    return {
        "a line": [_LINE, ys, 0.0],
        "features of unlike size and sign": [[[1, -30 * s] for s in range(4)], ys, 0.0],
        "a ridge, on every weight": [_LINE, ys, 2.0],
        "hardening: dependent features": [[[1, s, 2 - s] for s in range(4)], ys, 0.0],
    }


CONTRACTS = [
    Contract(solve_linear, 13, _systems, essence=_product),
    Contract(least_squares, 13, _regressions, 1e-7),
    Contract(lstd_system, 13, _batches),
    Contract(lstd, 13, _lstd_cases, 1e-6),
    Contract(lspe, 13, _lspe_cases, 1e-6),
    Contract(bellman_residual, 14, _batches, 1e-6),
    Contract(hybrid_system, 14, _hybrid_cases),
    Contract(hybrid_fixed_point, 14, _hybrid_cases, 1e-6),
    Contract(hybrid_least_squares, 14, _hybrid_cases, 1e-6),
    Contract(model_least_squares, 14, _model_cases, 1e-7),
    Contract(double_sampling, 14, _double_cases),
]
