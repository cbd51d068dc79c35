"""The API reference: a page for each subpackage, and in it all that a porter needs."""

import ast
import json
import math
import re
from pathlib import Path

from hooks.contents import Lesson, find_lessons
from hooks.contracts import contract_html
from hooks.docstrings import docstring_html, inline_html
from hooks.entries import (
    OWN_NAMESPACE,
    SITE,
    Entries,
    Entry,
    find_entries,
    link_names,
    port_first,
    types_in,
)
from hooks.markup import code_html, listing_html
from hooks.page import Draft, algorithm_paragraphs
from hooks.signatures import signature
from hooks.source import parse, read_package
from minirl.cli.fences import PageError
from minirl.cli.listings import source_of
from minirl.conformance.definitions import Definition, Documented, Package

MOST_USERS = 8


def api_pages(root: Path) -> dict[str, tuple[str, Draft]]:
    """The title and the draft of each page, by its path in the site."""
    package = read_package(root)
    entries = sorted(find_entries(package).values(), key=lambda e: e.name.lower())
    notes = porting_notes(root, {entry.name for entry in entries})
    areas = {
        area: [entry for entry in entries if entry.area == area]
        for area in sorted({entry.area for entry in entries})
    }
    pages = {"api/index.md": ("All names", _index_page(package, areas))}
    for area, own in areas.items():
        pages[f"api/{area}.md"] = area, _area_page(package, own, notes)
    return pages


def porting_notes(root: Path, names: set[str]) -> dict[str, str]:
    """The Markdown under each heading in docs/porting-notes, by the name it gives."""
    notes: dict[str, str] = {}
    for path in sorted((root / "docs" / "porting-notes").glob("*.md")):
        _, *parts = re.split(r"(?m)^## (.*)\n", path.read_text(encoding="utf-8"))
        for name, text in zip(parts[::2], parts[1::2]):
            if name not in names:
                raise PageError(f"{path.name} has notes on {name}, which has no entry")
            notes[name] = f"{notes.get(name, '')}\n{text.strip()}".strip()
    return notes


def _about(package: Package, entry: Entry) -> str:
    """The docstring of the subpackage or module that an entry's page stands for."""
    path = package.paths.get(f"minirl.{entry.area}")
    text = (path or package.paths[entry.definition.module]).read_text(encoding="utf-8")
    return ast.get_docstring(parse(text)) or ""


def _index_page(package: Package, areas: dict[str, list[Entry]]) -> Draft:
    draft = Draft()
    paragraphs = [
        "# API reference",
        "Import these names from `minirl`, except for those of `minirl.data` and "
        "`minirl.plot`, and those whose entry says otherwise. An algorithm's entry is "
        "also the page to port it from: it has the contract of its test vectors, what "
        "to port first, and one file that holds all of its code.",
    ]
    for area, entries in areas.items():
        summary = _about(package, entries[0]).partition("\n\n")[0]
        paragraphs += [
            f"## [{area}]({area}.md)",
            draft.marker(f"<p>{inline_html(summary)}</p>"),
            ", ".join(f"[`{e.name}`]({area}.md#{e.name})" for e in entries),
        ]
    draft.markdown = "\n\n".join(paragraphs)
    return draft


def _area_page(package: Package, own: list[Entry], notes: dict[str, str]) -> Draft:
    draft, area, entries = Draft(), own[0].area, find_entries(package)
    lessons = {lesson.number: lesson for lesson in find_lessons(package.folder.parent)}
    home = f"minirl.{area}" if area in OWN_NAMESPACE else "minirl"
    paragraphs = [
        f"# minirl.{area}",
        draft.marker(docstring_html(_about(package, own[0]), home)),
        f"Import these names from `{home}`, unless an entry says otherwise.",
    ]
    for entry in own:
        name, vectors = entry.name, None
        taught = list(entry.lessons)
        if entry.has_file and name in package.references:
            path = package.folder / "conformance" / "vectors" / f"{name}.json"
            vectors = json.loads(path.read_bytes())
            taught += filter(None, [lessons.get(vectors["lesson"])])
        links = _links_html(entry, sorted(set(taught), key=lambda x: x.number), vectors)
        described = links + _python_html(entry, home, entries)
        paragraphs += [f"## `{name}` {{#{name} .api-name}}", draft.marker(described)]
        paragraphs += _box(draft, entry)
        porting = contract_html(vectors, package.references) if vectors else ""
        if porting := porting + _related_html(entry, entries):
            paragraphs.append(draft.marker(link_names(porting, entries)))
        if name in notes and area != "plot":
            heading = draft.marker('<p class="api-section">Porting notes</p>')
            paragraphs += [heading, notes[name]]
        if isinstance(entry.definition.node, Documented):
            listing = listing_html(source_of(entry.definition), entry.definition.path)
            fold = (
                f'<details class="source"><summary>Source</summary>{listing}</details>'
            )
            paragraphs.append(draft.marker(fold))
    draft.markdown = "\n\n".join(paragraphs)
    return draft


