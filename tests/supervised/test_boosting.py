import copy
import math
from dataclasses import replace
from itertools import pairwise, permutations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minirl import (
    Loss,
    Stump,
    adaboost_vote,
    best_stump,
    bisection_vote,
    boost,
    boosting_weights,
    exponential_loss,
    logistic_loss,
)
from minirl.data import breast_cancer
from minirl.numerics.bisection import dekker
from minirl.numerics.linear import dot
from minirl.numerics.sampling import normal

BOTH = pytest.mark.parametrize("loss", [exponential_loss, logistic_loss])
LINE = [[1], [2], [3], [4]]
PLAIN_EXPONENTIAL = Loss(lambda z: math.exp(-z), lambda z: -math.exp(-z))
HINGE = Loss(lambda z: max(0, 1 - z), lambda z: -1 if z < 1 else 0)
STEEP = Loss(lambda z: math.exp(-2 * z), lambda z: -2 * math.exp(-2 * z))
SQUARED_HINGE = Loss(lambda z: max(0, 1 - z) ** 2, lambda z: -2 * max(0, 1 - z))


def spheres(n, rng, d=10, radius=9.34):
    X = [[normal(rng) for _ in range(d)] for _ in range(n)]
    return X, [1 if sum(v * v for v in x) > radius else -1 for x in X]


def weighted_error(h, X, y, weights):
    return sum(w for x, label, w in zip(X, y, weights) if h(x) != label)


def every_stump(X):
    for j, column in enumerate(zip(*X)):
        middles = [(a + b) / 2 for a, b in pairwise(sorted(set(column)))]
        for threshold in [-math.inf, *middles]:
            yield from (Stump(j, threshold, 1), Stump(j, threshold, -1))


small = st.integers(0, 4)
examples = st.tuples(st.tuples(small, small, small), st.sampled_from([-1, 1]), small)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(examples, min_size=1, max_size=9).filter(lambda e: e[0][2] > 0))
def test_the_search_finds_the_first_best_of_all_stumps(rows):
    X, y, weights = zip(*rows)
    expected = min(every_stump(X), key=lambda h: weighted_error(h, X, y, weights))
    assert best_stump(X, y, weights) == expected


@pytest.mark.parametrize("seed", range(5))
def test_the_exponential_loss_gives_textbook_adaboost(seed):
    X, y = spheres(25, Random(seed), d=2, radius=1.4)
    model, weights = boost(X, y, 12), [1 / 25] * 25
    for h, vote, error in zip(model.stumps, model.votes, model.errors):
        least = min(weighted_error(other, X, y, weights) for other in every_stump(X))
        assert weighted_error(h, X, y, weights) == pytest.approx(least)
        assert error == pytest.approx(least)
        assert vote == pytest.approx(math.log((1 - least) / least) / 2)
        weights = [
            w / (2 * (1 - least) if h(x) == label else 2 * least)
            for x, label, w in zip(X, y, weights)
        ]
    by_bisection = boost(X, y, 12, PLAIN_EXPONENTIAL)
    assert by_bisection.stumps == model.stumps
    assert by_bisection.votes == pytest.approx(model.votes, abs=1e-10)


@pytest.mark.parametrize("loss", [exponential_loss, logistic_loss, SQUARED_HINGE])
@pytest.mark.parametrize("seed", range(3))
def test_each_vote_lowers_the_loss_and_leaves_its_stump_at_chance(loss, seed):
    X, y = spheres(40, Random(seed), d=2, radius=1.4)
    model, before = boost(X, y, 10, loss), 40 * loss.value(0)
    assert len(model.stumps) == 10
    for t, h in enumerate(model.stumps, start=1):
        margins = model.first(t).margins(X, y)
        weights = boosting_weights(margins, loss)
        assert weighted_error(h, X, y, weights) == pytest.approx(0.5, abs=1e-10)
        assert sum(map(loss.value, margins)) < before
        before = sum(map(loss.value, margins))


def test_the_mean_exponential_loss_is_the_product_that_bounds_the_error():
    X, y = spheres(60, Random(0), d=2, radius=1.4)
    model = boost(X, y, 30)
    bound = math.prod(2 * math.sqrt(e * (1 - e)) for e in model.errors)
    assert sum(math.exp(-z) for z in model.margins(X, y)) / 60 == pytest.approx(bound)
    assert model.staged_errors(X, y)[-1] <= bound


@BOTH
def test_stages_equal_shorter_runs(loss):
    X, y = spheres(30, Random(1), d=2, radius=1.4)
    model = boost(X, y, 6, loss)
    for t in range(1, 7):
        shorter = boost(X, y, t, loss)
        assert model.first(t) == shorter
        assert model.staged_scores(X[0])[t] == shorter.score(X[0])
        wrong = sum(shorter.predict(x) != label for x, label in zip(X, y))
        assert model.staged_errors(X, y)[t] == wrong / 30


