import json
import subprocess
import sys
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest

import minirl
from minirl.cli import progress
from minirl.data import breast_cancer, diabetes

DATA = Path(minirl.__file__).parent / "data"
HEADER = "state,action,next_state,probability,reward\n"


def test_lasso_reports_the_library_fit_in_the_files_units(run):
    table, data = (DATA / "diabetes.csv").read_text(), diabetes()
    fit = minirl.lasso_cv(data.X, data.y, Random(0), standardise=True)
    result = json.loads(run("lasso t.csv --target progression --json", table)[1])
    assert result["weights"] == {n: w for n, w in zip(data.names, fit.weights) if w}
    assert (result["lambda"], result["cross_validated_error"]) == (fit.lam, fit.error)
    assert 2850 < fit.error < 3150  # least squares leaves 2860 on its training rows
    code, text, errors = run("lasso t.csv --target Progression", table)
    assert (code, errors) == (0, "")
    assert f"Chosen λ: {fit.lam:.4g}" in text
    assert f"{fit.weights[2]:.6g}" in text


def test_the_printed_equation_predicts_even_from_timestamps(run):
    rows = "".join(f"{1_700_000_000 + i},{2 * i + i % 2}\n" for i in range(20))
    text = run("lasso t.csv --target level", f"time,level\n{rows}")[1]
    lines = [line.split() for line in text.splitlines()]
    printed = dict(words for words in lines if len(words) == 2)
    guess = float(printed["(intercept)"]) + float(printed["time"]) * 1_700_000_010
    assert guess == pytest.approx(20.5, abs=0.2)


@pytest.mark.parametrize("loss", ["exponential", "logistic"])
def test_the_printed_rules_make_the_printed_errors(run, loss):
    table, data = (DATA / "breast_cancer.csv").read_text(), breast_cancer()
    command = f"boost t.csv --target diagnosis --rounds 9 --loss {loss} --json"
    result, wrong = json.loads(run(command, table)[1]), 0
    for x, label in zip(data.X, data.y):
        votes = dict.fromkeys(result["labels"], 0)
        for stump in result["stumps"]:
            _, name, _, threshold, _, above, _, below = stump["rule"].split()
            high = x[data.names.index(name)] > float(threshold)
            votes[above.rstrip(",") if high else below] += stump["vote"]
        wrong += max(votes, key=votes.get) != label
    assert (result["training_rows"], result["held_out_rows"]) == (427, 142)
    counted = 427 * result["training_error"] + 142 * result["held_out_error"]
    assert counted == pytest.approx(wrong)
    assert result["held_out_error"] < 0.1


def test_boost_ignores_the_order_of_columns(run):
    rows = [f"{i},{2 * i},{i > 3}\n" for i in range(8)]
    swapped = [f"{2 * i},{i},{i > 3}\n" for i in range(8)]
    first = run("boost t.csv --target y", "a,b,y\n" + "".join(rows))
    assert first == run("boost t.csv --target y", "b,a,y\n" + "".join(swapped))
    assert "Stopped: one stump" in first[1]


def test_a_constant_stump_is_valid_json(run):
    text = run("boost t.csv --target y --json", "x,y\n" + "1,a\n1,b\n1,b\n1,b\n" * 3)[1]
    (stump,) = json.loads(text, parse_constant=pytest.fail)["stumps"]
    assert (stump["rule"], stump["threshold"]) == ("always b", None)


def test_solve_gives_the_forests_published_values(run):
    rows = [
        f"{s},wait,0,0.1,{4 * (s == 2)}\n{s},wait,{min(s + 1, 2)},0.9,{4 * (s == 2)}\n"
        f"{s},cut,0,1,{s}\n"
        for s in range(3)
    ]
    code, text, _ = run("solve t.csv --gamma 0.9", HEADER + "".join(rows))
    assert code == 0
    assert [line.split() for line in text.splitlines()[1:]] == [
        ["0", "26.244", "wait"],
        ["1", "29.484", "wait"],
        ["2", "33.484", "wait"],
    ]


def test_of_tied_actions_the_first_earns_the_value(run):
    table = HEADER + "a,dawdle,a,1,0\na,win,end,1,1\n"
    states = json.loads(run("solve t.csv --gamma 1 --json", table)[1])["states"]
    assert states[0] == {"state": "a", "value": 1, "best_actions": ["win", "dawdle"]}


