"""What the commands that read a CSV file share: their options and their output."""

import argparse
import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from unicodedata import combining, east_asian_width

from minirl.cli.main import Parser, Subparsers


def file_command(
    subparsers: Subparsers, name: str, summary: str, details: str, drawing: str
) -> Parser:
    """Add a command that reads FILE, and can print JSON, save, or plot a `drawing`."""
    parser = subparsers.add_parser(
        name,
        help=summary,
        description=details,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", metavar="FILE", help="a CSV file")
    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="print the result as JSON")
    output.add_argument(
        "--plot",
        metavar="FILE.svg",
        type=partial(_output_path, ".svg"),
        help=f"draw {drawing}",
    )
    output.add_argument(
        "--save",
        metavar="MODEL.json",
        type=partial(_output_path, ".json"),
        help="keep the result, for minirl predict",
    )
    add_reading_options(parser)
    return parser


def add_reading_options(parser: Parser) -> None:
    """Add the options that settle what a file leaves in doubt."""
    reading = parser.add_argument_group("reading the file")
    reading.add_argument(
        "--decimal",
        metavar="MARK",
        choices=[".", ","],
        help="'.' or ',', if the numbers leave it in doubt, as 1,234 does",
    )
    reading.add_argument(
        "--encoding",
        metavar="NAME",
        default="utf-8",
        help="such as cp1252 or utf-16 (default: utf-8)",
    )


def check_outputs(arguments: argparse.Namespace) -> None:
    """Refuse to write over the input, under whatever name or link."""
    for option, path in [("--plot", arguments.plot), ("--save", arguments.save)]:
        if path and path.exists() and path.samefile(arguments.file):
            raise ValueError(f"{option} {path} would overwrite the file being read")


def report(
    arguments: argparse.Namespace,
    model: object,
    result: Mapping[str, object],
    lines: Sequence[str],
    draw: Callable[[Path], None],
) -> None:
    """Print the result as JSON or as `lines`, and write the files that are wanted."""
    if arguments.save:
        from minirl.data.saving import save  # only now, since it imports every method

        save(model, arguments.save)
    if arguments.plot:
        draw(arguments.plot)
    print(json.dumps(result, indent=2) if arguments.json else "\n".join(lines))


def aligned(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """Pad cells into columns, each to the left ("<") or to the right (">").

    Examples:
        >>> aligned([["a", "1"], ["bcd", "23"]], "<>")
        ['a     1', 'bcd  23']
    """
    rows = [[" ".join(cell.split()) for cell in row] for row in rows]  # one line each
    widths = [max(map(_width, column)) for column in zip(*rows)]
    return ["  ".join(map(_padded, row, sides, widths)).rstrip() for row in rows]


def _padded(cell: str, side: str, width: int) -> str:
    gap = " " * (width - _width(cell))
    return cell + gap if side == "<" else gap + cell


def _width(cell: str) -> int:
    """Count a terminal's columns: two for a wide letter, and none for an accent."""
    if cell.isascii():
        return len(cell)
    return sum(1 + (east_asian_width(c) in "WF") for c in cell if not combining(c))


def _output_path(suffix: str, text: str) -> Path:
    """Refuse a file that could not be written now, and not after a long run."""
    path = Path(text)
    if path.suffix.lower() != suffix:
        raise argparse.ArgumentTypeError(f"{text!r} must end in {suffix}")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {str(path.parent)!r}")
    if path.is_dir():
        raise argparse.ArgumentTypeError(f"{text!r} is a folder")
    return path
