"""Putting off a package's imports (PEP 562), so that a command loads only its own."""

import ast
import inspect
import sys
from collections.abc import Callable
from functools import cache
from typing import Any


def lazy_exports(name: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """Return `__getattr__`, which runs the imports in the `if`, and `__dir__`."""
    package = sys.modules[name]
    names = vars(package)

    @cache  # once, however many missing names are asked for
    def run_imports() -> None:
        body = ast.parse(inspect.getsource(package)).body
        [imports] = [node.body for node in body if isinstance(node, ast.If)]
        exec(compile(ast.Module(imports, []), names["__file__"], "exec"), names)

    def get(wanted: str) -> Any:
        if not wanted.startswith("_"):
            run_imports()
        if wanted not in names:
            raise AttributeError(f"module {name!r} has no attribute {wanted!r}")
        return names[wanted]

    return get, lambda: sorted({*names, *names["__all__"]})
