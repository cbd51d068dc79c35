"""Reading an MDP from a table with one row for each outcome."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from unicodedata import normalize

from minirl.data.cells import (
    TRUTH,
    decimal_mark,
    meaning,
    parse_number,
    read_numbers,
    read_truths,
    respell,
)
from minirl.data.layout import File, parse_table, read_text, refuse_footnotes
from minirl.data.slips import find_slips
from minirl.data.table import Table, few, fold, refuse
from minirl.numerics.checks import check_number
from minirl.planning.mdp import MDP, Outcome

NEEDED = ["state", "action", "next_state", "probability", "reward"]
DONE = ["done", "terminated"]
LIKE_DONE = re.compile(r"(is)?(done|dnoe|termin|end(s|ed|ing)?$|final|finish|absorb)")
DONE_WORDS = TRUTH | {"y": 1.0, "n": 0.0, "": 0.0}
END = "(ending)"  # the only action of a state that has no rows

Rows = dict[str, int]  # the first row in which each name stands


def read_mdp(
    path: File,
    gamma: float,
    *,
    exact_names: bool = False,
    decimal: str | None = None,
    encoding: str = "utf-8",
) -> MDP:
    """Read columns state, action, next_state, probability, reward and perhaps done.

    States and actions may have any names, and keep the order in which they first
    have a row. Episodes start in the first state. A next state without rows of its
    own is an ending. An ending, or a state that nothing leads to, is refused if it
    looks like another state mistyped, unless you vouch for the `exact_names`. `done`
    may be called `terminated`. A probability may be a decimal, a percentage or a
    fraction. The file may be laid out in any of the ways that `read_csv` accepts.

    Examples:
        >>> from pathlib import Path
        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     path = Path(folder, "die.csv")
        ...     _ = path.write_text('''state,action,next_state,probability,reward
        ...         playing,roll,playing,5/6,1
        ...         playing,roll,out,1/6,0''')
        ...     mdp = read_mdp(path, gamma=1)
        >>> mdp.state_names, mdp.action_names
        (['playing', 'out'], [['roll'], ['(ending)']])
    """
    return read_model(path, gamma, exact_names, decimal, encoding)[0]


def read_model(
    path: File, gamma: float, exact_names: bool, decimal: str | None, encoding: str
) -> tuple[MDP, list[str]]:
    """Return the MDP, and notes on its endings, its starts and any unused columns."""
    check_number(gamma, "gamma", 0, 1)
    table = parse_table(read_text(path, encoding), str(path), NEEDED)
    s, a, s2, p, r = table.find(NEEDED)
    refuse_footnotes(table)
    done, spare = _read_done(table)
    states, successors = _read_states(table, s, s2, done)
    known = _first_rows(states)
    reached = {to for start, to in zip(states, successors) if to != start}
    unreached = {name: i for name, i in known.items() if name not in reached}
    # Where rows say whether they are done, an ending's name makes no difference.
    arrivals = {} if done else _first_rows(successors)
    endings = {name: i for name, i in arrivals.items() if name not in known}
    if not exact_names:
        _check_names(table, s, s2, known, endings, unreached)
    actions = respell(_filled(table, a))
    mark = decimal_mark(table, [p, r], decimal)
    chances, rewards = _read_chances(table, p, mark), read_numbers(table, r, mark)
    rows = zip(states, actions, successors, chances, rewards, done or repeat(False))
    mdp = _build(table, list(dict.fromkeys(states + successors)), rows, gamma)
    return mdp, _notes(table, endings, unreached, spare)


def _build(
    table: Table,
    states: list[str],
    rows: Iterable[tuple[str, str, str, float, float, bool]],
    gamma: float,
) -> MDP:
    """Return the MDP, or raise with the table's faults and those of its sums."""
    index = {name: i for i, name in enumerate(states)}
    choices: list[dict[str, list[Outcome]]] = [{} for _ in states]
    for s, a, s2, p, r, done in rows:
        choices[index[s]].setdefault(a, []).append((p, index[s2], r, done))
    choices = [own or {END: [(1.0, i, 0.0, True)]} for i, own in enumerate(choices)]
    try:
        table.check()
        outcomes = [list(own.values()) for own in choices]
        return MDP(outcomes, gamma, 0, states, [list(own) for own in choices])
    except ValueError as error:
        sums = [f"{table.source}: {fault}" for fault in _bad_sums(states, choices)]
        refuse(table.faults + sums)
        raise ValueError(f"{table.source}: {error}") from None


