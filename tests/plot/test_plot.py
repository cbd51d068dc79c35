import base64
import itertools
import math
import re
import struct
import zlib
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minirl import plot
from minirl.plot.colours import COLOURS, Ramp, luminance
from minirl.plot.ticks import linear_ticks, log_ticks

SQUARE = (0, 1, 0, 1)
WORDS = '</text><b a="1"> & x\x00'


def every_kind(words):
    axes = {"title": words, "xlabel": words, "ylabel": words}
    return [
        plot.lines([0, 1], {words: [1, 2]}, xticks={0: words}, **axes),
        plot.scatter([(0, 0), (1, 1)], [words, "b"]),
        plot.bars([words], {words: [1]}),
        plot.bars([words], [1], horizontal=True),
        plot.heatmap([[1, None]], label=words) + plot.policy([[words, "up"]]),
        plot.regions(lambda p: words if p[0] > p[1] else "b", SQUARE, resolution=9),
        plot.surface([[0, 1], [2, 4]], zlabel=words, **axes),
        plot.diagram({words: (0, 0), 1: (1, 0)}, [(words, 1, words), (1, 1, words)]),
        plot.text((0, 0), words) + plot.hline(0, label=words) + plot.vline(0),
        plot.arrow((0, 0), (1, 1), label=words) + plot.circle((0, 0), 1),
        plot.panels([plot.line([0], [1], **axes)] * 3, title=words),
    ]


def find(figure, name):
    return ElementTree.fromstring(figure.svg()).findall(".//{*}" + name)


def texts(figure):
    return ["".join(element.itertext()) for element in find(figure, "text")]


def path_of(figure, colour="blue"):
    paths = [p for p in find(figure, "path") if p.get("stroke") == COLOURS[colour]]
    return paths[-1].get("d")


def points_of(figure, colour="blue"):
    numbers = list(map(float, re.findall(r"-?[\d.]+", path_of(figure, colour))))
    return list(zip(numbers[::2], numbers[1::2]))


def pixels_of(image):
    data = base64.b64decode(image.get("href").split(",")[1])
    width, height = struct.unpack(">II", data[16:24])
    raw = zlib.decompress(data[data.index(b"IDAT") + 4 :])
    return [raw[i * (width + 1) + 1 :][:width] for i in range(height)]


@pytest.mark.parametrize("figure", every_kind(WORDS), ids=repr)
def test_text_stays_text_and_nothing_has_an_id(figure):
    elements = list(ElementTree.fromstring(figure.svg()).iter())
    names = {element.tag.split("}")[1] for element in elements}
    assert names <= {"svg", "g", "path", "text", "rect", "circle", "image"}
    assert any("</text><b" in words for words in texts(figure))
    assert not any("id" in e.attrib or "a" in e.attrib for e in elements)
    assert "currentColor" in figure.svg()


def test_a_saved_file_brings_colours_for_both_themes(tmp_path):
    figure = plot.line([0, 1], [0, 1], xlabel="γ")  # noqa: RUF001
    figure.save(tmp_path / "a.svg")
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert "prefers-color-scheme:dark" in root.find("{*}style").text
    assert not find(figure, "style")  # inline, it would restyle the page


@pytest.mark.parametrize(("log", "ys"), [(False, [0, 2, 4]), (True, [1, 10, 100])])
def test_points_lie_level_with_their_ticks(log, ys):
    figure = plot.line([10.5, 20.5, 30.5], ys, ylog=log)
    ticks = {t.text: float(t.get("y")) for t in find(figure, "text")}
    drawn = [y for _, y in points_of(figure)]
    assert drawn[0] > drawn[1] > drawn[2]
    assert drawn[1] == pytest.approx((drawn[0] + drawn[2]) / 2, abs=0.1)
    assert drawn == pytest.approx([ticks[str(y)] - 0.35 * 13 for y in ys], abs=0.1)


def test_equal_axes_keep_a_square_square():
    square = plot.rectangle((0, 0), (1, 1), equal=True, xlim=(0, 5))
    (x0, y0), _, (x1, y1), _ = points_of(square)
    assert x1 - x0 == pytest.approx(y0 - y1, abs=0.2)


def test_a_long_line_is_thinned_but_keeps_its_spike():
    ys = [0.0] * 50_000
    ys[31_337] = 1.0
    figure = plot.line(None, ys)
    assert len(figure.svg()) < 20_000
    assert len({y for _, y in points_of(figure)}) == 2


def test_gaps_and_steps():
    assert path_of(plot.line(None, [1, 2, None, 3, 4])).count("M") == 2
    first, corner, last = points_of(plot.line([0, 1], [0, 1], steps=True))
    assert corner == (last[0], first[1])


def test_zero_falls_off_a_log_axis():
    figure = plot.line(None, [1, 1e-3, 0], ylog=True)
    assert points_of(figure)[-1][1] > 1000


