"""Reading cells as numbers or names, however a spreadsheet has spelled them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from minirl.data.table import Table

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"}
# These can be categories, so they mean "missing" only among numbers.
NO_NUMBER = {"none", ".", "-", "--", "\u2013", "\u2014", "#div/0!", "#value!", "#num!"}
GAPS = MISSING | NO_NUMBER
TRUTH = {
    **dict.fromkeys(["true", "t", "yes", "1"], 1.0),
    **dict.fromkeys(["false", "f", "no", "0"], 0.0),
}
CURRENCY = "[$€£¥₹]"
WHOLE = re.compile(r"(-?\d+)\.0+")


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d?\d?([{thousands}'\u2019\s]\d\d\d)+)"
    digits = rf"({whole}([{decimal}]\d*)?|[{decimal}]\d+)"
    sign = r"[-+\u2212]?"
    before = rf"{sign}({CURRENCY}\s?)?|{CURRENCY}\s?{sign}"
    after = rf"([eE][-+]?\d+|\s?%|\s?{CURRENCY})?"
    owed = rf"{CURRENCY}?\({CURRENCY}?{digits}{after}\)"  # an accountant's minus
    return re.compile(rf"({before}){digits}{after}|{owed}")


SPELLINGS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def is_number(cell: str) -> bool:
    """Say whether a cell spells a number, with either decimal mark."""
    return bool(SPELLINGS["."].fullmatch(cell) or SPELLINGS[","].fullmatch(cell))


def is_gap(cell: str) -> bool:
    """Say whether a cell stands for a missing number."""
    return cell.casefold() in GAPS


def parse_number(cell: str, decimal: str) -> float | None:
    """Return the finite number that a cell spells with this decimal mark, or None.

    Examples:
        >>> parse_number("1.234,5", ","), parse_number("80%", ".")
        (1234.5, 0.8)
    """
    if not SPELLINGS[decimal].fullmatch(cell):
        return None
    plain = re.sub(rf"[^-\deE%{decimal}]", "", re.sub("[\u2212(]", "-", cell))
    number = float(plain.replace(decimal, ".").replace("%", "e-2"))
    return number if math.isfinite(number) else None


def plain_numbers(cells: Collection[str], decimal: str = ".") -> list[float] | None:
    """Return the cells as floats, if all are numbers as a program would write them."""
    text = "".join(cells)
    # float() would read 1_2 as 12, and take a thousands point for a decimal one.
    if "_" in text or (decimal == "," and "." in text):
        return None
    try:
        pointed = cells if decimal == "." else [c.replace(",", ".") for c in cells]
        numbers = list(map(float, pointed))
    except ValueError:
        return None
    return numbers if all(map(math.isfinite, numbers)) else None


def decimal_mark(table: Table, indices: Sequence[int], given: str | None) -> str:
    """Return the decimal mark: the given one, or that of the first cell to show it."""
    if given is not None:
        if given not in SPELLINGS:
            raise ValueError(f"decimal must be '.' or ',', not {given!r}")
        return given
    doubt = None
    for j in indices:
        for i, cell in enumerate(table.columns[j]):
            if "," in cell or "." in cell:
                marks = [mark for mark in ".," if SPELLINGS[mark].fullmatch(cell)]
                if len(marks) == 1:
                    return marks[0]
                # Semicolons are the separator where 1.234 can mean a thousand.
                if marks and not doubt and ("," in cell or table.separator == ";"):
                    problem = f"{cell!r} could hold decimals or thousands"
                    doubt = table.remark([i], j, f"{problem}: set --decimal to . or ,")
    if doubt:
        table.faults.append(doubt)
    return "."


def read_numbers(
    table: Table,
    j: int,
    decimal: str,
    gaps: Collection[str] = (),
    parse: Callable[[str, str], float | None] = parse_number,
) -> list[Any]:
    """Return column j as floats, with None for `gaps`. Any other cell is a fault."""
    cells = [cell for cell in dict.fromkeys(table.columns[j]) if cell not in gaps]
    numbers = plain_numbers(cells, decimal) or (parse(c, decimal) for c in cells)
    signs = set(re.findall(CURRENCY, "".join(cells)))
    if len(signs) > 1:
        table.fault([0], j, f"the column mixes {' and '.join(sorted(signs))}")

    def why_not(cell: str) -> str:
        if isinstance(value_of(cell), float):
            return f"does not use {decimal!r} as its decimal mark"
        return "is not a finite number"

    return _looked_up(table, j, dict(zip(cells, numbers)), why_not)


def read_truths(
    table: Table, j: int, gaps: Collection[str] = (), words: Mapping[str, float] = TRUTH
) -> list[Any]:
    """Return column j as 1 and 0, with None for `gaps`. Any other cell is a fault."""
    cells = [cell for cell in dict.fromkeys(table.columns[j]) if cell not in gaps]
    found = {cell: words.get(meaning(cell)) for cell in cells}
    return _looked_up(table, j, found, lambda _: "is not true or false")


def _looked_up(
    table: Table, j: int, found: dict[str, Any], why_not: Callable[[str], str]
) -> list[Any]:
    """Give each cell its value. One whose value is None is a fault, and becomes NaN."""
    bad = [cell for cell, value in found.items() if value is None]
    for cell, rows in table.rows_by_cell(j, bad).items():
        if cell.casefold() in MISSING:
            table.fault(rows, j, "the value is missing" + f" ({cell!r})" * bool(cell))
        else:
            table.fault(rows, j, f"{cell[:40]!r} {why_not(cell)}")
    return list(map((found | dict.fromkeys(bad, math.nan)).get, table.columns[j]))


def meaning(cell: str) -> str:
    """Return a name or a label without its case, its spacing or a trailing ".0".

    Examples:
        >>> meaning("Not  Sure"), meaning("1.0")
        ('not sure', '1')
    """
    plain = " ".join(unicodedata.normalize("NFC", cell).casefold().split())
    whole = WHOLE.fullmatch(plain)
    return whole[1] if whole else plain


def value_of(cell: str) -> float | str:
    """Return a cell's number, trying a decimal point first, or else its `meaning`."""
    numbers = (parse_number(cell, mark) for mark in SPELLINGS)
    return next((x for x in numbers if x is not None), meaning(cell))


def category_of(cell: str) -> str:
    """Return a category's `meaning`, without a final full stop or wide letters."""
    return meaning(unicodedata.normalize("NFKC", cell)).removesuffix(".")


def respell(
    cells: Sequence[str],
    preferred: Iterable[str] = (),
    key: Callable[[str], str] = meaning,
) -> list[str]:
    """Give cells with one `key` a preferred spelling, or the commonest.

    Examples:
        >>> respell(["YES", "no", "yes", "yes"])
        ['yes', 'no', 'yes', 'yes']
    """
    first: dict[str, str] = {}
    ranked = dict.fromkeys([*preferred, *dict(Counter(cells).most_common())])
    spelling = {cell: first.setdefault(key(cell), cell) for cell in ranked}
    return list(map(spelling.__getitem__, cells))
