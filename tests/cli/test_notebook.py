import json
import re
from pathlib import Path

import pytest

from minirl import plot
from minirl.cli.lessons import all_lessons
from minirl.cli.magic import Slider

LESSON = """# Sums

```figure preview
# All of $x$.
plot.hline(x)
```

See [lesson 2](02-policy-evaluation.md#summary), [porting](../porting.md),
[below](#exercises), [a site](https://example.org/a.md) and $f[i](x)$.

!!! theorem "Theorem: sums"

    $$
    x = 1
    $$

```algorithm
Adding
1. For each $i$:
2.     Add it.
```

```source
minirl.planning.value_iteration.value_iteration
```

```pycon
>>> x = 1
>>> x + 1
2
>>> x / 0
Traceback (most recent call last):
ZeroDivisionError: division by zero

```

## Exercises

```starter
y = ...
```

??? success "Solution"

    The answer.

    ```pycon
    >>> y = 42

    ```
"""


def cells_of(name, kind):
    cells = json.loads(Path(name).read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == kind]


def test_each_kind_of_block_becomes_cells(run):
    Path("99-sums.md").write_text(LESSON)
    assert run("notebook 99-sums.md") == (0, "Wrote 99-sums.ipynb\n", "")
    code = cells_of("99-sums.ipynb", "code")
    assert code[1:] == ["x = 1\nx + 1", "x / 0", "%%figure\nplot.hline(x)", "y = ..."]
    text = "\n".join(cells_of("99-sums.ipynb", "markdown"))
    assert "See [lesson 2](02-policy-evaluation.ipynb), porting,\nbelow, " in text
    assert "[a site](https://example.org/a.md) and $f[i](x)$." in text
    assert "**Theorem: sums**\n\n$$\nx = 1\n$$\n" in text
    assert "> **Adding**\n>\n> 1\\. For each $i$:\n>\n> 2\\. &emsp;&emsp;Add" in text
    assert "```python\ndef value_iteration(mdp, " in text
    assert "def lookahead(" in text.partition("<details>")[2]
    assert "All of $x$." in text
    assert "The answer" not in text


def test_solutions_come_on_request_and_in_a_file_of_their_own(run):
    Path("99-sums.md").write_text(LESSON)
    run("notebook 99-sums.md --solutions")
    assert cells_of("99-sums-solutions.ipynb", "code")[-1] == "y = 42"
    text = cells_of("99-sums-solutions.ipynb", "markdown")[-2]
    assert re.search(r"```python\ny = ...\n```\s+\*\*Solution\*\*\s+The answer", text)


def test_work_is_replaced_only_by_force(run):
    (work := Path("04-policy-iteration.ipynb")).write_text("mine")
    code, _, errors = run("notebook 3 4")
    assert (code, work.read_text()) == (1, "mine")
    assert "04-policy-iteration.ipynb exists" in errors
    assert list(Path().glob("*.ipynb")) == [work]
    assert run("notebook 4 --force")[0] == 0
    assert cells_of(work, "markdown")[0] == "# Policy iteration"


@pytest.mark.parametrize("option", ["", "--solutions"])
def test_every_notebook_is_valid_and_free_of_the_site_s_syntax(run, option):
    nbformat = pytest.importorskip("nbformat")
    assert run(f"notebook all {option}")[0] == 0
    paths = sorted(Path().glob("*.ipynb"))
    assert len(paths) == len(all_lessons())
    for path in paths:
        nbformat.validate(json.loads(path.read_bytes()))
        text = "\n".join(cells_of(path, "markdown"))
        leftover = r"(?m)^ *(!!!|\?\?\?|>>>|```(?!python$|text$)\w)|\.(md|svg)[#)]"
        assert not re.search(leftover, text), path
        assert ("**Solution" in text) == bool(option), path


def test_a_slider_holds_every_frame_and_shows_one():
    frames = plot.frames([plot.hline(y) for y in (1, 2, 3)], list("a<c"), start=1)
    html = Slider(frames)._repr_html_()
    shown = re.findall(r'<figure style="margin:0;(.*?)">.*?<figcaption>(.*?)<', html)
    assert shown == [
        ("display:none", "step: a"),
        ("", "step: &lt;"),
        ("display:none", "step: c"),
    ]
    assert 'max="2" value="1"' in html