def _notes(table: Table, endings: Rows, unreached: Rows, spare: list[str]) -> list[str]:
    """Name all that a slip could have made, however unlike the name that was meant."""
    remarks = {
        "Has no rows, so it ends the episode": endings,
        "No other state leads to": unreached,
    }
    notes = [
        f"{title}: " + few([f"{s} (line {table.lines[i]})" for s, i in rows.items()])
        for title, rows in remarks.items()
        if rows
    ]
    return [*notes, f"Columns not used: {few(spare)}"] if spare else notes


def _bad_sums(
    states: list[str], choices: list[dict[str, list[Outcome]]]
) -> Iterator[str]:
    """Yield MDP's own complaint about every action, where it would stop at one."""
    for state, own in zip(states, choices):
        for action, outcomes in own.items():
            alone = [(p, 0, 0.0, True) for p, *_ in outcomes]
            if state and action and all(0 <= p <= 1 for p, *_ in alone):
                try:
                    MDP([[alone]], 0, 0, [state], [[action]])
                except ValueError as error:
                    yield str(error)


def _filled(table: Table, j: int) -> list[str]:
    table.fault(table.rows_by_cell(j, [""])[""], j, "the value is missing")
    return list(table.columns[j])


def _read_states(
    table: Table, s: int, s2: int, done: list[bool] | None
) -> tuple[list[str], list[str]]:
    """Return each row's state and next state, with one spelling for each state."""
    states = _filled(table, s)
    # An ending need not say where it leads.
    arrivals = [
        cell or (states[i] if done and done[i] else "")
        for i, cell in enumerate(table.columns[s2])
    ]
    spelled, known = respell(states + arrivals, preferred=states), set(states)
    successors = spelled[len(states) :]
    twins = {state: first for state, first in zip(states, spelled) if state != first}
    advice = "spell them alike if they are one state, or else rename one"
    for state, rows in table.rows_by_cell(s, twins).items():
        # Whether an accent is a character of its own is no difference in spelling.
        if normalize("NFC", state) != normalize("NFC", twins[state]):
            table.fault(rows, s, f"{state!r} looks like {twins[state]!r}: {advice}")
    for i, successor in enumerate(successors):
        if not successor:
            table.fault([i], s2, "the value is missing")
        elif done and not done[i] and successor not in known:
            problem = f"{successor!r} has no rows of its own, but this row is not done"
            table.fault([i], s2, problem)
    return spelled[: len(states)], successors


def _check_names(
    table: Table, s: int, s2: int, known: Rows, endings: Rows, unreached: Rows
) -> None:
    """Note each ending, or state that nothing leads to, that looks like a slip."""
    slips = find_slips(list(filter(None, known | endings)), endings | unreached)
    advice = "respell one, or give --exact-names if both are meant"
    for name, meant in slips.items():
        problem = f"looks like {meant!r}: {advice}"
        if name in endings:
            if meant in known:  # two endings are both worth 0
                problem = f"{name!r} has no rows of its own, and {problem}"
                table.fault([endings[name]], s2, problem)
        # Two names that look like each other are reported once.
        elif slips.get(meant) != name or (meant in known and name < meant):
            table.fault([known[name]], s, f"{name!r} {problem}")


def _first_rows(names: Sequence[str]) -> Rows:
    rows: Rows = {}
    for i, name in enumerate(names):
        rows.setdefault(name, i)
    return rows


def _read_done(table: Table) -> tuple[list[bool] | None, list[str]]:
    """Return the column `done` if there is one, and the names of unused columns."""
    marks = [j for name in DONE for j in table.matching(name)]
    used = {*marks, *table.find(NEEDED)}
    spare = {name: j for j, name in enumerate(table.names) if j not in used}
    if len(marks) > 1:
        table.faults.append(f"{table.source}: keep only one of 'done' and 'terminated'")
    if marks:
        done = read_truths(table, marks[0], words=DONE_WORDS)
        return list(map(bool, done)), list(spare)
    for name, j in spare.items():
        truths = {DONE_WORDS.get(meaning(cell)) for cell in set(table.columns[j])}
        if truths == {0, 1} or LIKE_DONE.match(fold(name)):
            table.faults.append(
                f"{table.source}: if column {name!r} marks endings, "
                "call it 'done'; if not, remove it"
            )
    return None, list(spare)


def _read_chances(table: Table, j: int, decimal: str) -> list[float]:
    """Read numbers from 0 to 1. Only here is 1/3 a fraction: elsewhere it is a date."""
    chances = read_numbers(table, j, decimal, parse=_number_or_fraction)
    for i, chance in enumerate(chances):
        if chance < 0 or chance > 1:
            table.fault([i], j, f"{chance:g} is not between 0 and 1")
    return chances


def _number_or_fraction(cell: str, decimal: str) -> float | None:
    if parts := re.fullmatch(r"(\d+) ?/ ?([1-9]\d*)", cell):
        return float(parts[1]) / float(parts[2])
    return parse_number(cell, decimal)
