"""Applying a saved model to the rows of a new file."""

import csv
import io
from dataclasses import dataclass, field, replace
from typing import Any

from minirl.data.cells import category_of, is_number, plain_numbers, respell
from minirl.data.columns import CATEGORY, encode, missing_rows, read_columns, without
from minirl.data.layout import File, parse_table, read_text, unnamed
from minirl.data.solved_table import SolvedTable
from minirl.data.table import Table, fold, refuse, shortened
from minirl.data.table_model import TableModel
from minirl.numerics.linear import transpose

FORMULA = tuple("=+-@")  # a spreadsheet runs a cell that starts with one of these


@dataclass(frozen=True)
class Predictions:
    """What `predict_csv` returns.

    Attributes:
        values: Each row's prediction, or None where one would have been a guess.
        notes: Which rows have none, which have a new category, and why.
        name: The heading of the predictions.
    """

    values: list[Any]
    notes: list[str]
    name: str
    table: Table = field(repr=False)
    decimal: str = field(repr=False)

    def csv(self) -> str:
        """Return the file's rows with the prediction last, and its own separator.

        Text that a spreadsheet would run as a formula gets an apostrophe in front.
        """
        table, text = self.table, io.StringIO()
        names = [*table.names, self.name]
        columns = [*table.columns, list(map(self._cell, self.values))]
        if table.row_labels:
            names, columns = ["", *names], [table.row_labels, *columns]
        # One column shows no separator, and spaces would hide an empty prediction.
        is_own = table.separator != " " and len(table.names) > 1
        separator = table.separator if is_own else ","
        writer = csv.writer(text, delimiter=separator, lineterminator="\n")
        writer.writerow(map(_inert, names))
        writer.writerows(
            zip(*[c if plain_numbers(c) else map(_inert, c) for c in columns])
        )
        return text.getvalue()

    def _cell(self, value: object) -> str:
        if isinstance(value, float):
            return f"{value + 0.0:.15g}".replace(".", self.decimal)
        return "" if value is None else str(value)


def _inert(cell: str) -> str:
    runs = cell.startswith(FORMULA) and len(cell) > 1 and not is_number(cell)
    return "'" + cell if runs else cell


def predict_csv(
    model: TableModel | SolvedTable,
    path: File,
    *,
    decimal: str | None = None,
    encoding: str = "utf-8",
) -> Predictions:
    """Predict for each row of a CSV file, whose columns are matched by name.

    Only the columns that the fit uses are needed, and a row with one of them missing
    gets no prediction. A new category counts as none of the known ones, unless there
    were only two. A `SolvedTable` gives the best action for the column `state`.

    Examples:
        >>> from pathlib import Path
        >>> from tempfile import TemporaryDirectory
        >>> from minirl import lasso
        >>> from minirl.data import Dataset
        >>> data = Dataset([[1], [2]], [3, 5], ["area"], "rent")
        >>> model = TableModel.of(lasso(data.X, data.y, 0), data)
        >>> with TemporaryDirectory() as folder:
        ...     _ = Path(folder, "new.csv").write_text("flat,area\\nA,4\\nB,NA")
        ...     print(predict_csv(model, Path(folder, "new.csv")).csv(), end="")
        flat,area,predicted_rent
        A,4,9
        B,NA,
    """
    if not isinstance(model, TableModel | SolvedTable):
        raise ValueError(
            f"a {type(model).__name__} doesn't know a file's columns: use a model from "
            "--save, lasso_table, boost_table, TableModel.of or solve_csv"
        )
    text = read_text(path, encoding)
    if isinstance(model, SolvedTable):
        return _best_actions(model, parse_table(text, str(path), ["state"], 1))
    used = {model.inputs[k].column: model.inputs[k].kind for k in model.used()}
    wanted = [x.column for x in model.inputs]
    table = _renamed(parse_table(text, str(path), wanted, min(len(used), 2)), model)
    places = dict(zip(used, table.find(used)))
    kinds = {j: used[name] for name, j in places.items()}
    read, mark = read_columns(table, kinds, decimal, model.reading.missing_codes)
    if max(kinds, default=0) >= table.reach:
        table.faults.append(f"{path}: no row has as many cells as the header")
    table.check()
    columns, notes = {name: read[j] for name, j in places.items()}, []
    for name, j in places.items():
        if gaps := sorted(missing_rows(read[j])):
            notes += [table.remark(gaps, j, "no prediction, as the value is missing")]
        if used[name] == CATEGORY:
            known = model.reading.categories[name]
            columns[name], remarks = _match(table, j, read[j], known)
            notes += remarks
    values = _predictions(model, columns, len(table.lines))
    name = _heading(f"predicted_{model.target}", table)
    return Predictions(values, shortened(notes), name, table, mark)


def _renamed(table: Table, model: TableModel) -> Table:
    """Without a header, the columns must be the old ones, perhaps less the target."""
    if table.has_header:
        return table
    names = unnamed(model.reading.unnamed_columns)
    if len(table.names) == len(names) - 1:
        names = [name for name in names if name != model.target]
    if len(table.names) != len(names):
        counts = f"{len(table.names)} columns, not {len(names)}"
        refuse([f"{table.source} has no header, and {counts}"])
    return replace(table, names=names)


def _match(
    table: Table, j: int, column: list[Any], known: list[str]
) -> tuple[list[Any], list[str]]:
    """Give categories the model's spelling, and remark on those that are new."""
    spelling = {category_of(category): category for category in known}
    found = {
        c: spelling.get(category_of(c)) for c in dict.fromkeys(column) if c is not None
    }
    new: dict[str, list[int]] = {c: [] for c in found if found[c] is None}
    for i, category in enumerate(column):
        if category in new:
            new[category].append(i)
    if len(known) == 2:  # "not the one" would mean "the other"
        outcome = f"is neither {known[0]!r} nor {known[1]!r}, so it gets no prediction"
    else:
        outcome = f"is new, so it counts as none of the {len(known)} known categories"
        found |= {category: category for category in new}
    notes = [table.remark(rows, j, f"{c[:40]!r} {outcome}") for c, rows in new.items()]
    return list(map(found.get, column)), notes


def _predictions(model: TableModel, columns: dict[str, list[Any]], n: int) -> list[Any]:
    gaps = set[int]().union(*map(missing_rows, columns.values()))
    used, zeros = set(model.used()), [0.0] * n
    inputs = [
        encode(x, columns[x.column]) if k in used else zeros
        for k, x in enumerate(model.inputs)
    ]
    rows = without(gaps, transpose(inputs))
    answers = iter(model.fit.predict(rows) if rows else [])
    return [None if i in gaps else next(answers) for i in range(n)]


def _best_actions(solved: SolvedTable, table: Table) -> Predictions:
    (j,) = table.find(["state"])
    table.check()
    best = {state: tied[0] for state, tied in zip(solved.states, solved.best_actions)}
    states = respell(table.columns[j], preferred=solved.states)
    unknown = [cell for cell, s in zip(table.columns[j], states) if s not in best]
    notes = [
        table.remark(rows, j, f"no action, as {cell[:40]!r} is not a known state")
        for cell, rows in table.rows_by_cell(j, unknown).items()
    ]
    name = _heading("best_action", table)
    return Predictions(list(map(best.get, states)), shortened(notes), name, table, ".")


def _heading(name: str, table: Table) -> str:
    while fold(name) in map(fold, table.names):
        name = f"new_{name}"
    return name
