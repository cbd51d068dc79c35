import dataclasses
import itertools
import math
from collections import Counter
from random import Random

import pytest

from minirl import HMM, sample_hmm, viterbi, viterbi_trellis
from tests.hmm.examples import FEVER, ONE_WAY, STICKY, distribution, probability


def test_equals_brute_force_with_zeros_and_ties():
    rng, refused = Random(0), 0
    for _ in range(400):
        n, m = rng.randint(1, 4), rng.randint(1, 3)
        hmm = HMM(
            distribution(n, rng),
            [distribution(n, rng) for _ in range(n)],
            [distribution(m, rng) for _ in range(n)],
        )
        seen = [rng.randrange(m) for _ in range(rng.randint(1, 5))]
        paths = itertools.product(range(n), repeat=len(seen))
        best = max(probability(hmm, path, seen) for path in paths)
        if best == 0:
            refused += 1
            with pytest.raises(ValueError, match="no path"):
                viterbi(hmm, seen)
        else:
            found = viterbi(hmm, seen)
            assert probability(hmm, found.path, seen) == pytest.approx(best)
            assert math.exp(found.log_probability) == pytest.approx(best)
    assert 0 < refused < 200


def test_the_published_fever_trellis():
    seen = ["normal", "cold", "dizzy"]
    scores, pointers = viterbi_trellis(FEVER, seen)
    chances = [math.exp(score) for column in scores for score in column]
    assert chances == pytest.approx([0.3, 0.04, 0.084, 0.027, 0.00588, 0.01512])
    assert pointers == [[], [0, 0], [0, 0]]
    assert viterbi(FEVER, seen).path == ["healthy", "healthy", "fever"]
    paths = itertools.product(range(2), repeat=3)
    assert sum(probability(FEVER, p, [0, 1, 2]) for p in paths) == pytest.approx(
        0.03628
    )


def test_later_evidence_overturns_the_best_first_state():
    found = viterbi(STICKY, [0, 2, 2])
    assert (found.path, viterbi(STICKY, [0]).path) == ([1, 1, 1], [0])
    assert math.exp(found.log_probability) == pytest.approx(0.010125)


def test_zeros_rule_paths_out():
    assert viterbi(ONE_WAY, [0, 0, 1]).log_probability == pytest.approx(math.log(0.25))


def test_a_tie_goes_to_the_lowest_state():
    even = [[0.5, 0.5], [0.5, 0.5]]
    assert viterbi(HMM([0.5, 0.5], even, even), [1, 0, 1]).path == [0, 0, 0]


def test_a_million_steps_do_not_underflow():
    half = 500_000
    found = viterbi(STICKY, [0] * half + [2] * half)
    assert found.path == [0] * half + [1] * half
    exact = math.log(0.5 * 0.1) + half * math.log(0.6 * 0.5)
    exact += (2 * half - 2) * math.log(0.9)
    assert found.log_probability == pytest.approx(exact, rel=1e-10)


def test_names_can_be_letters_or_numbers_in_any_order():
    matrices = ONE_WAY.start, ONE_WAY.transition, ONE_WAY.emission
    assert viterbi(HMM(*matrices, "xy", "ab"), "aab").path == ["x", "x", "y"]
    assert viterbi(HMM(*matrices, [7, 0], [1, 0]), iter([1, 0])).path == [7, 0]


def test_samples_follow_the_model():
    states, symbols = sample_hmm(FEVER, 20_000, Random(0))
    feverish = states.count("fever")
    assert feverish / 20_000 == pytest.approx(3 / 7, abs=0.02)
    dizzy = Counter(zip(states, symbols))["fever", "dizzy"]
    assert dizzy / feverish == pytest.approx(0.6, abs=0.02)


@pytest.mark.parametrize(
    ("observations", "message"),
    [
        ([0, 1, 0], "as far as position 2"),
        ([1], "as far as position 0"),
        ([0, 2], "position 1 is 2, but the symbols are 0, 1"),
        ([-1], "position 0 is -1"),
        ([0, math.nan], "position 1 is nan"),
        ([[0]], r"position 0 is \[0\]"),
        ([], "observations is empty"),
    ],
)
def test_bad_observations_are_named(observations, message):
    with pytest.raises(ValueError, match=message):
        viterbi(ONE_WAY, observations)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start": [0.5, 0.4]}, "start: the probabilities sum to 0.9"),
        ({"transition": [[1, 0]]}, "transition has 1 entry, but needs 2"),
        ({"transition": [[1, 0], [2, -1]]}, r"transition\[1\]: the probability -1"),
        ({"emission": [[1, 0], [1]]}, r"emission\[1\] has 1 entry, but needs 2"),
        ({"emission": [[1, 0], [math.nan, 1]]}, r"emission\[1\]\[0\] must be finite"),
        ({"states": ["a", "a"]}, r"states\[1\] repeats the name 'a'"),
        ({"states": [["a"], "b"]}, r"states\[0\] must be hashable"),
        ({"symbols": "abc"}, "symbols has 3 entries, but needs 2"),
    ],
)
def test_a_bad_model_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        dataclasses.replace(ONE_WAY, **change)


def test_a_seed_is_not_a_generator():
    with pytest.raises(ValueError, match="rng must be a generator"):
        sample_hmm(HMM([1], [[1]], [[1]]), 3, 0)


def test_probabilities_printed_to_three_places_are_accepted():
    thirds = [0.333] * 3
    best = viterbi(HMM(thirds, [thirds] * 3, [thirds] * 3), [0, 1])
    assert best.log_probability == pytest.approx(4 * math.log(1 / 3))


def test_arguments_in_the_wrong_order_are_named():
    with pytest.raises(ValueError, match="wrong order: call viterbi"):
        viterbi([0], HMM([1], [[1]], [[1]]))


def test_symbols_that_are_renamed_in_place_are_read_by_their_new_names():
    hmm = HMM([0.5, 0.5], [[0.5, 0.5]] * 2, [[1, 0], [0, 1]], symbols="ab")
    assert viterbi(hmm, "a").path == [0]
    hmm.symbols.reverse()
    assert viterbi(hmm, "a").path == [1]
