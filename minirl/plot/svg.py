"""SVG elements as text. Every piece of a user's text passes through `escape`."""

import base64
import html
import math
import re
import struct
import unicodedata
import zlib
from collections.abc import Sequence

Point = tuple[float, float]

FONT, SMALL = 14, 13  # a figure is 480 wide, so these are 10 and 9 pixels on a phone
LEADING = 1.2
PAPER = "var(--paper,#fff)"
POWER = re.compile("(?<=10)[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+$")
NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def escape(words: object) -> str:
    """Return text that shows as itself inside an element or an attribute.

    Examples:
        >>> escape("x < 1")
        'x &lt; 1'
    """
    return html.escape(NOT_XML.sub(" ", str(words)))


def tag(name: str, inside: str = "", **attributes: object) -> str:
    """Return an element. An underscore becomes a hyphen, and None is left out.

    Examples:
        >>> tag("circle", r=2.004, stroke_width=1, fill=None)
        '<circle r="2" stroke-width="1"/>'
    """
    opening = name
    for key, value in attributes.items():
        if value is not None:
            shown = f"{round(value, 2):g}" if isinstance(value, float) else value
            opening += f' {key.strip("_").replace("_", "-")}="{escape(shown)}"'
    return f"<{opening}>{inside}</{name}>" if inside else f"<{opening}/>"


def trace(points: Sequence[Point]) -> str:
    """Return the path data that joins the points by straight lines.

    Examples:
        >>> trace([(0, 0), (1.26, 2)])
        'M0 0 1.3 2'
    """
    return "M" + " ".join(f"{round(x, 1):g} {round(y, 1):g}" for x, y in points)


def stroke(path: str, colour: str, width: float = 1, **more: object) -> str:
    """Return an unfilled path."""
    return tag(
        "path", "", d=path, fill="none", stroke=colour, stroke_width=width, **more
    )


def arrowhead(tail: Point, tip: Point, size: float = 9) -> str:
    """Return the path data of a triangle at `tip`, pointing away from `tail`.

    Examples:
        >>> arrowhead((0, 0), (20, 0), 10)
        'M20 0 10 -4.5 10 4.5z'
    """
    angle = math.atan2(tip[1] - tail[1], tip[0] - tail[0])
    dx, dy = size * math.cos(angle), size * math.sin(angle)
    x, y = tip[0] - dx, tip[1] - dy
    barbs = [(x + side * dy, y - side * dx) for side in (0.45, -0.45)]
    return trace([tip, *barbs]) + "z"


def text_size(words: str, size: float = FONT) -> Point:
    """Estimate the width and height of some lines of text."""
    lines = words.split("\n")
    widest = max(sum(map(_letter_width, line)) for line in lines)
    return size * widest, size * LEADING * len(lines)


def _letter_width(letter: str) -> float:
    if letter in " fijlrtI.,:;'!|()[]/-":
        return 0.32
    if letter in "mwMW%" or letter >= "\u2190":
        return 0.92
    return 0.7 if letter.isupper() else 0.57


def wrap(words: str, width: float, size: float = FONT) -> str:
    """Break text at its spaces into lines that fit a width.

    Examples:
        >>> wrap("steps per episode", 70).splitlines()
        ['steps per', 'episode']
    """
    lines = []
    for paragraph in words.split("\n"):
        first, *rest = paragraph.split(" ")
        lines.append(first)
        for word in rest:
            if text_size(f"{lines[-1]} {word}", size)[0] <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
    return "\n".join(lines)


def write(
    at: Point, words: str, anchor: str = "middle", size: float = FONT, **more: object
) -> str:
    """Return lines of text, centred vertically on a point.

    Examples:
        >>> write((5, 0), "a & b", "start")
        '<text x="5" y="4.9">a &amp; b</text>'
    """
    lines = words.split("\n")
    top = at[1] + size * (0.35 - LEADING * (len(lines) - 1) / 2)
    more["text_anchor"] = None if anchor == "start" else anchor
    more["font_size"] = None if size == FONT else size
    return "".join(
        tag(
            "text",
            POWER.sub(_raised, escape(line)),
            x=at[0],
            y=top + i * size * LEADING,
            **more,
        )
        for i, line in enumerate(lines)
        if line
    )


def _raised(power: re.Match[str]) -> str:
    """Set a power of ten in real digits: Unicode's raised ones vanish on a phone."""
    digits = unicodedata.normalize("NFKC", power[0])
    return tag("tspan", digits, dy=-5, font_size="85%")


def halo(elements: str, colour: str = PAPER) -> str:
    """Outline elements in the colour of the page, so that they show on anything."""
    style = f"stroke:{colour};stroke-width:3.5;paint-order:stroke"
    return tag("g", elements, style=style)


def png(rows: Sequence[Sequence[int]], palette: Sequence[str]) -> str:
    """Return the data URL of an image. Pixels index the palette; 255 is clear."""
    colours = bytes.fromhex("".join(colour[1:] for colour in palette))
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 3, 0, 0, 0),
        b"PLTE" + colours.ljust(3 * 256, b"\0"),
        b"tRNS" + b"\xff" * 255 + b"\0",
        b"IDAT" + zlib.compress(b"".join(b"\0" + bytes(row) for row in rows)),
        b"IEND",
    ]
    data = b"\x89PNG\r\n\x1a\n"
    for chunk in chunks:
        data += (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    return "data:image/png;base64," + base64.b64encode(data).decode()
