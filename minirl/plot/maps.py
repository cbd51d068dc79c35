"""Values shown as colours, over a grid or a plane."""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

from minirl.numerics.checks import check_integer
from minirl.plot.canvas import Axes, Canvas, Mark
from minirl.plot.colours import Ramp, Style, luminance
from minirl.plot.figure import Figure, figure_of
from minirl.plot.grids import check_extent, check_gaps, check_rows, fit_ramp
from minirl.plot.svg import FONT, png, tag, text_size, write
from minirl.plot.ticks import short_number

MOST_CELLS = 400  # beyond this, one image is far smaller than a rectangle for each
SMALLEST_TEXT = 11


def place_cells(
    table: Sequence[Sequence[object]], extent: Sequence[float] | None, axes: Axes
) -> tuple[list[float], list[float], dict[str, Any]]:
    """Return the edges of the columns and of the rows, and settings that suit them.

    Examples:
        >>> place_cells([[7, 8]], None, {})[:2]
        ([-0.5, 0.5, 1.5], [-0.5, 0.5])
    """
    width, height = len(table[0]), len(table)
    defaults: dict[str, Any] = {"rules": False, "stretch": 1.15}
    if extent is None:
        x0, x1, y0, y1 = -0.5, width - 0.5, -0.5, height - 0.5
        defaults |= {"cells": True, "equal": width <= 25 * height, "ylim": (y1, y0)}
        defaults |= {axis + "ticks": {} for axis in "xy" if axis + "label" not in axes}
    else:
        x0, x1, y0, y1 = check_extent(extent)
        defaults["ylim"] = y0, y1
    xs = [x0 + (x1 - x0) * j / width for j in range(width + 1)]
    ys = [y0 + (y1 - y0) * i / height for i in range(height + 1)]
    return xs, ys, defaults | {"xlim": (x0, x1)}


def cell_box(
    canvas: Canvas, xs: list[float], ys: list[float], i: int, j: int
) -> list[float]:
    """Return the centre, width and height in pixels of the cell in row i, column j."""
    (x0, y0), (x1, y1) = canvas.at((xs[j], ys[i])), canvas.at((xs[j + 1], ys[i + 1]))
    return [(x0 + x1) / 2, (y0 + y1) / 2, abs(x1 - x0), abs(y1 - y0)]


def cell_image(
    canvas: Canvas,
    xs: list[float],
    ys: list[float],
    pixels: list[list[int]],
    palette: list[str],
) -> str:
    """Return one image that covers the cells, with a pixel for each."""
    if canvas.x.log or canvas.y.log:
        raise ValueError("a large map cannot be drawn on a log scale")
    (x0, y0), (x1, y1) = canvas.at((xs[0], ys[0])), canvas.at((xs[-1], ys[-1]))
    return tag(
        "image",
        width=1,
        height=1,
        transform=f"matrix({x1 - x0:.2f} 0 0 {y1 - y0:.2f} {x0:.2f} {y0:.2f})",
        preserveAspectRatio="none",
        style="image-rendering:pixelated",
        href=png(pixels, palette),
    )


def heatmap(
    rows: Iterable[Iterable[float | None]],
    extent: Sequence[float] | None = None,
    *,
    label: str = "",
    limits: Sequence[float] | None = None,
    diverging: bool = False,
    numbers: bool = True,
    decimals: int | None = None,
    **axes: Unpack[Axes],
) -> Figure:
    """Colour each cell by its value, and leave it blank where that is None.

    rows[y][x] is drawn at (x, y), with row 0 on top, as a table is printed. Given an
    `extent` (left, right, bottom, top), the rows fill it from the bottom up instead.
    `label` names the colour bar and `limits` fixes its ends. `diverging` colours are
    pale at zero. Cells show their numbers if there is room, unless `numbers` is False.

    Examples:
        >>> heatmap([[0.8, 0.9, 1.0], [0.7, None, -1.0]], label="value")
        Figure(heatmap)
    """
    table = check_rows(rows, check_gaps)
    values = [value for row in table for value in row if value is not None]
    ramp = fit_ramp(values, limits, diverging, label)
    xs, ys, defaults = place_cells(table, extent, axes)
    defaults["numbered"] = numbers
    if decimals is not None:
        decimals = check_integer(decimals, "decimals", 0, 17)
    elif 0.1 <= (largest := max(map(abs, values), default=0)) < 1e6:
        whole = all(value == int(value) for value in values)
        decimals = 0 if whole or largest >= 100 else 1 if largest >= 10 else 2

    def draw(canvas: Canvas, _: Style) -> str:
        tiny = max(cell_box(canvas, xs, ys, 0, 0)[2:]) < SMALLEST_TEXT
        if tiny or len(table) * len(table[0]) > MOST_CELLS:
            pixels = [
                [255 if v is None else round(127 * ramp.fraction(v)) for v in row]
                for row in table
            ]
            return cell_image(
                canvas, xs, ys, pixels, [ramp.colour(i / 127) for i in range(128)]
            )
        cells = [
            (cell_box(canvas, xs, ys, i, j), value)
            for i, row in enumerate(table)
            for j, value in enumerate(row)
        ]
        drawn = _tiles(cells, ramp, gap=1.5 if extent is None else 0)
        if numbers and values:
            drawn += _numbers(cells, ramp, decimals, lowered="policy" in canvas.kinds)
        return drawn

    return figure_of(
        [Mark("heatmap", xs, ys, draw, None, "ink", ramp=ramp, defaults=defaults)], axes
    )


Cells = list[tuple[list[float], float | None]]


def _tiles(cells: Cells, ramp: Ramp, gap: float) -> str:
    drawn = ""
    for (x, y, w, h), value in cells:
        w, h = w - min(gap, w / 20), h - min(gap, h / 20)
        fill = "none" if value is None else ramp.colour(ramp.fraction(value))
        drawn += tag("rect", x=x - w / 2, y=y - h / 2, width=w, height=h, fill=fill)
    return tag("g", drawn, shape_rendering=None if gap else "crispEdges")


def _numbers(cells: Cells, ramp: Ramp, decimals: int | None, lowered: bool) -> str:
    """Write each value in black or white, whichever shows; lowered, under an arrow."""
    full = [(cell, v, short_number(v, decimals)) for cell, v in cells if v is not None]
    size = min(
        min(FONT, (w - 4) / text_size(words, 1)[0], h / (2.6 if lowered else 1.2))
        for (_, _, w, h), _, words in full
    )
    drawn = ""
    for (x, y, _, h), value, words in full if size >= SMALLEST_TEXT else []:
        ink = "#000" if luminance(ramp.colour(ramp.fraction(value))) > 0.18 else "#fff"
        drawn += write((x, y + 0.27 * h * lowered), words, size=size, fill=ink)
    return drawn
