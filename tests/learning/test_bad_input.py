"""Bad input to a gradient learner gets an error that names it."""

import math
from random import Random
from types import SimpleNamespace

import pytest

import minirl
from minirl import (
    Features,
    epsilon_greedy,
    linear_model,
    lookup_table,
    monte_carlo,
    q_learning,
    replay_q_learning,
    replay_td,
    sarsa,
    td,
)
from tests.learning.examples import (
    FOR_EVER,
    ONLINE,
    TWO_STEPS,
    UNEVEN,
    every_learner,
    learn,
    table,
)


def test_a_behaviour_must_try_what_the_policy_does():
    with pytest.raises(ValueError, match="action 0 in state 0, but behaviour never"):
        td(UNEVEN, [0, 1], table(2), Random(0), behaviour=[1, 1])


def test_state_values_cannot_choose_an_action_but_the_q_of_one_action_can():
    with pytest.raises(ValueError, match="greedy_policy"):
        learn(td, FOR_EVER, table(1), episodes=1, max_steps=1).greedy(0)
    assert learn(sarsa, FOR_EVER, table(1), episodes=1, max_steps=1).greedy(0) == 0


@pytest.mark.parametrize(
    "call",
    [
        lambda: td(FOR_EVER, [0], table(1), 0),
        lambda: monte_carlo(FOR_EVER, [0], table(1), 0),
        lambda: sarsa(FOR_EVER, table(1), 0),
        lambda: q_learning(FOR_EVER, table(1), 0),
        lambda: minirl.epsilon_greedy([1, 2], 0.1, 0),
        lambda: minirl.rollout_value(FOR_EVER, [0], 0, 0),
        lambda: minirl.neural_model(lookup_table(1), 2, 0),
        lambda: minirl.extra_trees(0),
        lambda: minirl.sample_states([1], 1, 0),
    ],
)
def test_a_seed_is_not_a_generator(call):
    with pytest.raises(ValueError, match="rng must be a generator"):
        call()


@every_learner
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"episodes": 0}, "(episodes|passes) must"),
        ({"episodes": 2.5}, "(episodes|passes) must"),
        ({"max_steps": 0}, "max_steps"),
        ({"alpha": -0.1}, "alpha"),
        ({"alpha": math.nan}, "alpha"),
        ({"alpha": lambda n: 0.5 - n}, r"alpha\(1\)"),
    ],
)
def test_bad_settings_are_named(learner, settings, message):
    with pytest.raises(ValueError, match=message):
        learn(learner, TWO_STEPS, table(2), **settings)


@every_learner
@pytest.mark.parametrize(
    ("model", "message"),
    [
        (math.sin, "must be Features"),
        (linear_model(Features(1, lambda s: [(0, math.nan)])), "not finite"),
        (linear_model(Features(1, lambda s: [(0, math.inf)])), "not finite"),
        (
            linear_model(Features(2, lambda s: [(0, math.nan if s else 1)])),
            "not finite",
        ),
        (linear_model(Features(1, lambda s: [(s, 1.0)])), "index 1"),
        (linear_model(Features(1, lambda s: [(-1, 1.0)])), "index -1"),
    ],
)
def test_bad_models_are_explained(learner, model, message):
    with pytest.raises(ValueError, match=message):
        learn(learner, TWO_STEPS, model)


@every_learner
def test_a_reward_that_is_not_finite_is_refused(learner):
    broken = SimpleNamespace(
        gamma=1,
        n_actions=lambda s: 1,
        start=lambda rng: 0,
        step=lambda s, a, rng: (0, math.nan, True),
    )
    with pytest.raises(ValueError, match=r"reward.* must be finite"):
        learn(learner, broken, table(1))


@pytest.mark.parametrize("learner", ONLINE)
def test_a_model_with_too_few_actions_is_refused(learner):
    with pytest.raises(ValueError, match="offers 3 actions"):
        learn(learner, UNEVEN, table(2, 2))


@pytest.mark.parametrize("snapshots", [[501], [-1], 10])
def test_bad_snapshots_are_refused(snapshots):
    with pytest.raises(ValueError, match="snapshot"):
        learn(td, TWO_STEPS, table(2), snapshots=snapshots)


@pytest.mark.parametrize(
    ("learner", "keyword"),
    [(sarsa, "episode"), (td, "epsilon"), (minirl.reinforce, "snapshots")],
)
def test_a_setting_that_a_learner_lacks_is_refused(learner, keyword):
    policy = [[0, 0]] if learner is td else []
    with pytest.raises(TypeError, match=f"{learner.__name__}.*'{keyword}'"):
        learner(TWO_STEPS, *policy, table(2), Random(0), **{keyword: 1})


def test_one_part_of_the_features_cannot_reach_into_the_next():
    spilling = Features(1, lambda s: [(s, 1.0)])
    both = minirl.concatenate_features([spilling, lookup_table(2)])
    with pytest.raises(ValueError, match="index 1"):
        learn(td, TWO_STEPS, both)


def test_bad_exploration_is_refused():
    with pytest.raises(ValueError, match="epsilon"):
        learn(sarsa, TWO_STEPS, table(2), epsilon=1.5)
    with pytest.raises(ValueError, match=r"values\[1\]"):
        epsilon_greedy([0, math.nan], 0.1, Random(0))


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        ([], "samples is empty"),
        ([(0, 0, 1, 0, True), (0, 0, 1, 0)], r"samples\[1\].* 4 entries"),
        ([(0, 2, 1, 0, True)], r"samples\[0\]: state 0 has no action 2"),
        ([(0, 0, 1, 0, "no")], r"samples\[0\]: done"),
    ],
)
def test_bad_samples_are_named(samples, message):
    with pytest.raises(ValueError, match=message):
        replay_q_learning(samples, table(1, 2), 0.9)


@pytest.mark.parametrize(
    "call",
    [
        lambda: sarsa(FOR_EVER, Random(0), table(1)),
        lambda: q_learning(lookup_table(1), FOR_EVER, Random(0)),
        lambda: td(FOR_EVER, table(1), [0], Random(0)),
        lambda: monte_carlo([0], FOR_EVER, table(1), Random(0)),
        lambda: replay_td([(0, 0, 1, 0, True)], 0.9, table(1)),
    ],
)
def test_arguments_in_the_wrong_order_are_called_that(call):
    with pytest.raises(ValueError, match="wrong order"):
        call()


@pytest.mark.parametrize("learner", ONLINE)
def test_a_simulator_that_changes_its_state_in_place_is_refused(learner):
    def step(s, a, rng):
        s[0] += 1
        return s, 1.0, s[0] >= 3

    counter = SimpleNamespace(
        gamma=1, n_actions=lambda s: 1, start=lambda rng: [0], step=step
    )
    with pytest.raises(ValueError, match="in place"):
        learn(learner, counter, Features(4, lambda s: [(s[0], 1.0)]))
