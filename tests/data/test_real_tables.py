from random import Random

import pytest

from minirl.data import boost_table, lasso_table, preparation, read_table
from minirl.data.columns import kind_of

N = 40
NOISE = [round(rng.random(), 3) for rng in [Random(0)] for _ in range(N)]


def table(**columns):
    rows = zip(*[[name, *cells] for name, cells in columns.items()])
    return "\n".join(",".join(map(str, row)) for row in rows)


def cycle(*values):
    return [values[i % len(values)] for i in range(N)]


def test_categories_recover_their_own_effects(saved):
    shelf, town = cycle("Bad", "Good", "GOOD", "Good", "Medium"), cycle("T", "F")
    effect = {"bad": 0, "good": 5, "medium": 2}
    y = [effect[s.lower()] + 3 * (t == "T") for s, t in zip(shelf, town)]
    data = read_table(saved(table(shelf=shelf, town=town, y=y)), "y")
    assert data.names == ["shelf = Bad", "shelf = Good", "shelf = Medium", "town"]
    report = lasso_table(data, Random(0))
    assert report.model.fit.predict(data.X) == pytest.approx(y, abs=1e-3)
    assert report.baseline == pytest.approx(4.24 + 2.25)  # the two variances


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (cycle("0", "1", "2", "3+"), "category"),
        ([*cycle("4", "6"), "rotary"], "category"),
        (cycle("1. Never Married", "2. Married", "2. Married"), "category"),
        (cycle("May", "June"), "category"),
        (cycle("None", "Brick", "NA"), "category"),
        (cycle("t", "f", "?"), "truth"),
        (cycle("1.5", "-", "NA", "#DIV/0!"), "number"),
        ([*cycle("4", "6"), "4o"], "number"),
        (
            [f"A/5 {i}" if i % 4 == 0 else str(i) for i in range(N)],
            "names or free text",
        ),
        (cycle("31/01/2024", "1.2.24"), "dates"),
        (cycle("2024-01-31T10:00:00Z", "3 March 2024", "Mar 3, 2024"), "dates"),
        ([f"c{i % 3000}" for i in range(9000)], "over 100 categories"),
        (cycle("", "NA"), "empty"),
    ],
)
def test_kinds_of_column(cells, kind):
    assert kind_of(cells) == kind


def test_a_full_stop_makes_no_new_category(saved):
    path = saved(table(x=NOISE, y=cycle(">50K", "<=50K", ">50K", "<=50K", ">50K.")))
    assert set(read_table(path, "y", labels=True).y) == {">50K", "<=50K"}


def test_the_target_has_no_say_in_the_inputs(saved):
    columns = {"a": cycle("p", "q", "r"), "name": [f"n{i}" for i in range(N)]}
    first = read_table(saved(table(**columns, y=cycle(1, 2, 3))), "y")
    second = read_table(saved(table(**columns, y=NOISE)), "y")
    assert (first.X, first.reading) == (second.X, second.reading)


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("n", range(1, N + 1)),
        ("n", [i + i // 4 for i in range(500, 500 + N)]),
        ("PassengerId", [1000 * i for i in range(N)]),
    ],
)
def test_row_numbers_cannot_give_away_a_sorted_target(saved, name, numbers):
    path = saved(table(**{name: numbers}, x=NOISE, y=sorted(cycle("a", "b"))))
    data = read_table(path, "y", labels=True)
    assert data.reading.columns_left_out == {name: "row numbers or IDs"}
    kept = read_table(path, "y", labels=True, keep=[name])
    assert boost_table(kept, Random(0)).held_out[-1] <= 0.1
    assert boost_table(data, Random(0)).held_out[-1] >= 0.2


def test_years_and_words_that_end_in_id_are_inputs(saved):
    text = table(year=range(1980, 1980 + N), paid=cycle(1, 5, 9), y=NOISE)
    assert read_table(saved(text), "y").names == ["year", "paid"]


