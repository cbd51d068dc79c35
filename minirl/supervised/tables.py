"""Rows and labels as people have them: in lists, dicts and data frames."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence, Sized
from numbers import Real
from typing import Any

from minirl.numerics.checks import check_list, check_matrix, check_vector
from minirl.numerics.linear import Vector

Names = list[str] | None  # of the columns, if the data had any


def check_names(X: Any) -> Names:
    """Return the column names of a data frame, or of a list of dicts, as text."""
    first: Any = X[0] if isinstance(X, Sequence) and X else None
    keys = X.columns if is_frame(X) else first.keys() if hasattr(first, "keys") else ()
    return list(map(str, keys)) or None


def check_table(X: Any, names: Names, width: int | None = None) -> list[list[float]]:
    """Return rows of floats. Whatever has names is put in the order of `names`."""
    if names and is_frame(X):
        X = X[_keys_for(names, X.columns, "X")]
    elif names:
        X = [_in_order(x, names, f"X[{i}]") for i, x in enumerate(check_list(X, "X"))]
    return check_matrix(X, "X", width=width)


def for_rows(f: Callable[[Vector], Any], x: Any, names: Names, width: int) -> Any:
    """Return f(x) if x is one row, and a list of f's answers if it is many."""
    if not is_frame(x) and not hasattr(x, "keys"):
        x = check_list(x, "x")
    first = x[0] if isinstance(x, list) else None
    if is_frame(x) or (isinstance(first, Sized) and not isinstance(first, str)):
        return [f(row) for row in check_table(x, names, width)]
    return f(check_vector(_in_order(x, names, "x"), "x", width))


def is_frame(X: Any) -> bool:
    """Say whether X is a data frame. A pandas row may have an entry named `columns`."""
    return hasattr(X, "columns") and getattr(X, "ndim", 2) == 2


def _in_order(row: Any, names: Names, place: str) -> Any:
    if not names or not hasattr(row, "keys"):
        return row
    return [row[key] for key in _keys_for(names, row.keys(), place)]


def _keys_for(names: list[str], keys: Iterable[Any], place: str) -> list[Any]:
    found: dict[str, list[Any]] = {name: [] for name in names}
    for key in keys:
        found.get(str(key), []).append(key)
    if missing := [name for name in names if not found[name]]:
        raise ValueError(f"{place} has no column {', '.join(map(repr, missing))}")
    if repeated := [name for name in names if len(found[name]) > 1]:
        raise ValueError(f"{place} has more than one column {repeated[0]!r}")
    return [found[name][0] for name in names]


def check_labels(y: Sequence[Any], name: str = "y") -> Sequence[Any]:
    """Refuse an entry that cannot stand for a class."""
    if set(map(type, y)) <= {bool, int, str}:  # quickly, since none of these can fail
        return y
    for i, label in enumerate(y):
        unusable = label is None or not isinstance(label, Hashable)
        if unusable or (isinstance(label, Real) and not math.isfinite(label)):
            raise ValueError(f"{name}[{i}] must be a label, not {label!r}")
    return y
