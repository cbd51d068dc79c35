"""Kernels: functions k(x, y) that are dot products of features never written out."""

import math
from collections.abc import Callable
from functools import partial
from operator import sub, truediv
from typing import Any

from minirl.numerics.checks import check_integer, check_number, check_positive
from minirl.numerics.grid import Point, check_point, is_sequence
from minirl.numerics.linear import dot

Kernel = Callable[[Any, Any], float]
"""A function of two points: the dot product of their features."""

NUMBERS = {int, float}
PLAIN = {*NUMBERS, tuple, list}


def gaussian_kernel(width: Point) -> Kernel:
    """Return the kernel k(x, y) = exp(-|x - y|^2 / (2 width^2)).

    Give a list of widths to measure each axis in its own units.

    Examples:
        >>> round(gaussian_kernel(5.0)((0, 0), (3, 4)), 4)
        0.6065
    """
    widths = check_widths(width)
    return partial(gaussian, widths if is_sequence(width) else widths[0])


def gaussian(width: Any, x: Point, y: Point) -> float:
    """Return the Gaussian kernel's value, for one width or a list of them."""
    try:  # kernel methods come here n^2 times, so points are checked only in doubt
        z = widths_apart(width, x, y) if type(x) is type(y) in PLAIN else math.nan
    except (TypeError, ValueError, OverflowError):
        z = math.nan
    if not (z < math.inf and (z or x)):  # two empty points are 0 apart
        u = check_point(x, "x", len(width) if type(width) is list else None)
        z = widths_apart(width, u, check_point(y, "y", len(u)))
    return bell(z)


def widths_apart(width: float | list[float], x: Any, y: Any) -> float:
    """Return the distance between two numbers or two points, measured in widths."""
    if not isinstance(width, list):
        apart: float = abs(x - y) if type(x) in NUMBERS else math.dist(x, y)
        return apart / width
    gaps = list(map(sub, x, y))  # NumPy's floats would keep these in 32 bits
    fits = len(x) == len(y) == len(width) and type(sum(gaps)) in NUMBERS
    return math.hypot(*map(truediv, gaps, width)) if fits else math.nan


def bell(z: float) -> float:
    """Return exp(-z^2 / 2), the height of a Gaussian bump z widths from its centre."""
    return math.exp(-0.5 * z * z)


def check_widths(width: Any, dimension: int | None = None) -> list[float]:
    """Return a positive width for each axis, given that or one width for all."""
    if not is_sequence(width):
        return [check_positive(width, "width")] * (dimension or 1)
    widths = check_point(width, "width", dimension)
    return [check_positive(w, f"width[{j}]") for j, w in enumerate(widths)]


def linear_kernel(x: Point, y: Point) -> float:
    """Return x . y, the kernel whose features are the coordinates themselves.

    Examples:
        >>> linear_kernel((1, 2), (3, 4))
        11.0
    """
    u = check_point(x, "x")
    return dot(u, check_point(y, "y", len(u)))


def polynomial_kernel(degree: int, offset: float = 1.0) -> Kernel:
    """Return the kernel k(x, y) = (offset + x . y)^degree.

    Examples:
        >>> polynomial_kernel(2)((1, 2), (3, 4))
        144.0
    """
    degree = check_integer(degree, "degree")
    return partial(polynomial, degree, check_number(offset, "offset", 0))


def polynomial(degree: int, offset: float, x: Point, y: Point) -> float:
    """Return the polynomial kernel's value."""
    try:
        return check_number((offset + linear_kernel(x, y)) ** degree, "k(x, y)")
    except OverflowError:
        raise ValueError(f"k({x}, {y}) overflows: scale the inputs down") from None


def delta_kernel(x: Any, y: Any) -> float:
    """Return 1 if x = y and otherwise 0: the kernel of the look-up table.

    States may be points, names such as "A", or tuples with names in them.

    Examples:
        >>> delta_kernel(2, 2), delta_kernel((0, 1), (0, 2)), delta_kernel("A", "A")
        (1.0, 0.0, 1.0)
    """
    if type(x) is type(y) is int or (_has_name(x) and _has_name(y)):
        return float(x == y)
    if isinstance(x, str) or isinstance(y, str):
        return 0.0
    u = check_point(x, "x")
    return float(list(u) == list(check_point(y, "y", len(u))))


def _has_name(x: Any) -> bool:
    return isinstance(x, str) or (isinstance(x, tuple) and any(map(_has_name, x)))
