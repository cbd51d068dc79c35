"""Finding the table in a CSV file: its separator, its header and its rows."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from minirl.data.cells import is_gap, is_number, parse_number
from minirl.data.table import Table, also, fold, refuse

SEPARATORS = "\t;|, "  # commas and spaces come last: they also occur inside cells
HEAD = 50  # the header is looked for among this many rows
TOTALS = {"total", "totals", "total:", "grandtotal"}

File = str | PathLike[str]


class Row(NamedTuple):
    """The cells that start on a line, less the empty ones at the end."""

    line: int
    cells: list[str]
    written: int  # how many there were, with the empty ones


def read_text(path: File, encoding: str) -> str:
    """Return the text of a file, less any byte-order mark."""
    try:
        return Path(path).read_text(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise ValueError(
            f"{path} is not {encoding} text: save it as 'CSV UTF-8', "
            "or give its --encoding (such as cp1252 or utf-16)"
        ) from None
    except LookupError:
        raise ValueError(f"{encoding!r} is not the name of a text encoding") from None


def parse_table(
    text: str, source: str, wanted: Sequence[str] = (), narrowest: int = 2
) -> Table:
    """Split text into columns. The `wanted` names help to tell a header from a title.

    Empty rows and columns are left out. A first column without a name holds row
    labels, as pandas and R write them. Without a header, columns are V1, V2, ...

    Examples:
        >>> table = parse_table("My data\\n\\nx;y\\n1,5;2\\n", "t.csv")
        >>> table.names, table.columns, table.lines
        (['x', 'y'], [('1,5',), ('2',)], [4])
    """
    separator, first = _find_header(text, source, wanted, narrowest)
    names, rows = _header_and_rows(text, separator, first, source, wanted)
    header = names or unnamed(_usual_width(rows))
    place = f"{source}, line {first.line}"
    if all(len(row.cells) > len(header) for row in rows):
        header = _with_row_labels(header, rows, text, place)
    reach = sum(map(bool, header[: max(row.written for row in rows)]))
    rows, faults = _fitting(rows, len(header), source)
    cells = zip_longest(header, *[row.cells for row in rows], fillvalue="")
    columns: list[Sequence[str]] = [column[1:] for column in cells]
    if naming := [f"{place}: {fault}" for fault in _naming(header, columns)]:
        refuse(naming + faults)
    return Table(
        source,
        separator,
        [name for name in header if name],
        [column for name, column in zip(header, columns) if name],
        [row.line for row in rows],
        () if header[0] else columns[0],
        bool(names),
        reach,
        faults,
    )


def unnamed(width: int) -> list[str]:
    """Return the names that R gives to the columns of a file without a header."""
    return [f"V{j + 1}" for j in range(width)]


def _header_and_rows(
    text: str, separator: str, first: Row, source: str, wanted: Sequence[str]
) -> tuple[list[str], list[Row]]:
    """Return the names in the first row, or none if it is data, and the data's rows."""
    try:
        rows = [row for row in _rows(text, separator) if row.line > first.line]
    except csv.Error as error:
        raise ValueError(f"{source}, {error}") from None
    # Files that were joined repeat the header, but a row of numbers may just recur.
    wordy = not any(map(is_number, first.cells))
    others = [row for row in rows if row.cells != first.cells] if wordy else rows
    if not _is_header(first, others, source, wanted):
        return [], [first, *rows]
    if not others:
        raise ValueError(f"{source} has no rows below its header (line {first.line})")
    return [" ".join(name.split()) for name in first.cells], others


def _usual_width(rows: Iterable[Row]) -> int:
    """Return the commonest number of cells. A tie goes to the one that comes first."""
    return Counter([len(row.cells) for row in rows] or [0]).most_common(1)[0][0]


def _is_header(first: Row, rows: list[Row], source: str, wanted: Sequence[str]) -> bool:
    """Say whether the first row names the columns. Raise if it should, but doesn't."""
    below = list(zip_longest(*[row.cells for row in rows[:1000]], fillvalue=""))
    if not _is_like(first.cells, below):
        return True
    keys, cells = set(map(fold, wanted)), first.cells
    named = [(cell, column) for cell, column in zip(cells, below) if fold(cell) in keys]
    if not named and all(re.fullmatch(r"v\d+", key) for key in keys):
        return False
    # Years or positions can name columns, but they differ and come in order.
    numbers = [x for cell in cells if (x := parse_number(cell, ".")) is not None]
    in_order = sorted(set(numbers)) in (numbers, numbers[::-1])
    if named and all(in_order if is_number(c) else c not in rest for c, rest in named):
        return True
    advice = f", or call the columns V1 to V{len(cells)}" if len(keys) == 1 else ""
    raise ValueError(
        f"{source} seems to have no header, as line {first.line} looks like the rows "
        f"below it: add one{advice}"
    )


