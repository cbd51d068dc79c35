import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import minirl
from minirl.data import breast_cancer, diabetes, read_csv, read_mdp
from minirl.data.cells import parse_number

CLEAN = "size,age,rent\n41.5,-3,1200.5\n60,12,950\n"
MACHINE = """state,action,next_state,probability,reward,done
on,run,on,0.75,10.5,false
on,run,off,0.25,0,false
off,fix,on,1,-20,false
off,scrap,off,1,5,true
"""


def test_the_shipped_data_have_their_published_sizes():
    patients, masses = diabetes(), breast_cancer()
    assert (len(patients.X), len(patients.names)) == (442, 10)
    assert sum(patients.y) / 442 == pytest.approx(152.1335, abs=1e-4)
    assert (len(masses.X), len(masses.names)) == (569, 30)
    assert (masses.y.count("malignant"), masses.y.count("benign")) == (212, 357)


def test_the_data_load_from_a_zip(tmp_path):
    package = Path(minirl.__file__).parent
    with zipfile.ZipFile(tmp_path / "minirl.zip", "w") as archive:
        for path in [*package.rglob("*.py"), *package.rglob("*.csv")]:
            archive.write(path, path.relative_to(package.parent))
    script = (
        "import sys; sys.path.insert(0, 'minirl.zip'); import minirl.data as d;"
        "print('.zip' in d.__file__, len(d.diabetes().y), len(d.breast_cancer().y))"
    )
    output = subprocess.check_output([sys.executable, "-I", "-c", script], cwd=tmp_path)
    assert output.split() == [b"True", b"442", b"569"]


LAYOUTS = {
    "clean": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "Windows": lambda text: text.replace("\n", "\r\n"),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", " | "),
    "spaces": lambda text: text.replace(",", "   "),
    "spaces after commas": lambda text: text.replace(",", ", "),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "quotes": lambda text: ('"' + text.replace(",", '","').replace("\n", '"\n"'))[:-1],
    "capitals": lambda text: text.upper(),
    "title": lambda text: "Rent, state by state\nExported,2024\n\n" + text,
    "Excel's hint": lambda text: "sep=;\n" + text.replace(",", ";"),
    "empty rows": lambda text: text.replace("\n", "\n,,\n \n"),
    "empty column": lambda text: text.replace("\n", ",\n"),
    "row labels": lambda text: "," + text.replace("\n", "\n7,").removesuffix("7,"),
    "typeset minus": lambda text: text.replace("-", "\u2212"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_makes_no_difference(saved, layout):
    data = read_csv(saved(LAYOUTS[layout](CLEAN)), "rent")
    assert (data.X, data.y) == ([[41.5, -3], [60, 12]], [1200.5, 950])
    assert [name.lower() for name in data.names] == ["size", "age"]
    assert read_mdp(saved(LAYOUTS[layout](MACHINE)), 0.9).outcomes == [
        [[(0.75, 0, 10.5, False), (0.25, 1, 0, False)]],
        [[(1, 0, -20, False)], [(1, 1, 5, True)]],
    ]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ('x,y\n"1,234.5",1\n"2,000",1', [1234.5, 2000]),
        ("x;y\n1.234;0,5\n1\u00a0000,25;1", [1234, 1000.25]),
        ("x;y\n1,234;1\n0,125;1", [1.234, 0.125]),
        ("x,y\n1.234,1\n5.678,1", [1.234, 5.678]),
        ("x,y\n12.5%,1\n1E3,1", [0.125, 1000]),
        ("x,y\n(12.5),1\n($3),1", [-12.5, -3]),
        ("0,y\n1,1\n0,1", [1, 0]),
    ],
)
def test_spellings_of_numbers(saved, text, numbers):
    assert [row[0] for row in read_csv(saved(text), "y").X] == numbers


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_float_survives_either_decimal_mark(x):
    assert parse_number(repr(x), ".") == x
    assert parse_number(repr(x).replace(".", ","), ",") == x


def test_a_doubtful_number_is_never_guessed(saved):
    path = saved("x;y\n1,234;1\n5;2")
    with pytest.raises(ValueError, match=r"line 2, column 'x': '1,234' .*--decimal"):
        read_csv(path, "y")
    assert read_csv(path, "y", decimal=",").X[0] == [1.234]
    assert read_csv(path, "y", decimal=".").X[0] == [1234]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("y\n1\n2", "two or more columns"),
        ("x,y\n", "no rows below"),
        ("x,z\n1,2", "no column 'y'; its columns are 'x', 'z'"),
        ("x,class\n1,n\n2,y\n3,n", "no column 'y'; its columns are 'x', 'class'"),
        ("x,y\n1,2\n\n,4", "line 4, column 'x': the value is missing"),
        ("x,y\n1,2\n3", "line 3, column 'y': the value is missing"),
        ("x,y\n1,2\nNaN,4", "line 3, column 'x': the value is missing"),
        ("x,y\n1,2\n1e999,4", "line 3, column 'x': '1e999' is not a finite"),
        ("x,y\n1,2\n1_0,4", "'1_0' is not a finite"),
        ("x,y\n1/2,2\n3/4,4", "column 'x': the column holds text"),
        ("x;y\n1,5;2\n2.5;4", "line 3, column 'x': '2.5' does not use ','"),
        ("x,y\n1,2\n1,5,2", "line 3 has 3 cells"),
        ("x,x,y\n1,2,3", "2 columns are 'x'"),
        ("x,,y\n1,2,3", "column 2 has no name"),
        ('x,y\n1,2\n3,"4\n5,6', "line 3: its quotation marks"),
        (",x,y\n0,1,2\n1,3,4\nTotal,4,6", "line 4 is a row of totals"),
        ("w,x,y\n0,1,2\n1,3,4\nSource: me", "line 4 holds only 'Source: me'"),
    ],
)
def test_a_bad_file_is_refused_by_its_cause(saved, text, message):
    with pytest.raises(ValueError, match=message):
        read_csv(saved(text), "y")