def _links_html(entry: Entry, lessons: list[Lesson], vectors: object) -> str:
    links = {f"lessons/{x.path.stem}/": f"Lesson {x.number}" for x in lessons}
    if entry.has_file:
        links[f"source/{entry.definition.name}.py"] = "One file"
    if vectors:
        links[f"vectors/{entry.name}.json"] = "Test vectors"
    html = " ".join(f'<a href="{SITE}{to}">{text}</a>' for to, text in links.items())
    return html and f'<p class="api-links">{html}</p>'


def _box(draft: Draft, entry: Entry) -> list[str]:
    """A lesson's pseudocode, with its links made to work from the reference."""
    if entry.box is None:
        return []
    lesson, fence = entry.box
    try:
        paragraphs = algorithm_paragraphs(draft, fence)
    except PageError:
        return []  # the lesson's own page reports it
    moved = (text.replace("](#", f"]({lesson.path.name}#") for text in paragraphs)
    return [re.sub(r"\]\((?=\d\d-)", "](../lessons/", text) for text in moved]


def _related_html(entry: Entry, entries: Entries) -> str:
    """What to port before it, the other contracts that test it, and a type's users."""
    own, calls = (
        entry.definition,
        "Port first" if entry.home else "minirl answers it with",
    )
    related = {
        calls: port_first(own, entries) if entry.has_file else [],
        "Also tested by": [other for other in entries.values() if other.tests == own],
        "Used by": _users(own, entries)[:MOST_USERS],
    }
    return "".join(
        f'<p class="api-section">{title}</p><p>{", ".join(map(_link, listed))}</p>'
        for title, listed in related.items()
        if listed
    )


def _users(alias: Definition, entries: Entries) -> list[Entry]:
    """The exported functions whose signatures name a type, in the lessons' order."""
    if isinstance(alias.node, Documented):
        return []
    users = [e for d, e in entries.items() if d.is_exported and alias in e.types]
    return sorted(users, key=lambda e: e.lessons[0].number if e.lessons else math.inf)


def _link(entry: Entry) -> str:
    return f'<a href="{entry.address}"><code>{entry.name}</code></a>'


def _python_html(entry: Entry, home: str, entries: Entries) -> str:
    """How it is used from Python."""
    definition, html = entry.definition, ""
    if not entry.home:
        return "<p>This is a set of test vectors, with no function of its name.</p>"
    if isinstance(definition.node, Documented):
        html = _documented_html(definition, definition.node, entries)
        for owner, method in _methods(definition):
            html += _documented_html(owner, method, entries, f"{definition.name}.")
    else:
        body = parse("\n".join(definition.lines)).body
        after = [node for node in body if node.lineno > definition.node.lineno]
        text = ast.get_docstring(ast.Module(after, [])) or ""  # one may follow it
        html = _signature_html(definition, source_of(definition), entries)
        html += docstring_html(text, definition.module)
    if entry.home != home:
        html += f"<p>It is not exported, and lives in <code>{entry.home}</code>.</p>"
    return f'<div class="api">{html}</div>'


def _methods(definition: Definition) -> list[tuple[Definition, ast.FunctionDef]]:
    """A class's public methods, with the shared functions that it takes as such."""
    node, found = definition.node, []
    for member in node.body if isinstance(node, ast.ClassDef) else []:
        if isinstance(member, ast.Assign) and isinstance(member.value, ast.Tuple):
            shared = [d for d, at, *_ in definition.uses if at in member.value.elts]
            found += [(d, d.node) for d in shared]
        else:
            found.append((definition, member))
    return [
        (owner, method)
        for owner, method in found
        if isinstance(method, ast.FunctionDef) and not method.name.startswith("_")
    ]


def _documented_html(
    definition: Definition, node: Documented, entries: Entries, owner: str = ""
) -> str:
    shown = _signature_html(definition, signature(node, owner), entries)
    text = docstring_html(ast.get_docstring(node) or "", definition.module)
    own = {definition.name, *re.findall(r"(\w+):", signature(node))}  # or an argument
    return shown + link_names(
        text, {d: e for d, e in entries.items() if e.name not in own}
    )


def _signature_html(definition: Definition, code: str, entries: Entries) -> str:
    """A signature in which each type links to its entry."""
    html = code_html(code)
    for named in set(types_in(definition)) & entries.keys():
        link = f'<a class="n" href="{entries[named].address}">{named.name}</a>'
        html = html.replace(f'<span class="n">{named.name}</span>', link)
    return f'<div class="signature no-copy">{html}</div>'
