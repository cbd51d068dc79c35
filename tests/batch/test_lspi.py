import math
from importlib import import_module
from random import Random

import pytest

import minirl
from minirl import MDP, chain_walk, lookup_table, lspi, lstd, polynomials

GAUSSIANS = minirl.with_constant(minirl.radial_basis(minirl.lattice(0, 49, 10), 4))
CHAINS = [(4, polynomials(2, 0, 3)), (20, polynomials(4, 0, 19)), (50, GAUSSIANS)]
CENTRES = minirl.lattice((-math.pi / 4, -1), (math.pi / 4, 1), 3)
BUMPS = minirl.with_constant(minirl.radial_basis(CENTRES, 1))


def in_proportion(mdp, copies):
    """Return samples whose frequencies are exactly the model's probabilities."""
    return [
        (s, a, r, s2, done)
        for s, actions in enumerate(mdp.outcomes)
        for a, listed in enumerate(actions)
        for p, s2, r, done in listed
        for _ in range(round(p * copies))
    ]


def wander(mdp, steps, seed):
    policy = minirl.uniform_policy(mdp)
    return minirl.collect_samples(mdp, policy, Random(seed), max_steps=steps)


def letters(q, n):
    return "".join("LR"[q.greedy(s)] for s in range(n))


def mistakes(q, mdp):
    best = minirl.best_actions(minirl.policy_iteration(mdp).q, tol=1e-8)
    return sum(q.greedy(s) not in actions for s, actions in enumerate(best))


def random_mdp(seed, gamma, n=8):
    rng = Random(seed)

    def outcomes():
        live = [(0.25, rng.randrange(n), rng.gauss(-1, 1), False) for _ in range(3)]
        return [*live, (0.25, 0, rng.gauss(0, 1), True)]

    return MDP([[outcomes() for _ in range(1 + s % 3)] for s in range(n)], gamma)


@pytest.mark.parametrize("gamma", [0, 0.9, 1])
@pytest.mark.parametrize("seed", range(10))
def test_with_a_table_it_is_policy_iteration(seed, gamma):
    mdp = random_mdp(seed, gamma)
    q = lspi(in_proportion(mdp, 4), lookup_table(8), gamma, mdp.n_actions)
    assert q.converged
    for s, row in enumerate(minirl.policy_iteration(mdp).q):
        assert q.action_values(s) == pytest.approx(row)


@pytest.mark.parametrize("ridge", [0, 0.1])
@pytest.mark.parametrize("seed", range(10))
def test_each_iteration_is_lstd_for_the_last_ones_greedy_policy(seed, ridge):
    mdp, features = random_mdp(seed, 0.9), polynomials(2, 0, 7)
    samples, policy = in_proportion(mdp, 4), minirl.uniform_policy(mdp)
    data = features, 0.9, mdp.n_actions
    for q in lspi(samples, *data, start=policy, ridge=ridge).history:
        fresh = lstd(minirl.sample_q_equations(samples, policy, *data), ridge=ridge)
        assert q.weights == pytest.approx(fresh.weights)
        policy = q.greedy


@pytest.mark.parametrize(("n", "features"), CHAINS)
def test_the_published_chains_with_exact_frequencies(n, features):
    chain = chain_walk(n)
    q = lspi(in_proportion(chain, 10), features, 0.9, 2)
    assert q.converged
    assert mistakes(q, chain) == 0


def test_a_quartic_is_too_stiff_for_fifty_states():
    q = lspi(in_proportion(chain_walk(50), 10), polynomials(4, 0, 49), 0.9, 2)
    assert letters(q, 50) == "R" * 6 + "L" * 19 + "R" * 19 + "L" * 6


@pytest.mark.parametrize(
    ("n", "features", "steps", "runs", "optimal", "most_wrong"),
    [
        (4, polynomials(2, 0, 3), 50, 40, 34, 4),
        (20, polynomials(4, 0, 19), 5000, 6, 5, 1),
        (50, GAUSSIANS, 10_000, 6, 1, 3),
    ],
)
def test_the_published_chains_from_a_walk(
    n, features, steps, runs, optimal, most_wrong
):
    chain = chain_walk(n)
    fits = [lspi(wander(chain, steps, seed), features, 0.9, 2) for seed in range(runs)]
    wrong = [mistakes(q, chain) for q in fits]
    assert wrong.count(0) >= optimal
    assert max(wrong) <= most_wrong


