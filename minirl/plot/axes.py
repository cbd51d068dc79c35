"""Fit a pair of axes to their marks, and draw one chart."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

from minirl.plot.canvas import Canvas, Chart, Mark, Scale
from minirl.plot.colours import Style
from minirl.plot.svg import SMALL, stroke, tag, text_size, trace, wrap, write
from minirl.plot.ticks import Ticks, linear_ticks, log_ticks

PADDING = 0.04  # of the data's range, at each end
LABEL_ROOM = 20
TALLEST = 340
LARGEST = 1e300  # leaves room to pad a range without overflow


@dataclass(frozen=True)
class Margins:
    """The room round a drawing area. Panels share theirs, so that they line up."""

    left: float
    right: float
    top: float


def limits(chart: Chart, axis: str) -> tuple[float, float]:
    """Return the values at the two ends of the axis "x" or "y".

    Examples:
        >>> limits(Chart((Mark("dots", [0, 100], [], lambda *_: ""),), {}), "x")
        (-4.0, 104.0)
    """
    log = chart.setting(axis + "log", False)
    first, last = chart.setting(axis + "lim", (None, None))
    values = _values(chart, axis)
    if log:
        if any(end is not None and end <= 0 for end in (first, last)):
            raise ValueError(f"{axis}lim must be above 0 on a log scale")
        if values and max(values) <= 0 and None in (first, last):
            raise ValueError(f"{axis}log needs a value above 0")
        values = [value for value in values if value > 0]
    given = [end for end in (first, last) if end is not None]
    values = values + given or [1.0]
    low = min(values) if first is None else first
    high = max(values) if last is None else last
    if max(abs(low), abs(high)) > LARGEST:
        raise ValueError(
            f"the {axis} axis cannot reach beyond {LARGEST}: set {axis}lim"
        )
    if log:
        low, high = math.log(low), math.log(high)
    pad = chart.setting("padding", PADDING) * (high - low)
    if abs(high - low) <= max(1e-11 * abs(high), 1 / LARGEST):  # flat, but for rounding
        pad = 1.0 if log or abs(high) < 1e-200 else abs(high) / 10
        first, last = (None, None) if len(given) == 2 else (first, last)
    grounded = not log and low == 0 < high and chart.setting("baseline") == axis
    low, high = low if grounded else low - pad, high + pad
    if log:
        low, high = math.exp(max(low, -700)), math.exp(min(high, 700))
    return low if first is None else first, high if last is None else last


def _values(chart: Chart, axis: str) -> list[float]:
    return list(chain(*(mark.xs if axis == "x" else mark.ys for mark in chart.marks)))


def _ticks(chart: Chart, axis: str, length: float) -> Ticks:
    """Return as many ticks as have room along `length` pixels."""
    if not chart.setting("frame", True):
        return {}
    low, high = sorted(limits(chart, axis))
    given = chart.setting(axis + "ticks")
    if given is not None:
        return {value: given[value] for value in given if low <= value <= high}
    whole = high - low > 2.5 and not any(value % 1 for value in _values(chart, axis))
    whole = whole or chart.setting("cells", False)
    for most in range(max(3, min(8, int(length / 30) + 1)), 1, -1):
        if chart.setting(axis + "log"):
            ticks = log_ticks(low, high, most)
        else:
            ticks = linear_ticks(low, high, most, whole)
        if axis == "y" or (_widest(ticks) + 14) * len(ticks) <= length:
            break
    return ticks


def _yticks(chart: Chart, width: float) -> Ticks:
    """The margins depend on these ticks, so the ticks go by typical margins."""
    return _ticks(chart, "y", _area(chart, width - 60)[1])


def _widest(ticks: Ticks) -> float:
    return max((text_size(words, SMALL)[0] for words in ticks.values()), default=0)


def _area(chart: Chart, room: float) -> tuple[float, float]:
    """Return the width and height of the drawing area, given the width on offer."""
    if not chart.setting("equal"):
        usual = min(250, 0.85 * room) * chart.setting("stretch", 1)
        return room, chart.setting("height", usual)
    (left, right), (bottom, top) = limits(chart, "x"), limits(chart, "y")
    across, up = abs(right - left), abs(top - bottom)
    unit = min(room / across, chart.setting("height", TALLEST) / up)
    if chart.setting("cells") and "height" not in chart.axes:
        unit = min(unit, 72)
    return unit * across, unit * up


def _title(chart: Chart, width: float) -> str:
    return wrap(chart.setting("title", ""), width * 0.88)


def margins(chart: Chart, width: float, with_ylabel: bool) -> Margins:
    """Return the room that a chart of this width needs for its labels."""
    across = max((mark.margin[0] for mark in chart.marks), default=0)
    ticks = _yticks(chart, width)
    left = 6 + (_widest(ticks) + 4 if ticks else 0) + across
    if with_ylabel and chart.setting("ylabel"):
        left += LABEL_ROOM
    title = _title(chart, width)
    top = 8 + (text_size(title)[1] + 2 if title else 0)
    right = 14 if _ticks(chart, "x", width) else 6
    return Margins(min(left, 0.6 * width), min(right + across, 0.3 * width), top)


def draw_chart(
    chart: Chart,
    width: float,
    room: Margins,
    style: Callable[[Mark], Style],
    with_ylabel: bool,
) -> tuple[str, float]:
    """Return a chart's elements and its height."""
    offered = width - room.left - room.right
    across, up = _area(chart, offered)
    above, below = (max((m.margin[i] for m in chart.marks), default=0) for i in (1, 2))
    left, top = room.left + (offered - across) / 2, room.top + above
    x = Scale(*limits(chart, "x"), left, left + across, chart.setting("xlog", False))
    y = Scale(*limits(chart, "y"), top + up, top, chart.setting("ylog", False))
    kinds = frozenset(mark.kind for mark in chart.marks)
    canvas = Canvas(x, y, width, kinds, chart.setting("numbered", False))
    xticks, yticks = _ticks(chart, "x", across), _yticks(chart, width)
    parts = [_frame(chart, canvas, xticks, yticks), *_marks(chart.marks, canvas, style)]
    bottom = y.start + below + 6
    bottom += max(
        (text_size(words, SMALL)[1] + 2 for words in xticks.values()), default=0
    )
    if title := _title(chart, width):
        at = _centred(title, canvas), room.top - 6 - text_size(title)[1] / 2
        parts.append(write(at, title, font_weight=600))
    if xlabel := wrap(chart.setting("xlabel", ""), width - 10):
        tall = text_size(xlabel)[1]
        parts.append(write((_centred(xlabel, canvas), bottom + tall / 2), xlabel))
        bottom += tall + 3
    if with_ylabel and (ylabel := chart.setting("ylabel")):
        size = min(14, 14 * (up + 2 * top) / text_size(ylabel)[0])
        at = -(top + up / 2), left - _widest(yticks) - LABEL_ROOM
        parts.append(write(at, ylabel, size=size, transform="rotate(-90)"))
    return "".join(parts), bottom


