"""Importing on first use (PEP 562), so that a script loads only what it calls.

That matters most in the browser, which compiles each module that it imports.
"""

import ast
import inspect
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any


def lazy_exports(name: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """Return `__getattr__` and `__dir__`, from the imports in a package's `if`."""
    package = sys.modules[name]
    body = ast.parse(inspect.getsource(package)).body
    homes = {
        alias.name: node.module
        for block in body
        for node in (block.body if isinstance(block, ast.If) else [])
        if isinstance(node, ast.ImportFrom) and node.module
        for alias in node.names
    }

    def get(wanted: str) -> Any:
        if wanted in homes:
            setattr(package, wanted, getattr(import_module(homes[wanted]), wanted))
        elif (
            wanted.isidentifier() and wanted[0] != "_" and find_spec(f"{name}.{wanted}")
        ):
            import_module(f"{name}.{wanted}")
        else:
            raise AttributeError(f"module {name!r} has no attribute {wanted!r}")
        return getattr(package, wanted)

    return get, lambda: sorted({*vars(package), *homes})
