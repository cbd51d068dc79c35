"""The package's definitions and what each one uses, read from the source as text."""

import ast
import builtins
import doctest
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from minirl.conformance.scopes import TYPE, attributes, bound_inside, free_names

Documented = ast.FunctionDef | ast.ClassDef


@lru_cache(maxsize=4096)
def parse(text: str) -> ast.Module:
    """Return the syntax tree of some code, which its callers share."""
    return ast.parse(text)


class Package:
    """The source in a folder. Each module is read once, when it is first needed.

    Examples:
        >>> Package().exports()["lookahead"].module
        'minirl.planning.evaluation'
    """

    def __init__(self, folder: Path = Path(__file__).parents[1]) -> None:
        self.folder, self.paths = folder, dict[str, Path]()
        for path in sorted(folder.rglob("*.py")):
            parts = path.relative_to(folder).with_suffix("").parts
            self.paths[".".join(["minirl", *parts]).removesuffix(".__init__")] = path
        self._scopes: dict[str, dict[str, Definition | tuple[str, str]]] = {}

    def scope(self, module: str) -> "dict[str, Definition | tuple[str, str]]":
        """Return each top-level name's definition, or where it is imported from."""
        if module not in self._scopes:
            text = self.paths[module].read_text(encoding="utf-8")
            scope = self._scopes[module] = {}
            lines = text.split("\n")
            for node in parse(text).body:
                for statement in node.body if isinstance(node, ast.If) else [node]:
                    scope.update(imported(statement))
                if isinstance(node, Documented | ast.Assign | ast.AnnAssign):
                    for name in bound_inside(ast.Module([node], [])):
                        scope[name] = Definition(module, name, node, lines, self)
        return self._scopes[module]

    def find(self, module: str, name: str) -> "Definition | None":
        """Return what a name means in a module, following imports to their end."""
        if module not in self.paths or not name:
            return Definition(module, name, ast.Pass(lineno=0), [], self)
        found = self.scope(module).get(name)
        if isinstance(found, tuple) and found != (module, name):
            return self.find(*found)
        if isinstance(found, Definition):
            return found
        if f"{module}.{name}" in self.paths:
            return self.find(f"{module}.{name}", "")
        return self.find("builtins", name) if hasattr(builtins, name) else None

    def exports(self, module: str = "minirl") -> "dict[str, Definition]":
        """Return what a package's __init__.py imports from minirl, by name."""
        found = {name: self.find(module, name) for name in self.scope(module)}
        own = module, "minirl.lazy"
        return {n: d for n, d in found.items() if d and d.lines and d.module not in own}

    def named(self, name: str) -> "list[Definition]":
        """Return every definition of this name, in any module."""
        found = (self.scope(module).get(name) for module in self.paths)
        return [entry for entry in found if isinstance(entry, Definition)]

    @cached_property
    def references(self) -> "dict[str, Definition]":
        """The function behind each file of test vectors, by name."""
        names = {path.stem for path in self.folder.glob("conformance/vectors/*.json")}
        return {
            name: found
            for module in self.paths
            if module.startswith("minirl.conformance.contracts.")
            for name, found in self.scope(module).items()
            if name in names and isinstance(found, Definition)
        }


