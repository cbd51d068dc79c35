"""Estimating a hidden Markov model from sequences whose states are known."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import Any

from minirl.hmm.model import HMM, divide_by_sum
from minirl.numerics.checks import check_list, check_number

Tagged = Iterable[tuple[Hashable, Hashable]]  # (symbol, state), such as (word, tag)
MOST_ENTRIES = 20_000_000  # in the tables


def count_hmm(
    sequences: Iterable[Tagged],
    *,
    smoothing: float = 0.01,
    unknown: Hashable = "<unknown>",
) -> HMM:
    """Count an HMM from sequences of (symbol, state) pairs, with additive smoothing.

        transition[s][s2] = (count(s, s2) + smoothing) / (count(s) + smoothing * n)

    Here n is the row's length, and the start and the emissions are counted likewise.
    `unknown` names one more symbol, which stands for any that was never seen. Those are
    most like the symbols seen just once, so each of these also counts as `unknown`.
    With `unknown=None` and `smoothing=0`, this is the maximum likelihood estimate.

    Examples:
        >>> from minirl import viterbi
        >>> tagged = [[("dogs", "noun"), ("bark", "verb")], [("cats", "noun")]]
        >>> viterbi(count_hmm(tagged), ["cats", "purr"]).path
        ['noun', 'verb']
    """
    tagged = _check_tagged(sequences)
    starts = Counter(pairs[0][1] for pairs in tagged)
    moves = Counter((s, s2) for pairs in tagged for (_, s), (_, s2) in pairwise(pairs))
    shown = Counter((s, o) for pairs in tagged for o, s in pairs)
    seen = Counter(o for pairs in tagged for o, _ in pairs)
    if unknown is not None:
        shown.update([(s, unknown) for s, o in shown if seen[o] == 1 and o != unknown])
        seen[unknown] += 1
    states, symbols = list(dict.fromkeys(s for s, _ in shown)), list(seen)
    _check_counting(smoothing, states, symbols, moves)

    def smoothed(counts: list[int]) -> list[float]:
        return divide_by_sum([count + smoothing for count in counts])

    start = smoothed([starts[s] for s in states])
    transition = [smoothed([moves[s, s2] for s2 in states]) for s in states]
    emission = [smoothed([shown.get((s, o), 0) for o in symbols]) for s in states]
    return HMM(start, transition, emission, states, symbols, unknown)


def _check_tagged(sequences: Any) -> list[list[tuple[Any, Any]]]:
    tagged = []
    for i, sequence in enumerate(check_list(sequences, "sequences")):
        pairs = check_list(sequence, f"sequences[{i}]")
        for t, pair in enumerate(pairs):
            try:
                symbol, state = [pair] if isinstance(pair, str) else pair
                hash((symbol, state))
            except (TypeError, ValueError):
                raise ValueError(
                    f"sequences[{i}][{t}] must be a (symbol, state) pair, not {pair!r}"
                ) from None
        tagged.append(pairs)
    return tagged


def _check_counting(
    smoothing: float, states: list[Any], symbols: list[Any], moves: Iterable[Any]
) -> None:
    if len(states) * (len(states) + len(symbols)) > MOST_ENTRIES:
        raise ValueError(
            f"{len(states):,} states and {len(symbols):,} symbols need more than "
            f"{MOST_ENTRIES:,} probabilities: is each pair (symbol, state)?"
        )
    if check_number(smoothing, "smoothing", 0) == 0:
        left = {s for s, _ in moves}
        if last := [s for s in states if s not in left]:
            raise ValueError(f"nothing follows the state {last[0]!r}: give smoothing")
