"""Attributes and labelled examples, read from a table of text."""

import os
import re
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from minirl.concepts.conjunctions import LABELS, Example, check_label
from minirl.data.columns import counts_rows
from minirl.data.layout import parse_table, read_text
from minirl.data.table import refuse
from minirl.numerics.checks import check_list

GAPS = ("", "?", None)


def examples_from_table(
    table: Any,
    target: str | None = None,
    *,
    ignore: Iterable[str] = (),
    values: Mapping[str, Iterable[Hashable]] | None = None,
) -> tuple[dict[str, list[Hashable]], list[Example]]:
    """Return the attributes and the examples that `candidate_elimination` takes.

    A first column that counts the rows (1, 2, 3 or D1, D2, D3) is left out. Values that
    differ only in case are taken for the same.

    Args:
        table: Text, with a header and then a line for each example, whose cells lie
            between commas, semicolons, tabs, bars or spaces. Or the path of such a
            file, a list of rows under a header, a list of dicts, or a data frame.
        target: The column of Yes and No. By default, the last.
        ignore: Columns to leave out.
        values: For any attribute, further values that no example has.

    Examples:
        >>> attributes, examples = examples_from_table('''
        ...     Sky    Wind    Play
        ...     Sunny  Strong  Yes
        ...     Rainy  Strong  No''', values={"Wind": ["Light"]})
        >>> attributes
        {'Sky': ['Sunny', 'Rainy'], 'Wind': ['Strong', 'Light']}
        >>> examples[1]
        ({'Sky': 'Rainy', 'Wind': 'Strong'}, False)
    """
    columns, values = _columns(_rows(table)), values or {}
    ignore = [ignore] if isinstance(ignore, str) else list(ignore)
    first, target = next(iter(columns)), list(columns)[-1] if target is None else target
    for name in [target, *ignore, *values]:
        if name not in columns:
            raise ValueError(f"there is no column {name!r}, only {list(columns)}")
    labels = [check_label(y, f"row {i}") for i, y in enumerate(columns[target], 1)]
    if _numbers_examples(columns[first]) and first not in values:
        ignore.append(first)
    attributes, kept = {}, {}
    for name in [name for name in columns if name != target and name not in ignore]:
        spelling: dict[str, Hashable] = {}
        kept[name] = [spelling.setdefault(str(v).casefold(), v) for v in columns[name]]
        if gaps := [i for i, v in enumerate(kept[name], 1) if v in GAPS or v != v]:
            raise ValueError(f"row {gaps[0]} has no value for {name}")
        more = check_list(values[name], f"values[{name!r}]") if name in values else []
        attributes[name] = list(dict.fromkeys([*spelling.values(), *more]))
    if not attributes:
        raise ValueError(f"the table has no column but {target!r} to learn from")
    instances = [dict(zip(kept, row)) for row in zip(*kept.values())]
    return attributes, list(zip(instances, labels))


def _rows(table: Any) -> list[list[Any]]:
    if isinstance(table, str | os.PathLike):
        typed = isinstance(table, str) and "\n" in table
        text = str(table) if typed else read_text(table, "utf-8")
        # Markdown's rules and outer bars are no part of the table.
        text = re.sub(r"(?m)^[ |:-]*$|^ *\|? *|\| *$", "", text)
        found = parse_table(text, "the table" if typed else str(table))
        refuse(found.faults)
        body = list(map(list, zip(*found.columns)))
        return [found.names, *body] if found.has_header else body
    rows = check_list(table, "the table")
    if hasattr(table, "columns"):
        return [list(table.columns), *(row.tolist() for row in rows)]
    if isinstance(rows[0], Mapping):
        return [list(rows[0]), *([row.get(name) for name in rows[0]] for row in rows)]
    return [check_list(row, f"row {i}") for i, row in enumerate(rows)]


def _columns(rows: list[list[Any]]) -> dict[str, list[Any]]:
    header, *body = [[v.strip() if isinstance(v, str) else v for v in r] for r in rows]
    if str(header[-1]).lower() in LABELS.keys() - {"y", "t", "n", "f"}:
        raise ValueError("the first row must name the columns, but ends in a label")
    if len(set(header)) < len(header):
        raise ValueError(f"the header names a column twice: {header}")
    for i, row in enumerate(check_list(body, "the table below its header"), 1):
        check_list(row, f"row {i}", len(header))
    return {name: list(column) for name, column in zip(header, zip(*body))}


def _numbers_examples(column: list[Any]) -> bool:
    """Tables are short here, so three rows can be a count, but only if in order."""
    stem = str(column[0]).rstrip("0123456789")
    tails = [str(value).removeprefix(stem) for value in column]
    numbers = list(map(int, tails)) if all(map(str.isdecimal, tails)) else []
    return numbers == sorted(numbers) and counts_rows(numbers, fewest=3)
