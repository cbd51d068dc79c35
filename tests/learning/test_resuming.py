"""Going on training from a result."""

from functools import partial
from random import Random
from statistics import fmean

import pytest

import minirl
from minirl import Features, collect_samples, evaluate_policy, lookup_table

WALK = minirl.random_walk(5)
EVEN = minirl.uniform_policy(WALK)
LINE = Features(2, lambda s: [(0, 1.0), (1, 100.0 * s)])  # of unknown scale
CHAIN = minirl.chain_walk(4)
LOG = collect_samples(CHAIN, minirl.uniform_policy(CHAIN), Random(0), max_steps=200)


@pytest.mark.parametrize(
    "learn",
    [
        partial(minirl.sarsa, CHAIN, epsilon=minirl.decaying(1, 5)),
        partial(minirl.q_learning, CHAIN, epsilon=0.2),
        partial(minirl.td, CHAIN, [1, 1, 0, 0]),
        partial(minirl.monte_carlo, CHAIN, [1, 1, 0, 0]),
    ],
)
def test_two_runs_with_given_schedules_are_one_long_run(learn):
    learn = partial(learn, alpha=minirl.decaying(0.5, 5), max_steps=20)
    whole, rng = learn(lookup_table(4), Random(0), episodes=30), Random(0)
    first = learn(lookup_table(4), rng, episodes=10)
    before = list(first.weights)
    second = learn(first, rng, episodes=20)
    assert (second.weights, second.errors) == (whole.weights, whole.errors)
    assert (first.weights, len(first.steps)) == (before, 10)


@pytest.mark.parametrize(
    "learn",
    [
        partial(minirl.replay_td, LOG),
        partial(minirl.replay_sarsa, LOG, [1, 1, 0, 0]),
        partial(minirl.replay_q_learning, LOG),
    ],
)
def test_two_replays_are_one_long_replay(learn):
    learn = partial(learn, gamma=0.9, alpha=minirl.decaying(0.5, 5))
    second = learn(learn(lookup_table(4), passes=2), passes=3)
    assert second.weights == learn(lookup_table(4), passes=5).weights


def test_a_short_run_keeps_what_a_long_one_learned():
    lake = minirl.frozen_lake()
    q = minirl.sarsa(lake, lookup_table(16), Random(0), steps=60_000)
    for seed in range(8):
        more = minirl.sarsa(lake, q, Random(seed), steps=1000)
        assert evaluate_policy(lake, more.greedy)[0] > 0.5  # the best is 0.542


@pytest.mark.parametrize(
    ("learner", "height"), [(minirl.sarsa, 0.5), (minirl.monte_carlo_control, 0.05)]
)
def test_a_default_step_starts_at_the_root_of_its_share(learner, height):
    once = minirl.MDP([[[(1, 0, 1, True)]]], 0.9)
    idle = learner(once, lookup_table(1), Random(0), episodes=3, alpha=0)
    assert learner(once, idle, Random(0), episodes=1).weights == [height / 2]


def test_many_short_runs_do_not_stall():
    walk = minirl.random_walk(19, left_reward=-1)
    policy, v, rng = minirl.uniform_policy(walk), lookup_table(walk.n_states), Random(0)
    for _ in range(30):
        v = minirl.td(walk, policy, v, rng, steps=1000)
    exact = evaluate_policy(walk, policy)
    assert fmean(abs(v.value(s) - x) for s, x in enumerate(exact)) < 0.1


@pytest.mark.parametrize("alpha", [None, 1e-6])
@pytest.mark.parametrize("network", [False, True])
def test_the_scales_of_features_do_not_shift(network, alpha):
    model = minirl.neural_model(LINE, 3, Random(0), spread=0.01) if network else LINE
    v = minirl.td(WALK, EVEN, model, Random(0), episodes=200, alpha=alpha)
    still = minirl.PolynomialDecay(0, normalised=True)
    more = minirl.td(WALK, EVEN, v, Random(1), episodes=20, alpha=still)
    assert more.weights == v.weights
    assert alpha or more.model.scales == v.model.scales


def test_a_batch_result_goes_on_to_actions_that_it_never_tried():
    mdp = minirl.MDP([[[(1, 0, 1, True)], [(1, 0, 5, True)]]], 0.9)
    q = minirl.replay_q_learning(
        [(0, 0, 1, 0, True)], lookup_table(1), 0.9, n_actions=2
    )
    assert q.action_values(0)[1] == float("-inf")
    q = minirl.q_learning(mdp, q, Random(0), steps=5000)
    assert q.action_values(0) == pytest.approx([1, 5])


def test_going_on_from_lspi_and_from_trees():
    q = minirl.lspi(LOG, lookup_table(4), 0.9, n_actions=2)
    more = minirl.q_learning(CHAIN, q, Random(0), steps=2000, max_steps=20)
    assert [more.greedy(s) for s in range(4)] == minirl.value_iteration(CHAIN).policy
    trees = minirl.ValueFunction(minirl.Model([], 2, str, max, max), [])
    with pytest.raises(ValueError, match="no weights"):
        minirl.sarsa(CHAIN, trees, Random(0))
