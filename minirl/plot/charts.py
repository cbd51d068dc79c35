"""Lines and points."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any, Unpack

from minirl.numerics.checks import (
    check_list,
    check_matrix,
    check_positive,
    check_vector,
)
from minirl.numerics.linear import Vector
from minirl.plot.canvas import Axes, Canvas, Mark
from minirl.plot.colours import SHAPES, Colour, Style, colour_name, marker
from minirl.plot.figure import Figure, figure_of, layers
from minirl.plot.grids import check_gaps, sorted_classes
from minirl.plot.pens import Pen, patch, words_of
from minirl.plot.svg import Point, tag, trace

Series = Iterable[float | None]
DOT = 3.2  # the radius of a line's markers


def line(
    xs: Iterable[float] | None,
    ys: Series,
    *,
    label: object = None,
    colour: Colour = None,
    dashed: bool | None = None,
    steps: bool = False,
    markers: bool = False,
    band: tuple[Iterable[float], Iterable[float]] | None = None,
    width: float = 2,
    opacity: float = 1,
    **axes: Unpack[Axes],
) -> Figure:
    """Join the points (xs[i], ys[i]). If xs is None it counts from 0.

    `steps` holds each value until the next x, and `band` shades between its lows and
    highs. Unless `dashed` or `colour` is given, the third and later lines of a figure
    take dashes of their own, so that colour is not all that tells them apart.

    Examples:
        >>> line([0, 1, 2], [1, 3, 2], band=([0, 2, 1], [2, 4, 3]), xlabel="state")
        Figure(line)
    """
    heights = check_gaps(ys, "ys")
    places = check_vector(range(len(heights)) if xs is None else xs, "xs", len(heights))
    edges = [] if band is None else check_matrix(band, "band", 2, len(places))
    pen, runs = Pen.checked(width, dashed, opacity), _between_gaps(places, heights)

    def draw(canvas: Canvas, style: Style) -> str:
        drawn = path = ""
        if edges:
            low, high = (_thinned(canvas, places, edge, steps) for edge in edges)
            outline = trace(low + high[::-1])
            drawn = tag("path", d=outline, fill=style.colour, opacity=0.2)
        for run_xs, run_ys in runs:
            path += trace(_thinned(canvas, run_xs, run_ys, steps))
            if markers or len(run_xs) == 1:
                for at in zip(canvas.x.pixels(run_xs), canvas.y.pixels(run_ys)):
                    drawn += marker(at, style.shape, DOT, style.colour)
        return drawn + pen.draw(path, style)

    def swatch(at: Point, style: Style) -> str:
        dot = marker(at, style.shape, DOT, style.colour) if markers else ""
        return (patch(at, style, 0.2) if edges else "") + pen.swatch(at, style) + dot

    reach = [y for y in heights if y is not None] + [y for row in edges for y in row]
    mark = Mark(
        "line", places, reach, draw, words_of(label), colour_name(colour), swatch
    )
    return figure_of([mark], axes)


def _between_gaps(xs: list[float], ys: list[Any]) -> list[tuple[Vector, Vector]]:
    gaps = [-1, *(i for i, y in enumerate(ys) if y is None), len(ys)]
    return [(xs[a + 1 : b], ys[a + 1 : b]) for a, b in pairwise(gaps) if b > a + 1]


def _thinned(canvas: Canvas, xs: Vector, ys: Vector, steps: bool) -> list[Point]:
    """Place a line, keeping only the ends and extremes within each pixel's width."""
    across, up = canvas.x.pixels(xs), canvas.y.pixels(ys)
    if steps:  # a corner goes between each point and the next
        across = [x for x in across for _ in range(2)][1:]
        up = [y for y in up for _ in range(2)][:-1]
    kept, start = [], 0
    for _, group in groupby(across, math.floor):
        column = up[start : start + len(list(group))]
        extremes = column.index(min(column)), column.index(max(column))
        kept += [start + i for i in sorted({0, *extremes, len(column) - 1})]
        start += len(column)
    return [(across[i], up[i]) for i in kept]


def lines(
    xs: Iterable[float] | None,
    series: Mapping[Any, Series],
    *,
    dashed: bool | None = None,
    steps: bool = False,
    markers: bool = False,
    **axes: Unpack[Axes],
) -> Figure:
    """Draw a line for each entry of `series`, named in the legend by its key.

    Examples:
        >>> lines([1, 2], {"train": [0.3, 0.1], "test": [0.4, 0.3]}, ylabel="error")
        Figure(line, line)
    """
    if not isinstance(series, Mapping) or not series:
        raise ValueError("series must be a dict from each line's name to its values")
    places = None if xs is None else check_vector(xs, "xs")
    drawn = []
    for name, values in series.items():
        ys = check_gaps(values, f"series[{name!r}]", len(places) if places else None)
        drawn.append(
            line(places, ys, label=name, dashed=dashed, steps=steps, markers=markers)
        )
    return layers(*drawn, **axes)


def scatter(
    points: Iterable[Sequence[float]],
    classes: Iterable[object] | None = None,
    *,
    label: object = None,
    colour: Colour = None,
    shape: str | None = None,
    size: float = 4,
    sizes: Iterable[float] | None = None,
    hollow: bool = False,
    opacity: float = 1,
    **axes: Unpack[Axes],
) -> Figure:
    """Mark points (x, y), with a colour and a shape for each class, in sorted order.

    `size` is the radius. `sizes` are weights, shown by area: the mean gets `size`.
    A `shape` is "circle", "triangle", "square", "diamond", "wedge" or "cross".

    Examples:
        >>> scatter([(0, 0), (1, 1), (0, 1)], ["no", "no", "yes"])
        Figure(scatter, scatter)
    """
    rows = check_matrix(points, "points", width=2)
    names = check_list(
        [label] * len(rows) if classes is None else classes, "classes", len(rows)
    )
    radii = _radii(check_positive(size, "size"), sizes, len(rows))
    if shape is not None and shape not in SHAPES:
        raise ValueError(f"shape must be one of {', '.join(SHAPES)}, not {shape!r}")
    faded = Pen.checked(1, None, opacity).opacity

    def dot(at: Point, style: Style, radius: float = min(size, 5)) -> str:
        return marker(at, shape or style.shape, radius, style.colour, hollow)

    def mark(name: object) -> Mark:
        own = [(*p, r) for p, r, c in zip(rows, radii, names) if c == name]
        xs, ys, rs = zip(*own)

        def draw(canvas: Canvas, style: Style) -> str:
            placed = zip(canvas.x.pixels(xs), canvas.y.pixels(ys))
            dots = [dot(at, style, r) for at, r in zip(placed, rs) if canvas.shows(at)]
            return tag("g", "".join(dots), fill_opacity=faded, stroke_opacity=faded)

        look = words_of(name), colour_name(colour), dot
        return Mark("scatter", xs, ys, draw, *look, clipped=False)

    return figure_of(map(mark, sorted_classes(names)), axes)


def _radii(size: float, sizes: Iterable[float] | None, count: int) -> list[float]:
    weights = [1.0] * count if sizes is None else check_vector(sizes, "sizes", count)
    if min(weights) < 0 or max(weights) == 0:
        raise ValueError("sizes must not be negative, nor all 0")
    mean = sum(weights) / count
    return [max(1.0, size * math.sqrt(weight / mean)) for weight in weights]
