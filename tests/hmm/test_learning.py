import copy
import itertools
import math
from random import Random

import pytest

from minirl import (
    HMM,
    ConvergenceError,
    baum_welch,
    baum_welch_step,
    count_hmm,
    forward_backward,
    random_hmm,
    sample_hmm,
)
from tests.hmm.examples import (
    ALICE,
    FEVER,
    ONE_WAY,
    STICKY,
    distribution,
    in_hmmlearn,
    probability,
)


def flat(*tables):
    return [p for table in tables for row in table for p in row]


def tables(hmm):
    return flat([hmm.start], hmm.transition, hmm.emission)


def test_equals_the_sum_over_all_paths():
    rng = Random(0)
    for _ in range(300):
        n, m = rng.randint(1, 3), rng.randint(1, 3)
        rows = [distribution(size, rng) for size in [n] * (n + 1) + [m] * n]
        hmm = HMM(rows[0], rows[1 : n + 1], rows[n + 1 :])
        seen = sample_hmm(hmm, rng.randint(1, 5), rng)[1]
        paths = list(itertools.product(range(n), repeat=len(seen)))
        total = sum(probability(hmm, path, seen) for path in paths)
        visits, moves = [[0] * n for _ in seen], [[0] * n for _ in range(n)]
        shown = [[0] * m for _ in range(n)]
        for path in paths:
            p = probability(hmm, path, seen) / total
            for t, s in enumerate(path):
                visits[t][s] += p
                shown[s][seen[t]] += p
            for s, s2 in itertools.pairwise(path):
                moves[s][s2] += p
        found = forward_backward(hmm, seen)
        assert math.exp(found.log_likelihood) == pytest.approx(total)
        assert flat(found.probabilities, found.moves) == pytest.approx(
            flat(visits, moves)
        )
        counts = zip([visits[0], *moves, *shown], rows)
        shares = [
            [c / sum(new) for c in new] if any(new) else old for new, old in counts
        ]
        assert tables(baum_welch_step(hmm, [seen])[0]) == pytest.approx(flat(shares))


def test_a_state_that_falls_below_the_smallest_float_can_still_win():
    coins = HMM([0.5, 0.5], [[1, 0], [0, 1]], [[0.9, 0.1], [0.1, 0.9]])
    found = forward_backward(coins, [0] * 1000 + [1] * 1001)
    assert flat(found.probabilities) == pytest.approx([0.1, 0.9] * 2001)


def test_the_likelihood_never_falls():
    for seed in range(20):
        rng = Random(seed)
        sequences = [sample_hmm(STICKY, length, rng)[1] for length in (1, 8, 20)]
        learned = baum_welch(random_hmm(3, 3, rng), sequences, tol=0.5)
        history = learned.log_likelihoods
        assert all(b >= a - 1e-9 for a, b in itertools.pairwise(history))
        earned = sum(forward_backward(learned.hmm, o).log_likelihood for o in sequences)
        assert (
            history[0] < history[-1] == learned.log_likelihood == pytest.approx(earned)
        )


@pytest.mark.parametrize("seed", range(3))
def test_recovers_the_model_that_drew_the_data(seed):
    rng = Random(seed)
    sequences = [sample_hmm(STICKY, 50, rng)[1] for _ in range(40)]
    guess = HMM(FEVER.start, FEVER.transition, FEVER.emission)
    hmm = baum_welch(guess, sequences, tol=0.5).hmm
    truth = flat(STICKY.transition, STICKY.emission)
    assert flat(hmm.transition, hmm.emission) == pytest.approx(truth, abs=0.08)


def test_a_tiny_but_growing_probability_is_not_taken_for_settled():
    guess = HMM([1, 1e-30], [[1, 0], [0, 1]], [[0.5, 0.5], [0.99, 0.01]])
    learned = baum_welch(guess, [[0] * 8 + [1], [1] * 8 + [0]])
    assert learned.hmm.start == pytest.approx([0.5, 0.5], abs=1e-3)


def test_names_and_unknown_symbols_survive_and_the_input_is_untouched():
    tagger = count_hmm([[("dogs", "noun"), ("bark", "verb")]])
    sequences = [["dogs", "purr"], ["dogs", "bark"]]
    before = copy.deepcopy((tagger, sequences))
    learned = baum_welch(tagger, map(iter, sequences)).hmm
    assert forward_backward(learned, ["dogs", "howl"]).likeliest == ["noun", "verb"]
    assert (tagger, sequences) == before
    with pytest.raises(ValueError, match=r"write \[observations\]"):
        baum_welch(tagger, sequences[0])


@pytest.mark.parametrize(
    ("hmm", "sequences", "message"),
    [
        (STICKY, [0, 1, 2], "list of sequences"),
        (random_hmm(2, "ab", Random(0)), "abba", "list of sequences"),
        (STICKY, [], "sequences"),
        (STICKY, [[0], []], r"sequences\[1\]"),
        (STICKY, [[0], [1, 3]], r"sequences\[1\].*position 1"),
        (ONE_WAY, [[0], [0, 1, 0]], r"sequences\[1\].*position 2"),
        (HMM([0.5] * 2, STICKY.transition, [[0.3, 0.7]] * 2), [[0, 1]], "alike"),
        ([[0, 1]], STICKY, "wrong order"),
    ],
)
def test_refusals(hmm, sequences, message):
    with pytest.raises(ValueError, match=message):
        baum_welch(hmm, sequences)


def test_impossible_observations_and_too_few_steps_raise():
    with pytest.raises(ValueError, match="position 2"):
        forward_backward(ONE_WAY, [0, 1, 0, 0])
    with pytest.raises(ConvergenceError):
        baum_welch(STICKY, [[0, 1, 2, 2, 0]], max_iterations=2)


def test_agrees_with_hmmlearn():
    pytest.importorskip("hmmlearn")
    rng = Random(0)
    sequences = [sample_hmm(STICKY, length, rng)[1] for length in (300, 1, 40)]
    column, hmm = [[o] for o in flat(sequences)], random_hmm(3, 3, rng)
    peer = in_hmmlearn(hmm, n_iter=15, tol=-math.inf)
    total, chances = peer.score_samples(column[:300])
    found = forward_backward(hmm, sequences[0])
    assert found.log_likelihood == pytest.approx(total)
    assert flat(found.probabilities) == pytest.approx(flat(chances))
    peer.fit(column, list(map(len, sequences)))
    for _ in range(15):
        hmm, _ = baum_welch_step(hmm, sequences)
    theirs = flat([peer.startprob_], peer.transmat_, peer.emissionprob_)
    assert tables(hmm) == pytest.approx(theirs)


@pytest.mark.parametrize("seed", [1, 2])
def test_the_most_likely_of_twenty_guesses_finds_vowels_as_in_lesson_39(seed):
    letters, rng, runs = sorted(set(ALICE)), Random(seed), []
    for _ in range(20):
        hmm = random_hmm(2, letters, rng)
        for _ in range(100):
            hmm, log_likelihood = baum_welch_step(hmm, [ALICE])
        runs.append((log_likelihood, hmm.emission))
    side = {c: p > q for c, p, q in zip(letters, *max(runs)[1], strict=True)}
    # The lesson says that the o sometimes strays.
    assert {side[c] for c in " aeiu"} == {not side[c] for c in "bcdgprstvw"}
    assert len({side[c] for c in " aeiu"}) == 1
