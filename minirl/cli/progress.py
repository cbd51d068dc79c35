"""One line on the terminal that shows how far a long job has come."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from minirl.numerics.records import Progress

QUIET, REDRAW = 0.5, 0.1  # seconds before the line first appears, and between draws


@contextmanager
def progress_line(label: str) -> Iterator[Progress]:
    """Give a `progress` callback that draws on standard error, if that is a terminal.

    A quick job shows nothing, and the line is wiped however the job ends.
    """
    started, terminal = monotonic(), sys.stderr.isatty()
    due, width = started + QUIET, 0

    def progress(fraction: float) -> None:
        nonlocal due, width
        if terminal and (now := monotonic()) >= due:
            bar = "#" * int(20 * fraction)
            line = f"{label} [{bar:<20}] {fraction:4.0%} {now - started:.0f} s"
            due, width = now + REDRAW, max(width, len(line))
            print(f"\r{line:<{width}}", end="", file=sys.stderr, flush=True)

    try:
        yield progress
    finally:
        if width:
            print(f"\r{'':<{width}}\r", end="", file=sys.stderr, flush=True)