@pytest.mark.parametrize("seed", range(4))
def test_a_cubic_finds_when_to_replace_a_worn_machine(seed):
    def actions(s):
        run = [(0.05, min(s + more, 100), 1 - s / 100, False) for more in range(1, 21)]
        return [run, [(1, 0, -1, False)]]

    exact = minirl.value_iteration(MDP([actions(s) for s in range(101)], 0.9))
    assert exact.policy.index(1) == 57
    rng, samples = Random(seed), []
    for wear in [rng.random() for _ in range(1500)]:
        samples.append((wear, 0, 1 - wear, min(wear + 0.2 * rng.random(), 1), False))
        samples.append((wear, 1, -1, 0.0, False))
    q = lspi(samples, polynomials(3, 0, 1), 0.9, 2)
    assert [q.greedy(s / 100) for s in range(101)].index(1) == pytest.approx(57, abs=3)


def test_a_thousand_falls_teach_it_to_balance():
    pendulum, balanced = minirl.Pendulum(), 0
    for rng in map(Random, range(20)):
        random = minirl.uniform_policy(pendulum)
        samples = minirl.collect_samples(pendulum, random, rng, episodes=1000)
        try:
            q = lspi(samples, BUMPS, pendulum.gamma, 3)
        except minirl.ConvergenceError:  # when a chaotic run repeats is up to rounding
            continue
        balanced += not minirl.episode(pendulum, q.greedy, rng, max_steps=3000)[-1].done
    assert balanced >= 19


@pytest.mark.parametrize(
    ("samples", "features"),
    [
        (
            [(s, a, s * a, a, False) for s in (0, 1) for a in (0, 1)],
            minirl.matrix_features([[1], [2]]),
        ),
        (in_proportion(chain_walk(50), 10), polynomials(6, 0, 49)),
    ],
)
def test_an_oscillation_is_reported_as_soon_as_it_closes(samples, features):
    q = lspi(samples, features, 0.9, 2)
    assert (q.converged, q.cycle) == (False, 2)
    assert "converged=False" in repr(q)
    assert (
        len({tuple(round(w, 6) for w in h.weights) for h in q.history}) == q.iterations
    )
    following = lstd(minirl.sample_q_equations(samples, q.greedy, features, 0.9, 2))
    assert following.weights == pytest.approx(q.history[-2].weights)


@pytest.mark.parametrize(("n", "features"), CHAINS)
def test_policy_iteration_on_the_residual_does_worse(n, features):
    chain, policies = chain_walk(n), [[0] * n]
    while policies[-1] not in policies[:-1]:
        q = minirl.bellman_residual(
            minirl.model_q_equations(chain, policies[-1], features)
        )
        policies.append([q.greedy(s) for s in range(n)])
    assert policies[-1] != policies[-2] or mistakes(q, chain) > 0


def test_weighting_v_by_each_policys_own_visits_oscillates():
    chain, policy, seen = chain_walk(4), [1] * 4, []
    for _ in range(4):
        d = [9.0 ** sum(2 * a - 1 for a in policy[:s]) for s in range(4)]  # stationary
        v = lstd(minirl.model_equations(chain, policy, CHAINS[0][1], state_weights=d))
        policy = minirl.greedy_policy(chain, [v.value(s) for s in range(4)])
        seen.append(policy)
    assert seen == [[0] * 4, [1] * 4] * 2


@pytest.mark.parametrize("gamma", [0.9, 0.9999])
def test_ties_do_not_make_it_cycle(gamma):
    P = [[[0.1, 0.9], [0.1, 0.9]], [[0.2, 0.8], [0.2, 0.8]]]
    samples = in_proportion(MDP.from_matrices(P, [[1, 1], [1, 1]], 0.9), 10)
    q = lspi(samples, polynomials(1, 0, 3), gamma, 2)
    assert (q.iterations, q.converged) == (1, True)
    assert q.action_values(0) == pytest.approx([1 / (1 - gamma)] * 2)


