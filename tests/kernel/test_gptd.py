"""GPTD, against the dense posterior and exact values."""

import itertools
import math
import statistics
import tracemalloc
from functools import partial
from random import Random

import pytest

import minirl as rl
from minirl.numerics.linear import dot, matmul, matvec, transpose
from tests.kernel.examples import (
    GAMMA,
    KERNEL,
    PROBES,
    RIVER,
    SEEDS,
    at_probes,
    close,
    eye,
    gram,
    plus,
    solve,
    stack,
    wander,
)
from tests.numerics.examples import cholesky


@SEEDS
@pytest.mark.parametrize("correlated", [False, True])
@pytest.mark.parametrize("gamma", [0.9, 1.0])
def test_gptd_is_the_dense_posterior(seed, correlated, gamma):
    rng = Random(seed)
    episodes = [wander(rng, 4), wander(rng, 5, ends=False), wander(rng, 3)]
    states, H, r = stack(episodes, gamma)
    S = matmul(H, transpose(H)) if correlated else eye(len(H))
    HK = matmul(H, gram(states, states, lambda x, y: 4 * KERNEL(x, y)))
    G = plus(matmul(HK, transpose(H)), 0.3**2, S)
    settings = {"noise": 0.3, "scale": 2, "correlated": correlated, "threshold": 0}
    v = rl.gptd([*itertools.chain(*episodes)], KERNEL, gamma, **settings)
    for x in [*PROBES, states[2]]:
        k = matvec(H, [4 * KERNEL(s, x) for s in states])
        assert v.value(x) == close(dot(k, solve(G, r)))
        assert v.variance(x) == close(4 - dot(k, solve(G, k)))
    volume = sum(math.log(math.tau * row[-1] ** 2) for row in cholesky(G))
    assert v.log_evidence == close(-(volume + dot(r, solve(G, r))) / 2)


@SEEDS
def test_correlated_gptd_is_regression_on_the_returns(seed):
    samples = wander(Random(seed), 10)
    states, _, r = stack([samples])
    alpha = solve(plus(gram(states, states), 0.25, eye(10)), rl.returns_to_go(r, GAMMA))
    v = rl.gptd(samples, KERNEL, GAMMA, noise=0.5, scale=1, threshold=0)
    assert at_probes(v.value) == close(matvec(gram(PROBES, states), alpha))


@SEEDS
def test_uncorrelated_linear_gptd_is_ridge_residual_minimisation(seed):
    samples = wander(Random(seed), 30)
    features = rl.Features(2, lambda x: list(enumerate(x)))
    equations = rl.sample_equations(samples, features, GAMMA)
    v = rl.gptd(samples, rl.linear_kernel, GAMMA, noise=2, scale=1, correlated=False)
    expected = rl.bellman_residual(equations, ridge=4)
    assert at_probes(v.value) == close(at_probes(expected.value))


@SEEDS
def test_only_the_correlated_model_learns_a_random_walk(seed):
    walk = rl.random_walk(5)
    exact = rl.evaluate_policy(walk, lambda s: 0)
    samples = rl.collect_samples(walk, lambda s: 0, Random(seed), episodes=500)

    def error(correlated):
        v = rl.gptd(samples, rl.delta_kernel, 1.0, correlated=correlated)
        return max(abs(v.value(s) - exact[s]) for s in v.dictionary.points)

    assert error(True) < 0.1 < error(False)


def test_many_samples_need_no_large_matrix():
    rng = Random(0)
    xs = [rng.random() for _ in range(10_000)]
    samples = [(x, 0, math.sin(3 * x) + rng.gauss(0, 0.1), None, True) for x in xs]
    tracemalloc.start()
    v = rl.gptd(samples, rl.gaussian_kernel(0.5), GAMMA)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000  # a full kernel matrix would take over 800 million bytes
    for fit in v, rl.klstd(samples, rl.gaussian_kernel(0.3), GAMMA):
        assert len(fit.weights) < 10
        assert fit.value(0.5) == pytest.approx(math.sin(1.5), abs=0.03)


