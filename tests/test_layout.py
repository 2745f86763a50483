"""Imports go one way, from what users call down to what knows nothing of searches, and the manual has a map."""

import ast
import re
from pathlib import Path

import pytest

import backtrack

ROOT = Path(backtrack.__file__).parent
BASE = {"algorithm_b", "errors", "problem", "results"}
ALLOWED = {
    "introspect": set(),
    "output": {"errors"},
    "compiler": {"introspect", "errors", "problem"},  # of which it knows `bits` alone
    "plugins": {"introspect", *BASE},
    "engines": {"compiler", "plugins", "introspect", *BASE},
    "running": {"engines", "compiler", "plugins", "introspect", "output", *BASE},
    "verbs": {"running", "engines", "plugins", "introspect", *BASE},
}


def imported(package):
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("package", ALLOWED)
def test_a_package_imports_only_those_below_it(package):
    names = [name.split(".") for name in imported(package)]
    assert {name[1] for name in names if name[0] == "backtrack"} - {package} <= ALLOWED[package]
    assert "problems" not in {name[0] for name in names}


def test_the_map_places_every_file_and_no_other():
    text = (ROOT.parent / "docs" / "inside.md").read_text(encoding="utf-8")
    placed = set()
    for package, rows in re.findall(r"(?ms)^### (\w+)\n(.*?)(?=^#)", text):
        home = ROOT.parent / package if package in ("backtrack", "problems") else ROOT / package
        for folder, names in re.findall(r"(?m)^\| (?:`([\w/]+/)`: )?(`[^|]*)", rows):
            placed |= {home / folder / name for name in re.findall(r"`(.*?)`", names)}
    files = [path for home in (ROOT, ROOT.parent / "problems") for path in home.rglob("*.*")]
    assert placed == {it for it in files if it.suffix not in (".pyc", ".typed") and it.name != "__init__.py"}
