"""A hidden Markov model, and drawing sequences from one."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from minirl.hmm.tables import check_tables, spelled
from minirl.numerics.checks import check_integer, check_list
from minirl.numerics.linear import Matrix, Vector
from minirl.numerics.order import check_order
from minirl.numerics.records import cached, short_repr
from minirl.numerics.sampling import Rng, check_rng, weighted_index


@dataclass(frozen=True)
class HMM:
    """A Markov chain that is seen only through the symbols that its states emit.

    The three tables may be lists, dicts or data frames. Dicts and frames are matched by
    their labels, which become the names, and what a dict leaves out is 0. Rows printed
    to three places or more are rescaled to sum to 1. They are all kept as lists.

    Attributes:
        start: start[s] is the probability that the first state is s.
        transition: transition[s][s2] is the probability that s2 follows s.
        emission: emission[s][o] is the probability that s shows the symbol o.
        states: A name for each state, used in paths. By default 0, 1, 2 and so on.
        symbols: A name for each symbol, used in observations. The default is the
            same, and a string such as "ACGT" gives one name for each letter.
        unknown: The symbol that stands for any observation outside `symbols`. With
            None, such an observation is refused.

    Examples:
        >>> coin = HMM([1], [[1]], [[0.5, 0.5]], symbols="HT")
        >>> coin.states, coin.symbols
        ([0], ['H', 'T'])
        >>> HMM({"a": 1}, {"a": {"b": 1}, "b": {"a": 1}}, [[1], [1]]).transition
        [[0.0, 1.0], [1.0, 0.0]]
    """

    start: Vector
    transition: Matrix
    emission: Matrix
    states: Sequence[Any] = ()
    symbols: Sequence[Any] = ()
    unknown: Any = field(default=None, repr=False)

    __repr__ = short_repr

    def __post_init__(self) -> None:
        vars(self).update(check_tables(**vars(self)))  # it is frozen to everyone else

    @property
    def symbol_numbers(self) -> dict[Any, int]:
        """The column of `emission` for each symbol."""
        return cached(self, numbering, self.symbols)


def numbering(names: Sequence[Any]) -> dict[Any, int]:
    return {name: i for i, name in enumerate(names)}


def sample_hmm(hmm: HMM, steps: int, rng: Rng) -> tuple[list[Any], list[Any]]:
    """Return hidden states and their symbols. Each step draws the state first.

    Examples:
        >>> from random import Random
        >>> flip = HMM([1, 0], [[0, 1], [1, 0]], [[1, 0], [0, 1]], symbols="ab")
        >>> sample_hmm(flip, 3, Random(0))
        ([0, 1, 0], ['a', 'b', 'a'])
    """
    check_order("sample_hmm", hmm=hmm, steps=steps, rng=rng)
    check_rng(rng)
    states, symbols, chances = [], [], hmm.start
    for _ in range(check_integer(steps, "steps", 1)):
        s = weighted_index(chances, rng)
        states.append(hmm.states[s])
        symbols.append(hmm.symbols[weighted_index(hmm.emission[s], rng)])
        chances = hmm.transition[s]
    return states, symbols


def divide_by_sum(row: Vector) -> list[float]:
    total = sum(row)
    return [entry / total for entry in row]


def check_observations(function: str, hmm: HMM, observations: Any) -> list[Any]:
    """Return a list of the model's own symbols, with `unknown` in place of others."""
    check_order(function, hmm=hmm, observations=observations)
    listed = check_list(spelled(observations), "observations")
    known = hmm.symbol_numbers
    with suppress(TypeError):  # quickly, if every one is a symbol
        if known.keys() >= set(listed):
            return listed
    for t, symbol in enumerate(listed):
        try:
            if symbol not in known:
                if hmm.unknown is None:
                    raise KeyError(symbol)
                listed[t] = hmm.unknown
        except (KeyError, TypeError):
            some = ", ".join(map(repr, hmm.symbols[:8]))
            raise ValueError(
                f"the observation at position {t} is {symbol!r}, but the symbols are "
                f"{some}{', ...' if len(known) > 8 else ''}"
            ) from None
    return listed


def check_possible(trellis: Matrix) -> None:
    """Refuse a trellis that ends with no path left, and say where the last one died."""
    if max(trellis[-1]) == -math.inf:
        t = list(map(max, trellis)).index(-math.inf)
        raise ValueError(f"no path can give the observations as far as position {t}")
