"""`minirl notebook`: write lessons as Jupyter notebooks."""

from argparse import Namespace
from pathlib import Path

from minirl.cli.cells import notebook
from minirl.cli.fences import without_solutions
from minirl.cli.lessons import all_lessons, matching
from minirl.cli.main import Subparsers
from minirl.conformance.definitions import Package


def add_parser(subparsers: Subparsers) -> None:
    """Add this command and its options."""
    parser = subparsers.add_parser(
        "notebook",
        help="write a lesson as a Jupyter notebook",
        description="Write each lesson as NN-name.ipynb, in the current folder.",
        epilog="Examples: minirl notebook 3, minirl notebook lasso --solutions",
    )
    parser.add_argument(
        "lessons",
        nargs="+",
        metavar="LESSON",
        help="a lesson's number, part of its name, a file, or 'all'",
    )
    parser.add_argument(
        "--solutions",
        action="store_true",
        help="include the solutions, and write NN-name-solutions.ipynb",
    )
    parser.add_argument("--force", action="store_true", help="replace existing files")
    parser.set_defaults(run=_run)


def _run(arguments: Namespace) -> None:
    """Write the notebooks, or none of them if one would replace a file."""
    ending = "-solutions.ipynb" if arguments.solutions else ".ipynb"
    lessons = {
        Path(lesson.stem + ending): lesson
        for name in arguments.lessons
        for lesson in (all_lessons() if name == "all" else matching(name))
    }
    for path in lessons:
        if path.exists() and not arguments.force:
            raise ValueError(f"{path} exists: move it, or replace it with --force")
    package = Package()
    for path, lesson in lessons.items():
        markdown = lesson.read_text(encoding="utf-8")
        if not arguments.solutions:
            markdown = without_solutions(markdown)
        path.write_text(notebook(lesson, markdown, package), encoding="utf-8")
        print(f"Wrote {path}")
