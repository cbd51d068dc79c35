"""Random problems, as dicts from which a contract takes its arguments by name."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from random import Random

from minirl.conformance.contract import Json
from minirl.numerics.sampling import random_index

Inputs = dict[str, Json]


def _whole(rng: Random, low: int, high: int) -> int:
    return low + random_index(high - low + 1, rng)


def _number(rng: Random, low: float = -2, high: float = 2) -> float:
    return round(low + (high - low) * rng.random(), 6)


def _vector(rng: Random, n: int, low: float = -2, high: float = 2) -> list[float]:
    return [_number(rng, low, high) for _ in range(n)]


def _matrix(rng: Random, n: int, k: int, size: float = 2) -> list[list[float]]:
    return [_vector(rng, k, -size, size) for _ in range(n)]


def _uniforms(rng: Random, n: int) -> list[float]:
    return _vector(rng, n, 0, 0.999999)


def _chances(rng: Random, n: int) -> list[float]:
    shares = _vector(rng, n, 0.1, 1)
    return [share / sum(shares) for share in shares]


def _step(rng: Random, n: int) -> list[Json]:
    return [_whole(rng, 0, n - 1), _number(rng, -3, 2), rng.random() < 0.15]


def _numbers(rng: Random) -> Inputs:
    n, (u, u1, u2) = _whole(rng, 5, 40), _uniforms(rng, 3)
    return {
        "n": n,
        "u": u,
        "u1": u1,
        "u2": u2,
        "probabilities": _chances(rng, n),
        "items": _vector(rng, n),
        "uniforms": _uniforms(rng, n),
        "rewards": _vector(rng, n),
        "gamma": _number(rng, 0, 1),
        "values": [_whole(rng, -5, -1) for _ in range(n)],
        "epsilon": u,
        "c": _number(rng),
        "lam": u1,
        "error": _number(rng, 0.01, 0.99),
        "weights": _chances(rng, n),
        "margins": _vector(rng, n),
        "agreements": [-1 if i % 5 == 0 else 1 for i in range(n)],
        "vote": 2 * u2,
        "d": _whole(rng, 1, 8),
        "m": n,
        "risk": _number(rng, 0.01, 0.5),
        "A": _matrix(rng, n, n),
        "b": _vector(rng, n),
        "state_weights": _vector(rng, n, 0, 3),
    }


def _model(rng: Random, actions: int, mixed: float) -> Inputs:
    """With `actions`, every state has that many. `mixed` states act at random."""
    n, k, gamma = _whole(rng, 8, 24), _whole(rng, 2, 4), _number(rng, 0.5, 0.95)
    counts = [actions or _whole(rng, 1, 3) for _ in range(n)]
    outcomes = [
        [
            [[p, *_step(rng, n)] for p in _chances(rng, _whole(rng, 1, 4))]
            for _ in range(c)
        ]
        for c in counts
    ]
    policy = [
        _chances(rng, c) if rng.random() < mixed else _whole(rng, 0, c - 1)
        for c in counts
    ]
    pairs = [(s, a) for _ in range(4) for s in range(n) for a in range(counts[s])]
    steps = [_step(rng, n) for _ in pairs]
    return {
        "outcomes": outcomes,
        "gamma": gamma,
        "policy": policy,
        "counts": counts,
        "n_states": n,
        "n_actions": actions,
        "samples": [[*sa, r, s2, done] for sa, (s2, r, done) in zip(pairs, steps)],
        "count": k,
    }


def _mdp(rng: Random, actions: int = 0, mixed: float = 0.5) -> Inputs:
    """A `_model`, with the features and settings that its methods take."""
    model = _model(rng, actions, mixed)
    n, k = model["n_states"], model["count"]
    return model | {
        "tol": 1e-8,
        "s": _whole(rng, 0, n - 1),
        "a": 0,
        "state": _whole(rng, 0, n - 1),
        "values": _vector(rng, n),
        "q": _matrix(rng, n, actions),
        "phi": _matrix(rng, n, k, 1),
        "w": _vector(rng, k),
        "ys": _vector(rng, n),
        "alpha": _number(rng, 0.01, 0.2),
        "xi": _number(rng, 0, 1),
        "ridge": _number(rng, 0, 1),
        "state_weights": _vector(rng, n, 0.1, 2),
        **{name: _whole(rng, 1, 6) for name in ("sweeps", "passes", "iterations")},
        "max_steps": 30,
        "repeats": 2,
        "uniforms": _uniforms(rng, 4 * n + 60),
        "width": _number(rng, 0.5, 1.2),
        "states": list(range(0, n, 2)),
        "tube": _number(rng, 0, 1),
    }


def _run(rng: Random, control: bool = False, planning: bool = False) -> Inputs:
    inputs = _mdp(rng)
    settings = {name: inputs[name] for name in ("gamma", "alpha")}
    settings |= {"episodes": _whole(rng, 10, 20), "max_steps": _whole(rng, 3, 12)}
    if control:
        settings["epsilon"] = _number(rng, 0.1, 0.5)
        inputs["w"] = _vector(rng, len(inputs["w"]) * max(inputs["counts"]))
    if planning:
        settings["planning_steps"] = _whole(rng, 1, 3)
    draws = settings["episodes"] * (3 + settings["max_steps"] * (4 + 8 * planning))
    return inputs | {"settings": settings, "uniforms": _uniforms(rng, draws)}


def _blocks(rng: Random) -> Inputs:
    inputs = _mdp(rng, 3)
    k = len(inputs["w"])
    step = {"x": _vector(rng, k), "a": _whole(rng, 0, 2), "target": _number(rng)}
    return inputs | step | {"w": _vector(rng, 3 * k)}


def _box(rng: Random) -> Inputs:
    d, tilings = _whole(rng, 1, 4), _whole(rng, 1, 12)
    counts = [_whole(rng, 1, 5) for _ in range(d)]
    return {
        "low": _vector(rng, d, -2, -1),
        "high": _vector(rng, d, 0.5, 2),
        "counts": counts,
        "tiles": counts,
        "intervals": counts,
        "tilings": tilings,
        "x": _vector(rng, d),
        "s": [_whole(rng, 0, c - 1) for c in counts],
        "degree": _whole(rng, 1, 4),
        "order": _whole(rng, 1, 3),
        "size": _whole(rng, 100, 5000),
        "cuts": [sorted(_vector(rng, c)) for c in counts],
        "centres": _matrix(rng, 20, d),
        "widths": _vector(rng, d, 0.5, 2),
        "means": _vector(rng, d),
        "variances": _vector(rng, d, 0, 2),
        "points": _matrix(rng, 20, d),
    }


def _network(rng: Random) -> Inputs:
    k, hidden = _whole(rng, 2, 8), _whole(rng, 2, 8)
    return {
        "unit": ["tanh", "logistic"][_whole(rng, 0, 1)],
        "hidden": hidden,
        "weights": _vector(rng, (k + 3) * hidden),
        "x": _vector(rng, k),
        "a": _whole(rng, 0, 2),
        "inputs": k,
        "n_actions": _whole(rng, 1, 3),
        "spread": _number(rng, 0.1, 2),
        "uniforms": _uniforms(rng, k * hidden),
    }


def _physics(rng: Random, low: list[float], high: list[float]) -> Inputs:
    return {
        "state": [_number(rng, *ends) for ends in zip(low, high)],
        "a": _whole(rng, 0, 2),
        "uniforms": _uniforms(rng, 3),
        "noise": _number(rng, 0, 2),
        "uniform_noise": _number(rng, 0, 10),
    }


def _path(rng: Random) -> Inputs:
    xs = _matrix(rng, _whole(rng, 50, 70), 2)
    samples = [
        [x, t % 2, _number(rng), x2, rng.random() < 0.1]
        for t, (x, x2) in enumerate(pairwise(xs))
    ]
    return {
        "samples": samples,
        "points": xs,
        "queries": _matrix(rng, 4, 2),
        "width": _number(rng, 1.5, 2.5),
        "gamma": _number(rng, 0.3, 0.9),
        "noise": _number(rng, 0.3, 2),
        "scale": _number(rng, 0.5, 3),
        "correlated": rng.random() < 0.5,
        "ridge": _number(rng, 0.1, 1),
        "threshold": _number(rng, 0.2, 0.5),
    }


def _table(rng: Random, classes: int = 0) -> Inputs:
    n, k = _whole(rng, 40, 70), _whole(rng, 3, 10)
    X, w = _matrix(rng, n, k), _vector(rng, k)
    y: Json = [round(2 * x[0] - x[1] + x[2] + _number(rng, -1, 4), 6) for x in X]
    if classes:
        y = [(t > 0) + (t > 3) if classes == 3 else 1 if t > 1 else -1 for t in y]
    return {
        "X": X,
        "y": y,
        "w": w,
        "weights": _vector(rng, n, 0.1, 1),
        "lam": _number(rng, 0.01, 1),
        "lams": _vector(rng, 4, 0.01, 1),
        "intercept": rng.random() < 0.7,
        "rounds": _whole(rng, 5, 25),
        "max_norm": _number(rng, 0.1, 4),
        "max_error": _number(rng, 3, 9),
        "n": n,
        "folds": _whole(rng, 2, 6),
        "uniforms": _uniforms(rng, n),
        "test_fraction": _number(rng, 0.1, 0.6),
        "l1_ratio": _number(rng, 0, 1),
        "shrinkage": _number(rng, 0.05, 0.5),
        "loss": ["exponential", "logistic"][_whole(rng, 0, 1)],
    }


def _hmm(rng: Random) -> Inputs:
    n, m, steps = _whole(rng, 3, 8), _whole(rng, 2, 6), _whole(rng, 20, 100)
    return {
        "start": _chances(rng, n),
        "shown": _vector(rng, n, 0.1, 1),
        "transition": [_chances(rng, n) for _ in range(n)],
        "emission": [_chances(rng, m) for _ in range(n)],
        "observations": [_whole(rng, 0, m - 1) for _ in range(steps)],
        "scores": _vector(rng, n, -4, -1),
        "steps": steps,
        "uniforms": _uniforms(rng, 2 * steps),
    }


_NAMES: dict[Callable[[Random], Inputs], str] = {
    _numbers: "random_index weighted_index normal shuffled discounted_return "
    "epsilon_greedy soft_threshold adaboost_vote reweight logistic_weights sauer_bound "
    "pac_sample_size solve_linear sample_states",
    _mdp: "episode lookahead evaluate_policy iterative_policy_evaluation evaluate_q "
    "bellman_update value_iteration q_value_iteration greedy_policy policy_iteration "
    "modified_policy_iteration table_td td normalised_td least_squares lstd_system "
    "lstd lspe bellman_residual hybrid_system hybrid_fixed_point hybrid_least_squares "
    "double_sampling constraint_row exact_lp bellman_kernel bre_gp bre_svr "
    "bre_policy_iteration bellman_error bellman_error_features",
    partial(_mdp, mixed=0): "improve_policy",
    partial(_mdp, actions=2): "table_q_learning model_least_squares lstd_q lspi "
    "batch_constrained_lspi fitted_q_iteration",
    _run: "monte_carlo",
    partial(_run, control=True): "sarsa q_learning monte_carlo_control expected_sarsa "
    "double_q_learning",
    partial(_run, control=True, planning=True): "dyna_q",
    _blocks: "gradient_step replay_sarsa",
    _box: "grid_index variable_grid_index tuple_index tile_coding hashed_tile_coding "
    "polynomials fourier_basis cubic_splines lattice radial_basis expected_kernel",
    _network: "network_weights network_value network_gradient",
    partial(_physics, low=[-1.2, -0.07], high=[0.5, 0.07]): "mountain_car_step",
    partial(_physics, low=[-1.5, -6], high=[1.5, 6]): "pendulum_step",
    _path: "sparse_dictionary gptd dense_klstd klstd klspi",
    _table: "lasso_sweep coordinate_descent lasso lasso_path standardised_lasso "
    "k_folds train_test_split lasso_cv lasso_within_norm lasso_within_error ridge "
    "elastic_net gradient_boost",
    partial(_table, classes=2): "best_stump boost logistic_gradient_boost",
    partial(_table, classes=3): "one_against_rest stratified_split",
    _hmm: "viterbi_step viterbi sample_hmm forward_backward",
}
MAKERS = {name: make for make, names in _NAMES.items() for name in names.split()}
