from minirl.cli.main import main


def test_the_lessons_are_listed_by_number_and_title(capsys):
    assert main(["lessons"]) == 0
    assert "\n03 Value iteration\n" in capsys.readouterr().out


def test_lessons_are_chosen_by_number_or_name(capsys):
    assert main(["test", "3", "Policy Iteration"]) == 0
    first, second, summary = capsys.readouterr().out.splitlines()
    assert first.startswith("pass 03 Value iteration: ")
    assert second.startswith("pass 04 Policy iteration: ")
    assert summary == "2 passed, 0 failed"


def test_zero_is_a_lesson_number(capsys):
    assert main(["test", "0"]) == 0
    first, summary = capsys.readouterr().out.splitlines()
    assert first.startswith("pass 00 Learning by trial and error: ")
    assert summary == "1 passed, 0 failed"


def test_a_wrong_example_is_shown_and_fails(tmp_path, capsys):
    lesson = tmp_path / "99-sums.md"
    lesson.write_text("# Sums\n\n>>> 1 + 1\n3\n")
    assert main(["test", str(lesson)]) == 1
    output = capsys.readouterr().out
    assert "1 + 1" in output
    assert "FAIL 99 Sums: 1 of 1 examples fail" in output


def test_an_unknown_lesson_is_named(capsys):
    assert main(["test", "77"]) == 1
    assert "no lesson matches '77'" in capsys.readouterr().err
