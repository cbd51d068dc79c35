"""Checking a model's tables, and lining up those that carry labels."""

from collections.abc import Mapping
from typing import Any

from minirl.numerics.checks import check_distribution, check_hashable, check_list


def check_tables(
    start: Any, transition: Any, emission: Any, states: Any, symbols: Any, unknown: Any
) -> dict[str, Any]:
    """Return an HMM's fields as plain lists, in the order of the names."""
    start = _labelled(start, "start")
    moves, shows = _table(transition, "transition"), _table(emission, "emission")
    # A dict `start` may leave states out, but the other two need a row for each.
    states = _names(states, "states", [moves, shows, start, *_rows(moves)], start)
    symbols = _names(symbols, "symbols", _rows(shows), _rows(shows)[0])
    if unknown is not None and unknown not in symbols:
        raise ValueError(f"unknown must be one of the symbols, not {unknown!r}")
    return {
        "start": _check_row(start, "start", states),
        "transition": _check_rows(moves, "transition", states, states),
        "emission": _check_rows(shows, "emission", states, symbols),
        "states": states,
        "symbols": symbols,
    }


def spelled(items: Any) -> Any:
    """Take a string to mean its letters."""
    return list(items) if isinstance(items, str) else items


def _labelled(given: Any, name: str, labels: Any = None) -> Any:
    """Return a dict for a dict or for whatever has labels, and otherwise a list."""
    if isinstance(given, Mapping):
        return dict(given)
    entries = check_list(given, name)
    labels = getattr(given, "index", None) if labels is None else labels
    # A list's `index` is a method, and a frame with no labels counts from 0.
    if labels is None or callable(labels) or list(labels) == [*range(len(entries))]:
        return entries
    return dict(zip(_check_names(labels, f"the labels of {name}"), entries))


def _table(given: Any, name: str) -> Any:
    rows, columns = _labelled(given, name), getattr(given, "columns", None)
    keys = list(rows) if isinstance(rows, dict) else range(len(rows))
    for key in check_list(keys, name):
        rows[key] = _labelled(rows[key], f"{name}[{key!r}]", columns)
    return rows


def _rows(table: Any) -> list[Any]:
    return list(table.values() if isinstance(table, dict) else table)


def _names(given: Any, name: str, tables: list[Any], first: Any) -> list[Any]:
    """Return the names given, or else the labels as first met, or else numbers."""
    labels = [key for table in tables if isinstance(table, dict) for key in table]
    if given is not None and not (isinstance(given, tuple) and not given):
        return _check_names(spelled(given), name, None if labels else len(first))
    names = list(dict.fromkeys(labels or range(len(first))))
    return [*range(len(names))] if set(names) == set(range(len(names))) else names


def _in_order(row: Any, names: list[Any], place: str, missing: Any = 0.0) -> Any:
    if not isinstance(row, dict):
        return row
    if strays := row.keys() - set(names):
        raise ValueError(f"{place} has {min(map(repr, strays))}, which is not a name")
    return [row.get(name, missing) for name in names]


def _check_rows(table: Any, name: str, states: list[Any], columns: list[Any]) -> Any:
    rows = check_list(_in_order(table, states, name, None), name, len(states))
    keys = states if isinstance(table, dict) else range(len(states))
    for s, key in enumerate(keys):
        if rows[s] is None:
            raise ValueError(f"{name} has no row for the state {key!r}")
        rows[s] = _check_row(rows[s], f"{name}[{key!r}]", columns)
    return rows


def _check_row(row: Any, place: str, names: list[Any]) -> list[float]:
    return check_distribution(_in_order(row, names, place), place, len(names))


def _check_names(names: Any, name: str, count: int | None = None) -> list[Any]:
    listed, seen = check_list(names, name, count), set()
    for i, entry in enumerate(listed):
        if check_hashable(entry, f"{name}[{i}]") in seen:
            raise ValueError(f"{name}[{i}] repeats the name {entry!r}")
        seen.add(entry)
    return listed
