"""The entry point, and the one place where a failure becomes a line and an exit code.

A command is a module with `add_parser(subparsers)`, which sets the default `run` to
a function of the parsed arguments. That function returns an exit code, or None.
"""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn, TypeAlias

from minirl.numerics.errors import ConvergenceError, DivergenceError

COMMANDS: list[str] = [  # modules of minirl.cli, in the order of --help
    "solve",
    "lasso",
    "boost",
    "predict",
    "landscape",
    "lessons",  # and test
    "notebook",
    "source",
    "port",
    "conform",
]
FAILED, MISUSED, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


class Parser(argparse.ArgumentParser):
    """An argument parser whose complaints take one line."""

    def error(self, message: str) -> NoReturn:
        self.exit(MISUSED, f"{self.prog}: {message} (see {self.prog} --help)\n")


Subparsers: TypeAlias = "argparse._SubParsersAction[Parser]"


def run() -> NoReturn:
    """Be the whole process: run its command, and exit."""
    # A command's many small lists form few cycles, so looking for them is wasted time.
    gc.set_threshold(100_000)
    code = main()
    gc.freeze()  # and so is the last look, as Python closes
    sys.exit(code)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that `argv` names, and return its exit code.

    Examples:
        >>> main([])  # doctest: +ELLIPSIS
        usage: minirl ...
        0
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console has λ
    try:
        words = sys.argv[1:] if argv is None else list(argv)
        arguments = _parser(words).parse_args(words)
        code: int | None = arguments.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else error)
    except (ValueError, ConvergenceError, DivergenceError) as error:
        return _fail(error)
    return code or 0


def print_file(text: str) -> None:
    """Print a file's text in UTF-8, since a local encoding could lose letters."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    sys.stdout.write(text)


def _parser(words: list[str]) -> Parser:
    parser = Parser(
        prog="minirl",
        description="Run minirl's algorithms and lessons from the command line.",
        epilog="'minirl COMMAND --help' describes a command.",
    )
    parser.set_defaults(run=lambda _: parser.print_help())
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    # Importing every command would take longer than running a small one.
    for name in [word for word in words[:1] if word in COMMANDS] or COMMANDS:
        import_module(f"minirl.cli.{name}").add_parser(subparsers)
    return parser


def _fail(reason: object, code: int = FAILED) -> int:
    for line in str(reason).splitlines():  # one for each fault
        print("minirl:", line, file=sys.stderr)
    return code
