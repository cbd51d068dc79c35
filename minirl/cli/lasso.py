"""`minirl lasso`: which columns of a file predict a number?"""

import math
from argparse import Namespace
from functools import partial
from pathlib import Path
from random import Random
from typing import cast

from minirl.cli.examples import add_target_options, read_dataset, reading_json
from minirl.cli.files import aligned, file_command, report
from minirl.cli.main import Subparsers
from minirl.cli.progress import progress_line
from minirl.data.datasets import Dataset
from minirl.data.table_model import lasso_table
from minirl.supervised.linear_fit import CrossValidatedFit

DETAILS = """\
Predict one column from the others with the lasso, a linear fit that sets the
weights of unhelpful columns to zero. Cross-validation chooses the penalty λ.
Columns are standardised for the fit, so their units make no difference, and
the weights are printed in the file's own units. Text columns are
categories. Names, dates, row numbers and rows with a missing value are left
out, and the output says so.

example:
  minirl lasso flats.csv --target rent --save rent.json"""


def add_parser(subparsers: Subparsers) -> None:
    """Add this command and its options."""
    summary = "find the columns of a CSV file that predict a number"
    parser = file_command(subparsers, "lasso", summary, DETAILS, "the error against λ")
    add_target_options(parser, "the column of numbers to predict")
    parser.add_argument(
        "--folds",
        metavar="K",
        type=int,
        default=5,
        help="how many parts to hold out in turn (default: 5)",
    )
    parser.set_defaults(run=_run)


def _run(arguments: Namespace) -> None:
    data, rng = read_dataset(arguments, labels=False), Random(arguments.seed)
    with progress_line("Cross-validating") as progress:
        found = lasso_table(data, rng, folds=arguments.folds, progress=progress)
    fit = cast(CrossValidatedFit, found.model.fit)
    result = {
        "target": data.target,
        "rows": len(data.y),
        "columns": len(data.names),
        "folds": arguments.folds,
        "lambda": fit.lam,
        "intercept": fit.intercept,
        "weights": {data.names[k]: fit.weights[k] for k in fit.selected},
        "cross_validated_error": fit.error,
        "baseline_error": found.baseline,
        **reading_json(data),
    }
    lines = _lines(data, fit, found.baseline)
    report(arguments, found.model, result, lines, partial(_draw, data, fit))


def _digits(data: Dataset, fit: CrossValidatedFit) -> int:
    """Return six, plus the digits that cancel in a prediction, as with timestamps."""
    terms = [abs(fit.weights[k] * data.X[0][k]) for k in fit.selected]
    spread = (max(data.y) - min(data.y)) or 1.0
    cancelled = math.log10(max(abs(fit.intercept), *terms, spread) / spread)
    return min(6 + int(cancelled), 17)


def _lines(data: Dataset, fit: CrossValidatedFit, baseline: float) -> list[str]:
    style = f".{_digits(data, fit)}g"
    weights = [[data.names[k], format(fit.weights[k], style)] for k in fit.selected]
    constant = ["(intercept)", format(fit.intercept, style)]
    table = [["column", "weight"], *weights, constant]
    return [
        f"Predicting {data.target} from {len(data.y)} rows",
        *data.reading.notes(),
        f"Chosen λ: {fit.lam:.4g}",
        f"Non-zero weights: {len(weights)} of {len(data.names)}",
        "",
        *aligned(table, "<>"),
        "",
        f"Cross-validated mean squared error: {fit.error:.6g} "
        f"(root {fit.error**0.5:.4g})",
        f"Always guessing the mean: {baseline:.6g} (root {baseline**0.5:.4g})",
    ]


def _draw(data: Dataset, fit: CrossValidatedFit, path: Path) -> None:
    from minirl import plot  # only when asked for: it is slow to import

    plot.layers(
        plot.line(fit.lams, fit.errors, markers=True),
        plot.vline(fit.lam, label="chosen λ"),
        title=f"Predicting {data.target}",
        xlabel="penalty λ",
        ylabel="cross-validated squared error",
        xlog=True,
    ).save(path)
