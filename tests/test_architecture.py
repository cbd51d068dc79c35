"""Rules that hold across the whole package."""

import ast
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import minirl

ROOT = Path(minirl.__file__).parent
# Each may import only from itself and from those before it.
LAYERS = [
    *("numerics", "planning", "problems", "approximation", "learning", "batch"),
    *("kernel", "supervised", "concepts", "hmm", "lazy", "data", "plot", "conformance"),
    *("cli", "__main__", "__init__"),
]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in sorted(ROOT.rglob("*.py"))
}
ALGORITHMS = [name for name in MODULES if name.split(".")[0] in LAYERS[:10]]


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "name the module in full"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_are_standard_and_point_towards_numerics():
    for name, tree in MODULES.items():
        allowed = LAYERS[: LAYERS.index(name.split(".")[0]) + 1]
        for package, *inside in imports(tree):
            if package == "minirl":
                assert inside[0] in allowed, f"{name} imports minirl.{inside[0]}"
            else:
                assert package in sys.stdlib_module_names, f"{name} imports {package}"


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_exported_function_has_a_doctest(name):
    for node in MODULES[name].body:
        if isinstance(node, ast.FunctionDef) and hasattr(minirl, node.name):
            assert ">>>" in (ast.get_docstring(node) or ""), node.name


def test_the_package_lists_exactly_what_it_imports():
    [block] = [node for node in MODULES["__init__"].body if isinstance(node, ast.If)]
    assert sorted(name for *_, name in imports(block)) == sorted(set(minirl.__all__))
    assert all(name in dir(minirl) and getattr(minirl, name) for name in minirl.__all__)
    assert not hasattr(minirl, "value_iterations")


def test_asking_for_a_missing_name_does_not_import_again(monkeypatch):
    monkeypatch.setattr(minirl, "lasso", mine := object())
    assert not hasattr(minirl, "lassos")
    assert minirl.lasso is mine


def test_a_command_imports_only_what_it_uses():
    script = "import sys, minirl.cli.solve; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    parts = {name.split(".")[1] for name in loaded if name.startswith("minirl.")}
    assert parts == {"lazy", "numerics", "planning", "data", "cli"}


def test_no_folder_outgrows_twenty_modules():
    folders = Counter(name.rpartition(".")[0] for name in MODULES if "__" not in name)
    assert max(folders.values()) <= 20
