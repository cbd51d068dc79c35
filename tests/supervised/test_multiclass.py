import pickle
from random import Random
from statistics import mean

import pytest

from minirl import (
    boost,
    exponential_loss,
    gradient_boost,
    logistic_loss,
    train_test_split,
)


@pytest.mark.parametrize("loss", [exponential_loss, logistic_loss])
def test_probabilities_reach_the_frequencies_in_the_data(loss):
    model = boost([[0]] * 6 + [[1]] * 4, [*"aaabbc", *"abcc"], 200, loss)
    assert model.probability([0]) == pytest.approx([3 / 6, 2 / 6, 1 / 6], abs=1e-6)
    assert model.probability([1]) == pytest.approx([1 / 4, 1 / 4, 2 / 4], abs=1e-6)
    assert model.predict([[0], [1]]) == ["a", "c"]


def test_stages_equal_shorter_runs_though_members_stop_early():
    X, y, told = [[i] for i in range(9)], [*"aabbccbdd"], []
    model = boost(X, y, 8, progress=told.append)
    assert [len(member.votes) for member in model.members] == [1, 8, 8, 1]
    assert told == sorted(told)
    errors = model.staged_errors(X, y)
    for t in range(1, 9):
        shorter = boost(X, y, t)
        assert model.first(t) == shorter
        assert errors[t] == sum(a != b for a, b in zip(shorter.predict(X), y)) / 9
    merged = pickle.loads(pickle.dumps(model)).merged()
    assert merged.predict(X) == y
    assert len(set(merged.rules())) == len(merged.votes) < len(model.votes)


@pytest.mark.parametrize(
    ("name", "splits"), [("iris", 10), ("wine", 10), ("digits", 1)]
)
def test_it_is_as_accurate_as_scikit_learns_adaboost(name, splits):
    data = getattr(pytest.importorskip("sklearn.datasets"), f"load_{name}")()
    peer = pytest.importorskip("sklearn.ensemble").AdaBoostClassifier(random_state=0)
    X, y, rng = data.data[:500], data.target[:500], Random(0)
    ours, theirs = [], []
    for _ in range(splits):
        split = train_test_split(X, y, rng, stratify=True)
        ours.append(boost(*split[:2], 50).staged_errors(*split[2:])[-1])
        theirs.append(1 - peer.fit(*split[:2]).score(*split[2:]))
    assert mean(ours) < mean(theirs) + 0.02


def test_predictions_follow_stumps_and_votes_that_are_changed_in_place():
    X = [[1], [2], [3]]
    several, numbers = boost(X, ["a", "b", "c"], 3), gradient_boost(X, [1, 1, 7], 2)
    first = several.members[0]
    before, _ = several.score([1]), numbers.score([3])
    first.votes[:] = [2 * vote for vote in first.votes]
    assert several.score([1]) == [2 * before[0], *before[1:]]
    del numbers.stumps[:]
    assert numbers.score([3]) == 3