def test_rows_with_a_missing_value_are_counted(saved):
    x, y = ["?", "NA", -999, *NOISE[3:]], ["", *range(1, N - 1), "NA"]
    data = read_table(saved(table(x=x, y=y)), "y", missing=["-999"])
    assert (data.X, data.y) == ([[v] for v in NOISE[3:-1]], list(range(3, N - 1)))
    assert data.reading.notes() == [
        "Left out 4 rows with a missing value: y (2), x (2)"
    ]


def test_a_mostly_empty_column_goes_before_its_rows(saved):
    path = saved(table(pool=cycle(1.5, "NA", "NA", "NA"), x=NOISE, y=NOISE))
    data = read_table(path, "y")
    assert (data.names, len(data.y)) == (["x"], N)
    assert data.reading.columns_left_out == {"pool": "too many missing values"}
    assert len(read_table(path, "y", keep=["pool"]).y) == N / 4


def test_scattered_gaps_name_the_columns_to_blame(saved):
    gappy = {f"c{k}": ["" if i % 8 == k else 0.5 for i in range(N)] for k in range(6)}
    with pytest.raises(ValueError, match=r"most of the 40 rows.*c0 \(5\).*c5 \(5\)"):
        read_table(saved(table(**gappy, y=NOISE)), "y")


def test_slips_among_numbers_are_all_listed(saved):
    text = table(x=["1o", *NOISE[1:]], y=[*NOISE[1:], "l.5"])
    with pytest.raises(ValueError, match=r"(?s)line 41.*'l\.5'.*line 2.*'1o'"):
        read_table(saved(text), "y")


def test_ignore_takes_a_list_in_one_word(saved):
    path = saved('a,b,"c,d",e,y\n1,2,3,4,5')
    assert read_table(path, "y", ignore=["a, b", "c,d"]).names == ["e"]
    with pytest.raises(ValueError, match="no column 'p', 'q'"):
        read_table(path, "y", ignore=["p,q"])


def test_limits(saved, monkeypatch):
    path = saved(table(town=[f"t{i}" for i in range(200)], y=range(200)))
    with pytest.raises(ValueError, match="200 categories, and 100 is the most"):
        read_table(path, "y", keep=["town"])
    monkeypatch.setattr(preparation, "MOST_INDICATORS", 100)
    with pytest.raises(ValueError, match=r"over the limit.*town \(3\)"):
        read_table(saved(table(town=cycle("a", "b", "c"), y=NOISE)), "y")


def test_the_wrong_kind_of_target_points_to_the_other_method(saved):
    path = saved(table(x=NOISE, y=cycle("a", "b")))
    with pytest.raises(ValueError, match="boost predicts labels"):
        read_table(path, "y")
    with pytest.raises(ValueError, match="lasso predicts numbers"):
        boost_table(read_table(path, "x", labels=True), Random(0))


def test_three_classes_keep_their_shares(saved):
    y = cycle("a", "a", "b", "c")
    data = read_table(saved(table(hue=[f"{c}!" for c in y], y=y)), "y", labels=True)
    for seed in range(5):
        report = boost_table(data, Random(seed), test_fraction=0.2)
        assert (report.commonest, report.held_out_baseline) == ("a", 0.5)
        assert report.held_out[-1] == 0
    assert report.model.rules()[1] == "if hue = b! then b, else not b"


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        (["-999,0", "2,5", "4"], "-999"),
        (["99.90", "2.50", "4.00"], ["99.9"]),
        (["-999", "2.5", "4"], -999),
        (["Unknown", "2.5", "4"], ["unknown"]),
    ],
)
def test_a_missing_code_matches_however_it_is_written(saved, cells, code):
    text = "x;y\n{};1\n{};2\n{};3".format(*cells)
    assert read_table(saved(text), "y", missing=code).X == [[2.5], [4]]
    assert read_table(saved(text), "x", missing=code).y == [2.5, 4]
