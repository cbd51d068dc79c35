"""Bars, upright or on their sides."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

from minirl.numerics.checks import check_list
from minirl.plot.canvas import Axes, Canvas, Mark
from minirl.plot.charts import Series
from minirl.plot.colours import Colour, Style, colour_name
from minirl.plot.figure import Figure, figure_of
from minirl.plot.grids import check_gaps
from minirl.plot.pens import patch, words_of
from minirl.plot.svg import SMALL, tag, text_size, trace, wrap

LONG_WORD = re.compile(r"\S{22}(?=\S)")  # any more could run off the left edge


def bars(
    names: Iterable[object],
    values: Series | Mapping[Any, Series],
    *,
    label: object = None,
    colour: Colour = None,
    horizontal: bool = False,
    **axes: Unpack[Axes],
) -> Figure:
    """Draw a bar for each name, at 0, 1, 2 and so on; or a group, if values is a dict.

    Horizontal bars run from the top down, and have room for long names.

    Examples:
        >>> bars(["left", "right"], {"Q": [1, 2], "estimate": [1.2, 1.7]})
        Figure(bars, bars)
    """
    words = [str(name) for name in check_list(names, "names")]
    series = dict(values) if isinstance(values, Mapping) else {label: values}
    thick = 0.76 / len(check_list(list(series), "values"))
    ends = [-0.5, len(words) - 0.5]
    defaults = _bar_axes(words, len(series), horizontal)

    def mark(k: int, name: object) -> Mark:
        heights = check_gaps(series[name], "values", len(words))
        own = [
            (i - 0.38 + k * thick, h) for i, h in enumerate(heights) if h is not None
        ]

        def draw(canvas: Canvas, style: Style) -> str:
            path = ""
            for near, h in own:
                far = near + 0.94 * thick
                corners = [(near, 0.0), (near, h), (far, h), (far, 0.0)]
                path += trace(
                    [canvas.at(p[::-1] if horizontal else p) for p in corners]
                )
            return tag("path", d=path, fill=style.colour)

        reach = [0.0, *(h for _, h in own)]
        look = words_of(name), colour_name(colour), patch
        bar = Mark("bars", ends, reach, draw, *look, defaults=defaults)
        return replace(bar, xs=reach, ys=ends) if horizontal else bar

    return figure_of([mark(k, name) for k, name in enumerate(series)], axes)


def _bar_axes(words: list[str], group: int, horizontal: bool) -> dict[str, Any]:
    defaults: dict[str, Any] = {"baseline": "x" if horizontal else "y"}
    if horizontal:
        broken = [LONG_WORD.sub("\\g<0>\n", w) for w in words]
        defaults["yticks"] = {i: wrap(w, 170, SMALL) for i, w in enumerate(broken)}
        tallest = max(text_size(w, SMALL)[1] for w in defaults["yticks"].values())
        defaults["height"] = len(words) * max(tallest + 7, 13 * group)
        defaults["ylim"] = len(words) - 0.5, -0.5
    else:
        room = 400 / len(words)
        defaults["xticks"] = {i: wrap(w, room, SMALL) for i, w in enumerate(words)}
    return defaults
