"""The forward-backward algorithm: what all the observations say about each state."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from math import exp, log1p
from typing import Any

from minirl.hmm.decoding import IMPOSSIBLE, Arrivals, log, log_arrivals, log_emissions
from minirl.hmm.model import HMM, check_observations, check_possible
from minirl.numerics.linear import Matrix, Vector, argmax, transpose
from minirl.numerics.records import short_repr


@dataclass(frozen=True)
class StateProbabilities:
    """What a whole sequence of observations says about the hidden states.

    Attributes:
        probabilities: probabilities[t][s] is the chance of state number s at step t.
        moves: moves[s][s2] is the expected number of moves from s to s2.
        log_likelihood: ln P(the observations), summed over every path.
        states: The states' names, in the order of their numbers.
    """

    probabilities: list[list[float]]
    moves: list[list[float]] = field(repr=False)
    log_likelihood: float
    states: list[Any] = field(repr=False)

    __repr__ = short_repr

    @property
    def likeliest(self) -> list[Any]:
        """The likeliest state at each step. Together they need not be a path."""
        return [self.states[argmax(row)] for row in self.probabilities]


def forward_backward(hmm: HMM, observations: Iterable[Hashable]) -> StateProbabilities:
    """Return each state's probability at each step, given all the observations.

        f[t][s2] = emission[s2][o[t]] * sum_s f[t-1][s] * transition[s][s2]
        a[t][s]  = emission[s][o[t]] * sum_s2 transition[s][s2] * a[t+1][s2]
        P(s at t, then s2) = f[t][s] * transition[s][s2] * a[t+1][s2] / P(o)

    It works in logarithms, so nothing underflows. Observations that no path can give
    are refused.

    Examples:
        >>> sticky = [[0.9, 0.1], [0.1, 0.9]]
        >>> hmm = HMM([0.5, 0.5], sticky, [[0.6, 0.4], [0.2, 0.8]])
        >>> found = forward_backward(hmm, [0, 1])
        >>> [round(p, 4) for p in found.probabilities[0]], found.likeliest
        ([0.6346, 0.3654], [0, 0])
    """
    observations = check_observations("forward_backward", hmm, observations)
    emitted = log_emissions(hmm, observations)
    arrivals = log_arrivals(hmm.transition)
    departures = log_arrivals(transpose(hmm.transition))
    forward = sum_paths([log(p) for p in hmm.start], arrivals, emitted)
    check_possible(forward)
    ahead = sum_paths([0.0] * len(hmm.states), departures, emitted[::-1])[::-1]
    top = max(forward[-1])
    total = top + log(sum([exp(f - top) for f in forward[-1]]))
    zeros = [0.0] * len(hmm.states)
    chances, moves = [zeros.copy() for _ in emitted], [zeros.copy() for _ in zeros]
    for s, ways_out in enumerate(departures):
        for s2, log_p in ways_out:
            count = 0.0
            for p, f, a in zip(chances, forward, ahead[1:]):
                move = exp(f[s] + log_p + a[s2] - total)
                p[s] += move
                count += move
            moves[s][s2] = count
    chances[-1] = [exp(f - total) for f in forward[-1]]
    return StateProbabilities(chances, moves, total, list(hmm.states))


def sum_paths(start: Vector, arrivals: Arrivals, emitted: Matrix) -> list[list[float]]:
    """Return, for each step and state, ln of the summed chances of all paths to it.

    This is the forward algorithm. Its arguments are logarithms, as in `viterbi_step`.

    Examples:
        >>> sum_paths([0.0, 0.0], [[(0, 0.0), (1, 0.0)], []], [[0.0, 0.0]] * 2)
        [[0.0, 0.0], [0.6931471805599453, -inf]]
    """
    trellis = [[a + b for a, b in zip(start, emitted[0])]]
    for shown in emitted[1:]:
        last, column = trellis[-1], []
        for s2, ways_in in enumerate(arrivals):
            total = IMPOSSIBLE
            for s, log_p in ways_in:
                term = last[s] + log_p
                if term > total:
                    total, term = term, total
                if term > IMPOSSIBLE:
                    total += log1p(exp(term - total))
            column.append(total + shown[s2])
        trellis.append(column)
    return trellis
