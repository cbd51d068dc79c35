"""Contracts for hidden Markov models."""

import math
from random import Random

from minirl import hmm
from minirl.conformance.contract import (
    Cases,
    Contract,
    Json,
    Replay,
    recorded_uniforms,
)
from minirl.hmm import counting, decoding, estimation, smoothing
from minirl.numerics.checks import check_vector


def viterbi_step(scores: Json, transition: Json, shown: Json) -> Json:
    """Return {scores, pointers}: the next column of the trellis, in natural logs.

    The new scores[s2] is the largest of scores[s] + ln transition[s][s2], plus
    ln shown[s2], the chance that s2 shows the symbol just seen. pointers[s2] is the s
    that gives the largest, the lowest on a tie. No probability here is zero.
    """
    arrivals = [list(enumerate(map(math.log, column))) for column in zip(*transition)]
    column, pointers = decoding.viterbi_step(
        scores, arrivals, [math.log(p) for p in shown]
    )
    return {"scores": column, "pointers": pointers}


def viterbi(start: Json, transition: Json, emission: Json, observations: Json) -> Json:
    """Return {path, log_probability}: the most probable states, numbered from 0.

    transition[s][s2] and emission[s][o] are probabilities, and may be zero.
    log_probability is the natural log of P(path and observations). Refuse an unknown
    symbol, no observations at all, and observations that no path can give.
    """
    best = hmm.viterbi(hmm.HMM(start, transition, emission), observations)
    return {"path": best.path, "log_probability": best.log_probability}


def sample_hmm(
    start: Json, transition: Json, emission: Json, steps: int, uniforms: Json
) -> Json:
    """Return [states, symbols]. Each step draws both by weighted_index, state first."""
    return hmm.sample_hmm(hmm.HMM(start, transition, emission), steps, Replay(uniforms))


def count_hmm(sequences: Json, smoothing: float, unknown: Json) -> Json:
    """Return {states, symbols, start, transition, emission}, counted from sequences.

    A sequence lists [symbol, state] pairs. States and symbols are listed as first met.
    Unless it is null, `unknown` is one more symbol, put last: a symbol that occurs once
    in all the sequences is counted both as itself and as `unknown`. Add `smoothing` to
    every count, and divide each row by its sum. Refuse a row whose sum is 0.
    """
    counted = counting.count_hmm(sequences, smoothing=smoothing, unknown=unknown)
    names = "states", "symbols", "start", "transition", "emission"
    return {name: getattr(counted, name) for name in names}


def forward_backward(
    start: Json, transition: Json, emission: Json, observations: Json
) -> Json:
    """Return {probabilities, log_likelihood}, given all the observations.

    probabilities[t][s] is the chance of state s at step t, and log_likelihood is the
    natural log of P(observations). Probabilities may be zero, and sequences long.
    Refuse observations that no path can give.
    """
    found = smoothing.forward_backward(
        hmm.HMM(start, transition, emission), observations
    )
    return {
        "probabilities": found.probabilities,
        "log_likelihood": found.log_likelihood,
    }


def baum_welch_step(
    start: Json, transition: Json, emission: Json, sequences: Json
) -> Json:
    """Return {start, transition, emission} after one step of Baum-Welch.

    Add up the expected starts, moves and emissions over all the sequences, and divide
    each row by its sum. A row whose sum is 0 stays as it was.
    """
    better, _ = estimation.baum_welch_step(
        hmm.HMM(start, transition, emission), sequences
    )
    return _tables(better)


def baum_welch(start: Json, transition: Json, emission: Json, sequences: Json) -> Json:
    """Return the {start, transition, emission} on which baum_welch_step settles.

    Stop when a step has old * (new / old)^1000 <= old + 0.001 for every probability
    above 0. Refuse a guess that stays the same when two states are exchanged.
    """
    return _tables(
        estimation.baum_welch(hmm.HMM(start, transition, emission), sequences).hmm
    )


def random_hmm(states: int, symbols: int, uniforms: Json) -> Json:
    """Return {start, transition, emission}, drawn in that order, row by row.

    Each entry is 1 - u, and each row is then divided by its sum.
    """
    return _tables(estimation.random_hmm(states, symbols, Replay(uniforms)))


def _tables(model: hmm.HMM) -> Json:
    return {name: getattr(model, name) for name in ("start", "transition", "emission")}


def _earned(
    answer: Json, start: Json, transition: Json, emission: Json, observations: Json
) -> Json:
    """Paths may tie, so a path is judged by the log probability that it earns."""
    path = check_vector(answer["path"], "path", len(observations))
    earned, chances = 0.0, start
    for t, (state, symbol) in enumerate(zip(path, observations)):
        if state not in range(len(start)):  # 1 may be written 1.0
            raise ValueError(f"path[{t}] is not a state")
        s = int(state)
        if chances[s] * emission[s][symbol] == 0:
            raise ValueError(f"the path is impossible at position {t}")
        earned += math.log(chances[s] * emission[s][symbol])
        chances = transition[s]
    return {"earned by the path": earned, "log_probability": answer["log_probability"]}


FEVER = [0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], [[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]]
STICKY = [0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], [[0.6, 0.3, 0.1], [0.1, 0.4, 0.5]]
ONE_WAY = [1.0, 0.0], [[0.5, 0.5], [0.0, 1.0]], [[1.0, 0.0], [0.0, 1.0]]
EVEN = [[0.5, 0.5], [0.5, 0.5]]
RING = (
    [0.2, 0.3, 0.5],
    [[0.6, 0.3, 0.1], [0.0, 0.7, 0.3], [0.45, 0.05, 0.5]],
    [[0.5, 0.3, 0.1, 0.1], [0.1, 0.4, 0.4, 0.1], [0.2, 0.0, 0.3, 0.5]],
)


