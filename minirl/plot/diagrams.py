"""Labelled nodes joined by arrows: an MDP, a lattice, a trellis or a network."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

from minirl.numerics.checks import check_list, check_number, check_vector
from minirl.numerics.linear import dot, linspace
from minirl.plot.canvas import Axes, Canvas, Mark
from minirl.plot.colours import COLOURS, Colour, Style, colour_name
from minirl.plot.figure import Figure, figure_of
from minirl.plot.pens import Pen
from minirl.plot.svg import (
    FONT,
    PAPER,
    SMALL,
    Point,
    arrowhead,
    halo,
    tag,
    text_size,
    trace,
    write,
)

LOOP = 34  # how far a self-loop reaches beyond its node, in pixels
SAMPLES = 120  # points along each edge
WIDEST = 420  # about the pixels between the leftmost and rightmost nodes


@dataclass(frozen=True)
class Edge:
    """An arrow of a diagram, as made by `edge`."""

    source: Hashable
    target: Hashable
    label: str
    bend: float | None
    angle: float
    along: float
    colour: str
    pen: Pen
    arrow: bool | None


@dataclass(frozen=True)
class Node:
    """A box with round ends, in pixels; a circle if its half-sizes are equal."""

    centre: Point
    half: Point

    def covers(self, point: Point) -> bool:
        """Say whether a pixel lies in the box, or touches it."""
        radius = min(self.half)
        gaps = [
            max(0, abs(p - c) - h + radius)
            for p, c, h in zip(point, self.centre, self.half)
        ]
        return math.hypot(*gaps) < radius + 1.5


def edge(
    source: Hashable,
    target: Hashable,
    label: object = "",
    *,
    bend: float | None = None,
    angle: float = 90,
    along: float = 0.5,
    colour: Colour = "ink",
    dashed: bool = False,
    width: float = 1.3,
    arrow: bool | None = None,
) -> Edge:
    """Describe an arrow between two nodes of a `diagram`.

    It bows to its left by `bend` times its length; unless told, only where it would
    lie on another. Its label sits the fraction `along` of the way. A loop from a node
    to itself points `angle` degrees anticlockwise from the right.

    Examples:
        >>> edge("A", "A", "stay", angle=180).label
        'stay'
    """
    bend = None if bend is None else check_number(bend, "bend", -2, 2)
    angle, along = check_number(angle, "angle"), check_number(along, "along", 0, 1)
    name, pen = colour_name(colour) or "ink", Pen.checked(width, dashed)
    return Edge(
        source, target, str(label), bend, angle, along, COLOURS[name], pen, arrow
    )


def diagram(
    nodes: Mapping[Any, Sequence[float]],
    edges: Iterable[Edge | Sequence[Any]] = (),
    *,
    labels: Mapping[Any, object] | None = None,
    colours: Mapping[Any, Colour] | None = None,
    arrows: bool = True,
    radius: float = 17,
    **axes: Unpack[Axes],
) -> Figure:
    """Draw each node at its point (x, y), with y upwards, and the edges between them.

    An edge is (source, target), (source, target, label) or an `edge`. A node shows its
    key, unless `labels` has other text for it ("" makes a dot), and is tinted if it is
    in `colours`. The points are stretched to fill the figure: `height`, `xlim` and
    `equal` control that.

    Examples:
        >>> diagram({"A": (0, 0), "B": (1, 0)}, [("A", "B", "go"), ("B", "B", "stay")])
        Figure(diagram)
    """
    if not isinstance(nodes, Mapping) or not nodes:
        raise ValueError("nodes must be a dict from each node to its point (x, y)")
    points = {key: check_vector(nodes[key], f"nodes[{key!r}]", 2) for key in nodes}
    links = _check_edges(edges, points)
    words = {key: str((labels or {}).get(key, key)) for key in points}
    tints = {key: colour_name((colours or {}).get(key)) for key in points}
    halves = {
        key: _half_size(words[key], check_number(radius, "radius", 1)) for key in points
    }
    bends = _bends(links)

    def draw(canvas: Canvas, _: Style) -> str:
        placed = {key: Node(canvas.at(points[key]), halves[key]) for key in points}
        drawn = [_arrow(link, bend, placed, arrows) for link, bend in zip(links, bends)]
        boxes = [_box(placed[key], words[key], tints[key]) for key in points]
        return "".join([a for a, _ in drawn] + boxes) + halo(
            "".join(w for _, w in drawn)
        )

    xs, ys = zip(*points.values())
    across, up = len(set(xs)) - 1, len(set(ys)) - 1
    spare = (max(xs) - min(xs)) * (0.3 if across == 1 else 0)  # keep a pair close
    defaults = {"frame": False, "padding": 0, "height": min(340, max(1, 80 * up))}
    margin = _margin(links, bends, halves, points)
    reach = [min(xs) - spare, max(xs) + spare]
    mark = Mark("diagram", reach, ys, draw, colour="ink", clipped=False)
    return figure_of([replace(mark, margin=margin, defaults=defaults)], axes)


def _check_edges(
    edges: Iterable[Edge | Sequence[Any]], nodes: Mapping[Any, object]
) -> list[Edge]:
    links = []
    for i, link in enumerate(edges):
        if not isinstance(link, Edge):
            ends = check_list(link, f"edges[{i}]")
            if len(ends) not in (2, 3):
                raise ValueError(f"edges[{i}] must be (source, target), or add a label")
            link = edge(*ends)
        for key in (link.source, link.target):
            if key not in nodes:
                raise ValueError(f"edges[{i}] names {key!r}, which is not a node")
        links.append(link)
    return links


def _half_size(words: str, radius: float) -> Point:
    if not words:
        return min(radius, 5), min(radius, 5)
    wide, tall = text_size(words, FONT)
    return max(radius, wide / 2 + (3 if wide < 30 else 9)), max(radius, tall / 2 + 3)


def _bends(links: list[Edge]) -> list[float]:
    """Bow edges that join the same two nodes, each further than the last."""
    pairs = Counter((link.source, link.target) for link in links)
    seen: Counter[tuple[Hashable, Hashable]] = Counter()
    bends = []
    for link in links:
        pair = link.source, link.target
        first = 0.14 if pairs[pair[::-1]] else -0.14 * (pairs[pair] - 1)
        bends.append(first + 0.28 * seen[pair] if link.bend is None else link.bend)
        seen[pair] += 1
    return bends


def _margin(
    links: list[Edge],
    bends: list[float],
    halves: Mapping[Any, Point],
    points: Mapping[Any, list[float]],
) -> tuple[float, float, float]:
    """Return the pixels needed beyond the nodes' centres: across, above and below."""
    across, up = (max(sizes) for sizes in zip(*halves.values()))
    xs = [x for x, _ in points.values()]
    reaches = [up, -up]  # upwards
    for link, bend in zip(links, bends):
        wide, tall = text_size(link.label, SMALL) if link.label else (0, 0)
        if link.source == link.target:
            w, h = halves[link.source]
            dx, dy = (f(math.radians(link.angle)) for f in (math.cos, math.sin))
            across = max(across, abs(dx) * (w + LOOP + wide / 2) + wide / 2)
            reach = dy * (h + LOOP + tall / 2)
        else:
            run = points[link.target][0] - points[link.source][0]
            reach = bend * WIDEST * run / (max(xs) - min(xs) or 1)
            reach += math.copysign(tall / 2, reach)
        reaches.append(reach + math.copysign(tall / 2, reach))
    return across, max(reaches), -min(reaches)