def test_the_least_noise_allowed_is_stable():
    xs = [Random(i).random() for i in range(400)]
    samples = [(x, 0, math.sin(3 * x), None, True) for x in sorted(xs)]
    v = rl.gptd(
        samples, rl.gaussian_kernel(0.5), GAMMA, noise=1e-6, scale=1, threshold=0
    )
    assert v.value(0.5) == pytest.approx(math.sin(1.5), abs=1e-4)


@SEEDS
def test_the_right_width_wins_on_the_river(seed):
    river = RIVER
    exact, rng = rl.evaluate_policy(river, [0] * 50), Random(seed)
    trips = rl.collect_samples(river, [0] * 50, rng, episodes=60, max_steps=5)
    steps = rl.collect_samples(river, [0] * 50, rng, episodes=100, max_steps=1)

    def evidence(width):
        return rl.gptd(trips, rl.gaussian_kernel(width), 0.8).log_evidence

    def error(width):
        v = rl.klstd(steps, rl.gaussian_kernel(width), 0.8)
        return math.dist([v.value(s) for s in range(50)], exact)

    assert max([1, 6, 20, 60], key=evidence) == min([0.3, 6, 60], key=error) == 6


@SEEDS
def test_regression_finds_the_scale_and_noise_that_made_the_data(seed):
    rng = Random(seed)
    w = [rng.gauss(0, 30) for _ in range(20)]
    H = [[rng.gauss(0, 1) for _ in w] for _ in range(400)]
    y = [dot(h, w) + rng.gauss(0, 20) for h in H]
    equations = [(dict(enumerate(h)), target, 1.0) for h, target in zip(H, y)]
    _, scale, noise = rl.bayesian_regression(equations, 20)
    assert [scale, noise] == pytest.approx([(dot(w, w) / 20) ** 0.5, 20], rel=0.15)
    assert rl.bayesian_regression(equations, 20, scale=7)[1] == 7
    assert rl.bayesian_regression(equations, 20, noise=7)[2] == 7


@SEEDS
@pytest.mark.parametrize("given", [{}, {"noise": 0.7}, {"scale": 3}])
def test_the_estimates_maximise_the_evidence(seed, given):
    trips = rl.collect_samples(RIVER, [0] * 50, Random(seed), episodes=20, max_steps=5)
    fit = partial(rl.gptd, trips, rl.gaussian_kernel(6), 0.8)
    v = fit(**given)
    for a, b in itertools.product([0.2, 0.97, 1, 1.03, 5], repeat=2):
        other = {"noise": a * v.noise, "scale": b * v.scale} | given
        assert fit(**other).log_evidence <= v.log_evidence + 1e-9


@pytest.mark.parametrize("reward", [0.0, 3.0])
def test_equal_rewards_are_taken_at_their_word(reward):
    v = rl.gptd([("A", 0, reward, None, True)] * 5, rl.delta_kernel, GAMMA)
    assert v.value("A") == close(reward)
    assert v.variance("B") > 0.5 > v.variance("A")


def test_the_evidence_breaks_a_tie_towards_the_data():
    once = [(0, 0, 1.0, 1, False), (1, 0, 2.0, None, True)]
    assert rl.gptd(once, rl.delta_kernel, GAMMA).value(0) == close(2.8)


@pytest.mark.parametrize("correlated", [False, True])
def test_the_variance_is_calibrated_when_the_model_is_true(correlated):
    held = []
    for rng in map(Random, range(300)):
        states = [sample.state for sample in wander(rng, 7)]
        L = cholesky(gram(states, states))
        V = matvec(L, [rng.gauss(0, 2) for _ in states])
        N = [rng.gauss(0, 0.5) for _ in states]
        samples = [
            (
                s,
                0,
                V[t] - GAMMA * V[t + 1] + N[t] - correlated * GAMMA * N[t + 1],
                s2,
                False,
            )
            for t, (s, s2) in enumerate(itertools.pairwise(states))
        ]
        v = rl.gptd(samples, KERNEL, GAMMA, noise=0.5, scale=2, correlated=correlated)
        held += [(v.value(s) - x) ** 2 < 4 * v.variance(s) for s, x in zip(states, V)]
    assert statistics.fmean(held) == pytest.approx(0.954, abs=0.02)


