"""Numbering the states of a problem that is given as a function."""

import reprlib
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import islice
from sys import getsizeof
from typing import Any, NamedTuple

from minirl.numerics.checks import (
    check_distribution,
    check_hashable,
    check_integer,
    check_list,
)

Outcomes = Callable[[Any, Any], Iterable[tuple[Any, ...]]]
"""A function from (state, action) to its (probability, next state, reward) tuples."""
Actions = Iterable[Hashable] | Callable[[Any], Iterable[Hashable]]
"""The actions of every state, or a function from a state to its own."""

MOST_ACTIONS = 100_000  # in one state
STATE_BYTES = 1000  # on average: states that keep growing would fill the memory


class Explored(NamedTuple):
    """The arguments of `MDP`, but for gamma."""

    outcomes: list[list[list[tuple[float, int, float, bool]]]]
    start: list[float]
    states: list[Any]
    actions: list[list[Any]]


def explore(
    outcomes: Outcomes, actions: Actions, start: Any, max_states: int, max_outcomes: int
) -> Explored:
    """Search breadth first from the start, numbering states as they are met."""
    first, offered = _check_problem(outcomes, actions, start, max_states, max_outcomes)
    number = {state: s for s, state in enumerate(first)}
    waiting, live = list(first), set(range(len(first)))
    table: dict[int, dict[Any, list[tuple[float, int, float, bool]]]] = {}
    room, memory = max_outcomes, STATE_BYTES * max_states
    for state in waiting:  # the list grows as we go
        own = table[number[state]] = {}
        for action in _check_actions(offered(state), state):
            listed = _check_outcomes(outcomes(state, action), state, action, room)
            room, own[action] = room - len(listed), []
            for p, state2, r, done in listed:
                if p == 0:
                    continue
                s2 = number.setdefault(state2, len(number))
                own[action].append((p, s2, r, done))
                if s2 not in live and not done:
                    live.add(s2)
                    waiting.append(state2)
                    memory -= getsizeof(state2)
            _check_room(len(number) <= max_states and memory > 0, room, waiting)
    rows = [table.get(s) or {None: [(1.0, s, 0.0, True)]} for s in number.values()]
    chances = [first.get(state, 0.0) for state in number]
    listings = [list(row.values()) for row in rows]
    return Explored(listings, chances, list(number), [list(row) for row in rows])


def _check_problem(
    outcomes: Any, actions: Any, start: Any, max_states: int, max_outcomes: int
) -> tuple[dict[Any, float], Callable[[Any], Any]]:
    check_integer(max_states, "max_states", 1)
    check_integer(max_outcomes, "max_outcomes", 1)
    if not callable(outcomes):
        raise ValueError("outcomes must be a function of a state and an action")
    if not callable(actions):
        shared = check_list(_check_actions(actions, "every state"), "actions")
    offered = actions if callable(actions) else lambda state: shared
    if isinstance(start, Mapping):
        return dict(zip(start, check_distribution(start.values(), "start"))), offered
    check_hashable(start, "start")
    return {start: 1.0}, offered


def _check_actions(given: Any, state: Any) -> list[Any]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise ValueError(f"the actions of {state!r} must be a list, not {given!r}")
    listed = list(islice(given, MOST_ACTIONS + 1))
    if len(listed) > MOST_ACTIONS:
        raise ValueError(f"{state!r} has more than {MOST_ACTIONS:,} actions")
    check_hashable(tuple(listed), "each action")
    return listed


def _check_outcomes(given: Any, state: Any, action: Any, room: int) -> list[Any]:
    """Return (p, next state, r, done) for up to one more than there is room for."""
    clean = []
    for outcome in islice(given, room + 1) if isinstance(given, Iterable) else [given]:
        try:
            p, state2, r, done = outcome if len(outcome) == 4 else (*outcome, False)
            hash(state2)
            clean.append((float(p), state2, float(r), done))
        except (TypeError, ValueError):
            raise ValueError(
                f"state {state!r}, action {action!r}: list or yield outcomes as "
                "(probability, next state, reward), with done as a fourth if you wish, "
                f"and a hashable state such as a tuple; not {reprlib.repr(outcome)}"
            ) from None
    return clean


def _check_room(states_fit: bool, room: int, states: list[Any]) -> None:
    if room < 0 or not states_fit:
        limit = "max_outcomes" if room < 0 else "max_states"
        some = ", ".join(map(reprlib.repr, states[:1000][-3:]))
        raise ValueError(
            f"exploring passed the limit set by {limit}, after {len(states):,} states "
            f"such as {some}: cap or round what keeps growing, or raise {limit}"
        )