def test_the_legend_is_above_the_data_and_names_each_label_once():
    figure = plot.panels([plot.lines(None, {"a": [0, 1], "b": [1, 0]})] * 4)
    assert texts(figure)[:2] == ["a", "b"]
    assert texts(figure).count("a") == 1
    charts = ElementTree.fromstring(figure.svg())[1]
    assert float(re.findall(r"[\d.]+", charts.get("transform"))[1]) >= 20


def test_lines_differ_by_more_than_colour_and_classes_by_shape():
    figure = plot.lines(None, {k: [0, k] for k in range(7)}, legend=False)
    paths = [p for p in find(figure, "path") if p.get("stroke-width") == "2"]
    assert len({(p.get("stroke"), p.get("stroke-dasharray")) for p in paths}) == 7
    assert len({p.get("stroke-dasharray") for p in paths[2:]}) == 5
    dots = plot.scatter([(0, 0), (1, 1)], [1, -1], legend=False)
    assert len(find(dots, "circle")) == 1


def test_colours_show_on_both_backgrounds():
    for colour in set(COLOURS.values()) - {"currentColor"}:
        assert 1.05 / (luminance(colour) + 0.05) >= 3
        assert (luminance(colour) + 0.05) / (luminance("#1e2129") + 0.05) >= 3
    shades = [luminance(Ramp(0, 1).colour(i / 20)) for i in range(21)]
    assert shades == sorted(shades)


def test_a_small_heat_map_has_numbers_and_blank_walls():
    figure = plot.heatmap([[0.5, None], [1, 2]], legend=False)
    assert texts(figure) == ["0.50", "1.00", "2.00"]
    top, wall, below, _ = find(figure, "rect")
    assert wall.get("fill") == "none"
    assert float(top.get("y")) < float(below.get("y"))


def test_a_large_heat_map_is_an_image_with_row_0_at_the_bottom():
    rows = plot.tabulate(lambda p: p[1], SQUARE, 250)
    rows[0][1] = None
    figure = plot.heatmap(rows, SQUARE)
    image = find(figure, "image")[0]
    pixels = pixels_of(image)
    assert (pixels[0][0], pixels[0][1], pixels[-1][0]) == (0, 255, 127)
    assert float(image.get("transform").split()[3]) < 0
    assert len(figure.svg()) < 20_000


def test_regions_and_points_of_a_class_share_a_colour():
    figure = plot.regions(lambda p: 1.0 if p[0] > 0.5 else -1.0, SQUARE, resolution=4)
    assert [pixels_of(image)[0] for image in find(figure, "image")] == [
        bytes([0, 0, 255, 255]),
        bytes([255, 255, 0, 0]),
    ]
    both = figure + plot.scatter([(0.9, 0.5)], [1])
    assert texts(both).count("1") == texts(figure).count("1")
    assert any(p.get("fill") == COLOURS["orange"] for p in find(both, "path"))


@pytest.mark.parametrize(
    ("cell", "way"),
    [
        ("up", (0, -1)),
        ("←", (-1, 0)),
        ("v", (0, 1)),
        ((3, 0), (1, 0)),
        ("north", (0, -1)),
    ],
)
def test_policy_arrows_point_the_right_way(cell, way):
    (x0, y0), (x1, y1) = points_of(plot.policy([[cell]], colour="blue"))
    length = math.hypot(x1 - x0, y1 - y0)
    assert ((x1 - x0) / length, (y1 - y0) / length) == pytest.approx(way)


def test_arrows_move_up_only_to_make_room_for_numbers():
    arrow = plot.policy([["right"]], colour="blue")
    bare, numbered = (plot.heatmap([[1]], numbers=n) + arrow for n in (False, True))
    assert points_of(numbered)[0][1] < points_of(bare)[0][1] == points_of(arrow)[0][1]


def test_a_surface_stays_small():
    rows = plot.tabulate(lambda p: math.sin(9 * p[0] * p[1]), SQUARE, 250)
    assert len(plot.surface(rows).svg()) < 100_000


