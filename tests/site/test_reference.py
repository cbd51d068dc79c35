"""The API reference of the real package, as far as it can be seen without a build."""

import inspect
import re
from html import unescape
from pathlib import Path
from types import ModuleType

import pytest

pytest.importorskip("pygments")

import minirl
from hooks.api import api_pages
from hooks.contracts import shape
from hooks.entries import find_entries, link_names
from hooks.source import read_package
from minirl import data, plot
from minirl.conformance.contract import all_contracts

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def entries():
    return find_entries(read_package(ROOT))


@pytest.fixture(scope="module")
def shown():
    """Each entry's text, by its address."""
    found = {}
    for area, draft in api_pages(ROOT).values():
        text = re.sub(
            r"minirl-block-(\d+)",
            lambda m, d=draft: d.blocks[int(m[1])],
            draft.markdown,
        )
        _, *parts = re.split(r"(?m)^## `(.*)` .*", text)
        found |= {f"api/{area}/#{n}": t for n, t in zip(parts[::2], parts[1::2])}
    return found


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


@pytest.mark.parametrize("module", [minirl, data, plot])
def test_the_reference_covers_what_can_be_imported(module, entries):
    assert {e.name for e in entries.values() if e.home == module.__name__} == {
        name
        for name, value in inspect.getmembers(module)
        if not name.startswith("_") and not isinstance(value, ModuleType)
    } - {"TYPE_CHECKING", "lazy_exports"}


def test_records_and_argument_types_have_entries(entries):
    names = {entry.name for entry in entries.values()}
    assert names >= {"Schedule", "Policy", "Kernel", "VersionSpace", "LPResult"}


def test_every_contract_is_under_one_entry(shown):
    for name, contract in all_contracts().items():
        [entry] = [text for text in shown.values() if f"/{name}.json" in text]
        assert f"Lesson {contract.lesson}<" in entry
        assert "Worked case" in entry


def test_links_between_entries_lead_somewhere(shown):
    links = set(re.findall(r'href="site:(api/[^"]*)"', "".join(shown.values())))
    assert links
    assert links <= shown.keys()


def test_an_entry_has_what_a_porter_needs(shown):
    entry = words(shown["api/planning/#value_iteration"])
    assert "For each state $s$" in entry
    assert '"outcomes": [[[[number, number, number, boolean], ...], ...], ...]' in entry
    assert re.search(r"Port first.*lookahead", entry)
    assert "Cases to refuse" in entry


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, 2.5, None], "null | number"),
        ([[], [1, 2]], "[number, ...]"),
        ([[1, True], [0.5, False]], "[number, boolean]"),
        ([[0, [0.5]], [[1.0], 1]], "[[number, ...] | number, ...]"),
        ([{"a": 1}, {"a": 2, "b": "x"}], '{"a": number, "b"?: string}'),
    ],
)
def test_a_shape_covers_all_its_values(values, expected):
    assert shape(values) == expected


def test_only_names_in_prose_are_linked(entries):
    for name in "lasso", "minirl.lasso", "lasso(X, y, 1)", "plot.policy":
        assert "api-link" in link_names(f"<p><code>{name}</code></p>", entries)
    for html in (
        "<p><code>policy</code></p>",
        "<h2><code>lasso</code></h2>",
        '<a href="x"><code>lasso</code></a>',
        "<pre><code>lasso</code></pre>",
    ):
        assert link_names(html, entries) == html
