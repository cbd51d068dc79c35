"""`minirl port`: write a small project from which to start a port."""

import os
import shlex
from argparse import Namespace
from pathlib import Path

from minirl.cli.main import Subparsers

STARTERS = Path(__file__).parent.parent / "conformance" / "starters"
CHECKS = {  # what builds and checks each starter, from inside its folder
    "javascript": "minirl conform -- node main.mjs",
    "c": "make && minirl conform -- ./port",
    "go": "go build && minirl conform -- ./port",
    "rust": "cargo build && minirl conform -- cargo run --quiet",
}


def add_parser(subparsers: Subparsers) -> None:
    """Add this command and its options."""
    parser = subparsers.add_parser(
        "port",
        help="start a port in JavaScript, C, Go or Rust",
        description="Write a small project that answers 'minirl conform' and passes "
        "one function. Its README says how to add the next. No file is overwritten.",
        epilog="Example: minirl port go my-port",
    )
    parser.add_argument(
        "language",
        metavar="LANGUAGE",
        type=str.lower,
        choices=CHECKS,
        help=f"one of {', '.join(CHECKS)}",
    )
    parser.add_argument(
        "folder", metavar="FOLDER", type=Path, help="where to write it; made if need be"
    )
    parser.set_defaults(run=_run)


def _run(arguments: Namespace) -> None:
    """Write the project, and print the command that checks it."""
    folder = arguments.folder
    _copy_new(STARTERS / arguments.language, folder)
    print(f"Wrote {folder}. Its README.md says what it needs, and what to do next.")
    print("Check it with:\n")
    print(f"    cd {shlex.quote(str(folder))} && {CHECKS[arguments.language]}")


def _copy_new(source: Path, folder: Path) -> None:
    """Copy the files under `source` into `folder`, or none if any is there already."""
    names = sorted(p.relative_to(source) for p in source.rglob("*") if p.is_file())
    if taken := [str(name) for name in names if os.path.lexists(folder / name)]:
        raise ValueError(
            f"{folder} already has {', '.join(taken)}, so nothing was written. "
            "Name a new folder"
        )
    for parent in sorted({(folder / name).parent for name in names}):
        if os.path.lexists(parent) and not parent.is_dir():
            raise ValueError(f"{parent} is not a folder, so nothing was written")
        parent.mkdir(parents=True, exist_ok=True)
    for name in names:
        with (folder / name).open("xb") as file:
            file.write((source / name).read_bytes())