def test_gamma_1_where_the_first_action_never_ends():
    q = lspi([(0, 0, -1, 0, False), (0, 1, -3, 0, True)], lookup_table(1), 1, 2)
    assert q.action_values(0) == pytest.approx([-4, -3])
    with pytest.raises(ValueError, match="gamma = 1"):
        lspi([(0, 0, 1, 0, False), (0, 1, -3, 0, True)], lookup_table(1), 1, 2)


def test_a_time_limit_is_not_an_ending():
    q = lspi([(0, 0, 1, 0, False)], lookup_table(1), 0.9, 1)
    assert q.value(0) == pytest.approx(10)


@pytest.mark.parametrize("seed", range(3))
def test_tile_coding_needs_no_ridge(seed):
    chain = chain_walk(20)
    q = lspi(wander(chain, 3000, seed), minirl.tile_coding(0, 20, 5, 4), 0.9, 2)
    assert mistakes(q, chain) <= 2


def test_a_state_that_recurs_is_encoded_once():
    asked, table = [], lookup_table(4)
    counting = minirl.Features(4, lambda s: asked.append(s) or table.phi(s))
    lspi(wander(chain_walk(4), 1000, 0), counting, 0.9, 2)
    assert sorted(asked) == [0, 1, 2, 3]


def test_counting_copies_changes_no_weight_even_of_a_faint_bump():
    samples = wander(chain_walk(20), 2000, 0)
    apart = [(float(s), a, r, float(s2), done) for s, a, r, s2, done in samples]
    bumps = minirl.with_constant(minirl.radial_basis([0, 6, 13, 19, 30], 3))
    counted, plain = lspi(samples, bumps, 0.9, 2), lspi(apart, bumps, 0.9, 2)
    for q, same in zip(counted.history, plain.history, strict=True):
        assert q.weights == pytest.approx(same.weights)


def test_every_copy_counts_among_the_samples_that_lead_to_a_gap():
    known, gap = [(0, 0, 1.0, 0, False), (0, 1, 0.0, 0, True)], (0, 0, 1.0, 1, False)
    assert lspi(known * 50 + [gap], lookup_table(2), 0.5, 2).value(0) == pytest.approx(
        2
    )
    with pytest.raises(ValueError, match="10 of the 110 samples"):
        lspi(known * 50 + [gap] * 10, lookup_table(2), 0.5, 2)


def test_a_sample_that_recurs_is_multiplied_out_once(monkeypatch):
    module, calls = import_module("minirl.batch.lspi"), []
    add_outer = module.add_outer
    monkeypatch.setattr(module, "add_outer", lambda *x: calls.append(add_outer(*x)))
    q = lspi(wander(chain_walk(4), 1000, 0), lookup_table(4), 0.9, 2)
    assert 0 < len(calls) <= 4 * 2 * 2 * q.iterations


def test_the_cap_raises_and_progress_rises_to_1():
    data, seen = (in_proportion(chain_walk(20), 10), polynomials(4, 0, 19), 0.9, 2), []
    with pytest.raises(minirl.ConvergenceError, match="max_iterations=2"):
        lspi(*data, max_iterations=2)
    lspi(*data, progress=seen.append)
    assert seen == sorted(seen)
    assert seen[-1] == 1


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({"samples": []}, "samples is empty"),
        ({"samples": [(0, 2, 1, 0, False)]}, r"samples\[0\]: state 0 has no action 2"),
        (  # by its place among all the samples, though repeats are encoded once
            {"samples": [(0, 0, 1, 0, False)] * 3 + [(0, 1, 1, 9, False)]},
            r"samples\[3\]: ",
        ),
        ({"n_actions": 0}, "n_actions"),
        ({"n_actions": lambda s: 0}, r"n_actions\(0\)"),
        ({"gamma": math.nan}, "gamma"),
        ({"start": [7]}, r"policy\[0\]"),
        ({"max_iterations": 0}, "max_iterations"),
    ],
)
def test_bad_input_is_named(change, place):
    both = [(0, a, 1, 0, False) for a in (0, 1)]
    good = {"samples": both, "gamma": 0.9, "n_actions": 2}
    with pytest.raises(ValueError, match=place):
        lspi(features=lookup_table(1), **good | change)