def test_labels_and_ignored_columns(saved):
    path = saved("Name,x,y\nAnn,1,Yes\nBo,2,no\nCy,3,YES")
    data = read_csv(path, "y", labels=True, ignore=["name"])
    assert (data.names, data.y) == (["x"], ["Yes", "no", "Yes"])
    with pytest.raises(ValueError, match="line 3, column 'y': the label is missing"):
        read_csv(saved("x,y\n1,a\n2,NA"), "y", labels=True)


def test_another_encoding_must_be_named(saved):
    path = saved("größe,y\n1,2", "cp1252")
    with pytest.raises(ValueError, match="not utf-8 text"):
        read_csv(path, "y")
    assert read_csv(path, "y", encoding="cp1252").names == ["größe"]


def test_columns_of_true_and_false_are_ones_and_zeros(saved):
    data = read_csv(saved("lift,garden,rent\nTrue,no,1\nFALSE,Yes,2"), "rent")
    assert data.X == [[1, 0], [0, 1]]
    with pytest.raises(ValueError, match="line 3, column 'lift': the value is missing"):
        read_csv(saved("lift,rent\nTrue,1\n,2"), "rent")
    with pytest.raises(ValueError, match="text, such as 'maybe'"):
        read_csv(saved("lift,rent\nyes,1\nmaybe,2"), "rent")


def test_all_faults_are_listed_at_once(saved):
    text = "x,z,y\n1o,2,3\n4,5,6,7\n8,9,ten\n1,,3\n1,,3\nTotal,1,2"
    with pytest.raises(ValueError, match="line 3 has 4 cells") as caught:
        read_csv(saved(text), "y")
    for fault in ["'1o'", "'ten'", "missing (also line 6)", "row of totals"]:
        assert fault in str(caught.value)


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("0,0,0,1\n0,1,0,0\n1,1,0,1", "0"),
        ("5.1,3.5,setosa\n4.9,3,setosa\n7,3.2,virginica", "species"),
        ("3.5,5.1,setosa\n4.9,3,setosa\n7,3.2,virginica", "setosa"),
        ("p,x,s\ne,x,s\ne,b,y\np,x,y", "class"),
    ],
)
def test_a_missing_header_is_named(saved, text, target):
    with pytest.raises(ValueError, match=r"no header.*V1 to V\d"):
        read_csv(saved(text), target, labels=True)
    assert len(read_csv(saved("1,2\n3,4\n1,2"), "V2").y) == 3


@pytest.mark.parametrize("header", ["0,1,2", "2019,2020,2021", "850,850.5,851"])
def test_numbers_can_name_columns(saved, header):
    target = header.split(",")[-1]
    assert read_csv(saved(f"{header}\n5,1,2\n7,3,0"), target).y == [2, 0]


def test_a_named_target_or_a_repeated_row_does_not_confuse_the_header(saved):
    assert read_csv(saved("7,3,kind\n1,2,a\n3,4,b"), "kind", labels=True).y == [
        "a",
        "b",
    ]
    assert read_csv(saved("0,1,2\n0,1,2\n5,5,5"), "2").y == [2, 5]


def test_a_header_that_does_not_match_its_rows(saved):
    with pytest.raises(ValueError, match="header has 2 names, but line 2 has 3"):
        read_csv(saved("x,y\n1,2,3\n2,5,6"), "y")
    with pytest.raises(ValueError, match="header has 3 names, but no row has over 2"):
        read_csv(saved("y,x,z\n1,2\n4,5"), "y")
    write_table = read_csv(saved('"x" "y"\n"a" 1 2\n"b" 3 4\n'), "y")
    assert (write_table.X, write_table.y) == ([[1], [3]], [2, 4])


def test_prices_and_joined_files(saved):
    text = 'x,y\n$1.50,"€1,200.5"\nx,y\n-$2,3 €'
    data = read_csv(saved(text), "y")
    assert (data.X, data.y) == ([[1.5], [-2]], [1200.5, 3])
    with pytest.raises(ValueError, match=r"mixes \$ and £"):
        read_csv(saved("x,y\n$1,1\n£2,2"), "y")


def test_a_huge_cell_is_named(saved):
    with pytest.raises(ValueError, match=r"line 3: .*a cell has over 131,072"):
        read_csv(saved(f"x,y\n1,2\n{'a' * 200_000},3"), "y")
