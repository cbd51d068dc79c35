"""Reference lines, text and shapes, placed in the coordinates of the data."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Unpack

from minirl.numerics.checks import (
    check_matrix,
    check_number,
    check_positive,
    check_vector,
)
from minirl.plot.canvas import Axes, Canvas, Mark
from minirl.plot.colours import Colour, Style, colour_name
from minirl.plot.figure import Figure, figure_of
from minirl.plot.pens import Pen, patch, words_of
from minirl.plot.svg import SMALL, Point, arrowhead, halo, tag, text_size, trace, write

SIDES = {
    "centre": (0, 0),
    "above": (0, -1),
    "below": (0, 1),
    "left": (-1, 0),
    "right": (1, 0),
}


def _stroked(
    kind: str,
    reach: tuple[Sequence[float], Sequence[float]],
    pixels: Callable[[Canvas], list[Point]],
    label: object,
    colour: Colour,
    pen: Pen,
) -> Mark:
    def draw(canvas: Canvas, style: Style) -> str:
        return pen.draw(trace(pixels(canvas)), style)

    return Mark(kind, *reach, draw, words_of(label), colour_name(colour), pen.swatch)


def hline(
    y: float,
    *,
    label: object = None,
    colour: Colour = "ink",
    dashed: bool = True,
    **axes: Unpack[Axes],
) -> Figure:
    """Draw a level line right across the chart.

    Examples:
        >>> hline(0.5, label="chance")
        Figure(hline)
    """
    y = check_number(y, "y")

    def ends(canvas: Canvas) -> list[Point]:
        return [(x, canvas.y(y)) for x in (canvas.x.start, canvas.x.end)]

    return figure_of(
        [_stroked("hline", ([], [y]), ends, label, colour, Pen(1.2, dashed))], axes
    )


def vline(
    x: float,
    *,
    label: object = None,
    colour: Colour = "ink",
    dashed: bool = True,
    **axes: Unpack[Axes],
) -> Figure:
    """Draw an upright line from the bottom of the chart to the top.

    Examples:
        >>> vline(0.1, label="best penalty")
        Figure(vline)
    """
    x = check_number(x, "x")

    def ends(canvas: Canvas) -> list[Point]:
        return [(canvas.x(x), y) for y in (canvas.y.start, canvas.y.end)]

    return figure_of(
        [_stroked("vline", ([x], []), ends, label, colour, Pen(1.2, dashed))], axes
    )


def text(
    point: Sequence[float],
    words: object,
    *,
    side: str = "centre",
    colour: Colour = "ink",
    size: float = SMALL + 1,
    **axes: Unpack[Axes],
) -> Figure:
    """Write on a point, or to one `side`: "above", "below", "left" or "right".

    Examples:
        >>> text((0, 1), "start", side="above")
        Figure(text)
    """
    x, y = check_vector(point, "point", 2)
    if side not in SIDES:
        raise ValueError(f"side must be one of {', '.join(SIDES)}, not {side!r}")
    wide, tall = text_size(str(words), check_positive(size, "size"))
    dx, dy = SIDES[side]

    def draw(canvas: Canvas, style: Style) -> str:
        px, py = canvas.at((x, y))
        if not canvas.shows((px, py)):
            return ""
        px = max(wide / 2, min(px + dx * (wide / 2 + 8), canvas.width - wide / 2))
        py = max(tall / 2, py + dy * (tall / 2 + 5))
        return halo(write((px, py), str(words), size=size, fill=style.colour))

    return figure_of(
        [Mark("text", [x], [y], draw, None, colour_name(colour), clipped=False)], axes
    )


def segment(
    a: Sequence[float],
    b: Sequence[float],
    *,
    label: object = None,
    colour: Colour = "ink",
    dashed: bool = False,
    width: float = 1.5,
    opacity: float = 1,
    **axes: Unpack[Axes],
) -> Figure:
    """Draw a straight line from the point a to the point b.

    Examples:
        >>> segment((0, 0), (1, 2), dashed=True)
        Figure(segment)
    """
    ends = check_vector(a, "a", 2), check_vector(b, "b", 2)
    (xs, ys), pen = zip(*ends), Pen.checked(width, dashed, opacity)
    mark = _stroked(
        "segment", (xs, ys), lambda c: list(map(c.at, ends)), label, colour, pen
    )
    return figure_of([mark], axes)


def arrow(
    a: Sequence[float],
    b: Sequence[float],
    *,
    label: object = None,
    colour: Colour = "ink",
    dashed: bool = False,
    width: float = 1.5,
    **axes: Unpack[Axes],
) -> Figure:
    """Draw an arrow from the point a to the point b.

    Examples:
        >>> arrow((0, 0), (1, 2), colour="orange")
        Figure(arrow)
    """
    ends = check_vector(a, "a", 2), check_vector(b, "b", 2)
    (xs, ys), pen = zip(*ends), Pen.checked(width, dashed)

    def draw(canvas: Canvas, style: Style) -> str:
        tail, tip = map(canvas.at, ends)
        length = math.dist(tail, tip)
        if length == 0:
            return ""
        head = min(6 + 2 * width, 0.6 * length)
        t = 1 - 0.8 * head / length  # the shaft stops inside the head
        neck = tail[0] + t * (tip[0] - tail[0]), tail[1] + t * (tip[1] - tail[1])
        shaft = pen.draw(trace([tail, neck]), style)
        return shaft + tag("path", d=arrowhead(tail, tip, head), fill=style.colour)

    mark = Mark("arrow", xs, ys, draw, words_of(label), colour_name(colour), pen.swatch)
    return figure_of([mark], axes)


def polygon(
    points: Iterable[Sequence[float]],
    *,
    label: object = None,
    colour: Colour = None,
    fill: float = 0.2,
    dashed: bool = False,
    width: float = 1.5,
    **axes: Unpack[Axes],
) -> Figure:
    """Draw a closed shape. `fill` is the opacity inside, and `width` the outline's.

    Examples:
        >>> polygon([(1, 0), (0, 1), (-1, 0), (0, -1)], equal=True)
        Figure(polygon)
    """
    corners = check_matrix(points, "points", width=2)
    xs, ys = zip(*corners)
    fill = check_number(fill, "fill", 0, 1)
    pen = Pen(check_number(width, "width", 0), dashed)

    def draw(canvas: Canvas, style: Style) -> str:
        path = trace([canvas.at(corner) for corner in corners]) + "z"
        inside = tag("path", d=path, fill=style.colour, opacity=fill) if fill else ""
        return inside + pen.draw(path, style)

    def swatch(at: Point, style: Style) -> str:
        return patch(at, style, fill) if fill else pen.swatch(at, style)

    mark = Mark("polygon", xs, ys, draw, words_of(label), colour_name(colour), swatch)
    return figure_of([mark], axes)


def rectangle(
    a: Sequence[float],
    b: Sequence[float],
    *,
    label: object = None,
    colour: Colour = None,
    fill: float = 0.2,
    dashed: bool = False,
    width: float = 1.5,
    **axes: Unpack[Axes],
) -> Figure:
    """Draw the `polygon` with level and upright sides and opposite corners a and b.

    Examples:
        >>> rectangle((0, 0), (2, 1), fill=0)
        Figure(polygon)
    """
    (x0, y0), (x1, y1) = check_vector(a, "a", 2), check_vector(b, "b", 2)
    corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
    return polygon(
        corners,
        label=label,
        colour=colour,
        fill=fill,
        dashed=dashed,
        width=width,
        **axes,
    )


def circle(
    centre: Sequence[float],
    radius: float,
    *,
    label: object = None,
    colour: Colour = None,
    fill: float = 0.2,
    dashed: bool = False,
    width: float = 1.5,
    **axes: Unpack[Axes],
) -> Figure:
    """Draw a circle, as a `polygon` of many sides. It looks round if `equal` is set.

    Examples:
        >>> circle((0, 0), 1, equal=True)
        Figure(polygon)
    """
    (x, y), r = check_vector(centre, "centre", 2), check_number(radius, "radius", 0)
    angles = [math.tau * i / 72 for i in range(72)]
    corners = [(x + r * math.cos(angle), y + r * math.sin(angle)) for angle in angles]
    return polygon(
        corners,
        label=label,
        colour=colour,
        fill=fill,
        dashed=dashed,
        width=width,
        **axes,
    )
