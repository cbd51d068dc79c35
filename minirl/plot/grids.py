"""Make and check the tables of values that maps and surfaces show."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from minirl.numerics.checks import check_integer, check_list, check_vector
from minirl.plot.colours import Ramp

T = TypeVar("T")


def reshape(values: Iterable[T], columns: int) -> list[list[T]]:
    """Cut one value per state into rows.

    Examples:
        >>> reshape([1, 2, 3, 4, 5, 6], 3)
        [[1, 2, 3], [4, 5, 6]]
    """
    listed, columns = check_list(values, "values"), check_integer(columns, "columns", 1)
    if len(listed) % columns:
        raise ValueError(f"{len(listed)} values do not fill rows of {columns}")
    return [listed[i : i + columns] for i in range(0, len(listed), columns)]


def tabulate(
    f: Callable[[tuple[float, float]], T], extent: Sequence[float], resolution: int = 60
) -> list[list[T]]:
    """Return f((x, y)) at the centre of each cell of a square grid, bottom row first.

    Examples:
        >>> tabulate(sum, (0, 2, 0, 20), 2)
        [[5.5, 6.5], [15.5, 16.5]]
    """
    left, right, bottom, top = check_extent(extent)
    count = check_integer(resolution, "resolution", 1, 2000)
    centres = [(i + 0.5) / count for i in range(count)]
    xs = [left + t * (right - left) for t in centres]
    return [[f((x, bottom + t * (top - bottom))) for x in xs] for t in centres]


def check_extent(extent: Sequence[float]) -> list[float]:
    """Return (left, right, bottom, top), if those enclose an area."""
    left, right, bottom, top = edges = check_vector(extent, "extent", 4)
    if left >= right or bottom >= top:
        raise ValueError(f"extent must be (left, right, bottom, top), not {extent}")
    return edges


def check_gaps(values: Any, name: str, length: int | None = None) -> list[float | None]:
    """Return finite numbers as floats, keeping any None as a gap.

    Examples:
        >>> check_gaps([1, None], "ys")
        [1.0, None]
    """
    listed = check_list(values, name, length)
    numbers = check_vector([0 if value is None else value for value in listed], name)
    return [None if value is None else x for value, x in zip(listed, numbers)]


def check_rows(
    rows: Any, check: Callable[[Any, str, int | None], list[T]]
) -> list[list[T]]:
    """Return equally long rows, each passed through `check`.

    Examples:
        >>> check_rows([[1, 2], [3]], check_gaps)
        Traceback (most recent call last):
        ValueError: rows[1] has 1 entry, but needs 2
    """
    table: list[list[T]] = []
    for i, row in enumerate(check_list(rows, "rows")):
        table.append(check(row, f"rows[{i}]", len(table[0]) if table else None))
    return table


def sorted_classes(names: Iterable[Any]) -> list[Any]:
    """Return the different names, in an order that does not depend on the data's.

    Examples:
        >>> sorted_classes([1, -1, 1])
        [-1, 1]
    """
    different = list(dict.fromkeys(names))
    if any(name != name for name in different):
        raise ValueError("a class cannot be NaN")
    if len(different) > 100:
        raise ValueError(f"{len(different)} classes are too many to tell apart")
    try:
        return sorted(different)
    except TypeError:
        return sorted(different, key=str)


def fit_ramp(
    values: Sequence[float], limits: Sequence[float] | None, diverging: bool, label: str
) -> Ramp:
    """Return colours that span the limits, or else the values.

    Examples:
        >>> fit_ramp([-1, 3], None, True, "error")
        Ramp(low=-3, high=3, diverging=True, label='error')
    """
    low, high = min(values, default=0), max(values, default=0)
    if limits is not None:
        low, high = check_vector(limits, "limits", 2)
        if low >= high:
            raise ValueError(f"limits must be (low, high), not {limits}")
    elif diverging:
        low, high = min(low, -high), max(high, -low)
    if max(high, -low) > 1e300:
        raise ValueError("the colours cannot reach beyond 1e300: set limits")
    if high - low <= max(1e-11 * abs(high), 1e-300):  # flat, but for rounding
        pad = max(1.0, abs(high) / 10)
        low, high = low - pad, high + pad
    return Ramp(low, high, diverging, str(label))
