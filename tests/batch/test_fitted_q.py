import math
from collections import Counter
from random import Random

import pytest

from minirl import (
    MDP,
    DivergenceError,
    Features,
    Pendulum,
    Sample,
    bellman_update,
    collect_samples,
    episode,
    extra_trees,
    fitted_q_iteration,
    least_squares,
    table_regressor,
    uniform_policy,
    value_iteration,
)


def random_batch(rng):
    """Return samples, and the MDP whose probabilities are their frequencies."""
    samples, outcomes = [], []
    for s in range(5):
        outcomes.append([])
        for a in range(rng.randint(1, 3)):
            seen = [
                (rng.randrange(5), rng.randint(-3, -1), rng.random() < 0.2)
                for _ in range(rng.randint(1, 6))
            ]
            samples += [Sample(s, a, r, s2, done) for s2, r, done in seen]
            outcomes[s].append([(k / len(seen), *o) for o, k in Counter(seen).items()])
    return samples, MDP(outcomes, 0.8)


@pytest.mark.parametrize("seed", range(8))
def test_with_a_table_it_is_value_iteration_on_the_empirical_mdp(seed):
    samples, mdp = random_batch(Random(seed))
    every = range(1, 31)
    q = fitted_q_iteration(
        samples, table_regressor, 0.8, mdp.n_actions, iterations=30, snapshots=every
    )
    values, optimal = [0.0] * 5, value_iteration(mdp).values
    for n in every:
        values = bellman_update(mdp, values)
        fitted = [q.snapshots[n].value(s) for s in range(5)]
        assert fitted == pytest.approx(values)
        assert fitted == pytest.approx(optimal, abs=0.8**n * 3 / 0.2)
    assert [q.value(s) for s in range(5)] == fitted


def test_a_time_limit_is_not_an_ending():
    samples = [Sample(0, 0, 1.0, 0, False)]
    q = fitted_q_iteration(samples, table_regressor, 0.9, 1, iterations=300)
    assert q.value(0) == pytest.approx(10)


def test_a_state_that_recurs_is_predicted_once_in_an_iteration():
    def predictions(iterations):
        asked = []

        def fit(xs, ys):
            return lambda x: asked.append(x) or ys[0]

        fitted_q_iteration(ONE * 50, fit, 0.9, 1, iterations=iterations)
        return len(asked)

    assert predictions(10) - predictions(3) == 7


def test_least_squares_diverges_where_trees_do_not():
    samples = [Sample(1, 0, 1.0, 2, False), Sample(2, 0, 0.0, 2, False)]

    def line(xs, ys):
        return least_squares(xs, ys, Features(1, lambda s: [(0, s)])).value

    q = fitted_q_iteration(samples, line, 0.9, 1, iterations=20)
    assert q.value(1) == pytest.approx(0.2 * (1.08**20 - 1) / 0.08)
    with pytest.raises(DivergenceError, match="averages its targets"):
        fitted_q_iteration(samples, line, 0.9, 1, iterations=200)
    trees = extra_trees(Random(0), min_split=2)
    assert fitted_q_iteration(samples, trees, 0.9, 1, iterations=200).value(1) == 1


def test_trees_balance_the_pendulum_on_nearly_every_seed():
    pendulum, balanced = Pendulum(), 0
    for seed in range(10):
        rng = Random(seed)
        samples = collect_samples(pendulum, uniform_policy(pendulum), rng, episodes=300)
        fit = extra_trees(rng, trees=5, min_split=10)
        q = fitted_q_iteration(
            samples, fit, pendulum.gamma, 3, iterations=12, snapshots=[2]
        )
        assert q.snapshots[2].action_values((0.1, 0.0)) == [0, 0, 0]
        assert len(episode(pendulum, q.snapshots[2].greedy, rng)) < 100
        balanced += not episode(pendulum, q.greedy, rng, max_steps=3000)[-1].done
    assert balanced >= 9


ONE = [Sample(0, 0, 1.0, 0, False)]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"samples": []}, "samples is empty"),
        ({"samples": [(0, 0, math.nan, 0, False)]}, r"samples\[0\]: the reward"),
        ({"samples": [(0, 1, 0, 0, False)]}, r"samples\[0\]: .* no action 1"),
        ({"n_actions": 2}, "no sample takes action 1"),
        ({"gamma": 1.1}, "gamma"),
        ({"iterations": 0}, "iterations"),
        ({"snapshots": [3]}, "a snapshot"),
        ({"fit": lambda xs, ys: None}, "fit must return a function"),
        ({"fit": lambda xs, ys: lambda x: math.nan}, "prediction must be finite"),
    ],
)
def test_bad_input_is_refused_by_name(changes, message):
    good = {"samples": ONE, "fit": table_regressor, "gamma": 0.9, "n_actions": 1}
    with pytest.raises(ValueError, match=message):
        fitted_q_iteration(**{**good, "iterations": 2, **changes})