def test_edges_between_the_same_nodes_take_different_paths():
    ends = [(0, 1), (0, 1), (1, 0)]
    edges = [plot.edge(a, b, colour=i) for i, (a, b) in enumerate(ends)]
    figure = plot.diagram({0: (0, 0), 1: (1, 0)}, edges)
    paths = [points_of(figure, colour) for colour in ("blue", "orange", "green")]
    middles = sorted(path[len(path) // 2][1] for path in paths)
    assert all(b - a > 20 for a, b in itertools.pairwise(middles))


def test_frames_hold_their_axes_still():
    slider = plot.frames([plot.line([0, 1], [0, k]) for k in (1, 9)], [1, 9], start=-1)
    assert texts(slider.figures[0]) == texts(slider.figures[1])
    assert (slider.start, slider.name) == (1, "step")


def test_a_figure_keeps_its_own_copy_of_the_data():
    ys = [1, 2]
    figure = plot.line(None, ys)
    before = figure.svg()
    ys[0] = 99
    assert figure.svg() == before


def test_numpy_inputs():
    np = pytest.importorskip("numpy")
    table = np.array([[0.0, 1.0], [2.0, 3.0]])
    for draw in (plot.heatmap, plot.surface, plot.scatter, plot.polygon):
        assert draw(table).svg() == draw(table.tolist()).svg()
    assert plot.line(*table, band=table, xlim=table[0], xticks=table[0]).svg()
    assert plot.scatter(table, np.array([1, -1])).svg()


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.floats(-1e300, 1e300), min_size=2, max_size=4), st.booleans())
def test_any_finite_data_is_drawn(values, log):
    log = log and max(values) > 0
    for figure in (
        plot.line(values, values, ylog=log),
        plot.heatmap([values]),
        plot.surface([values, values]),
        plot.bars(range(len(values)), values),
    ):
        assert not re.search(r'[" M-](nan|inf)', figure.svg())


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.floats(1e-9, 1e9), st.floats(1e-6, 1e6), st.integers(2, 8))
def test_ticks_are_distinct_and_in_range(low, ratio, most):
    high = low * (1 + ratio)
    for ticks in (linear_ticks(low, high, most), log_ticks(low, high, most)):
        assert 2 <= len(set(ticks.values())) == len(ticks) <= max(most, 5)
        assert all(low - 1e-8 * high <= value <= high * (1 + 1e-8) for value in ticks)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plot.line([], []), "ys is empty"),
        (lambda: plot.line([0, 1], [0, math.nan]), r"ys\[1\] must be finite"),
        (lambda: plot.lines([0, 1], {"a": [1]}), r"series\['a'\] has 1 entry"),
        (lambda: plot.line([0], [1], colour="teal"), "colour must be one of"),
        (lambda: plot.line([0], [1], color="red"), "color is not a setting"),
        (lambda: plot.line([0], [1], xlim=(1, 1)), "two different ends"),
        (lambda: plot.line([0], [1], xlim=3), "xlim must be a list"),
        (lambda: plot.line([0], [-1], ylog=True).svg(), "needs a value above 0"),
        (lambda: plot.scatter([(0, 0)], [1, 2]), "classes has 2 entries"),
        (lambda: plot.heatmap([[1, 2], [3]]), r"rows\[1\] has 1 entry"),
        (lambda: plot.heatmap([[1]], (1, 0, 0, 1)), "extent must be"),
        (lambda: plot.policy([[2]]), r"rows\[0\]\[0\] must be a direction"),
        (lambda: plot.diagram({0: (0, 0)}, [(0, 1)]), r"edges\[0\] names 1"),
        (lambda: plot.layers([plot.hline(0)]), r"figures\[0\] is a list"),
        (lambda: plot.frames([plot.hline(0)], [1, 2]), "labels has 2 entries"),
    ],
)
def test_bad_input_is_named(draw, message):
    with pytest.raises(ValueError, match=message):
        draw()


def test_three_regions_differ_in_more_than_colour():
    def grains(figure):
        paths = [p.get("d") for p in find(figure, "path") if "m" in p.get("d")]
        return [re.findall(r"M(\d+) -?\d+(m[^M]*)", path) for path in paths]

    assert grains(plot.regions([[0, 1]], SQUARE)) == []
    *keys, middle, right = grains(plot.regions([[0, 1, 2]], SQUARE))
    assert [key[0][1] for key in keys] == [middle[0][1], right[0][1]]
    assert middle[0][1] != right[0][1]
    assert max(int(x) for x, _ in middle) < min(int(x) for x, _ in right)


def test_a_long_name_without_spaces_is_broken_to_fit():
    name = "waiting_" * 9
    pieces = [t for t in texts(plot.bars([name], [1], horizontal=True)) if "_" in t]
    assert "".join(pieces) == name
    assert max(map(len, pieces)) < 25


def test_nan_is_no_class():
    with pytest.raises(ValueError, match="cannot be NaN"):
        plot.scatter([(0, 0), (1, 1)], [1, math.nan])
    with pytest.raises(ValueError, match="cannot be NaN"):
        plot.regions([[1, math.nan]], SQUARE)


def test_large_whole_classes_keep_their_own_names():
    figure = plot.scatter([(0, 0), (1, 1)], [1000001.0, 1000002.0])
    assert texts(figure)[:2] == ["1000001", "1000002"]


@pytest.mark.parametrize("shape", ["triangle", "square", "diamond", "wedge", "cross"])
def test_a_marker_is_centred_on_its_point(shape):
    (circle,) = find(plot.scatter([(1, 2)], frame=False), "circle")
    (path,) = find(plot.scatter([(1, 2)], shape=shape, frame=False), "path")
    numbers = list(map(float, re.findall(r"-?[\d.]+", path.get("d"))))
    for axis, name in enumerate(["cx", "cy"]):
        _, *corners = itertools.accumulate(numbers[axis::2])
        middle = sum(corners) / len(corners)
        assert middle == pytest.approx(float(circle.get(name)), abs=0.2)
