"""Rows of numbers with a target to predict: from your file, or from the package."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from minirl.data.cells import (
    MISSING,
    TRUTH,
    decimal_mark,
    is_number,
    meaning,
    plain_numbers,
    read_numbers,
    read_truths,
    respell,
)
from minirl.data.columns import TRUTH_VALUE, kind_of
from minirl.data.inputs import Input, Reading
from minirl.data.layout import File, parse_table, read_text, refuse_footnotes
from minirl.data.table import Table, fold, refuse
from minirl.numerics.linear import transpose
from minirl.numerics.records import short_repr


@dataclass(frozen=True)
class Dataset:
    """A table, split into inputs and a target.

    Attributes:
        X: One row of numbers for each example.
        y: The target of each example: a number, or a label.
        names: The name of each column of X.
        target: The name of y.
        inputs: From `read_table`: where in the file each column of X comes from.
        reading: From `read_table`: what it did to the file.
    """

    X: list[list[float]] = field(repr=False)
    y: list[Any]
    names: list[str]
    target: str
    inputs: list[Input] = field(default_factory=list, repr=False)
    reading: Reading = field(default_factory=Reading, repr=False)

    __repr__ = short_repr

    def alphabetical(self) -> Self:
        """Sort the columns by name, so that ties don't depend on the file's layout.

        Examples:
            >>> Dataset([[1.0, 2.0]], [0], ["b", "a"], "y").alphabetical().X
            [[2.0, 1.0]]
        """
        order = sorted(range(len(self.names)), key=lambda j: fold(self.names[j]))
        X = [[row[j] for j in order] for row in self.X]
        inputs = self.inputs and [self.inputs[j] for j in order]
        return replace(self, X=X, names=[self.names[j] for j in order], inputs=inputs)


def read_csv(
    path: File,
    target: str,
    *,
    labels: bool = False,
    ignore: Sequence[str] = (),
    decimal: str | None = None,
    encoding: str = "utf-8",
) -> Dataset:
    """Read a CSV file of numbers whole. Every column but the target is an input.

    The separator and the decimal mark are found from the file. A title above the
    header, empty rows and the case of a column's name make no difference. An input
    column of true and false, or of yes and no, is read as 1 and 0. Other text, or a
    missing value, is an error: `read_table` is for files that have them.

    Args:
        path: The file.
        target: The column to predict.
        labels: Whether the target holds class labels, which stay text.
        ignore: Columns to leave out, such as names or dates.
        decimal: "." or ",", for a file whose numbers could be read either way.
        encoding: The file's text encoding.

    Examples:
        >>> from pathlib import Path
        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     path = Path(folder, "flats.csv")
        ...     _ = path.write_text("Area;Rent\\n41,5;700\\n60;950\\n")
        ...     flats = read_csv(path, "rent")
        >>> flats.names, flats.X, flats.y
        (['Area'], [[41.5], [60.0]], [700.0, 950.0])
    """
    table = parse_table(read_text(path, encoding), str(path), [target])
    return _dataset(table, target, labels, ignore, decimal)


def diabetes() -> Dataset:
    """Return ten measurements of 442 patients, and their disease a year later.

    The units are the original ones. From Efron, Hastie, Johnstone and Tibshirani
    (2004), "Least Angle Regression".

    Examples:
        >>> data = diabetes()
        >>> len(data.X), data.names[:4], data.y[0]
        (442, ['age', 'sex', 'bmi', 'bp'], 151.0)
    """
    return _dataset(_shipped("diabetes.csv"), "progression", labels=False)


def breast_cancer() -> Dataset:
    """Return 30 measurements of 569 breast masses, each "benign" or "malignant".

    From Wolberg, Mangasarian, Street and Street, Breast Cancer Wisconsin
    (Diagnostic), UCI Machine Learning Repository, under CC BY 4.0.

    Examples:
        >>> data = breast_cancer()
        >>> len(data.X), data.names[0], data.y.count("malignant")
        (569, 'mean_radius', 212)
    """
    return _dataset(_shipped("breast_cancer.csv"), "diagnosis", labels=True)


def _shipped(name: str) -> Table:
    from importlib.resources import files  # only now, so that commands start sooner

    return parse_table(files("minirl.data").joinpath(name).read_text("utf-8"), name)


def _dataset(
    table: Table,
    target: str,
    labels: bool,
    ignore: Sequence[str] = (),
    decimal: str | None = None,
) -> Dataset:
    output, inputs = choose_columns(table, target, ignore)
    refuse_footnotes(table)
    mark = decimal_mark(table, inputs if labels else [*inputs, output], decimal)
    columns = [_read_input(table, j, mark) for j in inputs]
    y = _read_labels(table, output) if labels else read_numbers(table, output, mark)
    table.check()
    names = [table.names[j] for j in inputs]
    return Dataset(transpose(columns), y, names, table.names[output])


def choose_columns(
    table: Table, target: str, ignore: Sequence[str]
) -> tuple[int, list[int]]:
    """Return the target's column, and the others that are not to be ignored."""
    output, *ignored = table.find([target, *split_names(table, ignore)])
    inputs = [j for j in range(len(table.names)) if j != output and j not in ignored]
    if not inputs:
        refuse([f"{table.source} has no column left to predict {target!r} from"])
    if max(output, *inputs) >= table.reach:
        counts = f"{len(table.names)} names, but no row has over {table.reach} cells"
        refuse([f"{table.source}: the header has {counts}", *table.faults])
    return output, inputs


def split_names(table: Table, names: Sequence[str]) -> list[str]:
    """Take "a,b" for two names, unless a column has just that name."""
    return [
        part.strip()
        for name in ([names] if isinstance(names, str) else names)
        for part in ([name] if table.matching(name) else name.split(","))
        if part.strip()
    ]


def _read_input(table: Table, j: int, decimal: str) -> list[float]:
    """Read a column of numbers, or one of true and false as 1 and 0."""
    cells = table.columns[j]
    if plain := plain_numbers(cells, decimal):
        return plain
    if kind_of(cells) == TRUTH_VALUE:
        return read_truths(table, j)
    if any(map(is_number, cells)):
        return read_numbers(table, j, decimal)
    text = [c for c in cells if c.casefold() not in MISSING and meaning(c) not in TRUTH]
    found = f"text, such as {text[0][:40]!r}" if text else "nothing"
    table.fault([0], j, f"the column holds {found}: ignore it, or use read_table")
    return []


def _read_labels(table: Table, j: int) -> list[str]:
    cells = table.columns[j]
    gaps = [i for i, cell in enumerate(cells) if cell.casefold() in MISSING]
    table.fault(gaps, j, "the label is missing")
    return respell(cells)
