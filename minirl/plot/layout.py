"""Lay out a figure: the legend, then rows of charts, then colour bars."""

import math
from collections.abc import Callable, Iterator, Sequence

from minirl.plot.axes import LABEL_ROOM, Margins, draw_chart, margins
from minirl.plot.canvas import Chart, Mark
from minirl.plot.colours import COLOURS, DASHES, SERIES, SHAPES, Ramp, Style
from minirl.plot.svg import SMALL, png, tag, text_size, wrap, write
from minirl.plot.ticks import linear_ticks

WIDTH = 480  # narrow beside the text, so that a phone can show the whole figure
SWATCH = 30

Block = tuple[str, float]  # elements drawn from the top left corner, and their height


def lay_out(charts: Sequence[Chart], columns: int, title: str) -> Block:
    """Return a whole figure's elements and its height."""
    style = _styles([mark for chart in charts for mark in chart.marks])
    keyed = [chart for chart in charts if chart.setting("legend", True)]
    ramps = dict.fromkeys(m.ramp for chart in keyed for m in chart.marks if m.ramp)
    users = sum(any(mark.ramp for mark in chart.marks) for chart in keyed)
    shared = len(ramps) == 1 and users > 1  # else each bar goes under its own chart
    blocks = []
    if len(charts) == 1 and charts[0].setting("title"):  # it goes above the legend
        title = "\n".join(filter(None, [title, charts[0].setting("title")]))
        charts = [Chart(charts[0].marks, {**charts[0].axes, "title": ""})]
    if title := wrap(title, 0.88 * WIDTH):
        tall = text_size(title)[1] + 6
        blocks.append((write((WIDTH / 2, tall / 2), title, font_weight=600), tall))
    blocks.append(_legend([mark for chart in keyed for mark in chart.marks], style))
    blocks += _rows(charts, columns, style, with_bars=not shared)
    if shared:
        blocks += [_colour_bar(ramp, WIDTH) for ramp in ramps]
    return _stack(blocks)


def _stack(blocks: Sequence[Block]) -> Block:
    elements, height = "", 0.0
    for drawn, tall in blocks:
        elements += _moved(drawn, 0, height)
        height += tall
    return elements, height


def _moved(drawn: str, x: float, y: float) -> str:
    if not drawn or x == y == 0:
        return drawn
    return tag("g", drawn, transform=f"translate({x:.1f} {y:.1f})")


def _styles(marks: Sequence[Mark]) -> Callable[[Mark], Style]:
    """Give each label a look of its own, avoiding colours that were asked for."""
    asked = {mark.label: mark.colour for mark in marks if mark.label and mark.colour}
    free = [name for name in SERIES if name not in asked.values()] or SERIES
    waiting = [m.label for m in marks if not m.colour and m.label not in asked]
    order = {label: i for i, label in enumerate(dict.fromkeys(waiting))}
    curves = {m.label for m in marks if m.kind == "line" and m.label in order}
    ranks = {label: i for i, label in enumerate(sorted(curves, key=order.__getitem__))}

    def style(mark: Mark) -> Style:
        name = mark.colour or asked.get(mark.label or "")
        dashes = None
        if name is None:
            name = free[order[mark.label] % len(free)]
            dashes = DASHES[ranks.get(mark.label, 0) % len(DASHES)]
        shape = SHAPES[SERIES.index(name)] if name in SERIES else "circle"
        return Style(COLOURS[name], dashes, shape)

    return style


def _legend(marks: Sequence[Mark], style: Callable[[Mark], Style]) -> Block:
    """Flow the entries into centred rows, above the charts and so clear of the data."""
    entries: dict[str, dict[str, None]] = {}
    for mark in marks:
        if mark.label and mark.swatch:
            swatch = mark.swatch((SWATCH / 2 - 3, 0), style(mark))
            entries.setdefault(mark.label, {})[swatch] = None
    rows: list[Block] = []
    row, used, height = "", 0.0, 0.0
    for label, swatches in entries.items():
        words = wrap(label, WIDTH - 2 * SWATCH, SMALL)
        wide, tall = text_size(words, SMALL)
        if row and used + SWATCH + wide > WIDTH - 8:
            rows.append((_moved(row, (WIDTH - used + 14) / 2, height / 2), height))
            row, used, height = "", 0.0, 0.0
        entry = "".join(swatches) + write((SWATCH, 0), words, "start", SMALL)
        row += _moved(entry, used, 0)
        used, height = used + SWATCH + wide + 14, max(height, tall + 5)
    return _stack([*rows, (_moved(row, (WIDTH - used + 14) / 2, height / 2), height)])


def _rows(
    charts: Sequence[Chart],
    columns: int,
    style: Callable[[Mark], Style],
    with_bars: bool,
) -> Iterator[Block]:
    """Draw each row of charts. A y label that they all share is written once a row."""
    ylabels = {chart.setting("ylabel", "") for chart in charts}
    once = columns > 1 and len(ylabels) == 1 and ylabels != {""}
    gutter = LABEL_ROOM if once else 0
    width = (WIDTH - gutter) / columns
    needs = [margins(chart, width, not once) for chart in charts]
    for first in range(0, len(charts), columns):
        top = max(need.top for need in needs[first : first + columns])
        elements, height = "", 0.0
        for i, chart in enumerate(charts[first : first + columns]):
            # Panels line up, unless one needs far more room than the others.
            alike = [n for n in needs if n.left <= needs[first + i].left + 30]
            room = Margins(max(n.left for n in alike), max(n.right for n in alike), top)
            blocks = [draw_chart(chart, width, room, style, i == 0 or not once)]
            if with_bars and chart.setting("legend", True):
                blocks += [_colour_bar(m.ramp, width) for m in chart.marks if m.ramp]
            drawn, tall = _stack(blocks)
            elements += _moved(drawn, gutter + i * width, 0)
            height = max(height, tall)
        yield elements, height


def _colour_bar(ramp: Ramp, width: float) -> Block:
    length = min(240, width - 44)
    left = (width - length) / 2
    image = png([range(64)], [ramp.colour(i / 63) for i in range(64)])
    drawn = tag(
        "image",
        x=left,
        y=6,
        width=length,
        height=10,
        preserveAspectRatio="none",
        href=image,
    )
    for most in range(math.ceil(length / 40), 1, -1):
        ticks = linear_ticks(ramp.low, ramp.high, most)
        if sum(text_size(words, SMALL)[0] + 12 for words in ticks.values()) <= length:
            break
    for value, words in ticks.items():
        x = left + length * ramp.fraction(value)
        drawn += tag("rect", x=x - 0.5, y=16, width=1, height=4, opacity=0.55)
        drawn += write((x, 29), words, size=SMALL)
    label = wrap(ramp.label, width - 10)
    tall = text_size(label)[1] + 2 if label else 0
    return drawn + write((width / 2, 38 + tall / 2), label), 40 + tall
