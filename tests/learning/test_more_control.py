"""Monte Carlo control, Expected SARSA, Double Q-learning and Dyna-Q."""

from random import Random
from statistics import fmean
from types import SimpleNamespace

import pytest

import minirl as rl
from tests.conformance.mistakes import assert_caught
from tests.learning.examples import FOR_EVER, UNEVEN, assert_q_near, seeds, table

LEARNERS = [rl.monte_carlo_control, rl.expected_sarsa, rl.double_q_learning, rl.dyna_q]
each = pytest.mark.parametrize("learner", LEARNERS)


@each
def test_a_time_limit_is_not_an_ending(learner):
    q = learner(FOR_EVER, table(1), Random(0), episodes=900, max_steps=1, alpha=0.5)
    assert q.value(0) == pytest.approx(10)


@pytest.mark.parametrize("learner", LEARNERS[:2])
def test_on_policy_learners_find_the_values_of_their_own_exploring(learner):
    best = rl.value_iteration(UNEVEN).policy
    counts = map(len, UNEVEN.outcomes)
    soft = [[0.5 / n + 0.5 * (a == b) for a in range(n)] for n, b in zip(counts, best)]
    q = learner(UNEVEN, rl.lookup_table(2), Random(0), steps=20_000, epsilon=0.5)
    assert_q_near(q, rl.evaluate_q(UNEVEN, soft), 0.1)


@pytest.mark.parametrize("learner", LEARNERS[2:])
def test_off_policy_learners_find_the_best_values_from_random_play(learner):
    q = learner(UNEVEN, rl.lookup_table(2), Random(0), steps=10_000, epsilon=1)
    exact = rl.q_from_values(UNEVEN, rl.value_iteration(UNEVEN).values)
    assert_q_near(q, exact, 0.05)


def test_without_exploring_or_planning_two_of_them_are_q_learning():
    def weights(learner, **settings):
        cliff, cells = rl.cliff(), rl.lookup_table(48)
        return learner(cliff, cells, Random(0), episodes=9, **settings).weights

    assert weights(rl.expected_sarsa, epsilon=0) == weights(rl.q_learning, epsilon=0)
    assert weights(rl.dyna_q, planning_steps=0) == weights(rl.q_learning)


def test_both_estimates_follow_a_feature_whose_scale_jumps():
    ahead = [[[(0.9, 0, 1, False), (0.1, 1, 1, False)]], [[(1, 0, 1, True)]]]
    jumping = rl.Features(2, lambda s: [(0, 1.0), (1, 1e9 if s else 1e-9)])
    q = rl.double_q_learning(rl.MDP(ahead, 0.5), jumping, Random(0), steps=5000)
    assert [q.value(0), q.value(1)] == pytest.approx([21 / 11, 1], abs=0.1)
    assert max(q.errors) < 2


@seeds
def test_double_q_learning_is_not_drawn_to_the_bets(seed):
    trap, rng = rl.maximisation_bias(), Random(seed)

    def lefts(learner):
        settings = {"episodes": 50, "alpha": 0.1, "epsilon": 0.1}
        runs = [learner(trap, rl.lookup_table(2), rng, **settings) for _ in range(40)]
        return fmean(n == 2 for q in runs for n in q.steps[20:])

    assert lefts(rl.double_q_learning) < 0.5 < 0.7 < lefts(rl.q_learning)


@seeds
def test_planning_saves_real_steps(seed):
    def steps(n):
        settings = {"episodes": 10, "alpha": 0.1, "epsilon": 0.1, "planning_steps": n}
        q = rl.dyna_q(rl.dyna_maze(), rl.lookup_table(54), Random(seed), **settings)
        return fmean(q.steps[3:])

    assert 14 <= steps(20) < 30 < 60 < steps(0)


@seeds
def test_exploring_pays_on_the_testbed(seed):
    def earned(epsilon):
        rng, settings = Random(seed), {"episodes": 300, "alpha": 0.1}
        bandits = [rl.random_bandit(rng) for _ in range(30)]
        runs = [
            rl.sarsa(b, rl.lookup_table(1), rng, epsilon=epsilon, **settings)
            for b in bandits
        ]
        return fmean(b.means[q.greedy(0)] for b, q in zip(bandits, runs))

    assert earned(0.1) > earned(0)


@seeds
def test_waiting_for_the_end_is_slow_in_the_wind(seed):
    def episodes(learner):
        settings = {"steps": 8000, "alpha": 0.5, "epsilon": 0.1}
        q = learner(rl.windy_grid(), rl.lookup_table(70), Random(seed), **settings)
        return len(q.steps)

    assert episodes(rl.monte_carlo_control) < 10 < 100 < episodes(rl.sarsa)


def test_bad_input_to_dyna_is_named():
    lists = SimpleNamespace(
        gamma=1, n_actions=len, start=lambda _: [0], step=lambda *_: ([0], 1, True)
    )
    with pytest.raises(ValueError, match=r"must be hashable.* not \[0\]"):
        rl.dyna_q(lists, rl.Features(1, lambda s: [(0, 1)]), Random(0))
    with pytest.raises(ValueError, match="planning_steps"):
        rl.dyna_q(FOR_EVER, table(1), Random(0), planning_steps=-1)
    with pytest.raises(ValueError, match="add a sample first"):
        rl.SampleModel().draw(Random(0))


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("monte_carlo_control", "reversed(samples)", "samples"),
        ("monte_carlo_control", "not samples[-1].done", "False"),
        ("expected_sarsa", "epsilon_greedy_value(q2, epsilon(t))", "max(q2)"),
        ("double_q_learning", "model.value(judge,", "model.value(chooser,"),
        ("double_q_learning", "(model, chooser, x2", "(model, judge, x2"),
        ("dyna_q", "if not done:", "if True:"),
        ("dyna_q", "world.draw(rng)", "world.draw(rng) and real"),
    ],
)
def test_the_vectors_catch_a_mistake(name, right, wrong, monkeypatch):
    module = "dyna" if name == "dyna_q" else "control_variants"
    assert_caught(monkeypatch, name, f"learning.{module}:{name}", right, wrong)
