"""Features that change smoothly: polynomials, cosines, bumps, splines and kernels."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import truediv
from typing import Any

from minirl.approximation.features import (
    Features,
    Sparse,
    always,
    check_function,
    function_features,
    never,
    nonzero,
    unit,
)
from minirl.approximation.kernels import Kernel, bell, check_widths, linear_kernel
from minirl.numerics.checks import check_integer, check_list
from minirl.numerics.grid import (
    Counts,
    Point,
    check_box,
    check_counts,
    check_point,
    check_points,
)
from minirl.numerics.linear import Matrix, Vector

MOST_TERMS = 1_000_000


def polynomials(degree: int, low: Point = -1.0, high: Point = 1.0) -> Features:
    """Return every product of at most `degree` coordinates, lowest degree first.

    The box from `low` to `high` gives the dimension, and is first mapped to [-1, 1]
    along each axis, so that high powers stay small. In two dimensions the order is
    1, x, y, x^2, xy, y^2, x^3, ... There can be at most a million terms.

    Examples:
        >>> polynomials(3).dense(0.5)
        [1.0, 0.5, 0.25, 0.125]
        >>> polynomials(2, (0, 0), (4, 4)).dense((3, 0))
        [1.0, 0.5, -1.0, 0.25, -0.5, 1.0]
    """
    low, high = check_box(low, high)
    box = [((a + b) / 2, (b - a) / 2) for a, b in zip(low, high)]
    recipe = _monomials(check_integer(degree, "degree", 0, MOST_TERMS), len(box))

    def phi(x: Point) -> Sparse:
        point = check_point(x, "x", len(box))
        z = [(value - middle) / half for value, (middle, half) in zip(point, box)]
        terms = [1.0]
        for earlier, axis in recipe:  # each term is an earlier one times a coordinate
            terms.append(terms[earlier] * z[axis])
        return nonzero(terms)

    features = Features(len(recipe) + 1, phi, scale=unit)
    return features.made_by(polynomials, degree, low, high)


def _monomials(degree: int, dimension: int) -> list[tuple[int, int]]:
    """Say which earlier term and which axis make each term after the constant."""
    size = math.comb(degree + dimension, degree)
    _check_terms(size, f"degree {degree} in {dimension} dimensions")
    recipe = [(0, 0)]
    earlier = 0
    while len(recipe) < size:
        # Never going back to a lower axis makes xy once, and not yx as well.
        recipe += [(earlier, axis) for axis in range(recipe[earlier][1], dimension)]
        earlier += 1
    return recipe[1:]


def radial_basis(centres: Sequence[Point], width: Point) -> Features:
    """Return a bump at each centre: phi_j(x) = exp(-|x - centres[j]|^2 / (2 width^2)).

    Give a list of widths to measure each axis in its own units. `lattice` spreads
    centres over a box, and `with_constant` adds a constant feature.

    Examples:
        >>> [round(f, 3) for f in radial_basis([0, 1, 2], width=1).dense(0)]
        [1.0, 0.607, 0.135]
    """
    points, widths = _check_bumps(centres, width)
    scaled = [tuple(map(truediv, centre, widths)) for centre in points]

    def phi(x: Point) -> Sparse:
        z = tuple(map(truediv, check_point(x, "x", len(widths)), widths))
        return [(j, bell(math.dist(z, centre))) for j, centre in enumerate(scaled)]

    features = Features(len(scaled), phi, scale=unit, bump=always)
    return features.made_by(radial_basis, points, widths)


def fourier_basis(order: int, low: Point = -1.0, high: Point = 1.0) -> Features:
    """Return the waves phi_c(x) = cos(pi c . z), where z is x's place in the box.

    The box is mapped to [0, 1] along each axis, and a point outside it counts as the
    nearest point inside. Each c_j runs from 0 to `order`, the last axis fastest, which
    makes (order + 1)^d features in d dimensions. There can be at most a million.

    Examples:
        >>> [round(f, 3) for f in fourier_basis(3, 0, 3).dense(1)]
        [1.0, 0.5, -0.5, -1.0]
    """
    low, high = check_box(low, high)
    order = check_integer(order, "order", 0, MOST_TERMS)
    d = len(low)
    size = _check_terms((order + 1) ** d, f"order {order} in {d} dimensions")

    def phi(x: Point) -> Sparse:
        products = [0.0]  # c . z for every c, built up an axis at a time
        for z in place_in_box(x, low, high):
            products = [total + c * z for total in products for c in range(order + 1)]
        return [(j, math.cos(math.pi * total)) for j, total in enumerate(products)]

    features = Features(size, phi, scale=unit)
    return features.made_by(fourier_basis, order, low, high)


def cubic_splines(low: Point, high: Point, intervals: Counts) -> Features:
    """Return the cubic B-splines on evenly spaced knots, multiplied across the axes.

    An axis that is cut into n intervals has n + 3 splines, and at the fraction t of the
    way through interval i only splines i to i + 3 are not zero. They are

        (1 - t)^3 / 6,  (3t^3 - 6t^2 + 4) / 6,  (-3t^3 + 3t^2 + 3t + 1) / 6,  t^3 / 6

    and they sum to 1. The last axis runs fastest. A point outside the box counts as the
    nearest point inside. There can be at most a million features.

    Examples:
        >>> [round(48 * f, 6) for f in cubic_splines(0, 2, intervals=2).dense(1.5)]
        [0.0, 1.0, 23.0, 23.0, 1.0]
    """
    low, high = check_box(low, high)
    intervals = check_counts(intervals, "intervals", len(low))
    size = _check_terms(math.prod(n + 3 for n in intervals), f"intervals={intervals}")
    height = (2 / 3) ** len(low)

    def phi(x: Point) -> Sparse:
        pairs = [(0, 1.0)]
        for z, n in zip(place_in_box(x, low, high), intervals):
            i = min(math.floor(z * n), n - 1)
            t = z * n - i
            t2, t3 = t**2, t**3
            falling, rising = 3 * t3 - 6 * t2 + 4, -3 * t3 + 3 * t2 + 3 * t + 1
            four = list(enumerate([(1 - t) ** 3, falling, rising, t3], i))
            pairs = [
                (j * (n + 3) + k, f * b / 6) for j, f in pairs for k, b in four if b
            ]
        return pairs

    features = Features(size, phi, scale=lambda j: height, bump=always)
    return features.made_by(cubic_splines, low, high, intervals)


def place_in_box(x: Point, low: Sequence[float], high: Sequence[float]) -> list[float]:
    """Return how far x lies along each axis of a box, kept within 0 to 1."""
    axes = zip(check_point(x, "x", len(low)), low, high)
    return [0.0 if v < a else 1.0 if v > b else (v - a) / (b - a) for v, a, b in axes]


def kernel_features(kernel: Kernel, points: Sequence[Any]) -> Features:
    """Return the features phi_j(x) = kernel(points[j], x).

    Examples:
        >>> from minirl import polynomial_kernel
        >>> kernel_features(polynomial_kernel(2), [0, 1, 2]).dense(3)
        [1.0, 16.0, 49.0]
    """
    check_function(kernel, "kernel")
    points = check_list(points, "points")
    heights = [abs(kernel(p, p)) for p in points]
    # A kernel that is 1 between any point and itself falls away on all sides.
    bumps = kernel is not linear_kernel and all(height == 1 for height in heights)
    features = replace(
        function_features([partial(kernel, p) for p in points]),
        scale=heights.__getitem__,
        bump=always if bumps else never,
    )
    return features.made_by(kernel_features, kernel, points)


def _check_bumps(centres: Sequence[Point], width: Point) -> tuple[Matrix, Vector]:
    points = [list(c) for c in check_points(centres, "centres")]
    return points, check_widths(width, len(points[0]))


def _check_terms(size: int, cause: str) -> int:
    if size > MOST_TERMS:
        raise ValueError(f"{cause} makes over {MOST_TERMS} terms")
    return size
