"""`minirl boost`: rules that tell classes apart."""

from argparse import Namespace
from functools import partial
from math import isfinite
from pathlib import Path
from random import Random
from typing import Any, cast

from minirl.cli.examples import add_target_options, read_dataset, reading_json
from minirl.cli.files import aligned, file_command, report
from minirl.cli.main import Subparsers
from minirl.cli.progress import progress_line
from minirl.data.table import few
from minirl.data.table_model import BoostReport, Classifier, TableModel, boost_table
from minirl.supervised.losses import exponential_loss, logistic_loss
from minirl.supervised.multiclass import members

LOSSES = {"exponential": exponential_loss, "logistic": logistic_loss}
DETAILS = """\
Tell classes apart by boosting decision stumps. Each stump is a rule about one
column, with a vote; a row gets the label whose votes add up to most. With three
or more classes, each has its own rules against the rest. Some rows are held out
of the fit, to show how well the rules do on new data. Text columns are
categories. Names, dates, row numbers and rows with a missing value are left
out, and the output says so.

example:
  minirl boost patients.csv --target diagnosis --rounds 20"""


def add_parser(subparsers: Subparsers) -> None:
    """Add this command and its options."""
    summary = "learn rules that tell apart the classes in a CSV file"
    parser = file_command(subparsers, "boost", summary, DETAILS, "the errors by round")
    add_target_options(parser, "the column that holds the labels")
    parser.add_argument(
        "--rounds",
        metavar="N",
        type=int,
        default=50,
        help="the most stumps to add, for each class if over two (default: 50)",
    )
    parser.add_argument(
        "--loss",
        choices=LOSSES,
        default="exponential",
        help="what to minimise (default: exponential, which is AdaBoost)",
    )
    parser.add_argument(
        "--test-fraction",
        metavar="F",
        type=float,
        default=0.25,
        help="the share of rows to hold out (default: 0.25)",
    )
    parser.set_defaults(run=_run)


def _run(arguments: Namespace) -> None:
    data = read_dataset(arguments, labels=True)
    with progress_line("Boosting") as progress:
        found = boost_table(
            data,
            Random(arguments.seed),
            rounds=arguments.rounds,
            loss=LOSSES[arguments.loss],
            test_fraction=arguments.test_fraction,
            progress=progress,
        )
    fit = cast(Classifier, found.model.fit)
    result = {
        "target": data.target,
        "labels": fit.labels,
        "counts": {label: data.y.count(label) for label in fit.labels},
        "loss": arguments.loss,
        "stumps": _stumps(found.model, fit),
        "stopped": _stopped(fit),
        "training_rows": found.training_rows,
        "training_error": found.training[-1],
        "training_baseline": found.training_baseline,
        "held_out_rows": found.held_out_rows,
        "held_out_error": found.held_out[-1],
        "held_out_baseline": found.held_out_baseline,
        "commonest": found.commonest,
        **reading_json(data),
    }
    report(arguments, found.model, result, _lines(result), partial(_draw, found))


def _stumps(model: TableModel, fit: Classifier) -> list[dict[str, object]]:
    votes = [(m.labels, h, v) for m in members(fit) for h, v in zip(m.stumps, m.votes)]
    return [
        {
            "rule": rule,
            "vote": vote,
            # JSON has no infinity, so a constant stump has no column or threshold.
            "column": model.inputs[h.column].name if isfinite(h.threshold) else None,
            "threshold": h.threshold if isfinite(h.threshold) else None,
            "then": labels[h.sign > 0],
            "else": labels[h.sign < 0],
        }
        for (labels, h, vote), rule in zip(votes, model.rules())
    ]


def _stopped(fit: Classifier) -> str | None:
    if len(fit.labels) == 2:
        return members(fit)[0].stopped
    early = [f"for {m.labels[1]}, {m.stopped}" for m in members(fit) if m.stopped]
    return "; ".join(early) or None


def _lines(result: dict[str, Any]) -> list[str]:
    rules = [[f"{stump['vote']:.3f}", stump["rule"]] for stump in result["stumps"]]
    classes = [f"{label} ({count})" for label, count in result["counts"].items()]
    errors = [
        f"{title} error: {result[f'{part}_error']:.1%} of {result[f'{part}_rows']} rows"
        f" (always guessing {result['commonest']}: {result[f'{part}_baseline']:.1%})"
        for title, part in [("Training", "training"), ("Held-out", "held_out")]
    ]
    return [
        f"Predicting {result['target']}: {few(classes)}",
        *result["notes"],
        "",
        *aligned([["vote", "rule"], *rules], "><"),
        "",
        *([f"Stopped: {result['stopped']}"] if result["stopped"] else []),
        *errors,
    ]


def _draw(found: BoostReport, path: Path) -> None:
    from minirl import plot  # only when asked for: it is slow to import

    curves = {"training": found.training, "held out": found.held_out}
    plot.lines(None, curves, xlabel="round", ylabel="share of rows wrong").save(path)
