"""`minirl predict`: a saved model's answer for each row of a new file."""

import argparse
import sys

from minirl.cli.files import add_reading_options
from minirl.cli.main import Subparsers, print_file
from minirl.data.prediction import predict_csv
from minirl.data.saving import load

DETAILS = """\
Print FILE's rows as CSV, with a prediction at the end of each. MODEL.json comes
from --save on lasso, boost or solve. Columns are matched by name; for a solved
MDP, the column is state and the prediction is its best action.

A row that lacks a value the model needs gets no prediction. A new category
counts as none of the known ones. Standard error names all such rows.

example:
  minirl predict rent.json new.csv > predicted.csv"""


def add_parser(subparsers: Subparsers) -> None:
    """Add this command and its options."""
    parser = subparsers.add_parser(
        "predict",
        help="apply a saved model to the rows of a CSV file",
        description=DETAILS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("model", metavar="MODEL.json", help="a file from --save")
    parser.add_argument("file", metavar="FILE", help="a CSV file of new rows")
    add_reading_options(parser)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    predictions = predict_csv(
        load(arguments.model),
        arguments.file,
        decimal=arguments.decimal,
        encoding=arguments.encoding,
    )
    print_file(predictions.csv())
    for note in predictions.notes:
        print("minirl:", note, file=sys.stderr)