def imported(node: ast.AST) -> Iterator[tuple[str, tuple[str, str]]]:
    """Yield each name that a statement imports, with its module and its name there."""
    if isinstance(node, ast.Import):
        yield from ((a.asname or a.name, (a.name, "")) for a in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module:
        yield from ((a.asname or a.name, (node.module, a.name)) for a in node.names)


class Use(NamedTuple):
    """A mention of `target`, as `node`. In a class, `method` is the one it lies in."""

    target: "Definition"
    node: ast.expr
    when: str
    method: str


class Examples(NamedTuple):
    """What a docstring's examples need: definitions by name, and methods."""

    names: "dict[str, Definition]"
    attributes: set[str]


@dataclass(frozen=True)
class Definition:
    """A function, class or constant, or else a module, whose `name` is empty.

    Modules, and all that comes from the standard library, have no `lines`.
    """

    module: str
    name: str
    node: ast.stmt = field(compare=False, repr=False)
    lines: list[str] = field(compare=False, repr=False)  # of the whole file
    package: Package = field(compare=False, repr=False)

    @property
    def path(self) -> str:
        """The file that holds it, from the project's root."""
        inside = self.package.paths[self.module].relative_to(self.package.folder)
        return f"minirl/{inside.as_posix()}"

    def numbered_lines(self) -> dict[int, str]:
        """Return its lines by number, with any comment that stands just above them."""
        numbers = line_numbers(self.node)
        first = numbers[0]
        while first > 1 and self.lines[first - 2].startswith("#"):
            first -= 1
        return {n: self.lines[n - 1] for n in range(first, numbers.stop)}

    @cached_property
    def is_exported(self) -> bool:
        """Whether it can be imported from minirl itself."""
        return bool(self.lines) and self.package.find("minirl", self.name) == self

    @cached_property
    def methods(self) -> list[ast.FunctionDef]:
        """The methods of a class that run only when they are asked for by name."""
        if not isinstance(self.node, ast.ClassDef) or self.node.bases:
            return []
        inside = [node for node in self.node.body if isinstance(node, ast.FunctionDef)]
        return [node for node in inside if not node.name.startswith("__")]

    @cached_property
    def uses(self) -> list[Use]:
        """Every mention of another definition, in the order of the text."""
        uses = []
        for node, when in free_names(self.node):
            mention: ast.expr = node.value if isinstance(node, ast.Attribute) else node
            target = self.package.find(self.module, getattr(mention, "id", ""))
            is_ours = target and target.module in self.package.paths
            if target and is_ours and not target.name:  # a module, and then a dot
                name = getattr(node, "attr", "")
                mention, target = node, self.package.find(target.module, name)
            if target:
                uses.append(Use(target, mention, when, self._method_at(node.lineno)))
        return sorted(uses, key=lambda use: (use.node.lineno, use.node.col_offset))

    @cached_property
    def unknown_names(self) -> list[str]:
        """The names that it looks up, and that its module doesn't have."""
        names = (
            ast.unparse(n).partition(".")[0]
            for n, when in free_names(self.node)
            if when != TYPE
        )
        return [name for name in names if not self.package.find(self.module, name)]

    def _method_at(self, line: int) -> str:
        return next((m.name for m in self.methods if line in line_numbers(m)), "")

    @cached_property
    def attributes(self) -> dict[str, set[str]]:
        """The names that follow a dot in each method, and under "", in the rest."""
        parts = self.node.body if isinstance(self.node, ast.ClassDef) else [self.node]
        found: dict[str, set[str]] = {"": set()}
        for part in parts:
            method = self._method_at(part.lineno)
            found.setdefault(method, set()).update(attributes(part))
        return found

    @cached_property
    def examples(self) -> dict[Documented, Examples]:
        """What the examples need, in each docstring that has any."""
        parts = [self.node, *getattr(self.node, "body", [])]
        return {
            part: self._needs(text)
            for part in parts
            if isinstance(part, Documented)
            and ">>>" in (text := ast.get_docstring(part) or "")
        }

    def _needs(self, docstring: str) -> Examples:
        examples = doctest.DocTestParser().get_examples(docstring)
        code = parse("".join(example.source for example in examples))
        places = {
            name: place
            for node in code.body
            for name, place in imported(node)
            if place[0] in self.package.paths
        }
        for node, _ in free_names(code, local=frozenset(bound_inside(code))):
            name = ast.unparse(node).partition(".")[0]
            places[name] = self.module, name
        found = {name: self.package.find(*place) for name, place in places.items()}
        return Examples({n: d for n, d in found.items() if d}, attributes(code))


def line_numbers(node: ast.stmt) -> range:
    """Return the lines of a statement, from its first decorator on."""
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return range(first, (node.end_lineno or first) + 1)


def drop_examples(lines: dict[int, str], node: Documented) -> None:
    """Take the examples, which come last, out of a docstring in numbered lines."""
    docstring = node.body[0]
    first, last = docstring.lineno, line_numbers(docstring)[-1]
    starts = ("Examples:", ">>>")
    cut = next(n for n in range(first, last) if lines[n].lstrip().startswith(starts))
    while not lines[cut - 1].strip():
        cut -= 1
    for number in range(cut, last):
        del lines[number]
    if cut == first + 1 and len(lines[first]) <= 85:  # a summary, with room to close
        lines[first] += '"""'
        del lines[last]
    else:
        lines[last] = " " * docstring.col_offset + '"""'
