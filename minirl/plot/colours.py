"""Colours that show on white and on near-black, and the cues that back them up."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from minirl.numerics.checks import check_integer
from minirl.plot.svg import Point

Colour = str | int | None

# Each has a contrast of at least 3 to 1 on both backgrounds.
COLOURS = {
    "blue": "#2f7de1",
    "orange": "#e07612",
    "green": "#13a187",
    "purple": "#b05fd0",
    "gold": "#a8921a",
    "red": "#dc3d5c",
    "grey": "#868b94",
    "ink": "currentColor",
}
SERIES = list(COLOURS)[:6]
# Blue and orange differ to every eye. Later series differ in their dashes too.
DASHES = [None, None, "9 4", "2 4", "10 4 2 4", "5 5", "14 5"]
POLYGONS = {  # how far each corner lies from the centre, and the angle of the first
    "triangle": ([1.4] * 3, -90),
    "square": ([1.25] * 4, 45),
    "diamond": ([1.3] * 4, 0),
    "wedge": ([1.4] * 3, 90),
    "cross": ([1.6, 0.5] * 4, 45),
}
SHAPES = ["circle", *POLYGONS]

# Lightness rises steadily along the first, and towards the middle of the second.
SEQUENTIAL = [
    "#46327e",
    "#365c8d",
    "#277f8e",
    "#1fa187",
    "#4ac16d",
    "#a0da39",
    "#fde725",
]
DIVERGING = ["#2360a8", "#7fb0dc", "#eeeeea", "#f0ac62", "#b3500a"]


@dataclass(frozen=True)
class Style:
    """How one series looks."""

    colour: str
    dashes: str | None = None
    shape: str = "circle"


def colour_name(colour: Colour) -> str | None:
    """Check a colour, given by name or by index, and return its name.

    Examples:
        >>> colour_name(1)
        'orange'
    """
    if colour is None or (isinstance(colour, str) and colour in COLOURS):
        return colour
    if isinstance(colour, str):
        raise ValueError(f"colour must be one of {', '.join(COLOURS)}, not {colour!r}")
    return list(COLOURS)[check_integer(colour, "colour") % len(COLOURS)]


def marker(
    at: Point, shape: str, radius: float, colour: str, hollow: bool = False
) -> str:
    """Return one of `SHAPES`, with about the area of a circle of this radius.

    Examples:
        >>> marker((0, 0), "circle", 3, "red")
        '<circle cx="0.0" cy="0.0" r="3" fill="red"/>'
    """
    # Written out, since `tag` is slow for thousands and there is nothing to escape.
    x, y = at
    outline = f'fill="none" stroke="{colour}" stroke-width="1.6"'
    paint = outline if hollow else f'fill="{colour}"'
    if shape == "circle":
        return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.3g}" {paint}/>'
    return f'<path d="M{x:.1f} {y:.1f}{_outline(shape, radius)}" {paint}/>'


@lru_cache
def _outline(shape: str, radius: float) -> str:
    """Return the path data that moves from a polygon's centre, and goes round it."""
    reaches, turn = POLYGONS[shape]
    corners = [(0.0, 0.0)]
    for i, reach in enumerate(reaches):
        angle = math.radians(turn + 360 * i / len(reaches))
        corners.append((reach * math.cos(angle), reach * math.sin(angle)))
    moves = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(corners)]
    return "m" + " ".join(f"{radius * d:z.1f}" for move in moves for d in move) + "z"


@dataclass(frozen=True)
class Ramp:
    """The colours of the numbers from `low` to `high`."""

    low: float
    high: float
    diverging: bool = False
    label: str = ""

    def fraction(self, value: float) -> float:
        """Return where a value lies, from 0 to 1. One beyond an end lies at that end.

        Examples:
            >>> Ramp(0, 10).fraction(2.5), Ramp(0, 10).fraction(99)
            (0.25, 1.0)
        """
        return min(1.0, max(0.0, (value - self.low) / (self.high - self.low)))

    def colour(self, fraction: float) -> str:
        """Return the colour a fraction of the way along.

        Examples:
            >>> Ramp(0, 10).colour(1.0)
            '#fde725'
        """
        stops = DIVERGING if self.diverging else SEQUENTIAL
        place = fraction * (len(stops) - 1)
        i = min(int(place), len(stops) - 2)
        pairs = zip(bytes.fromhex(stops[i][1:]), bytes.fromhex(stops[i + 1][1:]))
        mixed = [round(a + (place - i) * (b - a)) for a, b in pairs]
        return "#" + bytes(mixed).hex()


def luminance(colour: str) -> float:
    """Return how bright a colour looks, from 0 for black to 1 for white.

    Examples:
        >>> round(luminance("#808080"), 2)
        0.22
    """
    red, green, blue = ((part / 255) ** 2.2 for part in bytes.fromhex(colour[1:]))
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
