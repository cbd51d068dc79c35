"""The figure, and three ways to put figures together."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

from minirl.numerics.checks import check_integer, check_list
from minirl.plot.axes import limits
from minirl.plot.canvas import Axes, Chart, Mark, check_axes
from minirl.plot.layout import WIDTH, lay_out
from minirl.plot.svg import FONT, tag

ZOOM = 1.15  # on a wide screen, the text is then the size of a page's
# On its own, a figure has no page to take its colours from.
OWN_COLOURS = (
    ".minirl-file{color:#1c1e21;--paper:#fff;background:var(--paper)}"
    "@media(prefers-color-scheme:dark){.minirl-file{color:#e2e4e9;--paper:#1e2129}}"
)
PAGE_COLOURS = "--paper:var(--md-default-bg-color,Canvas);"


@dataclass(frozen=True, repr=False)
class Figure:
    """One chart, or several in rows. `a + b` draws b over a."""

    charts: tuple[Chart, ...]
    columns: int = 1
    title: str = ""

    def svg(self) -> str:
        """Return an svg element that takes its colours from the page around it.

        Examples:
            >>> from minirl import plot
            >>> plot.line([0, 1], [2, 3]).svg()[:4]
            '<svg'
        """
        return self._element(alone=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write an SVG file, which follows its reader's light or dark setting.

        Examples:
            >>> from minirl import plot
            >>> plot.line([0, 1], [2, 3]).save("line.png")
            Traceback (most recent call last):
            ValueError: a figure is saved as SVG, so line.png must end in .svg
        """
        write_svg(self._repr_svg_(), path)

    def _repr_svg_(self) -> str:
        return self._element(alone=True)

    def _element(self, alone: bool) -> str:
        drawn, height = lay_out(self.charts, self.columns, self.title)
        return svg_element(drawn, height, self._description(), alone)

    def _description(self) -> str:
        words = [self.title]
        for chart in self.charts:
            words += [chart.setting(name) for name in ("title", "ylabel", "xlabel")]
            words += [mark.label or "" for mark in chart.marks]
        return "; ".join(dict.fromkeys(filter(None, words))) or "Figure"

    def __add__(self, other: "Figure") -> "Figure":
        return layers(self, other)

    def __repr__(self) -> str:
        if len(self.charts) > 1:
            return f"Figure({len(self.charts)} panels)"
        kinds = [mark.kind for mark in self.charts[0].marks]
        return (
            f"Figure({', '.join(kinds) if len(kinds) <= 6 else f'{len(kinds)} layers'})"
        )


def svg_element(drawn: str, height: float, description: str, alone: bool) -> str:
    """Wrap elements in an svg, which has colours of its own if it stands alone."""
    return tag(
        "svg",
        tag("style", OWN_COLOURS) + drawn if alone else drawn,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {WIDTH} {height:.0f}",
        width=round(ZOOM * WIDTH),
        height=round(ZOOM * height),
        class_="minirl-file" if alone else "minirl-plot",
        style=("" if alone else PAGE_COLOURS) + "max-width:100%;height:auto",
        role="img",
        aria_label=description,
        fill="currentColor",
        font_family="Helvetica,Arial,sans-serif",
        font_size=FONT,
        stroke_linejoin="round",
    )


def write_svg(svg: str, path: str | os.PathLike[str]) -> None:
    """Write an svg element to a file whose name says so."""
    if Path(path).suffix.lower() != ".svg":
        raise ValueError(f"a figure is saved as SVG, so {path} must end in .svg")
    Path(path).write_text(svg + "\n", encoding="utf-8")


def figure_of(marks: Iterable[Mark], axes: Mapping[str, Any]) -> Figure:
    """Return the figure that shows some marks on one pair of axes."""
    return Figure((Chart(tuple(marks), check_axes(axes)),))


def _check_figures(figures: Iterable[Figure]) -> list[Figure]:
    listed = check_list(figures, "figures")
    for i, figure in enumerate(listed):
        if not isinstance(figure, Figure):
            raise ValueError(f"figures[{i}] is a {type(figure).__name__}, not a Figure")
    return listed


