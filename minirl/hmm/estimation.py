"""Learning a hidden Markov model from sequences whose states are never seen."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, combinations
from typing import Any

from minirl.hmm.decoding import viterbi
from minirl.hmm.model import HMM, check_observations, divide_by_sum
from minirl.hmm.smoothing import forward_backward
from minirl.hmm.tables import spelled
from minirl.numerics.checks import check_integer, check_list, check_positive
from minirl.numerics.errors import ConvergenceError
from minirl.numerics.linear import Matrix, add_scaled
from minirl.numerics.order import check_order
from minirl.numerics.records import short_repr
from minirl.numerics.sampling import Rng, check_rng

HORIZON = 1000  # how many steps ahead the test for settling looks

Sequences = Iterable[Iterable[Hashable]]  # several sequences of symbols


@dataclass(frozen=True)
class LearnedHMM:
    """The model that `baum_welch` settled on, and how it got there.

    Attributes:
        hmm: The model, with the names of the first guess.
        log_likelihood: ln P(all the sequences) under it.
        log_likelihoods: The same after 0, 1, 2, ... steps. It never falls.
    """

    hmm: HMM
    log_likelihood: float
    log_likelihoods: list[float] = field(repr=False)

    __repr__ = short_repr


def baum_welch(
    hmm: HMM, sequences: Sequences, *, tol: float = 1e-3, max_iterations: int = 10_000
) -> LearnedHMM:
    """Repeat `baum_welch_step` from the guess `hmm`, until the tables stop changing.

    It stops when no probability, growing at its present rate for another 1,000 steps,
    would gain more than `tol`. After `max_iterations` it raises `ConvergenceError`.

    The method climbs to a local maximum of the likelihood, so try several guesses
    from `random_hmm`, and keep the best. A probability of 0 stays 0. A guess with two
    interchangeable states is refused, since no step could tell them apart.

    Examples:
        >>> even = [[0.5, 0.5], [0.5, 0.5]]
        >>> guess = HMM([0.5, 0.5], even, [[0.6, 0.4], [0.4, 0.6]], symbols="ab")
        >>> learned = baum_welch(guess, ["abababab", "baba"]).hmm
        >>> [[round(p, 3) for p in row] for row in learned.transition]
        [[0.0, 1.0], [1.0, 0.0]]
    """
    sequences = _check_learning(hmm, sequences, tol, max_iterations)
    history = []
    for _ in range(max_iterations):
        better, log_likelihood = baum_welch_step(hmm, sequences)
        history.append(log_likelihood)
        if settled(hmm, better, tol):
            return LearnedHMM(hmm, log_likelihood, history)
        hmm = better
    raise ConvergenceError(
        f"the tables were still changing after {max_iterations} steps. Raise tol or "
        "max_iterations, or call baum_welch_step for a fixed number of steps."
    )


def baum_welch_step(hmm: HMM, sequences: Sequences) -> tuple[HMM, float]:
    """Return the model after one step of EM, and the log likelihood of the one before.

        transition[s][s2] = E[moves from s to s2] / E[moves from s]
        emission[s][o]    = E[times that s shows o] / E[visits to s]

    The start is counted likewise. A row with nothing to count stays as it was.

    Examples:
        >>> coin = HMM([1], [[1]], [[0.5, 0.5]], symbols="HT")
        >>> better, log_likelihood = baum_welch_step(coin, ["HHT", "H"])
        >>> better.emission, round(log_likelihood, 3)
        ([[0.75, 0.25]], -2.773)
    """
    sequences = _check_sequences("baum_welch_step", hmm, sequences)
    starts, log_likelihood, number = [0.0] * len(hmm.states), 0.0, hmm.symbol_numbers
    moves = [[0.0] * len(hmm.states) for _ in hmm.states]
    shown = [[0.0] * len(hmm.symbols) for _ in hmm.states]
    for observations in sequences:
        found = forward_backward(hmm, observations)
        log_likelihood += found.log_likelihood
        starts = add_scaled(starts, 1.0, found.probabilities[0])
        moves = [add_scaled(old, 1.0, new) for old, new in zip(moves, found.moves)]
        for symbol, chances in zip(observations, found.probabilities):
            o = number[symbol]
            for s, p in enumerate(chances):
                shown[s][o] += p
    start = divide_by_sum(starts)
    transition = frequencies(moves, hmm.transition)
    emission = frequencies(shown, hmm.emission)
    better = replace(hmm, start=start, transition=transition, emission=emission)
    return better, log_likelihood


def frequencies(counts: Matrix, old: Matrix) -> Matrix:
    """Divide each row of counts by its sum, or keep the old row if that is 0."""
    return [divide_by_sum(row) if any(row) else kept for row, kept in zip(counts, old)]


def settled(hmm: HMM, better: HMM, tol: float) -> bool:
    """Say whether old * (new / old)^HORIZON <= old + tol for every probability."""
    tables = [chain(m.start, *m.transition, *m.emission) for m in (hmm, better)]
    pairs = [(old, new) for old, new in zip(*tables) if old]
    return all(new / old <= (1 + tol / old) ** (1 / HORIZON) for old, new in pairs)


def random_hmm(
    states: int | Sequence[Any], symbols: int | Sequence[Any], rng: Rng
) -> HMM:
    """Return a first guess for `baum_welch`, given the names or how many there are.

    Each entry is drawn as 1 - u, and each row is divided by its sum. The start comes
    first, then the transitions and the emissions, row by row.

    Examples:
        >>> from random import Random
        >>> guess = random_hmm(2, "ACGT", Random(0))
        >>> guess.states, [round(p, 2) for p in guess.start]
        ([0, 1], [0.39, 0.61])
    """
    check_rng(rng)
    states, symbols = _check_names(states, "states"), _check_names(symbols, "symbols")

    def row(names: Sequence[Any]) -> list[float]:
        return divide_by_sum([1 - rng.random() for _ in names])

    start, transition = row(states), [row(states) for _ in states]
    return HMM(start, transition, [row(symbols) for _ in states], states, symbols)


def _check_names(given: Any, name: str) -> list[Any]:
    if hasattr(given, "__len__"):
        return check_list(spelled(given), name)
    return list(range(check_integer(given, name, 1)))


def _check_sequences(function: str, hmm: HMM, sequences: Any) -> list[list[Any]]:
    check_order(function, hmm=hmm, sequences=sequences)
    listed, known = check_list(spelled(sequences), "sequences"), hmm.symbol_numbers
    named = [x for x in listed if isinstance(x, str | int) and x in known]
    # One letter may be a short sequence among longer ones, but a word is a symbol.
    if len(named) == len(listed) or any(len(str(x)) > 1 for x in named):
        raise ValueError("sequences must be a list of sequences: write [observations]")
    return _check_each(partial(check_observations, function), hmm, listed)


def _check_each(check: Callable[..., Any], hmm: HMM, sequences: list[Any]) -> list[Any]:
    answers = []
    for i, observations in enumerate(sequences):
        try:
            answers.append(check(hmm, observations))
        except ValueError as error:
            raise ValueError(f"sequences[{i}]: {error}") from None
    return answers


def _check_learning(hmm: HMM, sequences: Any, tol: float, steps: int) -> list[Any]:
    clean = _check_sequences("baum_welch", hmm, sequences)
    check_positive(tol, "tol")
    check_integer(steps, "max_iterations", 1)
    _check_each(viterbi, hmm, clean)  # which refuses a sequence that no path can give
    P, every = hmm.transition, range(len(hmm.states))
    for a, b in combinations(every, 2):
        if hmm.emission[a] == hmm.emission[b] and hmm.start[a] == hmm.start[b]:
            swap = [{a: b, b: a}.get(s, s) for s in every]
            if all(P[s][s2] == P[swap[s]][swap[s2]] for s in every for s2 in every):
                raise ValueError(
                    f"the states {hmm.states[a]!r} and {hmm.states[b]!r} are alike, "
                    "and would stay so: make them differ, or start from random_hmm"
                )
    return clean
