"""The teachers' page: its marking script, its schedules and its times."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from minirl.cli.fences import exercises_start, find_fences, without_solutions
from minirl.cli.lessons import matching
from minirl.cli.main import main

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "teaching.md").read_text("utf-8")
ADA = """
def my_return(rewards, gamma):
    return sum(gamma**t * r for t, r in enumerate(rewards))

def horizon(gamma):
    if gamma >= 1:
        raise ValueError(gamma)
    return 1 / (1 - gamma)
"""


def lesson(number):
    return matching(str(number))[0].read_text("utf-8")


def rows(heading):
    """The cells of the first table under a heading."""
    table = re.search(r"(?m)(^\|.*\n)+", PAGE.partition(f"# {heading}\n")[2])[0]
    return [row.strip("| ").split(" | ") for row in table.splitlines()[2:]]


def minutes(text):
    text = without_solutions(text)
    body, exercises = text[: exercises_start(text)], text[exercises_start(text) :]
    words = len(re.sub(r"(?s)```.*?```", "", body).split())
    reading = words / 100 + 2 * len(find_fences(body))
    count = len(re.findall(r"(?m)^\*\*\d+\. ", exercises))
    return 5 * round(reading / 5), 10 * (count + exercises.count("```starter"))


def test_the_script_marks_a_folder_of_scripts_and_notebooks(tmp_path, monkeypatch):
    [script] = re.findall(r'(?s)```python title="test_homework.py"\n(.*?)```', PAGE)
    [command] = re.findall(r"(?m)^python (-m pytest .*)", PAGE)
    (tmp_path / "test_homework.py").write_text(script)
    (tmp_path / "submissions").mkdir()
    monkeypatch.chdir(tmp_path / "submissions")
    Path("ada.py").write_text(ADA)
    Path("bo.py").write_text(ADA.replace("1 - gamma", "1 + gamma"))
    main(["notebook", "1"])  # handed in untouched, with the starter's mistake
    next(Path().glob("*.ipynb")).rename("cy.ipynb")
    done = subprocess.run(
        [sys.executable, *command.split()],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    passed = set(re.findall(r"::test_(\S+) PASSED", done.stdout))
    assert passed == {"return[ada]", "horizon[ada]", "return[bo]"}
    assert "3 failed, 3 passed" in done.stdout
    assert "The smallest is: ten steps" in done.stdout
    assert "AssertionError: discounted_return: " in done.stdout


@pytest.mark.parametrize(
    "meetings",
    [[row[1] for row in rows("A term")], *(row[1:] for row in rows("A short module"))],
)
def test_a_schedule_teaches_what_a_lesson_builds_on_first(meetings):
    order = [int(number) for number in ", ".join(meetings).split(", ")]
    for i, number in enumerate(order):
        sentence = "".join(re.findall(r"\*Builds on[^*]*\*", lesson(number)))
        needs = {int(n) for n in re.findall(r"\]\((\d\d)-", sentence)}
        assert needs <= set(order[:i]), number


def test_the_times_follow_from_the_lessons():
    for name, *shown in rows("Time for each lesson"):
        estimate = minutes(lesson(re.search(r"\d+", name)[0]))
        assert list(map(int, shown)) == pytest.approx(estimate, rel=0.35), name
