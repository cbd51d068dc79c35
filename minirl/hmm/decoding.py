"""The most probable path through a hidden Markov model's states."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from minirl.hmm.model import HMM, check_observations, check_possible
from minirl.numerics.linear import Matrix, Vector, argmax
from minirl.numerics.records import short_repr

Arrivals = list[list[tuple[int, float]]]  # as `viterbi_step` describes
IMPOSSIBLE = -math.inf  # the logarithm of zero


@dataclass(frozen=True)
class ViterbiPath:
    """The most probable hidden states, and ln P(those states and the observations)."""

    path: list[Any]
    log_probability: float

    __repr__ = short_repr


def viterbi(hmm: HMM, observations: Iterable[Hashable]) -> ViterbiPath:
    """Return the sequence of hidden states that best explains the observations.

        score[0][s]  = ln start[s] + ln emission[s][o[0]]
        score[t][s2] = max_s (score[t-1][s] + ln transition[s][s2])
                       + ln emission[s2][o[t]]

    The time taken is the number of steps times the number of possible transitions.
    A tie goes to the lowest state. Observations that no path can give are refused.

    Examples:
        >>> sticky = [[0.9, 0.1], [0.1, 0.9]]
        >>> hmm = HMM([0.5, 0.5], sticky, [[0.6, 0.3, 0.1], [0.1, 0.4, 0.5]])
        >>> viterbi(hmm, [0, 2, 2])
        ViterbiPath(path=[1, 1, 1], log_probability=-4.593)
    """
    observations = check_observations("viterbi", hmm, observations)
    emitted, arrivals = log_emissions(hmm, observations), log_arrivals(hmm.transition)
    scores = [log(p) + log_p for p, log_p in zip(hmm.start, emitted[0])]
    pointers = []
    for shown in emitted[1:]:
        scores, came_from = viterbi_step(scores, arrivals, shown)
        pointers.append(came_from)
    if max(scores) == IMPOSSIBLE:
        check_possible(viterbi_trellis(hmm, observations)[0])  # raises, saying where
    path = [argmax(scores)]
    for came_from in reversed(pointers):
        path.append(came_from[path[-1]])
    return ViterbiPath([hmm.states[s] for s in reversed(path)], max(scores))


def viterbi_step(
    scores: Vector, arrivals: Arrivals, emitted: Vector
) -> tuple[list[float], tuple[int, ...]]:
    """Return the next column of scores, and the best state to come from for each.

    arrivals[s2] lists (s, ln transition[s][s2]) for each s that can lead to s2, and
    emitted[s2] is the log probability that s2 shows the symbol just seen.

    Examples:
        >>> viterbi_step([-1.0, -2.0], [[(0, -3.0), (1, -1.0)], []], [-0.5, -0.5])
        ([-3.5, -inf], (1, 0))
    """
    next_scores, came_from = [], []
    for s2, ways_in in enumerate(arrivals):
        best, source = IMPOSSIBLE, 0
        for s, log_p in ways_in:
            score = scores[s] + log_p
            if score > best:
                best, source = score, s
        next_scores.append(best + emitted[s2])
        came_from.append(source)
    return next_scores, tuple(came_from)


def viterbi_trellis(
    hmm: HMM, observations: Iterable[Hashable]
) -> tuple[list[list[float]], list[list[int]]]:
    """Return the working of `viterbi`, to inspect or draw: scores and back-pointers.

    scores[t][s] is the log probability of the best path that ends in state number s
    at step t, and pointers[t][s] is that path's state at step t - 1. pointers[0] is
    empty, and the pointer of a state whose score is -inf means nothing.

    Examples:
        >>> flip = HMM([1, 0], [[0, 1], [1, 0]], [[1], [1]])
        >>> viterbi_trellis(flip, [0, 0])
        ([[0.0, -inf], [-inf, 0.0]], [[], [0, 0]])
    """
    observations = check_observations("viterbi_trellis", hmm, observations)
    emitted, arrivals = log_emissions(hmm, observations), log_arrivals(hmm.transition)
    scores = [[log(p) + log_p for p, log_p in zip(hmm.start, emitted[0])]]
    pointers: list[list[int]] = [[]]
    for shown in emitted[1:]:
        column, came_from = viterbi_step(scores[-1], arrivals, shown)
        scores.append(column)
        pointers.append(list(came_from))
    return scores, pointers


def log(p: float) -> float:
    """Return ln p, which is minus infinity at 0."""
    return math.log(p) if p > 0 else IMPOSSIBLE


def log_arrivals(transition: Matrix) -> Arrivals:
    """List, for each s2, the pairs (s, ln transition[s][s2]) that are possible."""
    columns = zip(*transition)
    return [[(s, math.log(p)) for s, p in enumerate(ps) if p > 0] for ps in columns]


def log_emissions(hmm: HMM, observations: list[Any]) -> list[list[float]]:
    """Return, for each step, the log probability of its symbol under every state."""
    seen, number = set(observations), hmm.symbol_numbers
    logs = {o: [log(row[number[o]]) for row in hmm.emission] for o in seen}
    return [logs[o] for o in observations]
