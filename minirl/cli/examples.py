"""How the commands that predict one column from the others read their examples."""

import argparse
from dataclasses import asdict

from minirl.cli.files import check_outputs
from minirl.cli.main import Parser
from minirl.data.datasets import Dataset
from minirl.data.preparation import read_table


def add_target_options(parser: Parser, target: str) -> None:
    """Add the options of a command that predicts one column from the others."""
    parser.add_argument("--target", metavar="COLUMN", required=True, help=target)
    for name, metavar, purpose in [
        ("--ignore", "A,B", "leave out these columns"),
        ("--keep", "A,B", "use these columns, though they look like IDs or names"),
        ("--missing", "TEXT", "another way of writing a missing value, such as -999"),
    ]:
        parser.add_argument(
            name, metavar=metavar, action="append", default=[], help=purpose
        )
    parser.add_argument(
        "--seed",
        metavar="N",
        type=int,
        default=0,
        help="decides which rows are held out (default: 0)",
    )


def read_dataset(arguments: argparse.Namespace, labels: bool) -> Dataset:
    """Read the file as the command's options say."""
    check_outputs(arguments)
    return read_table(
        arguments.file,
        arguments.target,
        labels=labels,
        ignore=arguments.ignore,
        keep=arguments.keep,
        missing=arguments.missing,
        decimal=arguments.decimal,
        encoding=arguments.encoding,
    )


def reading_json(data: Dataset) -> dict[str, object]:
    """Return what was done to the file, as fields and in words."""
    return {"reading": asdict(data.reading), "notes": data.reading.notes()}