def _step_cases() -> Cases:
    return {
        "one state": ([-1.0], [[1.0]], [0.5]),
        "rows are where a move starts": ([-1.2, -3.2], FEVER[1], [0.4, 0.3]),
        "each state has its own pointer": ([-1.0, -1.5], STICKY[1], [0.1, 0.5]),
        "a tie": ([-2.0, -2.0], EVEN, [0.25, 0.5]),
        "hardening: scores too low to exponentiate": (
            [-2001.0, -2000.0],
            FEVER[1],
            [0.1, 0.6],
        ),
    }


def _viterbi_cases() -> Cases:
    long = hmm.sample_hmm(hmm.HMM(*RING), 700, Random(0))[1]
    return {
        "one observation": (*FEVER, [2]),
        "healthy, healthy, fever": (*FEVER, [0, 1, 2]),
        "the best state at each step is not the best path": (*STICKY, [0, 2, 2]),
        "zeros": (*ONE_WAY, [0, 0, 1]),
        "every path ties": ([0.5, 0.5], EVEN, EVEN, [0, 1, 0]),
        "three states": (*RING, long[:12]),
        "hardening: a product of probabilities would underflow": (*RING, long),
        "refused: no path fits": (*ONE_WAY, [0, 1, 0]),
        "refused: a symbol too large": (*ONE_WAY, [0, 2]),
        "refused: a negative symbol": (*ONE_WAY, [0, -1]),
        "refused: no observations": (*ONE_WAY, []),
    }


def _sample_cases() -> Cases:
    return {
        "one step": (*FEVER, 1, [0.7, 0.2]),
        "the state is drawn first, then its symbol": (*FEVER, 2, [0.1, 0.95, 0.8, 0.3]),
        "twenty steps": (*RING, 20, recorded_uniforms(40)),
    }


def _count_cases() -> Cases:
    tagged = [
        [["dogs", "N"], ["fish", "V"]],
        [["fish", "N"], ["eat", "V"], ["fish", "N"]],
    ]
    return {
        "plain frequencies": (tagged, 0.0, None),
        "add one": (tagged, 1.0, None),
        "symbols seen once stand for unknown ones": (tagged, 0.1, "?"),
        "refused: nothing follows a state": (tagged[:1], 0.0, None),
    }


def _smoothing_cases() -> Cases:
    long = hmm.sample_hmm(hmm.HMM(*RING), 700, Random(0))[1]
    coins = [0.5, 0.5], [[1.0, 0.0], [0.0, 1.0]], [[0.999999, 1e-6], [1e-6, 0.999999]]
    return {
        "one observation": (*FEVER, [2]),
        "rows are where a move starts": (*FEVER, [0, 1, 2]),
        "later symbols count": (*STICKY, [0, 2, 2]),
        "zeros": (*ONE_WAY, [0, 0, 1]),
        "hardening: a product of probabilities would underflow": (*RING, long),
        "hardening: rescaling each column would lose a state": (
            *coins,
            [0] * 60 + [1] * 61,
        ),
        "refused: no path fits": (*ONE_WAY, [0, 1, 0]),
    }


def _em_step_cases() -> Cases:
    return {
        "one state counts its symbols": ([1.0], [[1.0]], [[0.5, 0.5]], [[0, 0, 1]]),
        "the last step has no move": (*FEVER, [[0, 1, 2]]),
        "no move joins two sequences": (*FEVER, [[0, 1, 2, 2], [2], [1, 0]]),
        "zeros stay zero": (*RING, [[0, 1, 2, 3, 3, 0, 1]]),
        "hardening: a state that is never visited": (*ONE_WAY, [[0, 0]]),
    }


def _em_cases() -> Cases:
    runs = [[0, 0, 1, 0, 0, 2, 2, 1, 2, 2], [2, 2, 2, 1, 0, 0, 1, 0], [0, 1, 0, 2, 2]]
    faint = FEVER[0], FEVER[1], [[0.5, 0.5, 1e-30], [0.1, 0.3, 0.6]]
    return {
        "three sequences": (*FEVER, runs),
        "hardening: a tiny probability is still growing": (
            *faint,
            [*runs, [0, 0, 0, 2, 0, 0, 0]],
        ),
        "refused: the states are alike": ([0.5, 0.5], EVEN, EVEN, [[0, 0, 1]]),
    }


def _guess_cases() -> Cases:
    return {
        "one of each": (1, 1, [0.5, 0.0, 0.9]),
        "three states and one symbol": (3, 1, recorded_uniforms(15, 1)),
        "two states and three symbols": (2, 3, recorded_uniforms(12)),
    }


CONTRACTS = [
    Contract(viterbi_step, 31, _step_cases),
    Contract(viterbi, 31, _viterbi_cases, essence=_earned),
    Contract(sample_hmm, 31, _sample_cases),
    Contract(count_hmm, 31, _count_cases),
    Contract(forward_backward, 39, _smoothing_cases),
    Contract(baum_welch_step, 39, _em_step_cases),
    Contract(baum_welch, 39, _em_cases, tolerance=1e-4),
    Contract(random_hmm, 39, _guess_cases),
]
