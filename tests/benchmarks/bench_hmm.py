"""Decoding and learning: a casino that sometimes loads its die, and larger models."""

import math
from functools import partial
from random import Random

import minirl
from tests.benchmarks.harness import Growth, Race
from tests.hmm.examples import in_hmmlearn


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


def decode(hmm, steps):
    return partial(minirl.viterbi, hmm, minirl.sample_hmm(hmm, steps, Random(0))[1])


def against_hmmlearn(build):
    import numpy

    ours = decode(build(), 10_000)
    hmm, observations = ours.args

    def theirs():
        return in_hmmlearn(hmm).decode(numpy.array(observations).reshape(-1, 1))

    def compare(best, decoded):
        assert math.isclose(best.log_probability, decoded[0])

    return ours, theirs, compare


def smooth(steps):
    return partial(minirl.forward_backward, *decode(casino(), steps).args)


def twenty_steps(hmm, observations):
    for _ in range(20):
        hmm, _ = minirl.baum_welch_step(hmm, [observations])
    return hmm


def learning_race():
    guess, observations = dense(2), decode(casino(), 1000).args[1]
    column = [[o] for o in observations]

    def theirs():
        return in_hmmlearn(guess, n_iter=20, tol=-math.inf).fit(column)

    def compare(hmm, model):
        assert abs(model.transmat_ - hmm.transition).max() < 1e-8

    return partial(twenty_steps, guess, observations), theirs, compare


def race(name, build):
    prepare = partial(against_hmmlearn, build)
    return Race("Viterbi", f"{name}, 10,000 steps", "hmmlearn", prepare)


JOBS = [
    race("2 states", casino),
    race("20 states", partial(dense, 20)),
    Race("Baum-Welch", "2 states, 1,000 symbols, 20 steps", "hmmlearn", learning_race),
    Growth("forward_backward, 2 states", 10_000, "steps", smooth),
    Growth("viterbi, 2 states", 100_000, "steps", lambda n: decode(casino(), n)),
    Growth("viterbi, 20 states", 1000, "steps", lambda n: decode(dense(20), n)),
]
