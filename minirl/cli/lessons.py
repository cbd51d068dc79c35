"""`minirl lessons` and `minirl test`: list the lessons, and run their doctests."""

import doctest
import sys
import time
from argparse import Namespace
from pathlib import Path

from minirl.cli.main import FAILED, Subparsers

PACKAGE = Path(__file__).parent.parent


def add_parser(subparsers: Subparsers) -> None:
    """Add the `lessons` and `test` commands."""
    subparsers.add_parser(
        "lessons",
        help="list the lessons",
        description="List the lessons, and the folder that holds their Markdown files.",
    ).set_defaults(run=_list)
    parser = subparsers.add_parser(
        "test",
        help="run the lessons' examples",
        description="Run every example in the lessons, and compare what it prints with "
        "what the lesson shows.",
        epilog="Examples: minirl test, minirl test 3, minirl test lasso",
    )
    parser.add_argument(
        "lessons",
        nargs="*",
        metavar="LESSON",
        help="a lesson's number, part of its name, or a file (default: all of them)",
    )
    parser.set_defaults(run=_run)


def _list(_: Namespace) -> None:
    """Print each lesson's number and title."""
    paths = all_lessons()
    for path in paths:
        print(_heading(path))
    print(f"\nThe files are in {paths[0].parent}")


def _run(arguments: Namespace) -> int:
    """Run the chosen lessons' doctests, with a line for each and a summary."""
    paths = [path for name in arguments.lessons for path in matching(name)]
    passed = failed = 0
    for path in paths or all_lessons():
        began, text = time.perf_counter(), path.read_text(encoding="utf-8")
        variables = {"__name__": "__main__"}
        test = doctest.DocTestParser().get_doctest(
            text, variables, path.name, str(path), 0
        )
        wrong, tried = doctest.DocTestRunner(verbose=False).run(test)
        count = f"{wrong} of {tried} examples fail" if wrong else f"{tried} examples"
        seconds = time.perf_counter() - began
        print(
            f"{'FAIL' if wrong else 'pass'} {_heading(path)}: {count}, {seconds:.1f} s"
        )
        sys.stdout.flush()
        passed, failed = passed + (not wrong), failed + bool(wrong)
    print(f"{passed} passed, {failed} failed")
    return FAILED if failed else 0


def all_lessons() -> list[Path]:
    """The lessons' files, in order."""
    # A wheel carries the lessons inside the package; a checkout keeps them beside it.
    for folder in (PACKAGE / "lessons", PACKAGE.parent / "lessons"):
        if paths := sorted(folder.glob("[0-9][0-9]-*.md")):
            return paths
    raise ValueError(f"the lessons are missing from {PACKAGE}: install minirl again")


def matching(name: str) -> list[Path]:
    """The lessons that a number, part of a name or a path stands for."""
    if name.endswith(".md") and Path(name).is_file():
        return [Path(name)]
    part = f"{int(name):02}-" if name.isdecimal() else name.lower().replace(" ", "-")
    if paths := [path for path in all_lessons() if part in path.name]:
        return paths
    raise ValueError(f"no lesson matches {name!r}: 'minirl lessons' lists them")


def _heading(path: Path) -> str:
    title = path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
    return f"{path.stem.partition('-')[0]} {title}"
