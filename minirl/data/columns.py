"""A column's kind and values, judged by its own name and cells: never by the target."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from minirl.data.cells import (
    GAPS,
    MISSING,
    TRUTH,
    category_of,
    decimal_mark,
    is_gap,
    is_number,
    meaning,
    plain_numbers,
    read_numbers,
    read_truths,
    respell,
    value_of,
)
from minirl.data.inputs import Input
from minirl.data.table import Table

NUMBER, TRUTH_VALUE, CATEGORY = "number", "truth", "category"
USABLE = NUMBER, TRUTH_VALUE, CATEGORY
# The other kinds are the reasons for leaving a column out.
EMPTY, CONSTANT, DATES, NAMES = "empty", "one value", "dates", "names or free text"
MOST_CATEGORIES = 100
TOO_MANY, ROW_NUMBERS = f"over {MOST_CATEGORIES} categories", "row numbers or IDs"
SPARSE = "too many missing values"

FEW = 12  # values, of which some are words, are a scale such as 0, 1, 2, 3+
LONG = 20  # so many measurements hardly ever fill half of their range without a tie
YEARS = range(1800, 2101)
MONTH = (
    "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    r"|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)\.?"
)
DAY = (
    r"\d{4}-\d\d|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
    rf"|\d\d?[-. ]+{MONTH}([-, ]+\d{{2,4}})?|{MONTH}[- ]\d{{1,4}}(,? \d{{4}})?"
)
TIME = r"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m|z|utc|[-+]\d\d:?\d\d)?"
DATE = rf"(?i)({DAY})([t, ]+{TIME})?|{TIME}|\d{{8}}t\d{{6}}"
ID = re.compile(r"(?i:(^|[\W_])id$|^id[\W_]|^row.?(names?|num(ber)?)$)|[a-z]I[dD]$")

Kinds = dict[int, str]
Columns = dict[int, list[Any]]  # numbers or categories, with None for a missing value


def kind_of(cells: Sequence[str], missing: Collection[str] = ()) -> str:
    """Return the kind of a column. A few slips among numbers leave it `NUMBER`.

    Examples:
        >>> kind_of(["1", "?", "2,5"]), kind_of(["T", "F"]), kind_of(["M", "F"] * 2)
        ('number', 'truth', 'category')
        >>> kind_of(["Ann", "Bo", "Cy"]), kind_of(["2024-01-31"])
        ('names or free text', 'dates')
    """
    if not missing and plain_numbers(cells):
        return NUMBER
    counts = Counter(cells)
    for cell in gaps_in(counts, CATEGORY, missing):
        del counts[cell]
    if not counts:
        return EMPTY
    if plain_numbers(counts) or _mostly_numbers(counts):
        return NUMBER
    if all(meaning(cell) in TRUTH for cell in counts):
        return TRUTH_VALUE
    if 2 * sum(n for c, n in counts.items() if re.fullmatch(DATE, c)) > counts.total():
        return DATES
    values = set(map(category_of, counts))
    if len(values) == 1:
        return CONSTANT
    if 2 * len(values) > counts.total():
        return NAMES
    return CATEGORY if len(values) <= MOST_CATEGORIES else TOO_MANY


def _mostly_numbers(counts: Counter[str]) -> bool:
    """Say whether any words among the numbers are slips, and not a scale or codes."""
    given = {cell: n for cell, n in counts.items() if not is_gap(cell)}
    words = {cell: n for cell, n in given.items() if not is_number(cell)}
    meant = all(n > 1 or (c.isalpha() and len(c) > 1) for c, n in words.items())
    scale = words and meant and len(counts) <= min(FEW, counts.total() / 2)
    codes = len(words) > max(3, counts.total() / 10)
    return sum(given.values()) > 2 * sum(words.values()) and not scale and not codes


def gaps_in(cells: Collection[str], kind: str, missing: Collection[str]) -> set[str]:
    """Return the cells that stand for a missing value in a column of this kind.

    A `missing` code that is a number matches however the file writes that number.
    """
    distinct, usual = list(set(cells)), GAPS if kind == NUMBER else MISSING
    gaps = {cell for cell in distinct if cell.casefold() in usual}
    if codes := set(map(value_of, missing)):
        values = plain_numbers(distinct) or map(value_of, distinct)
        gaps |= {cell for cell, value in zip(distinct, values) if value in codes}
    return gaps


def is_identifier(name: str, values: Sequence[float]) -> bool:
    """Say whether a column of whole numbers has a name like `id` or `PassengerId`.

    V1 has no name to go by, so it must hold long numbers that nearly all differ.
    """
    if name == "V1" and min(values, default=0) >= 1000:
        return len(set(values)) > 0.9 * len(values) and all(x % 1 == 0 for x in values)
    whole = bool(ID.search(name)) and all(x % 1 == 0 for x in values)
    return whole and len(set(values)) > 2  # with two, it may answer "has an ID?"


def counts_rows(values: Sequence[float], fewest: int = 5) -> bool:
    """Say whether the values number the rows, in any order. Years don't count.

    Examples:
        >>> counts_rows([1, 2, 3, 5, 4]), counts_rows(range(1990, 2020))
        (True, False)
    """
    n = len(values)
    if n < fewest or any(x % 1 for x in values) or len(set(values)) < n:
        return False
    low, high = min(values), max(values)
    if low in YEARS and high in YEARS:
        return False
    return high - low < 2 * n if n >= LONG else low in (0, 1) and high - low == n - 1


def read_columns(
    table: Table, kinds: Kinds, decimal: str | None, missing: Sequence[str]
) -> tuple[Columns, str]:
    """Return the columns of a usable kind, and the decimal mark of their numbers."""
    mark = decimal_mark(table, [j for j in kinds if kinds[j] == NUMBER], decimal)
    usable = [j for j in kinds if kinds[j] in USABLE]
    return {j: _read_column(table, j, kinds[j], mark, missing) for j in usable}, mark


def _read_column(
    table: Table, j: int, kind: str, decimal: str, missing: Sequence[str]
) -> list[Any]:
    cells = table.columns[j]
    if kind == NUMBER and not missing and (plain := plain_numbers(cells, decimal)):
        return plain
    gaps = gaps_in(cells, kind, missing)
    if kind == NUMBER:
        return read_numbers(table, j, decimal, gaps)
    if kind == TRUTH_VALUE:
        return read_truths(table, j, gaps)
    names = respell(cells, key=category_of)
    return [None if cell in gaps else name for cell, name in zip(cells, names)]


def missing_rows(column: list[Any]) -> set[int]:
    """Return the places of a column's missing values."""
    return {i for i, x in enumerate(column) if x is None} if None in column else set()


def without(rows: set[int], column: list[Any]) -> list[Any]:
    """Return a column less these rows."""
    return [x for i, x in enumerate(column) if i not in rows] if rows else column


def encode(x: Input, column: list[Any]) -> list[Any]:
    """Return an input's values, given those of its column."""
    if x.category is None:
        return column
    return [1.0 if value == x.category else 0.0 for value in column]
