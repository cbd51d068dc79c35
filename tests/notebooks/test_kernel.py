"""The lessons' notebooks, run by a real Jupyter kernel: python dev.py notebooks"""

import os

import nbclient
import nbformat
import pytest

from minirl.cli.cells import notebook
from minirl.cli.fences import without_solutions
from minirl.cli.lessons import all_lessons
from minirl.conformance.definitions import Package

PACKAGE = Package()


@pytest.fixture(scope="module")
def execute(tmp_path_factory):
    """Run a notebook from a clean slate. One kernel serves all, to save its start."""
    folder = tmp_path_factory.mktemp("kernel")
    client = nbclient.NotebookClient(nbformat.v4.new_notebook(), timeout=300)
    environment = os.environ | {
        "PYTHONPATH": str(PACKAGE.folder.parent),
        "IPYTHONDIR": str(folder),
    }

    def execute(lesson, markdown):
        book = nbformat.reads(notebook(lesson, markdown, PACKAGE), 4)
        client.nb = nbformat.reads(nbformat.writes(book), 4)
        client.nb.cells.append(nbformat.v4.new_code_cell("%reset -f"))
        for i in [-1, *range(len(book.cells))]:
            client.execute_cell(client.nb.cells[i], i)
        return list(zip(book.cells, client.nb.cells))

    with client.setup_kernel(cwd=folder, env=environment):
        yield execute


def printed(cell):
    """A cell's output without its spaces, since IPython lays out long values."""
    text = ""
    for output in cell.outputs:
        if output.output_type == "error":
            text += f"{output.ename}: {output.evalue}"
        else:
            text += output.get("text") or output.data["text/plain"]
    return "".join(text.split())


def assert_runs_as_printed(cells):
    for written, run in cells[2:]:
        tags = written.metadata.get("tags", [])
        if "figure" in tags:
            assert "<svg" in run.outputs[-1].data["image/svg+xml"]
        elif "starter" in tags:  # it may be unfinished, but it has all that it needs
            assert "NameError" not in printed(run), written.source
        elif "raises-exception" in tags:  # doctest names an error's module too
            assert printed(run)
            assert printed(written).endswith(printed(run)), written.source
        elif written.cell_type == "code":
            assert printed(run) == printed(written), written.source


@pytest.mark.parametrize("lesson", all_lessons(), ids=lambda path: path.stem)
def test_a_handout_prints_what_the_lesson_shows(lesson, execute):
    assert_runs_as_printed(
        execute(lesson, without_solutions(lesson.read_text("utf-8")))
    )


@pytest.mark.parametrize("lesson", all_lessons(), ids=lambda path: path.stem)
def test_so_do_the_solutions(lesson, execute):
    assert_runs_as_printed(execute(lesson, lesson.read_text("utf-8")))