@pytest.mark.parametrize("loss", [exponential_loss, logistic_loss, SQUARED_HINGE])
def test_probabilities_reach_the_frequencies_in_the_data(loss):
    model = boost([[0]] * 4 + [[1]] * 5, [0, 0, 0, 1, 0, 1, 1, 1, 1], 200, loss)
    assert model.stopped == "no stump beats chance"
    assert model.probability([0]) == pytest.approx(0.25, abs=1e-6)
    assert model.probability([1]) == pytest.approx(0.8, abs=1e-6)


@pytest.mark.parametrize("loss", [logistic_loss, STEEP, SQUARED_HINGE, HINGE])
def test_dekkers_method_finds_the_vote_that_bisection_does(loss):
    rng = Random(0)
    for _ in range(300):
        n, spread = rng.randint(2, 8), rng.choice([0.1, 3, 40])
        margins = [round(spread * normal(rng), 1) for _ in range(n)]
        agreements = [1, -1, *[rng.choice([1, 1, -1]) for _ in range(n - 2)]]
        slopes = list(map(loss.derivative, margins))
        if dot(slopes, agreements) < -1e-9 * abs(sum(slopes)):  # it beats chance
            found = bisection_vote(margins, agreements, loss, solve=dekker)
            expected = bisection_vote(margins, agreements, loss)
            assert found == pytest.approx(expected, abs=1e-10)


def test_a_smooth_loss_takes_few_passes_over_the_examples():
    X, y, calls = *spheres(50, Random(0), d=2, radius=1.4), []

    def derivative(z):
        calls.append(z)
        return logistic_loss.derivative(z)

    assert len(boost(X, y, 30, Loss(logistic_loss.value, derivative)).votes) == 30
    assert len(calls) < 10 * 50 * 30


def test_three_points_of_which_two_are_right():
    def vote(loss):
        return bisection_vote([0, 0, 0], [1, 1, -1], loss)

    assert vote(exponential_loss) == pytest.approx(math.log(2) / 2)
    assert adaboost_vote(1 / 3) == pytest.approx(math.log(2) / 2)
    assert vote(logistic_loss) == pytest.approx(math.log(2))


@pytest.mark.parametrize(
    "loss",
    [
        Loss(lambda z: -z, lambda z: -1),
        Loss(lambda z: 1 - math.tanh(z), lambda z: -1 / math.cosh(z) ** 2),
        Loss(lambda z: 1 - math.tanh(z), lambda z: math.tanh(z) ** 2 - 1),
    ],
)
def test_a_loss_without_a_minimiser_stops_and_says_so(loss):
    model = boost([[0]] * 3, [1, 1, -1], 5, loss)
    assert "keeps falling" in model.stopped
    assert model.errors == pytest.approx([1 / 3])
    assert math.isfinite(model.score([0]))


@BOTH
@pytest.mark.parametrize("labels", [(-1, 1), (0, 1), ("no", "yes"), (2, "two")])
def test_a_perfect_stump(loss, labels):
    y = [labels[1], labels[1], labels[0], labels[0]]
    model = boost(LINE, y, 10, loss)
    assert model.stumps == [Stump(0, 2.5, -1)]
    assert 0 < model.votes[0] < math.inf
    assert [model.predict(x) for x in LINE] == y
    assert "every example" in model.stopped


@BOTH
def test_no_stump_beats_chance_on_xor(loss):
    model = boost([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], 10, loss)
    assert (model.stumps, model.stopped) == ([], "no stump beats chance")
    assert (model.score([0, 0]), model.probability([0, 0])) == (0, 0.5)


def test_no_cut_falls_between_equal_values():
    for rows in set(permutations([(1, -1), (2, -1), (2, 1), (2, 1), (3, 1)])):
        model = boost([[x] for x, _ in rows], [label for _, label in rows], 1)
        assert model.stumps == [Stump(0, 1.5, 1)]
        assert model.errors == pytest.approx([0.2])


@pytest.mark.parametrize(
    "low", [1.0, 1 + 2**-52, -1.0, 0.0, -5e-324, 5e-324, 1.5e-323, 1.7e308, -1.7e308]
)
def test_any_two_values_can_be_separated(low):
    for high in (math.nextafter(low, math.inf), 1.79e308):
        model = boost([[low], [high]], ["a", "b"], 1)
        assert (model.predict([low]), model.predict([high])) == ("a", "b")


@pytest.mark.parametrize("loss", [exponential_loss, logistic_loss, PLAIN_EXPONENTIAL])
def test_long_runs_stay_finite(loss):
    X, y = LINE[:3], [0, 1, 0]
    model = boost(X, y, 4000, loss)
    if loss is PLAIN_EXPONENTIAL:
        assert model.stopped == "the loss has no slope left"
    else:
        assert len(model.stumps) == 4000
        assert min(model.margins(X, y)) > 750  # where exp(-z) underflows
        # On three points, the votes settle at half the log of the golden ratio cubed.
        assert model.votes[-1] == pytest.approx(1.5 * math.log((1 + 5**0.5) / 2))
    assert [round(model.probability(x)) for x in X] == y


