"""Decision regions: which class each part of the plane is given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any, Unpack

from minirl.numerics.checks import check_list
from minirl.plot.canvas import Axes, Canvas, Mark, Scale
from minirl.plot.colours import Style
from minirl.plot.figure import Figure, figure_of
from minirl.plot.grids import check_rows, sorted_classes, tabulate
from minirl.plot.maps import cell_image, place_cells
from minirl.plot.pens import patch, words_of
from minirl.plot.svg import Point, stroke, tag, trace

MOST_BORDERS = 3000  # beyond this the classes are speckled, and borders would hide them
TINT = 0.3
# Three tints can look alike, so each colour's shape also stands for a small stroke.
GRAINS = {
    "circle": "",
    "triangle": "m-2.5 2.5 5-5",
    "square": "m-3.5 0h7",
    "diamond": "m-2.5-2.5 5 5",
    "wedge": "m0-3.5v7",
    "cross": "m-3 0h6m-3-3v6",
}
GRAIN_GAP = 15  # pixels


def regions(
    classify: Callable[[Point], object] | Iterable[Iterable[object]],
    extent: Sequence[float],
    *,
    resolution: int = 100,
    names: Mapping[Any, str] | Sequence[str] | None = None,
    **axes: Unpack[Axes],
) -> Figure:
    """Tint the `extent` (left, right, bottom, top) by class, and draw the borders.

    `classify` is a function of a point (x, y), or rows of classes, bottom row first.
    None is left blank. The legend calls class c `names[c]`, if names are given. A
    `scatter` of the same classes takes the same colours. Three or more classes also
    differ in texture.

    Examples:
        >>> regions(lambda point: point[0] > point[1], (0, 1, 0, 1))
        Figure(regions, regions, borders)
    """
    rows = tabulate(classify, extent, resolution) if callable(classify) else classify
    table = check_rows(rows, check_list)
    xs, ys, defaults = place_cells(table, extent, axes)
    found = sorted_classes(c for row in table for c in row if c is not None)
    keys = names if isinstance(names, Mapping) else dict(enumerate(names or []))
    # Named classes keep their places, and so their colours, even when they are absent.
    labels = {**keys, **{c: words_of(c) for c in found if c not in keys}}

    def tint(name: object, canvas: Canvas, style: Style) -> str:
        pixels = [[0 if c == name else 255 for c in row] for row in table]
        image = tag(
            "g", cell_image(canvas, xs, ys, pixels, [style.colour]), opacity=TINT
        )
        return image + grain(_spots(table, xs, ys, name, canvas), style)

    def swatch(at: Point, style: Style) -> str:
        return patch(at, style, TINT) + grain([at], style)

    def grain(spots: list[Point], style: Style) -> str:
        shape = GRAINS[style.shape] if len(labels) > 2 else ""
        path = "".join(f"M{x:.0f} {y:.0f}{shape}" for x, y in spots)
        return stroke(path, "currentColor", opacity=0.55) if shape and spots else ""

    borders = partial(_borders, table, xs, ys)
    marks = [
        Mark("regions", xs, ys, partial(tint, c), labels[c], None, swatch)
        for c in labels
    ]
    return figure_of(
        [*marks, Mark("borders", xs, ys, borders, None, "ink", defaults=defaults)], axes
    )


def _spots(
    table: list[list[Any]],
    xs: list[float],
    ys: list[float],
    name: object,
    canvas: Canvas,
) -> list[Point]:
    """Return the pixels of an even lattice that fall in cells of one class."""

    def places(scale: Scale, edges: list[float]) -> list[tuple[float, int]]:
        start, length = scale(edges[0]), scale(edges[-1]) - scale(edges[0])
        count = min(round(abs(length) / GRAIN_GAP), 100)
        shares = [(k + 0.5) / count for k in range(count)]
        return [(start + t * length, int(t * (len(edges) - 1))) for t in shares]

    across, up = places(canvas.x, xs), places(canvas.y, ys)
    return [(x, y) for y, i in up for x, j in across if table[i][j] == name]


def _borders(
    table: list[list[Any]],
    xs: list[float],
    ys: list[float],
    canvas: Canvas,
    style: Style,
) -> str:
    across, up = canvas.x.pixels(xs), canvas.y.pixels(ys)
    ends = [[(across[a], up[i]), (across[b], up[i])] for i, a, b in _changes(table)]
    for j, a, b in _changes(list(zip(*table))):
        ends.append([(across[j], up[a]), (across[j], up[b])])
    if len(ends) > MOST_BORDERS:
        return ""
    return stroke("".join(map(trace, ends)), style.colour, opacity=0.6)


def _changes(table: Sequence[Sequence[object]]) -> list[tuple[int, int, int]]:
    """Return each (i, a, b) where row i differs from the last in columns a to b - 1."""
    runs = []
    for i in range(1, len(table)):
        start = 0
        for differs, group in groupby(p != q for p, q in zip(table[i - 1], table[i])):
            end = start + len(list(group))
            if differs:
                runs.append((i, start, end))
            start = end
    return runs
