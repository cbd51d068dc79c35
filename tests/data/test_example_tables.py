"""Mitchell's EnjoySport, in the forms that people have it."""

import csv

import pytest

from minirl import candidate_elimination
from minirl.data import examples_from_table

TYPED = """
Example  Sky    AirTemp  Humidity  Wind    Water  Forecast  EnjoySport
1        Sunny  Warm     Normal    Strong  Warm   Same      Yes
2        Sunny  Warm     High      Strong  Warm   Same      Yes
3        Rainy  Cold     High      Strong  Warm   Change    No
4        sunny  Warm     High      Strong  Cool   Change    yes
"""
ROWS = [line.split() for line in TYPED.strip().splitlines()]
CSV = "\r\n".join(",".join(row) for row in ROWS)
BARS = ["| " + " | ".join(row) + " |" for row in ROWS]
FORMS = [
    TYPED,
    CSV,
    CSV.replace(",", "; "),
    CSV.replace(",", "\t").replace("Example", ""),
    "\n".join([BARS[0], "|---" * 8 + "|", *BARS[1:]]),
    [row[1:] for row in ROWS],
    list(csv.DictReader(CSV.splitlines())),
]


@pytest.mark.parametrize("table", FORMS)
def test_the_books_version_space(table):
    space = candidate_elimination(*examples_from_table(table))
    assert space.specific == {"Sky": "Sunny", "AirTemp": "Warm", "Wind": "Strong"}
    assert (space.general, space.size) == ([{"Sky": "Sunny"}, {"AirTemp": "Warm"}], 6)


def test_the_books_new_instances_from_a_file(tmp_path):
    (path := tmp_path / "sport.csv").write_text(CSV, encoding="utf-8-sig")
    read = examples_from_table(str(path), "EnjoySport", values={"Wind": ["Light"]})
    days = [
        "Sunny Warm Normal Strong Cool Change",
        "Rainy Cold Normal Light Warm Same",
        "Sunny Warm Normal Light Warm Same",
        "Sunny Cold Normal Strong Warm Same",
    ]
    space = candidate_elimination(*read)
    assert [space.votes(day.split()) for day in days] == [6, 0, 3, 2]


def test_yes_and_no_serve_as_labels_anywhere():
    space = candidate_elimination({"a": [1, 2]}, [([1], "Yes"), ([2], "No")])
    assert space.hypotheses() == [{"a": 1}]


@pytest.mark.parametrize(
    ("table", "target", "message"),
    [
        (ROWS[1:], None, "first row must name the columns"),
        (ROWS[:1], None, "below its header is empty"),
        (CSV.replace("Cold,", ""), None, "row 3: the label"),
        (CSV.replace("Cold", ""), None, "row 3 has no value for AirTemp"),
        (CSV.replace(",No\r", ",Maybe\r"), None, "row 3: the label"),
        (CSV.replace("Water", "Wind"), None, "2 columns are .Wind."),
        (CSV, "Enjoy", "no column 'Enjoy'"),
    ],
)
def test_faults_are_named(table, target, message):
    with pytest.raises(ValueError, match=message):
        examples_from_table(table, target)


@pytest.mark.parametrize(
    ("first", "counts"),
    [
        (["D1", "D2", "D3"], True),
        ([f"D{i:02}" for i in range(1, 15)], True),
        ([*range(101, 131)], True),
        ([2, 1, 3], False),
        ([2, 4, 6], False),
        (["D1", "D2", "Dusk"], False),
    ],
)
def test_only_a_count_of_the_rows_is_left_out(first, counts):
    rows = [["Day", "Sky", "Play"], *([day, "Sunny", "Yes"] for day in first)]
    assert ("Day" not in examples_from_table(rows)[0]) == counts
