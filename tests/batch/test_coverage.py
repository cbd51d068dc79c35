"""An action that was never tried must not win."""

import math
import pickle
from functools import partial
from random import Random

import pytest

import minirl
from minirl import fitted_q_iteration, lookup_table, lspi, lstd, sample_q_equations

FEATURES = {
    "table": lookup_table,
    "with a constant": lambda n: minirl.with_constant(lookup_table(n)),
    "tiles": lambda n: minirl.tile_coding(0, n, 2 * n, 2),
    "bumps": lambda n: minirl.radial_basis(range(n), 0.3),
    "own bumps": lambda n: minirl.Features(n, minirl.radial_basis(range(n), 0.3).phi),
    "kernel": lambda n: minirl.kernel_features(minirl.delta_kernel, range(n)),
}


def by_lspi(features, log, n, n_actions):
    return lspi(log, features(n), 0.9, n_actions)


def by_table(log, n, n_actions):
    return fitted_q_iteration(
        log, minirl.table_regressor, 0.9, n_actions, iterations=90
    )


def by_regression(log, n, n_actions):
    def fit(xs, ys):
        return minirl.least_squares(xs, ys, lookup_table(n)).value

    return fitted_q_iteration(log, fit, 0.9, n_actions, iterations=90)


LEARNERS = {name: partial(by_lspi, make) for name, make in FEATURES.items()}
LEARNERS |= {"fitted table": by_table, "fitted regression": by_regression}
learners = pytest.mark.parametrize("learn", LEARNERS.values(), ids=LEARNERS)
LOCAL = {name: learn for name, learn in LEARNERS.items() if "constant" not in name}
local_learners = pytest.mark.parametrize("learn", LOCAL.values(), ids=LOCAL)
LOG = [(0, 0, -1, 1, False), (0, 1, -5, None, True), (1, 0, -100, None, True)]


@learners
def test_an_untried_action_is_not_worth_0(learn):
    q = learn(LOG, 2, 2)
    assert q.action_values(0) == pytest.approx([-91, -5])
    assert q.action_values(1) == pytest.approx([-100, -math.inf])
    assert (q.greedy(0), q.greedy(1), q.value(1)) == (1, 0, pytest.approx(-100))


@local_learners
def test_a_state_where_nothing_was_tried_is_named(learn):
    with pytest.raises(ValueError, match="any action in state 1"):
        learn(LOG[:2], 2, 2)


@local_learners
def test_a_rare_step_off_the_edge_of_the_data_is_left_out(learn):
    edge = [(0, 0, -1, 1, False), (1, 0, -1, 2, False)]
    q = learn([*edge, *[(0, 1, -5, None, True), (3, 0, 0, None, True)] * 30], 4, 2)
    assert q.action_values(0) == pytest.approx([-math.inf, -5])
    assert q.value(1) == -math.inf


@pytest.mark.parametrize(("name", "seeds"), [("table", 8), ("fitted table", 2)])
@pytest.mark.parametrize("episodes", [1, 50])
def test_on_the_cliff_the_values_claimed_are_earned(name, seeds, episodes):
    cliff = minirl.cliff(0.9)
    n, policy = cliff.n_states, minirl.uniform_policy(cliff)
    for rng in map(Random, range(seeds)):
        log = []
        while len(log) < 5000:
            log += minirl.episode(cliff, policy, rng, max_steps=5000 // episodes)
        q = LEARNERS[name](log[:5000], n, 4)
        earned = minirl.evaluate_policy(cliff, [q.greedy(s) for s in range(n)])
        claimed = {s for s, *_ in log[:5000] if q.value(s) > -math.inf}
        assert log[0].state in claimed
        for s in claimed:
            assert q.value(s) == pytest.approx(earned[s], abs=1e-2)


def test_lstd_names_the_policys_untried_action():
    fit = lstd(sample_q_equations(LOG, [1, 0], lookup_table(2), 0.9, 2))
    assert fit.action_values(0) == pytest.approx([-91, -5])
    assert fit.greedy(1) == 0
    for policy in [0, 1], [[0.5, 0.5]] * 2:
        with pytest.raises(ValueError, match="action 1 in state 1"):
            sample_q_equations(LOG, policy, lookup_table(2), 0.9, 2)


def test_without_a_future_the_next_state_does_not_matter():
    assert lspi(LOG[:2], lookup_table(2), 0, 2).action_values(0) == [-1, -5]
    replayed = minirl.replay_q_learning(LOG[:2], lookup_table(2), 0)
    assert replayed.action_values(0) == pytest.approx([-1, -5], abs=0.01)


@pytest.mark.parametrize("start", [[1, 1], [[0.3, 0.7]] * 2])
def test_a_first_policy_keeps_to_supported_actions(start):
    q = lspi(LOG, lookup_table(2), 0.9, 2, start=start)
    assert q.history[0].action_values(0) == pytest.approx([-91, -5])


@pytest.mark.parametrize("seed", range(2))
def test_a_patchy_log_of_the_mountain_car_is_not_refused(seed):
    car, rng = minirl.MountainCar(), Random(seed)

    def mostly_pump(s):
        return [0.7, 0.15, 0.15] if s[1] < 0 else [0.15, 0.15, 0.7]

    log = minirl.collect_samples(car, mostly_pump, rng, episodes=12)
    q = lspi(log, minirl.tile_coding(car.LOW, car.HIGH, 8, 1), car.gamma, 3)
    assert all(math.isfinite(q.value(x.state)) for x in log[:100])
    assert q.converged


@pytest.mark.parametrize("fit", [minirl.table_regressor, minirl.extra_trees(Random(0))])
def test_a_fitted_q_pickles(fit):
    q = fitted_q_iteration(LOG, fit, 0.9, 2, iterations=3, snapshots=[1])
    assert pickle.loads(pickle.dumps(q)).action_values(1) == q.action_values(1)


def test_the_constrained_results_pickle():
    table = minirl.Features(2, one_hot)
    for q in (
        lspi(LOG, table, 0.9, 2),
        minirl.lspe(sample_q_equations(LOG, [1, 0], table, 0.9, 2)),
    ):
        assert pickle.loads(pickle.dumps(q)).action_values(1) == q.action_values(1)


def one_hot(s):
    return [(s, 1.0)]