def _curve(link: Edge, bend: float, a: Node, b: Node) -> list[Point]:
    """Return points along a cubic Bezier curve from one centre to the other."""
    (x0, y0), (x1, y1) = a.centre, b.centre
    if link.source == link.target:
        turns = [math.radians(link.angle + side) for side in (30, -30)]
        w, h = (1.5 * (half + LOOP - 4) for half in a.half)
        pulls = [(x0 + w * math.cos(t), y0 - h * math.sin(t)) for t in turns]
    else:
        dx, dy, bow = x1 - x0, y1 - y0, 4 / 3 * bend
        pulls = [
            (x0 + t * dx + bow * dy, y0 + t * dy - bow * dx) for t in (1 / 3, 2 / 3)
        ]
    xs, ys = zip(a.centre, *pulls, b.centre)
    points = []
    for t in linspace(0, 1, SAMPLES):
        weights = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
        points.append((dot(weights, xs), dot(weights, ys)))
    return points


def _arrow(
    link: Edge, bend: float, placed: Mapping[Any, Node], arrows: bool
) -> tuple[str, str]:
    """Return an edge's line and its label, which goes on top of everything."""
    a, b = placed[link.source], placed[link.target]
    points = [
        p for p in _curve(link, bend, a, b) if not a.covers(p) and not b.covers(p)
    ]
    if len(points) < 3:
        return "", ""
    loop = link.source == link.target
    i = 1 + round(link.along * (len(points) - 3))
    (x0, y0), (x, y), (x1, y1) = points[i - 1 : i + 2]
    # The label goes outside a bow, and above a straight line.
    side = 1 if loop else math.copysign(1, bend or x1 - x0)
    scale = side / (math.hypot(x1 - x0, y1 - y0) or 1)
    nx, ny = scale * (y1 - y0), scale * (x0 - x1)
    wide, tall = text_size(link.label, SMALL)
    clear = (abs(nx) * wide + abs(ny) * tall) / 2 + 3
    label = write(
        (x + clear * nx, y + clear * ny), link.label, size=SMALL, fill=link.colour
    )
    head = ""
    if arrows if link.arrow is None else link.arrow:
        tip, size = points[-1], 6.5 + 1.5 * link.pen.width
        while len(points) > 2 and math.dist(points[-2], tip) < 0.8 * size:
            points.pop()
        head = tag("path", d=arrowhead(points[-2], tip, size), fill=link.colour)
    kept = [*points[: -1 : 4 if loop or bend else SAMPLES], points[-1]]
    return link.pen.draw(trace(kept), Style(link.colour)) + head, label


def _box(node: Node, words: str, tint: str | None) -> str:
    (x, y), (w, h) = node.centre, node.half
    shape = {"x": x - w, "y": y - h, "width": 2 * w, "height": 2 * h, "rx": min(w, h)}
    colour = COLOURS[tint or "ink"]
    opacity = 1 if not words else 0.3 if tint else 0.04
    backing = tag("rect", "", **shape, fill="none", style=f"fill:{PAPER}")
    face = tag(
        "rect",
        "",
        **shape,
        fill=colour,
        fill_opacity=opacity,
        stroke=colour,
        stroke_width=2 if tint else 1.3,
    )
    return backing + face + write(node.centre, words)
