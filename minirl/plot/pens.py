"""Strokes and fills, as they appear on a chart and in its legend."""

from dataclasses import dataclass

from minirl.numerics.checks import check_number, check_positive
from minirl.plot.colours import Style
from minirl.plot.svg import Point, stroke, tag, trace


@dataclass(frozen=True)
class Pen:
    """How a path is stroked. If `dashed` is None, the series' style decides."""

    width: float
    dashed: bool | None
    opacity: float | None = None

    @staticmethod
    def checked(width: float, dashed: bool | None, opacity: float = 1) -> "Pen":
        """Return a pen from a user's arguments."""
        opacity = check_number(opacity, "opacity", 0, 1)
        return Pen(
            check_positive(width, "width"), dashed, opacity if opacity < 1 else None
        )

    def draw(self, path: str, style: Style) -> str:
        """Return the path, stroked."""
        dashes = style.dashes if self.dashed is None else "6 4" if self.dashed else None
        return stroke(
            path,
            style.colour,
            self.width,
            stroke_dasharray=dashes,
            opacity=self.opacity,
        )

    def swatch(self, at: Point, style: Style) -> str:
        """Return a short stroke for the legend."""
        return self.draw(trace([(at[0] - 12, at[1]), (at[0] + 12, at[1])]), style)


def patch(at: Point, style: Style, opacity: float = 1) -> str:
    """Return a block of colour for the legend."""
    x, y = at[0] - 10, at[1] - 7
    return tag(
        "rect", x=x, y=y, width=20, height=14, fill=style.colour, opacity=opacity
    )


def words_of(label: object) -> str | None:
    """Return a label as text. Whole numbers read alike, be they ints or floats.

    Examples:
        >>> words_of(1.0), words_of("TD"), words_of(None)
        ('1', 'TD', None)
    """
    if isinstance(label, float):
        return f"{label:z.15g}" if label.is_integer() else f"{label:g}"
    return None if label is None else str(label)
