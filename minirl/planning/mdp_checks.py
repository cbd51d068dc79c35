"""What is checked when an MDP is built, and what keeps it so."""

from collections.abc import Mapping
from math import isfinite
from operator import index
from typing import Any, NoReturn

from minirl.numerics.checks import (
    check_distribution,
    check_integer,
    check_list,
    check_number,
)
from minirl.numerics.linear import Vector

Outcome = tuple[float, int, float, bool]  # probability, next state, reward, done
FLAGS = {False: False, True: True}  # 0, 1 and NumPy's booleans are keys too
UNCHANGEABLE = (
    "of an MDP, only gamma can be changed: edit a copy, such as "
    "copy.deepcopy(mdp.outcomes), and build a new MDP from that"
)


class ReadOnlyList(list[Any]):
    """A list that refuses changes. A copy of one is a plain list."""

    __slots__ = ()

    def _refuse(self, *args: Any, **settings: Any) -> NoReturn:
        raise TypeError(UNCHANGEABLE)

    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = extend = insert = pop = remove = clear = sort = reverse = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def check_outcomes(listed: Any, n_states: int, s: str, a: Any) -> list[Outcome]:
    """Return one action's outcomes in plain types, with a sum of 1 and no zeros."""
    outcomes, total = [], 0.0
    try:  # a quick look first: naming every place would cost more than solving
        for outcome in listed if isinstance(listed, list) else ():
            p, s2, r, done = outcome = tuple(outcome)
            if not (p > 0.0 and 0 <= s2 < n_states and isfinite(r)):
                break
            floats = type(p) is type(r) is float
            if not (floats and type(s2) is int and type(done) is bool):
                outcome = (p := float(p)), index(s2), float(r), FLAGS[done]
            outcomes.append(outcome)
            total += p
        else:
            if abs(total - 1) < 1e-15:
                return outcomes
    except (TypeError, ValueError, KeyError, OverflowError):
        pass
    place = f"state {s}, action {a}"
    if not outcomes or len(outcomes) < len(listed):
        listed = check_list(listed, f"{place}: the list of outcomes")
        outcomes = [_check_outcome(outcome, n_states, place) for outcome in listed]
    chances = check_distribution([outcome[0] for outcome in outcomes], place)
    return [(p, s2, r, done) for p, (_, s2, r, done) in zip(chances, outcomes) if p]


def _check_outcome(outcome: Any, n_states: int, place: str) -> Outcome:
    p, s2, r, done = check_list(outcome, f"{place}: (p, s2, r, done)", 4)
    if done not in (False, True):
        raise ValueError(f"{place}: done must be True or False, not {done!r}")
    s2 = check_integer(s2, f"{place}: the next state", 0, n_states - 1)
    p = check_number(p, f"{place}: to sum to 1, each probability")
    return p, s2, check_number(r, f"{place}: the reward"), bool(done)


def mark_endings(outcomes: list[list[list[Outcome]]]) -> None:
    """Mark every move into an absorbing state that pays nothing as done."""
    absorbing = {
        s
        for s, actions in enumerate(outcomes)
        if actions[0][0][1] == s  # which rules most states out at once
        and all(s2 == s and r == 0 for listed in actions for _, s2, r, _ in listed)
    }
    for actions in outcomes if absorbing else ():
        for listed in actions:
            for i, (p, s2, r, done) in enumerate(listed):
                if s2 in absorbing and not done:
                    listed[i] = (p, s2, r, True)


def check_start(start: int | Vector | None, n_states: int) -> list[float]:
    """Return the probability of starting in each state."""
    if start is None:
        return []
    if hasattr(start, "__len__"):
        return check_distribution(start, "start", n_states)
    first = check_integer(start, "start", 0, n_states - 1)
    return [float(s == first) for s in range(n_states)]


def check_names(names: Any, what: str, count: int) -> list[Any]:
    """Return the names, or else the numbers from 0."""
    return check_list(range(count) if names is None else names, what, count)


def check_action_names(names: Any, counts: list[int]) -> list[list[Any]]:
    """Return a list of names for each state."""
    if names is None or isinstance(check_list(names, "action_names")[0], str):
        shared = check_names(names, "action_names", max(counts))
        return [shared[:count] for count in counts]
    lists = check_list(names, "action_names", len(counts))
    return [
        check_names(lists[s], f"action_names[{s}]", n) for s, n in enumerate(counts)
    ]


def check_numbered(table: Any, name: str) -> list[Any]:
    """Return a list, or the values of a dict whose keys count from 0."""
    if not isinstance(table, Mapping):
        return check_list(table, name)
    for i in range(len(table)):
        if i not in table:
            raise ValueError(f"{name} has no entry {i}: number its keys from 0")
    return [table[i] for i in range(len(table))]


def check_named_action(action: Any, offered: list[Any], state: Any) -> int:
    """Return the number of an action, if the state offers it."""
    if action not in offered:
        raise ValueError(f"state {state!r} offers {offered}, not {action!r}")
    return offered.index(action)
