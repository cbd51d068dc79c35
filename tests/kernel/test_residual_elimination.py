"""Residual elimination, against dense formulas and exact planning."""

import itertools
from random import Random

import pytest

import minirl as rl
from minirl.kernel.residual_elimination import support_vector_regression
from minirl.numerics.linear import dot, matmul, matvec, transpose
from tests.kernel.examples import (
    GAMMA,
    KERNEL,
    SEEDS,
    close,
    eye,
    gram,
    plus,
    random_mdp,
    solve,
)


def residuals(mdp, v, action=0):
    values = [v.value(s) for s in range(mdp.n_states)]
    return [rl.lookahead(mdp, values, s)[action] - x for s, x in enumerate(values)]


@SEEDS
def test_bre_is_regression_on_the_bellman_kernel(seed):
    mdp, policy, chosen = random_mdp(Random(seed)), [[0.3, 0.7]] * 7, [0, 3, 5]
    P, R = rl.policy_matrices(mdp, policy)
    B, K = plus(eye(7), -GAMMA, P), gram(range(7), range(7))
    bellman = rl.bellman_kernel(mdp, policy, KERNEL)
    for s, row in enumerate(matmul(matmul(B, K), transpose(B))):
        assert [bellman(s, t) for t in range(7)] == close(row)
    G = gram(chosen, chosen, bellman)
    weights = solve(G, [R[s] for s in chosen])
    expected = matvec(K, matvec(transpose([B[s] for s in chosen]), weights))
    v = rl.bre_gp(mdp, policy, KERNEL, chosen, scale=3)
    for fit in v, rl.bre_svr(mdp, policy, KERNEL, chosen):
        assert [fit.value(s) for s in range(7)] == close(expected)
    likeliest = dot(weights, [R[s] for s in chosen]) / len(chosen)
    assert rl.bre_gp(mdp, policy, KERNEL, chosen).scale ** 2 == close(likeliest)
    for s, k in enumerate(gram(range(7), chosen, bellman)):
        assert v.residual_variance(s) == close(
            9 * (bellman(s, s) - dot(k, solve(G, k)))
        )


@SEEDS
@pytest.mark.parametrize("evaluate", [rl.bre_gp, rl.bre_svr])
@pytest.mark.parametrize("gamma", [0.9, 1.0])
def test_bre_on_every_state_is_policy_iteration(seed, evaluate, gamma):
    mdp = random_mdp(Random(seed), gamma=gamma)
    plan = rl.bre_policy_iteration(mdp, KERNEL, range(7), evaluate=evaluate)
    best = rl.policy_iteration(mdp)
    assert (plan.policy, plan.converged) == (best.policy, True)
    assert rl.evaluate_policy(mdp, plan.greedy) == close([*map(plan.value, range(7))])
    assert [*plan.values, plan.residual] == close([*best.values, 0])


@pytest.mark.parametrize("mdp", [rl.corner_grid(), rl.jump_grid(), rl.chain_walk(50)])
def test_bre_settles_despite_ties(mdp):
    plan = rl.bre_policy_iteration(mdp, KERNEL, range(mdp.n_states))
    assert plan.converged
    assert rl.evaluate_policy(mdp, plan.policy) == close(
        rl.policy_iteration(mdp).values
    )


def test_bre_owns_up_when_it_misses():
    mdp = rl.chain_walk(50)
    plan = rl.bre_policy_iteration(mdp, rl.gaussian_kernel(4), range(0, 50, 3))
    error = max(
        abs(a - b) for a, b in zip(plan.values, rl.policy_iteration(mdp).values)
    )
    assert (plan.converged, plan.cycle > 1) == (False, True)
    assert 1 < error <= plan.residual / (1 - mdp.gamma)


@SEEDS
def test_only_support_vectors_touch_the_tube_or_matter(seed):
    mdp, policy = random_mdp(Random(seed), n=15), [0] * 15
    v = rl.bre_svr(mdp, policy, KERNEL, range(15), tube=0.4)
    errors = residuals(mdp, v)
    assert [s for s in range(15) if abs(errors[s]) > 0.4 - 1e-6] == v.support
    assert max(map(abs, errors)) == close(0.4)
    assert residuals(
        mdp, rl.bre_svr(mdp, policy, KERNEL, v.support, tube=0.4)
    ) == close(errors)


@pytest.mark.parametrize("seed", range(40))
def test_the_tube_fit_is_the_shortest_of_all_that_fit(seed):
    rng = Random(seed)
    H = [[rng.gauss(0, 1) for _ in range(3)] for _ in range(5)]
    y = [dot(h, [1, -2, 1]) + rng.uniform(-0.4, 0.4) for h in H]
    fits = []
    for sides in itertools.product((-1, 0, 1), repeat=5):
        rows = [h for h, side in zip(H, sides) if side]
        if 1 <= len(rows) <= 3:
            edges = [target - 0.5 * side for target, side in zip(y, sides) if side]
            w = matvec(transpose(rows), solve(gram(rows, rows, dot), edges))
            if all(abs(target - dot(h, w)) <= 0.5 + 1e-9 for h, target in zip(H, y)):
                fits.append(w)
    rows = [dict(enumerate(h)) for h in H]
    assert support_vector_regression(rows, y, 3, 0.5)[0] == close(
        min(fits, key=lambda w: dot(w, w))
    )


@pytest.mark.parametrize("target", [30, 50, 65, 70, 75])
def test_every_fifth_state_solves_the_lessons_track(target):
    def move(s, step):
        slips, reward = [(0.25, -1), (0.5, 0), (0.25, 1)], -(((s - target) / 50) ** 2)
        return [(p, min(max(s + step + d, 0), 100), reward, False) for p, d in slips]

    track = rl.MDP([[move(s, -2), move(s, 2)] for s in range(101)], GAMMA)
    plan = rl.bre_policy_iteration(track, rl.gaussian_kernel(15), range(0, 101, 5))
    best = rl.policy_iteration(track).values
    assert plan.converged
    assert rl.evaluate_policy(track, plan.policy) == pytest.approx(best, abs=0.005)
