"""Small models, and the sums over every path that the algorithms must equal."""

from minirl import HMM

FEVER = HMM(
    [0.6, 0.4],
    [[0.7, 0.3], [0.4, 0.6]],
    [[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]],
    states=["healthy", "fever"],
    symbols=["normal", "cold", "dizzy"],
)
STICKY = HMM([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], [[0.6, 0.3, 0.1], [0.1, 0.4, 0.5]])
ONE_WAY = HMM([1, 0], [[0.5, 0.5], [0, 1]], [[1, 0], [0, 1]])
ALICE = (
    "alice was beginning to get very tired of sitting by her sister on "
    "the bank and of having nothing to do once or twice she had peeped "
    "into the book her sister was reading but it had no pictures or "
    "conversations in it and what is the use of a book thought alice "
    "without pictures or conversations"
)


def probability(hmm, path, observations):
    p, chances = 1.0, hmm.start
    for s, symbol in zip(path, observations):
        p *= chances[s] * hmm.emission[s][symbol]
        chances = hmm.transition[s]
    return p


def distribution(size, rng):
    weights = [rng.choice([0, 1, rng.random()]) for _ in range(size)]
    weights[rng.randrange(size)] = 1
    return [weight / sum(weights) for weight in weights]


def in_hmmlearn(hmm, **options):
    import numpy
    from hmmlearn.hmm import CategoricalHMM

    model = CategoricalHMM(len(hmm.start), init_params="", **options)
    model.startprob_ = numpy.array(hmm.start)
    model.transmat_ = numpy.array(hmm.transition)
    model.emissionprob_ = numpy.array(hmm.emission)
    return model