def _is_like(cells: list[str], columns: Sequence[Sequence[str]]) -> bool:
    """Say whether a row has numbers where the columns do, and mostly their values."""
    alike = 0
    for cell, column in zip(cells, columns):
        given = [other for other in column[:HEAD] if not is_gap(other)]
        numeric = 2 * sum(map(is_number, given)) > len(given)
        if numeric and not is_number(cell) and not is_gap(cell) and cell not in column:
            return False
        alike += (numeric and is_number(cell)) or cell in column
    return 2 * alike > len(cells)


def _with_row_labels(
    header: list[str], rows: list[Row], text: str, place: str
) -> list[str]:
    """R's write.table quotes its row labels, and gives them no place in the header."""
    quoted = text.split("\n", rows[0].line)[rows[0].line - 1].startswith('"')
    distinct = len({row.cells[0] for row in rows}) == len(rows)
    if quoted and distinct and {len(row.cells) for row in rows} == {len(header) + 1}:
        return ["", *header]
    raise ValueError(
        f"{place}: the header has {len(header)} names, but line {rows[0].line} has "
        f"{len(rows[0].cells)} cells, and no row has so few: name every column"
    )


def _fitting(rows: list[Row], width: int, source: str) -> tuple[list[Row], list[str]]:
    """Return the rows that belong in the table, and a fault for those that don't."""
    too_long = defaultdict(list)
    for row in rows:
        if len(row.cells) > width:
            too_long[len(row.cells)].append(row.line)
    faults = [
        f"{source}, line {line} has {count} cells, but there are {width} columns"
        + also(others)
        for count, (line, *others) in too_long.items()
    ]
    *above, last = rows
    label = last.cells[0]
    if fold(label) in TOTALS and all(row.cells[0] != label for row in above):
        faults.append(f"{source}, line {last.line} is a row of totals: remove it")
        rows = above
    fitting = [row for row in rows if len(row.cells) <= width]
    if not fitting:
        refuse(faults)
    return fitting, faults


def _naming(header: list[str], columns: list[Sequence[str]]) -> Iterator[str]:
    for j in range(1, len(header)):
        if not header[j] and any(columns[j]):
            yield f"column {j + 1} has no name"
    for name, count in Counter(filter(None, header)).items():
        if count > 1:
            yield f"{count} columns are {name!r}"


def refuse_footnotes(table: Table) -> None:
    """Raise if a row has only its first cell, for a reader that drops no row."""
    if len(table.names) > 2 and "" in table.columns[1]:
        notes = [
            f"{table.source}, line {line} holds only {first[:40]!r}: "
            "remove it, or fill in the missing values"
            for line, first, *rest in zip(table.lines, *table.columns)
            if not any(rest)
        ]
        refuse(notes and table.faults + notes)


def _rows(text: str, separator: str) -> Iterator[Row]:
    """Yield the rows that are not empty."""
    spaced = text.replace("\t", " ") if separator == " " else text
    lines = io.StringIO(spaced, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for raw in reader:
            cells = list(map(str.strip, raw))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(line, cells, len(raw))
            line = reader.line_num + 1
    except csv.Error as error:
        problem = "its quotation marks don't pair up"
        if "limit" in str(error):
            problem += f", or a cell has over {csv.field_size_limit():,} characters"
        raise csv.Error(f"line {line}: {problem}") from None


def _find_header(
    text: str, source: str, wanted: Sequence[str], narrowest: int
) -> tuple[str, Row]:
    """Return the separator and header: the first row with most of the wanted names.

    Failing that, it is the first row that is as wide as those below it.
    """
    keys = set(map(fold, wanted))
    candidates = []
    for separator in SEPARATORS:
        head: list[Row] = []
        with suppress(csv.Error):  # reported later, if this is the separator
            head.extend(islice(_rows(text, separator), HEAD))
        width, begun = _usual_width(reversed(head)), False
        longest = max((row.written for row in head[1:]), default=width)
        for row in head:
            # Once the table has begun, a row with a number in it is data.
            cells = row.cells
            if len(cells) >= narrowest and not (begun and any(map(is_number, cells))):
                matches = len(keys.intersection(map(fold, cells)))
                full = len(cells) >= width > 1
                # Spaces may be mixed with tabs, which then leave the rows too short.
                fits = separator != "\t" or row.written <= 2 * longest
                candidates.append(((matches, full and fits), separator, row))
                begun = begun or full
    if not candidates:
        problem = (
            "needs a header and two or more columns" if text.strip() else "is empty"
        )
        raise ValueError(f"{source} {problem}")
    return max(candidates, key=lambda candidate: candidate[0])[1:]
