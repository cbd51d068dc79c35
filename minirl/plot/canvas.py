"""What a chart is made of: marks, the settings of its axes, and a place to draw."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict

from minirl.numerics.checks import check_number, check_positive
from minirl.plot.colours import Ramp, Style
from minirl.plot.grids import check_gaps
from minirl.plot.svg import Point

FAR = 1e5  # pixels; browsers drop a path whose coordinates are astronomical


class Axes(TypedDict, total=False):
    """The settings that every plotting function takes as keywords.

    Attributes:
        title: Text above the chart.
        xlabel: What the x axis measures; likewise `ylabel`.
        xlim: The values at the left and right edges; likewise `ylim`, bottom first.
            None leaves an end to the data.
        xlog: Use a log scale; likewise `ylog`. Zero lies beyond its low end.
        xticks: The values to mark, or a dict from value to text; likewise `yticks`.
        equal: Give a unit the same length on both axes.
        frame: False hides the axes.
        legend: False hides the legend and the colour bar.
        height: The height of the drawing area. A figure is 480 wide.
    """

    title: str
    xlabel: str
    ylabel: str
    xlim: Sequence[float | None]
    ylim: Sequence[float | None]
    xlog: bool
    ylog: bool
    xticks: Sequence[float] | Mapping[float, str]
    yticks: Sequence[float] | Mapping[float, str]
    equal: bool
    frame: bool
    legend: bool
    height: float


def check_axes(axes: Mapping[str, Any]) -> dict[str, Any]:
    """Return a clean copy of some settings, with ticks as a dict from value to text.

    Examples:
        >>> check_axes({"xticks": [1, 2.5]})
        {'xticks': {1.0: '1', 2.5: '2.5'}}
    """
    clean = dict(axes)
    for name, value in axes.items():
        if name not in Axes.__annotations__:
            known = ", ".join(Axes.__annotations__)
            raise ValueError(f"{name} is not a setting; the axes take {known}")
        if name in ("title", "xlabel", "ylabel"):
            clean[name] = str(value)
        elif name == "height":
            clean[name] = check_positive(value, name)
        elif name.endswith("lim"):
            clean[name] = low, high = check_gaps(value, name, 2)
            if low is not None and low == high:
                raise ValueError(f"{name} needs two different ends, not {low} twice")
        elif name.endswith("ticks"):
            values = [check_number(tick, name) for tick in value]
            plain = [f"{tick:g}".replace("-", "\N{MINUS SIGN}") for tick in values]
            words = map(str, value.values()) if isinstance(value, Mapping) else plain
            clean[name] = dict(zip(values, words))
    return clean


@dataclass(frozen=True)
class Scale:
    """Sends the value `first` to the pixel `start`, and `last` to `end`."""

    first: float
    last: float
    start: float
    end: float
    log: bool = False

    def __call__(self, value: float) -> float:
        return self.pixels([value])[0]

    def pixels(self, values: Iterable[float]) -> list[float]:
        """Return where each value lies."""
        first, last, start = self.first, self.last, self.start
        if self.log:
            first, last = math.log(first), math.log(last)
            values = [math.log(value) if value > 0 else -math.inf for value in values]
        span, length = last - first, self.end - start
        pixels = [start + (value - first) / span * length for value in values]
        return [p if abs(p) < FAR else math.copysign(FAR, p) for p in pixels]


@dataclass(frozen=True)
class Canvas:
    """The drawing area of one chart, and the kinds of mark that share it."""

    x: Scale
    y: Scale
    width: float  # of the whole chart, margins included
    kinds: frozenset[str]
    numbered: bool = False  # whether cells need room for their numbers

    def at(self, point: Sequence[float]) -> Point:
        """Return the pixel at which a point is drawn."""
        return self.x(point[0]), self.y(point[1])

    def shows(self, pixel: Point) -> bool:
        """Return whether a pixel lies within the axes."""
        across = self.x.start - 0.5 <= pixel[0] <= self.x.end + 0.5
        return across and self.y.end - 0.5 <= pixel[1] <= self.y.start + 0.5


@dataclass(frozen=True)
class Mark:
    """One thing to draw, once the axes and the colours are settled."""

    kind: str
    xs: Sequence[float]  # the axes grow to hold these
    ys: Sequence[float]
    draw: Callable[[Canvas, Style], str]
    label: str | None = None
    colour: str | None = None  # None takes the next free colour
    swatch: Callable[[Point, Style], str] | None = None  # its sign in the legend
    ramp: Ramp | None = None
    clipped: bool = True
    margin: tuple[float, float, float] = (0, 0, 0)  # pixels across, above and below
    defaults: Mapping[str, Any] = field(default_factory=dict)  # settings it prefers


@dataclass(frozen=True)
class Chart:
    """Marks on one pair of axes."""

    marks: tuple[Mark, ...]
    axes: Mapping[str, Any]

    def setting(self, name: str, otherwise: Any = None) -> Any:
        """Return the user's setting, or else the first that a mark prefers."""
        for settings in (self.axes, *(mark.defaults for mark in self.marks)):
            if name in settings:
                return settings[name]
        return otherwise