def _centred(words: str, canvas: Canvas) -> float:
    """Return the middle of the axes, or as near as keeps the words in the chart."""
    half = min(canvas.width, 1.08 * text_size(words)[0]) / 2
    return min((canvas.x.start + canvas.x.end) / 2, canvas.width - half)


def _marks(
    marks: Sequence[Mark], canvas: Canvas, style: Callable[[Mark], Style]
) -> list[str]:
    """Draw the marks. An inner svg clips them, and unlike a clipPath needs no id."""
    x, y = canvas.x.start - 1, canvas.y.end - 1
    w, h = canvas.x.end + 1 - x, canvas.y.start + 1 - y
    box = f"{x:.2f} {y:.2f} {w:.2f} {h:.2f}"
    css = f"overflow:hidden;width:{w:.2f}px;height:{h:.2f}px"  # outranks a page's rules
    parts = []
    for clipped, run in groupby(marks, lambda mark: mark.clipped):
        drawn = "".join(mark.draw(canvas, style(mark)) for mark in run)
        if clipped:
            drawn = tag(
                "svg", drawn, x=x, y=y, width=w, height=h, viewBox=box, style=css
            )
        parts.append(drawn)
    return parts


def _frame(chart: Chart, canvas: Canvas, xticks: Ticks, yticks: Ticks) -> str:
    if not chart.setting("frame", True):
        return ""
    left, right = canvas.x.start, canvas.x.end
    bottom, top = canvas.y.start, canvas.y.end
    axes = trace([(left, top), (left, bottom), (right, bottom)])
    axes = "" if chart.setting("cells") else axes
    rules = labels = ""
    free = -math.inf  # where the last label ended: one that would touch it is skipped
    for value in sorted(xticks, key=canvas.x):
        x, (wide, tall) = canvas.x(value), text_size(xticks[value], SMALL)
        axes += trace([(x, bottom), (x, bottom + 4)])
        rules += trace([(x, bottom), (x, top)])
        x = min(x, canvas.width - wide / 2)
        if x - wide / 2 >= free:
            labels += write((x, bottom + 6 + tall / 2), xticks[value], size=SMALL)
            free = x + wide / 2 + 2
    for value, words in yticks.items():
        y = canvas.y(value)
        axes += trace([(left, y), (left - 4, y)])
        rules += trace([(left, y), (right, y)])
        labels += write((left - 7, y), words, "end", SMALL)
    if rules and chart.setting("rules", True):
        labels += stroke(rules, "currentColor", opacity=0.09)
    return labels + (stroke(axes, "currentColor", opacity=0.55) if axes else "")
