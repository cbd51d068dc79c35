"""Points, boxes, and a box cut into equal cells."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from minirl.numerics.checks import check_integer, check_list, check_number, check_vector
from minirl.numerics.linear import Vector, linspace

Point = float | Vector  # in one dimension a bare number will do
Counts = int | Sequence[int]  # one count for every axis, or one for each
MOST_POINTS = 10_000_000


def check_point(x: Any, name: str, dimension: int | None = None) -> Vector:
    """Return a number, or a sequence of `dimension` finite numbers, as a sequence."""
    # A learner comes here at every step, so plain floats pass without being copied.
    if type(x) is tuple or type(x) is list:
        for value in x:
            if type(value) is not float or not math.isfinite(value):
                break
        else:
            if len(x) == dimension or (dimension is None and x):
                return x
    elif not is_sequence(x):
        number = check_number(x, name)
        if dimension in (None, 1):
            return (number,)
        x = [number]
    return check_vector(x, name, dimension)


def check_points(points: Any, name: str, count: int | None = None) -> list[Vector]:
    """Return a list of points that all have the dimension of the first."""
    listed = check_list(points, name, count)
    size = len(check_point(listed[0], f"{name}[0]"))
    return [check_point(x, f"{name}[{i}]", size) for i, x in enumerate(listed)]


def is_sequence(x: Any) -> bool:
    """Tell a list, or an array with at least one axis, from a single value."""
    return hasattr(x, "__len__") and getattr(x, "ndim", 1) > 0


def check_box(low: Point, high: Point) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Return two opposite corners of a finite box as tuples of floats."""
    lows = tuple(check_point(low, "low"))
    highs = tuple(check_point(high, "high", len(lows)))
    for j, (a, b) in enumerate(zip(lows, highs)):
        if not 0 < b - a < math.inf:
            raise ValueError(
                f"high[{j}] must be a finite distance above low[{j}], "
                f"but they are {b} and {a}"
            )
    return lows, highs


def check_counts(counts: Any, name: str, dimension: int) -> tuple[int, ...]:
    """Return a positive count for each axis, given that or one count for all."""
    if not is_sequence(counts):
        return (check_integer(counts, name, 1),) * dimension
    listed = check_list(counts, name, dimension)
    return tuple(check_integer(n, f"{name}[{j}]", 1) for j, n in enumerate(listed))


def cell_along(x: float, low: float, high: float, count: int) -> int:
    """Return floor((x - low) * count / (high - low)), kept within 0 to count - 1.

    Dividing last keeps a whole number that lies on an edge exactly on it.

    Examples:
        >>> [cell_along(x, 0, 1, 4) for x in (0, 0.25, 1, -0.1, 1.5)]
        [0, 1, 3, 0, 3]
    """
    position = (x - low) * count / (high - low)
    if position < 1.0:
        return 0
    return math.floor(position) if position < count else count - 1


@dataclass(frozen=True, init=False)
class Grid:
    """The box from `low` to `high`, cut into `counts[j]` equal parts along axis j.

    Cells are numbered with the last axis running fastest. A cell includes its lower
    edges, and a point outside the box belongs to the nearest cell.

    Examples:
        >>> grid = Grid((0, 0), (1, 6), (2, 3))
        >>> grid.size, grid.index((0.7, 2.0)), grid.centre(4)
        (6, 4, (0.75, 3.0))
    """

    low: tuple[float, ...]
    high: tuple[float, ...]
    counts: tuple[int, ...]
    _axes: tuple[tuple[int, float, float, int], ...] = field(repr=False)

    def __init__(self, low: Point, high: Point, counts: Counts) -> None:
        low, high = check_box(low, high)
        counts = check_counts(counts, "counts", len(low))
        axes = tuple((j, low[j], high[j], n) for j, n in enumerate(counts))
        vars(self).update(low=low, high=high, counts=counts, _axes=axes)

    @property
    def size(self) -> int:
        """The number of cells."""
        return math.prod(self.counts)

    def index(self, x: Point) -> int:
        """Return the number of the cell that holds x."""
        point, index = check_point(x, "x", len(self._axes)), 0
        for j, low, high, count in self._axes:
            index = index * count + cell_along(point[j], low, high, count)
        return index

    def cell(self, index: int) -> list[int]:
        """Return how far along each axis the cell with this number lies."""
        index = check_integer(index, "the cell", 0, self.size - 1)
        steps = []
        for count in reversed(self.counts):
            index, step = divmod(index, count)
            steps.append(step)
        return steps[::-1]

    def bounds(self, index: int) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """Return the lowest and the highest corner of a cell.

        Examples:
            >>> Grid((0, 0), (1, 6), (2, 3)).bounds(4)
            ((0.5, 2.0), (1.0, 4.0))
        """
        cell = self.cell(index)
        return self._inside(cell, 0.0), self._inside(cell, 1.0)

    def centre(self, index: int) -> tuple[float, ...]:
        """Return the middle of a cell."""
        return self._inside(self.cell(index), 0.5)

    def _inside(self, cell: list[int], fraction: float) -> tuple[float, ...]:
        return tuple(
            min(low + (high - low) * (cell[j] + fraction) / count, high)
            for j, low, high, count in self._axes
        )


def lattice(low: Point, high: Point, counts: Counts) -> list[tuple[float, ...]]:
    """Return evenly spaced points of a box, corners included, last axis fastest.

    An axis with a count of 1 gets its midpoint. At most ten million points are made.

    Examples:
        >>> lattice((0, -1), (1, 1), (2, 3))[:4]
        [(0.0, -1.0), (0.0, 0.0), (0.0, 1.0), (1.0, -1.0)]
    """
    grid = Grid(low, high, counts)
    check_integer(grid.size, "the number of points", 1, MOST_POINTS)
    axes = [
        linspace(a, b, count) if count > 1 else [(a + b) / 2]
        for a, b, count in zip(grid.low, grid.high, grid.counts)
    ]
    return list(itertools.product(*axes))
