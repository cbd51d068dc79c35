"""Decoding and learning: a casino that sometimes loads its die, and larger models."""

import math
from functools import partial
from itertools import chain, product
from random import Random

import minirl
from tests.benchmarks.harness import Growth, Race
from tests.hmm.examples import ALICE, FEVER, in_hmmlearn


def casino():
    dice = [[1 / 6] * 6, [0.1] * 5 + [0.5]]
    return minirl.HMM([0.5, 0.5], [[0.95, 0.05], [0.1, 0.9]], dice)


def dense(states):
    rng = Random(0)

    def row(size):
        weights = [rng.random() for _ in range(size)]
        return [weight / sum(weights) for weight in weights]

    transition = [row(states) for _ in range(states)]
    return minirl.HMM(row(states), transition, [row(6) for _ in range(states)])


def patient():
    return minirl.HMM(FEVER.start, FEVER.transition, FEVER.emission)


def channel(p=0.03):
    """Lesson 31's convolutional code. State 4a + 2b + c holds the bits a, b and c."""
    sent = [2 * (a ^ b ^ c) + (a ^ c) for a, b, c in product([0, 1], repeat=3)]
    chance = [(1 - p) ** 2, p * (1 - p), p**2]
    return minirl.HMM(
        [0.5 * (s < 2) for s in range(8)],
        [[0.5 * (s2 // 2 == s % 4) for s2 in range(8)] for s in range(8)],
        [[chance[(pair ^ o).bit_count()] for o in range(4)] for pair in sent],
    )


def drawn(build, steps):
    hmm = build()
    return hmm, minirl.sample_hmm(hmm, steps, Random(0))[1]


def rebuilt(hmm):
    """Both sides start from the three tables, and pay for checking them."""
    return minirl.HMM(hmm.start, hmm.transition, hmm.emission)


def column(observations):
    import numpy

    return numpy.array(observations).reshape(-1, 1)


def decoding(build, steps):
    hmm, seen = drawn(build, steps)

    def compare(best, decoded):
        assert math.isclose(best.log_probability, decoded[0])

    return (
        lambda: minirl.viterbi(rebuilt(hmm), seen),
        lambda: in_hmmlearn(hmm).decode(column(seen)),
        compare,
    )


def smoothing(build, steps):
    hmm, seen = drawn(build, steps)

    def compare(found, scored):
        assert math.isclose(found.log_likelihood, scored[0])
        assert abs(scored[1] - found.probabilities).max() < 1e-8

    return (
        lambda: minirl.forward_backward(rebuilt(hmm), seen),
        lambda: in_hmmlearn(hmm).score_samples(column(seen)),
        compare,
    )


def rolls():
    return dense(2), [drawn(casino, 1000)[1]]


def sentence():
    letters = sorted(set(ALICE))
    guess = minirl.random_hmm(2, len(letters), Random(0))
    return guess, [list(map(letters.index, ALICE))]


def short_runs():
    rng = Random(0)
    return dense(4), [minirl.sample_hmm(casino(), 15, rng)[1] for _ in range(30)]


def learning(problem, steps):
    guess, sequences = problem()

    def ours():
        hmm = rebuilt(guess)
        for _ in range(steps):
            hmm, _ = minirl.baum_welch_step(hmm, sequences)
        return hmm

    def theirs():
        model = in_hmmlearn(guess, n_iter=steps, tol=-math.inf)
        return model.fit(column([*chain(*sequences)]), list(map(len, sequences)))

    def compare(hmm, model):
        assert abs(model.transmat_ - hmm.transition).max() < 1e-8

    return ours, theirs, compare


def races(method, prepare, inputs):
    return [
        Race(method, name, "hmmlearn", partial(prepare, *arguments))
        for name, arguments in inputs.items()
    ]


def growth(name, function, build, steps):
    return Growth(name, steps, "steps", lambda n: partial(function, *drawn(build, n)))


SHORT = {"the patient, 3 steps": (patient, 3)}
CODE = {"convolutional code, 581 steps": (channel, 581)}
LONG = {"2 states, 10,000 steps": (casino, 10_000)}
LARGE = {"20 states, 10,000 steps": (partial(dense, 20), 10_000)}
LEARNING = {
    "2 states, 1,000 symbols, 20 steps": (rolls, 20),
    "2 states, a sentence of 292 letters, 100 steps": (sentence, 100),
    "4 states, 30 sequences of 15, 20 steps": (short_runs, 20),
}

JOBS = [
    *races("Viterbi", decoding, SHORT | CODE | LONG | LARGE),
    *races("Forward-backward", smoothing, SHORT | CODE | LONG),
    *races("Baum-Welch", learning, LEARNING),
    growth("forward_backward, 2 states", minirl.forward_backward, casino, 10_000),
    growth("viterbi, 2 states", minirl.viterbi, casino, 100_000),
    growth("viterbi, 20 states", minirl.viterbi, partial(dense, 20), 1000),
]