def _single_charts(figures: Iterable[Figure]) -> list[Chart]:
    listed = _check_figures(figures)
    for i, figure in enumerate(listed):
        if len(figure.charts) > 1:
            raise ValueError(f"figures[{i}] has panels, and only single charts combine")
    return [figure.charts[0] for figure in listed]


def _with(chart: Chart, axes: Mapping[str, Any]) -> Chart:
    """Add settings to a chart, which keeps any that it has."""
    return Chart(chart.marks, {**axes, **chart.axes})


def layers(*figures: Figure, **axes: Unpack[Axes]) -> Figure:
    """Draw figures on shared axes, the last on top. Later settings win.

    Examples:
        >>> from minirl import plot
        >>> layers(plot.line([0, 1], [0, 2]), plot.hline(1), ylabel="value")
        Figure(line, hline)
    """
    charts = _single_charts(figures)
    settings = {name: value for chart in charts for name, value in chart.axes.items()}
    return figure_of([m for chart in charts for m in chart.marks], {**settings, **axes})


def panels(figures: Iterable[Figure], columns: int = 2, **axes: Unpack[Axes]) -> Figure:
    """Set figures in rows of up to four, under one legend. Text keeps its size.

    The title goes above them all. Other settings go to each panel that lacks its own.

    Examples:
        >>> from minirl import plot
        >>> panels([plot.line([0, 1], [0, k]) for k in (1, 2, 3)], 3, ylim=(0, 3))
        Figure(3 panels)
    """
    settings = check_axes(axes)
    title = settings.pop("title", "")
    charts = tuple(_with(chart, settings) for chart in _single_charts(figures))
    return Figure(
        charts, min(check_integer(columns, "columns", 1, 4), len(charts)), title
    )


@dataclass(frozen=True, repr=False)
class Frames:
    """Figures to show one at a time. Without a slider, the one at `start` stands in."""

    figures: list[Figure]
    labels: list[str]
    name: str
    start: int

    def _repr_svg_(self) -> str:
        return self.figures[self.start]._repr_svg_()

    def __repr__(self) -> str:
        return f"Frames({len(self.figures)} figures, by {self.name})"


def frames(
    figures: Iterable[Figure],
    labels: Sequence[object] | None = None,
    *,
    name: str = "step",
    start: int = 0,
    **axes: Unpack[Axes],
) -> Frames:
    """Make a slider called `name`, with a label for each figure, set at index `start`.

    The axes hold still: where no limits are set, they fit all the figures at once.
    To hold colours still too, give each heat map the same `limits`.

    Examples:
        >>> from minirl import plot
        >>> frames([plot.line([0, 1], [0, k]) for k in (1, 2)], [1, 2], name="slope")
        Frames(2 figures, by slope)
    """
    listed, settings = _check_figures(figures), check_axes(axes)
    count = len(listed)
    words = check_list(range(count) if labels is None else labels, "labels", count)
    start = check_integer(start, "start", -count, count - 1) % count
    if len({len(figure.charts) for figure in listed}) > 1:
        raise ValueError("every frame needs the same number of panels")
    held = []
    for same_panel in zip(*(figure.charts for figure in listed)):
        charts = [_with(chart, settings) for chart in same_panel]
        every = Chart(tuple(m for chart in charts for m in chart.marks), charts[0].axes)
        ends = {"xlim": limits(every, "x"), "ylim": limits(every, "y")}
        held.append([_held(chart, ends) for chart in charts])
    listed = [replace(f, charts=charts) for f, charts in zip(listed, zip(*held))]
    return Frames(listed, [str(word) for word in words], str(name), start)


def _held(chart: Chart, ends: Mapping[str, Any]) -> Chart:
    loose = {name: ends[name] for name in ends if None in chart.setting(name, [None])}
    return Chart(chart.marks, {**chart.axes, **loose})
