"""What belongs in an algorithm's one file, and in which part of it."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from minirl.conformance.definitions import Definition, Use
from minirl.conformance.scopes import CALLED_LOADING, LOADING, TYPE

FIRST = "What Python must meet before the algorithm: its defaults and decorators"
ALGORITHM = "THE ALGORITHM"
CALLS = "What the algorithm calls, nearest first"
TYPES = "The arguments: their types, and how they are made"
CHECKS = "Input checks, some of which also convert what they are given"
BOOKKEEPING = (
    "Bookkeeping for printing, saving and resuming, which a port can leave out"
)
EXAMPLES = "What only the examples need"
CONTRACT = "From the test vectors' JSON to the algorithm, and back"
PARTS = [FIRST, ALGORITHM, CALLS, TYPES, CHECKS, BOOKKEEPING, EXAMPLES, CONTRACT]
BOOKKEEPERS = (".resuming",)  # modules


class Contents(NamedTuple):
    """Each definition's part, in reading order, and the methods that are called."""

    parts: dict[Definition, str]
    methods: set[str]

    def uses(self, definition: Definition) -> Iterator[Use]:
        """Yield what a definition uses, apart from the methods that are left out."""
        return (use for use in definition.uses if use.method in self.methods)


def is_check(definition: Definition) -> bool:
    """Say whether this is an input check, going by its name."""
    return bool(re.match("_?check_", definition.name))


def part_of(use: Use, user: str) -> str:
    """Return the part for something that is used from the part `user`."""
    target, part = use.target, CALLS
    keeps_books = target.name.startswith(("rebuild_", "short_repr", "recipe"))
    if keeps_books or target.module.endswith(BOOKKEEPERS) or use.method == "made_by":
        part = BOOKKEEPING
    elif is_check(target):
        part = CHECKS
    elif use.when == TYPE:
        part = TYPES
    return part if PARTS.index(part) > PARTS.index(user) else user


def gather(root: Definition, reference: Definition | None = None) -> Contents:
    """Return everything that `root` and its examples need, and `reference` too."""
    starts = [(root, ALGORITHM), *([(reference, CONTRACT)] if reference else [])]
    methods = {"", *(method.name for method in root.methods)}
    for examples in root.examples.values():
        starts += [(target, EXAMPLES) for target in examples.names.values()]
        methods |= examples.attributes
    result = getattr(root.node, "returns", None)
    for use in root.uses:
        if use.node is result:  # it keeps all that it can be asked
            methods |= {method.name for method in use.target.methods}
    while True:  # a method that is kept may call for more of them
        contents, made = Contents({}, set(methods)), []
        _search(contents, starts)
        for definition, part in contents.parts.items():
            for method, called in definition.attributes.items():
                if method in methods:
                    methods |= called
            if part == CHECKS and definition.is_exported and not is_check(definition):
                made.append((definition, TYPES))  # such as a model, from features
        if methods == contents.methods and not made:
            return contents
        starts += made


def _search(contents: Contents, starts: list[tuple[Definition, str]]) -> None:
    """Search breadth first, and finish each part before beginning the next."""
    queues = {part: [d for d, own in starts if own == part] for part in PARTS}
    for part, queue in queues.items():
        for definition in queue:
            if definition not in contents.parts:
                contents.parts[definition] = part
                for use in contents.uses(definition):
                    queues[part_of(use, part)].append(use.target)


def loading_order(contents: Contents) -> dict[str, list[Definition]]:
    """Return each part's definitions, with whatever one needs to load ahead of it."""
    order: dict[str, list[Definition]] = {part: [] for part in PARTS}
    placed: set[ast.stmt] = set()  # one statement may define several names

    def place(definition: Definition, part: str) -> None:
        if definition.lines and definition.node not in placed:
            placed.add(definition.node)
            for needed in _needed_to_load(contents, definition):
                place(needed, FIRST if part == ALGORITHM else part)
            for use in contents.uses(definition):
                if contents.parts[use.target] == part and _is_constant(use.target):
                    place(use.target, part)
            order[part].append(definition)

    for definition, part in contents.parts.items():
        place(definition, part)
    return {part: definitions for part, definitions in order.items() if definitions}


def _is_constant(definition: Definition) -> bool:
    """Say whether it is a plain value, which reads best just before its first use."""
    is_plain = not any(use.target.lines for use in definition.uses)
    return is_plain and isinstance(definition.node, ast.Assign)


def _needed_to_load(contents: Contents, definition: Definition) -> list[Definition]:
    uses = list(contents.uses(definition))
    called = [use.target for use in uses if use.when == CALLED_LOADING]
    if not isinstance(definition.node, ast.FunctionDef):  # a decorator only wraps
        for callee in called:
            inner = [use.target for use in contents.uses(callee) if use.when != TYPE]
            called += [target for target in inner if target not in called]
    return [use.target for use in uses if use.when == LOADING] + called
