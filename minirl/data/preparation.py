"""From a table as it comes, with text and gaps, to rows of numbers."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real

from minirl.data.cells import (
    category_of,
    is_number,
)
from minirl.data.columns import (
    CATEGORY,
    CONSTANT,
    MOST_CATEGORIES,
    NUMBER,
    ROW_NUMBERS,
    SPARSE,
    TRUTH_VALUE,
    USABLE,
    Columns,
    Kinds,
    counts_rows,
    encode,
    gaps_in,
    is_identifier,
    kind_of,
    missing_rows,
    read_columns,
    without,
)
from minirl.data.datasets import Dataset, choose_columns, split_names
from minirl.data.inputs import Input, Reading, blamed
from minirl.data.layout import File, parse_table, read_text
from minirl.data.table import Table, few, listing, refuse
from minirl.numerics.linear import transpose

GAPPY = 0.2  # a column that lacks less than this share is worth more than its rows
MOST_INDICATORS = 20_000_000  # rows times categories: the lasso needs gigabytes there

Gaps = dict[int, set[int]]  # the rows that lack a value


def read_table(
    path: File,
    target: str,
    *,
    labels: bool = False,
    ignore: Sequence[str] = (),
    keep: Sequence[str] = (),
    missing: Sequence[str] = (),
    decimal: str | None = None,
    encoding: str = "utf-8",
) -> Dataset:
    """Read a CSV file that may hold text and missing values, and say what was done.

    Each category of a text column becomes an input of 1 or 0. Names, free text,
    dates, row numbers and mostly empty columns are left out, and so are rows with a
    missing value. The result's `reading` records it all. The arguments are those of
    `read_csv`, and two more.

    Args:
        keep: Columns to use although a rule would leave them out.
        missing: What else stands for a missing value, such as "-999".

    Examples:
        >>> from pathlib import Path
        >>> from tempfile import TemporaryDirectory
        >>> text = "id,view,rent\\n7,sea,9\\n8,yard,5\\n9,sea,8\\n12,yard,4\\n13,?,6"
        >>> with TemporaryDirectory() as folder:
        ...     _ = Path(folder, "flats.csv").write_text(text)
        ...     flats = read_table(Path(folder, "flats.csv"), "rent")
        >>> flats.names, flats.X
        (['view = yard'], [[0.0], [1.0], [0.0], [1.0]])
        >>> print(*flats.reading.notes(), sep="\\n")
        Categories: view (2)
        Left out (row numbers or IDs): id
        Left out 1 row with a missing value: view (1)
    """
    whole = parse_table(read_text(path, encoding), str(path), [target])
    output, candidates = choose_columns(whole, target, ignore)
    kept = whole.find(split_names(whole, keep))
    codes = list(map(str, [missing] if isinstance(missing, str | Real) else missing))
    kinds = {output: CATEGORY if labels else _target_kind(whole, output, codes)}
    table = _with_target(whole, output, kinds[output], codes)
    kinds |= {j: _input_kind(table, j, codes, j in kept) for j in candidates}
    columns, _ = read_columns(table, kinds, decimal, codes)
    table.check()

    y = columns.pop(output)
    gaps = {j: missing_rows(column) for j, column in columns.items()}
    kinds |= _left_out(table, columns, kinds, gaps, kept)
    gaps = {j: rows for j, rows in gaps.items() if kinds[j] in USABLE}
    lost = set[int]().union(*gaps.values())
    y, columns = without(lost, y), {j: without(lost, columns[j]) for j in gaps}
    levels = {j: _levels(columns[j]) for j in columns if kinds[j] == CATEGORY}
    kinds |= {j: CONSTANT for j in levels if len(levels[j]) == 1}

    counts = {output: len(whole.lines) - len(table.lines)}
    counts |= {j: len(rows) for j, rows in gaps.items()}
    reading = _reading(table, kinds, levels, codes, counts, len(whole.lines) - len(y))
    X, inputs = _encoded(table, columns, kinds, reading, len(y))
    return Dataset(X, y, [x.name for x in inputs], table.names[output], inputs, reading)


def _target_kind(table: Table, j: int, missing: Sequence[str]) -> str:
    cells = table.columns[j]
    if kind_of(cells, missing) == TRUTH_VALUE:
        return TRUTH_VALUE
    text = sorted(set(cells) - gaps_in(cells, NUMBER, missing))
    if text and not any(map(is_number, text)):
        problem = (
            f"holds text ({listing(text[:3])}), not numbers: boost predicts labels"
        )
        refuse([f"{table.source}: column {table.names[j]!r} {problem}", *table.faults])
    return NUMBER


def _with_target(table: Table, j: int, kind: str, missing: Sequence[str]) -> Table:
    """Return the rows that have a target."""
    gaps = gaps_in(table.columns[j], kind, missing)
    if not gaps:
        return table
    rows = [i for i, cell in enumerate(table.columns[j]) if cell not in gaps]
    if not rows:
        refuse([f"{table.source}: column {table.names[j]!r} is empty", *table.faults])
    columns: list[Sequence[str]] = [[c[i] for i in rows] for c in table.columns]
    return replace(table, columns=columns, lines=[table.lines[i] for i in rows])


def _input_kind(table: Table, j: int, missing: Sequence[str], kept: bool) -> str:
    kind = kind_of(table.columns[j], missing)
    if kind in USABLE or not kept:
        return kind
    if (count := len(set(map(category_of, set(table.columns[j]))))) > MOST_CATEGORIES:
        limit = f"it has {count} categories, and {MOST_CATEGORIES} is the most"
        table.faults.append(f"{table.source}: can't keep {table.names[j]!r}: {limit}")
    return CATEGORY


def _left_out(
    table: Table, columns: Columns, kinds: Kinds, gaps: Gaps, kept: list[int]
) -> Kinds:
    """Return the reason for each column that numbers the rows, or lacks too many."""
    reasons = {}
    for j in columns:
        if kinds[j] == NUMBER and j not in kept:
            values = without(gaps[j], columns[j])
            # A count that is the only input stays, as in a series x = 1, 2, 3, ...
            counts = len(columns) > 1 and counts_rows(values)
            if counts or is_identifier(table.names[j], values):
                reasons[j] = ROW_NUMBERS
    rest = {j: rows for j, rows in gaps.items() if j not in reasons}
    return reasons | dict.fromkeys(_too_sparse(table, rest, kept), SPARSE)


def _too_sparse(table: Table, gaps: Gaps, kept: list[int]) -> list[int]:
    """Return the emptiest columns, as many as must go for half of the rows to stay."""
    n = len(table.lines)
    rest = sorted(gaps.keys() - kept, key=lambda j: (len(gaps[j]), table.names[j]))
    lost = set[int]().union(*[gaps[j] for j in kept if j in gaps])
    allowed = (n + len(lost)) / 2
    for rank, j in enumerate(rest):
        lost |= gaps[j]
        if len(lost) > allowed and len(gaps[j]) >= GAPPY * n:
            return rest[rank:]
        if len(lost) > allowed:
            counts = blamed({table.names[j]: len(rows) for j, rows in gaps.items()})
            raise ValueError(
                f"{table.source}: most of the {n} rows have a missing value. Fill "
                f"them in, or --ignore the columns to blame: {few(counts)}"
            )
    return []


def _levels(column: list[str]) -> list[str]:
    return sorted(set(column), key=category_of)


def _reading(
    table: Table,
    kinds: Kinds,
    levels: dict[int, list[str]],
    codes: list[str],
    missing_values: dict[int, int],
    rows_left_out: int,
) -> Reading:
    """The first of `kinds` is the target's."""
    names, (output, *inputs) = table.names, kinds
    labelled = {"the first column": "row labels"} if any(table.row_labels) else {}
    return Reading(
        0 if table.has_header else len(names),
        codes,
        {names[j]: levels[j] for j in inputs if kinds[j] == CATEGORY},
        [names[j] for j in [*inputs, output] if kinds[j] == TRUTH_VALUE],
        labelled | {names[j]: kinds[j] for j in inputs if kinds[j] not in USABLE},
        rows_left_out,
        {names[j]: count for j, count in missing_values.items() if count},
    )