MARKUP = "<b>&amp;"
SMALL = f"x,{MARKUP}\n" + "".join(f"{i},{int(i > 4)}\n" for i in range(10))


@pytest.mark.parametrize(
    ("command", "table", "words"),
    [
        (f"lasso t.csv --target {MARKUP}", SMALL, MARKUP),
        ("lasso t.csv --target y", "x,y\n" + "1,5\n2,5\n" * 3, "chosen"),
        (f"boost t.csv --target {MARKUP}", SMALL, "held out"),
        ("solve t.csv --gamma 0.5", f"{HEADER}{MARKUP},go,end,1,1", MARKUP),
        (
            "solve t.csv --gamma 0.5",
            HEADER + "".join(f"{s},go,{s + 1},1,1\n" for s in range(50)),
            "optimal value",
        ),
    ],
)
def test_plots_are_svg_and_names_stay_text(run, command, table, words):
    assert run(f"{command} --plot out.svg", table)[0] == 0
    assert words in "".join(ElementTree.parse("out.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("command", "table", "cause"),
    [
        ("lasso none.csv --target y", "", "none.csv: No such file"),
        ("lasso . --target y", "", "minirl: .: "),
        ("lasso t.csv --target rnt", "x,rent\n1,2", "did you mean 'rent'"),
        ("lasso t.csv --target y", "x,y\n1,2\n2,2\n1o,3", "line 4, column 'x'"),
        ("lasso t.csv --target y", "x,y\n1,2\n2,3", "5 folds need"),
        ("lasso t.csv --target y --encoding runes", "x,y\n1,2", "'runes'"),
        ("lasso t.csv", "", "--target"),
        (
            "boost t.csv --target y",
            "town,y\nOslo,a\nRome,b",
            "Left out (names or free text): town",
        ),
        ("boost t.csv --target y", "x,y\n1,a\n2,a\n3,a", "'y' needs from 2 to"),
        ("boost t.csv --target y", "x,y\n1,a\n2,b", "without its held-out rows"),
        ("boost t.csv --target y --plot a.png", "", "must end in .svg"),
        ("boost t.csv --target y --plot no/a.svg", "", "no folder"),
        (f"boost t.csv --target {MARKUP} --rounds 0", SMALL, "rounds must be"),
        ("solve t.csv --gamma 2", HEADER, "gamma must be between 0 and 1"),
        ("solve t.csv --gamma 1", HEADER + "a,stay,a,1,1", "unbounded"),
        ("solve t.csv --gamma 1", "state,action\na,go", "no column 'next_state'"),
        ("dance", "", "invalid choice"),
    ],
)
def test_a_failure_is_one_line_that_names_its_cause(run, command, table, cause):
    code, output, errors = run(command, table)
    assert (code != 0, output, errors.count("\n")) == (True, "", 1)
    assert cause in errors


def test_ctrl_c_is_one_line(run, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("minirl.cli.solve.solve_csv", interrupt)
    assert run("solve t.csv --gamma 1") == (130, "", "minirl: interrupted\n")


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_shows_only_on_a_terminal_and_is_wiped(run, monkeypatch, terminal):
    monkeypatch.setattr(progress, "QUIET", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    errors = run(f"lasso t.csv --target {MARKUP}", SMALL)[2]
    assert ("Cross-validating [" in errors, errors.endswith(" \r")) == (terminal,) * 2


@pytest.mark.parametrize("command", ["solve", "lasso", "boost", "predict"])
def test_help_has_an_example(run, command):
    code, text, _ = run(f"{command} --help")
    assert code == 0
    assert f"example:\n  minirl {command} " in text


def test_a_reader_that_stops_early_causes_no_traceback(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text(HEADER + "".join(f"{s},go,end,1,1\n" for s in range(3000)))
    command = [sys.executable, "-m", "minirl", "solve", path, "--gamma=1", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=DATA.parents[1], **pipes) as process:
        assert process.stdout.read(1) == b"{"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_columns_line_up_under_wide_letters(run):
    _, text, _ = run("solve t.csv --gamma 0.5", HEADER + "東京,go,e\u0301,1,2")
    assert text.splitlines()[1:3] == [
        "東京       2  go",
        "e\u0301          0  (ending)",
    ]