@pytest.mark.parametrize(
    ("loss", "clean_at", "test_errors"),
    [(exponential_loss, 23, 4), (logistic_loss, 25, 8)],
)
def test_the_cancer_figures(loss, clean_at, test_errors):
    data = breast_cancer()
    model = boost(data.X[:400], data.y[:400], 50, loss)
    training = model.staged_errors(data.X[:400], data.y[:400])
    test = model.staged_errors(data.X[400:], data.y[400:])
    assert (round(400 * training[1]), round(169 * test[1])) == (30, 18)
    assert (training.index(0), round(169 * test[50])) == (clean_at, test_errors)


@pytest.mark.parametrize("seed", range(3))
def test_hasties_spheres(seed):
    rng = Random(seed)
    errors = boost(*spheres(2000, rng), 400).staged_errors(*spheres(3000, rng))
    assert 0.43 < errors[1] < 0.49
    assert 0.16 < errors[100] < 0.23
    assert 0.10 < errors[400] < 0.15


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: boost([], [], 1), "X is empty"),
        (lambda: boost([[1], [2, 3]], [0, 1], 1), r"X\[1\] has 2 entries"),
        (lambda: boost([[1], [math.nan]], [0, 1], 1), r"X\[1\]\[0\] must be finite"),
        (lambda: boost(LINE, [0, 1], 1), "y has 2 entries, but needs 4"),
        (lambda: boost(LINE, ["a"] * 4, 1), "has 1: 'a'"),
        (lambda: boost(LINE, [0.5, 1, 2, 2], 1), "holds measurements"),
        (lambda: boost([[0]] * 101, range(101), 1), "2 to 100 classes, but has 101"),
        (lambda: boost(LINE, [0, 0, 0, math.nan], 1), r"y\[3\] must be a label"),
        (lambda: boost(LINE, LINE, 1), r"y\[0\] must be a label"),
        (lambda: boost(LINE, [0, 1, 0, 1], 0), "rounds must be at least 1"),
        (lambda: boost(LINE, [0, 1, 0, 1], 1, math.exp), "must be a Loss"),
        (lambda: boost(LINE, [0, 1, 0, 1], 1).predict([1, 2]), "x has 2 entries"),
        (lambda: boost(LINE, [0, 1, 0, 1], 1).margins([[1]], [2]), r"y\[0\] is 2"),
        (lambda: boost(LINE, [0, 1, 0, 1], 1, Loss(math.exp, math.exp)), "decrease"),
        (lambda: Loss(lambda z: -z, lambda z: 1), "slope of the loss there is -1"),
        (lambda: best_stump(LINE, [0, 1, 0, 1]), r"y\[0\] must be -1 or 1"),
        (lambda: best_stump([[1]], [1], [-1]), r"weights\[0\] must be at least 0"),
        (lambda: best_stump([[1]], [1], [0]), "all 0"),
        (lambda: boosting_weights([], logistic_loss), "margins is empty"),
        (lambda: boosting_weights([0, math.inf], logistic_loss), r"margins\[1\]"),
        (lambda: bisection_vote([0], [1, 1], logistic_loss), "agreements has 2"),
        (lambda: adaboost_vote(1.5), "between 0 and 1"),
    ],
)
def test_bad_input_is_refused_by_name(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_callers_lists_are_left_alone_and_progress_is_told():
    X, y, told = [[3], [1], [2]], [0, 0, 1], []
    before = copy.deepcopy((X, y))
    boost(X, y, 4, progress=told.append)
    assert (X, y) == before
    assert told == [0.25, 0.5, 0.75, 1]


def test_merging_rules_keeps_the_scores():
    X, y = spheres(30, Random(2), d=2, radius=1.4)
    model = boost(X, y, 200)
    merged = model.merged()
    assert merged.score(X) == pytest.approx(model.score(X))
    assert (
        len({(h.column, h.threshold) for h in merged.stumps}) == len(merged.votes) < 50
    )
    assert merged.votes == sorted(merged.votes, reverse=True)
    up, down, other = Stump(0, 1, 1), Stump(0, 1, -1), Stump(1, 1, 1)
    for last, stumps, votes in (3, [down, other], [2, 0.5]), (1, [other], [0.5]):
        by_hand = replace(
            model, stumps=[up, other, down], votes=[1, 0.5, last]
        ).merged()
        assert (by_hand.stumps, by_hand.votes) == (stumps, votes)


def test_a_rule_keeps_the_digits_that_separate_timestamps():
    model = boost([[1700000000000001], [1700000000000002]], ["old", "new"], 1)
    assert model.rules(["t"]) == ["if t > 1700000000000001.5 then new, else old"]


def test_a_loss_stuck_at_its_kink_stops_and_says_so():
    model = boost(LINE, [0, 1, 0, 1], 50, HINGE)
    assert model.votes == pytest.approx([1])
    assert "lowers the loss" in model.stopped


def test_a_score_is_the_exact_sum_of_the_votes_even_on_a_threshold():
    X, y = spheres(60, Random(2), d=3, radius=1.6)
    model = boost(X, y, 80)
    for x in [*X, *([h.threshold] * 3 for h in model.stumps if h.threshold > -9)]:
        terms = [vote * h(x) for h, vote in zip(model.stumps, model.votes)]
        assert model.score(x) == math.fsum(terms) == model.staged_scores(x)[-1]