def _encoded(
    table: Table, columns: Columns, kinds: Kinds, reading: Reading, rows: int
) -> tuple[list[list[float]], list[Input]]:
    """Return X, and where each of its columns comes from."""
    pairs = []
    for j in [j for j in columns if kinds[j] in USABLE]:
        levels: Sequence[str | None] = reading.categories.get(table.names[j], [None])
        # Of two categories, one says all that there is to say.
        for level in levels[1:] if len(levels) == 2 else levels:
            pairs.append((Input(table.names[j], kinds[j], level), columns[j]))
    inputs = [x for x, _ in pairs]
    _check_size(table.source, inputs, rows, reading)
    return transpose([encode(x, column) for x, column in pairs]), inputs


def _check_size(source: str, inputs: list[Input], rows: int, reading: Reading) -> None:
    if not inputs or not rows:
        problem = f"{source} has no {'column' if rows else 'row'} left to learn from"
        raise ValueError(". ".join([problem, *reading.notes()]))
    count = sum(x.kind == CATEGORY for x in inputs)
    if rows * count > MOST_INDICATORS:
        widest = blamed({name: len(v) for name, v in reading.categories.items()})
        raise ValueError(
            f"{source}: {rows:,} rows times {count:,} categories is over the limit of "
            f"{MOST_INDICATORS:,}. Use fewer rows, or --ignore some of {few(widest)}"
        )