MACHINE = rl.MDP(
    [[[(0.9, 0, 10, False), (0.1, 1, 0, False)]], [[(1, 0, -20, False)]]], GAMMA
)
LOGGED = pytest.mark.parametrize(
    "mdp", [rl.random_walk(5), rl.chain_walk(4), rl.frozen_lake(), RIVER, MACHINE]
)


def log(mdp, seed, max_steps):
    policy = rl.uniform_policy(mdp)
    return rl.collect_samples(
        mdp, policy, Random(seed), episodes=60, max_steps=max_steps
    )


@SEEDS
@LOGGED
def test_a_shuffled_log_is_refused_by_the_correlated_model(mdp, seed):
    samples = log(mdp, seed, 30)
    Random(seed).shuffle(samples)
    with pytest.raises(ValueError, match="don't join up"):
        rl.gptd(samples, rl.delta_kernel, mdp.gamma)


@LOGGED
@pytest.mark.parametrize("max_steps", [2, 3, 10])
def test_episodes_that_were_cut_off_can_come_in_any_order(mdp, max_steps):
    rng, policy = Random(0), rl.uniform_policy(mdp)
    episodes = [rl.episode(mdp, policy, rng, max_steps=max_steps) for _ in range(60)]
    for order in episodes, episodes[::-1]:
        v = rl.gptd([*itertools.chain(*order)], rl.delta_kernel, mdp.gamma)
        assert math.isfinite(v.log_evidence)


def test_the_uncorrelated_model_ignores_the_order():
    samples = wander(Random(0), 20)
    a, b = (
        rl.gptd(order, KERNEL, GAMMA, noise=1, scale=1, correlated=False, threshold=0)
        for order in (samples, samples[::-1])
    )
    assert at_probes(a.value) == close(at_probes(b.value))


@pytest.mark.parametrize(
    ("mdp", "kernel", "episodes", "max_steps"),
    [
        (rl.chain_walk(4), rl.delta_kernel, 1, 300),
        (rl.random_walk(5), rl.delta_kernel, 40, 1000),
        (RIVER, rl.gaussian_kernel(6), 40, 5),
    ],
)
def test_the_lessons_jackknife_is_an_error_bar(mdp, kernel, episodes, max_steps):
    policy, held = rl.uniform_policy(mdp), []
    exact = rl.evaluate_policy(mdp, policy)
    fit = partial(rl.gptd, kernel=kernel, gamma=mdp.gamma)
    for rng in map(Random, range(12)):
        data = rl.collect_samples(
            mdp, policy, rng, episodes=episodes, max_steps=max_steps
        )
        cuts = itertools.pairwise(len(data) * k // 10 for k in range(11))
        v, fits = fit(data), [fit(data[:i] + data[j:]) for i, j in cuts]
        for s, x in enumerate(exact):
            error = 3 * statistics.pstdev([other.value(s) for other in fits])
            held.append(abs(v.value(s) - x) < 2.26 * error)
    assert statistics.fmean(held) > 0.85  # ideally 0.95


def test_a_log_of_single_steps_is_told_what_to_pass():
    ring = rl.MDP(
        [[[(1, (s + 1) % 9, s, False)]] for s in range(9)], 0.5, start=[1 / 9] * 9
    )
    samples = log(ring, 0, max_steps=1)
    with pytest.raises(ValueError, match=r"use klstd or.*pass correlated=False"):
        rl.gptd(samples, rl.delta_kernel, 0.5)
    for v in (
        rl.klstd(samples, rl.delta_kernel, 0.5),
        rl.gptd(samples, rl.delta_kernel, 0.5, correlated=False),
    ):
        assert [*map(v.value, range(9))] == close(rl.evaluate_policy(ring, [0] * 9))


@pytest.mark.parametrize("level", [0, 1, 1e4, 1e8])
def test_the_misfit_keeps_its_digits_however_large_the_targets(level):
    equations = [({0: 1.0}, level + y, 1.0) for y in [-1, 1] * 50]
    posterior, _, _ = rl.bayesian_regression(equations, 1, scale=1e5, noise=1)
    exact = 1e10 * (100 + 100 * level**2 / (1 + 1e12))  # by Sherman and Morrison
    assert posterior.misfit == pytest.approx(exact, rel=1e-9)
