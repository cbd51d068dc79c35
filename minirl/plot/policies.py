"""A policy as arrows on a grid."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Unpack

from minirl.numerics.checks import check_list, check_vector
from minirl.plot.canvas import Axes, Canvas, Mark
from minirl.plot.colours import Colour, Style, colour_name
from minirl.plot.figure import Figure, figure_of
from minirl.plot.grids import check_rows
from minirl.plot.maps import SMALLEST_TEXT, cell_box, place_cells
from minirl.plot.svg import (
    FONT,
    Point,
    arrowhead,
    halo,
    stroke,
    tag,
    text_size,
    trace,
    write,
)

COMPASS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
COMPASS |= dict(zip(["west", "east", "north", "south"], COMPASS.values()))
ARROWS = dict(zip("←→↑↓", COMPASS.values())) | dict(zip("<>^v", COMPASS.values()))


def policy(
    rows: Iterable[Iterable[object]],
    extent: Sequence[float] | None = None,
    *,
    colour: Colour = "ink",
    **axes: Unpack[Axes],
) -> Figure:
    """Draw arrows in cells that are placed as in `heatmap`, alone or on top of one.

    A cell is "up", "down", "left" or "right"; a compass point; arrows such as "←↑" or
    "<^"; a vector (dx, dy), with dy upwards; a list of those, for ties; or None.
    Any other text, such as "goal", is written in the cell.

    Examples:
        >>> policy([["right", "goal"], [["up", "right"], "up"]])
        Figure(policy)
    """
    table = check_rows(rows, check_list)
    xs, ys, defaults = place_cells(table, extent, axes)
    cells = [
        (i, j, cell, _directions(cell, f"rows[{i}][{j}]"))
        for i, row in enumerate(table)
        for j, cell in enumerate(row)
    ]

    def draw(canvas: Canvas, style: Style) -> str:
        shafts = heads = words = boxes = ""
        on_map = "heatmap" in canvas.kinds
        ink = "#111" if on_map and colour == "ink" else style.colour
        for i, j, cell, directions in cells:
            x, y, w, h = cell_box(canvas, xs, ys, i, j)
            boxes += f"M{x - w / 2:.1f} {y - h / 2:.1f}h{w:.1f}v{h:.1f}h{-w:.1f}z"
            reach = min(0.32 * min(w, h), 16)
            if canvas.numbered and h >= 2.6 * SMALLEST_TEXT:
                y, reach = y - 0.16 * h, min(reach, 0.23 * h)
            if isinstance(cell, str) and not directions:
                size = min(FONT, (w - 2) / max(text_size(cell, 1)[0], 1))
                words += write((x, y), cell, size=size, fill=ink)
            for direction in directions:
                shaft, head = _arrow((x, y), direction, reach, len(directions) == 1)
                shafts, heads = shafts + shaft, heads + head
        arrows = stroke(shafts, ink, 1.8) + tag("path", d=heads, fill=ink)
        if not on_map:
            return stroke(boxes, "currentColor", opacity=0.25) + arrows + halo(words)
        outline = stroke(shafts, "#fff", 4) + stroke(heads, "#fff", 2.2)
        return outline + arrows + halo(words, "#fff")

    return figure_of(
        [Mark("policy", xs, ys, draw, None, colour_name(colour), defaults=defaults)],
        axes,
    )


def _arrow(
    centre: Point, direction: Point, reach: float, alone: bool
) -> tuple[str, str]:
    """Return a shaft and a head. Tied arrows start from the centre."""
    (x, y), (dx, dy) = centre, direction
    tail, neck, tip = (
        (x + t * reach * dx, y - t * reach * dy) for t in (-alone, 0.6, 1)
    )
    return trace([tail, neck]), arrowhead(
        tail, tip, min(8, reach * (0.9 if alone else 0.6))
    )


def _directions(cell: Any, name: str) -> list[Point]:
    if cell is None:
        return []
    if isinstance(cell, str):
        if cell.lower() in COMPASS:
            return [COMPASS[cell.lower()]]
        return [ARROWS[c] for c in cell] if all(c in ARROWS for c in cell) else []
    if not isinstance(cell, Iterable):
        raise ValueError(f'{name} must be a direction such as "up", not {cell!r}')
    parts = list(cell)
    if all(isinstance(part, Iterable) for part in parts):
        return [direction for part in parts for direction in _directions(part, name)]
    dx, dy = check_vector(parts, name, 2)
    length = math.hypot(dx, dy)
    return [(dx / length, dy / length)] if length else []
