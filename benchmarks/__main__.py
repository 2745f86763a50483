"""Run us and our peers on the same work, check every answer, and print the ratios as Markdown."""

import argparse
import ast
import importlib.metadata
import os
import platform
import subprocess
import sys
from collections.abc import Iterator

from benchmarks.harness import DATA, FOLDER, table
from benchmarks.peers.race import HEADING, LIMIT, Result, race
from benchmarks.peers.rows import EVERY, ROWS

PACKAGES = ("xcover", "ortools", "nucs", "python-constraint2")


def areas() -> dict[str, str]:
    """Return the benchmarks that have no peer, each with the first line of its docstring."""
    paths = [path for path in sorted(FOLDER.glob("[a-z]*.py")) if path.stem != "harness"]
    return {path.stem: (ast.get_docstring(ast.parse(path.read_bytes())) or "").partition("\n")[0] for path in paths}


def compare(names: list[str], limit: float | None) -> None:
    try:
        versions = ", ".join(f"{package} {importlib.metadata.version(package)}" for package in PACKAGES)
    except importlib.metadata.PackageNotFoundError as error:
        if any(peer in EVERY for name in names for peer in ROWS[name].peers):
            sys.exit(f"{error.name} is not installed: run pip install -e '.[bench]'")
        versions = "no peers"
    print(
        f"{platform.machine()}, {len(os.sched_getaffinity(0))} cores, Python {platform.python_version()}; {versions}."
    )
    print("A ratio is the fastest peer's time over ours. Peers have one core, and so do we unless a column says not.\n")
    results: list[Result] = []
    absent: list[str] = []

    def rows() -> Iterator[Iterator[str]]:
        for name in names:
            if getattr(ROWS[name], "needs_data", False) and not DATA.is_dir():
                absent.append(name)
            else:
                results.append(race(name, limit))
                yield results[-1].cells()

    table(HEADING, rows())
    if absent:
        print(f"\nLeft out for want of ../shared/data: {', '.join(absent)}.")
    print("\nEach peer's time and peak memory. One that has > was cut off.\n")
    costs = {result.name: [result.peers.get(peer) for peer in EVERY] for result in results}
    table(
        ("row", *EVERY),
        (
            (name, *(", ".join(filter(None, (cost.time(), cost.memory()))) if cost else "" for cost in row))
            for name, row in costs.items()
            if any(row)
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help="rows, starts of rows' names, or areas; by default every row")
    parser.add_argument("--list", action="store_true", help="list the rows and the areas")
    parser.add_argument("--areas", action="store_true", help="run every area too")
    parser.add_argument("--long", action="store_true", help="take the areas' long figures too")
    parser.add_argument("--limit", type=float, help=f"seconds for each peer; by default from 1 to {LIMIT}, as needed")
    options = parser.parse_args()
    known = areas()
    if options.list:
        table(("row", "work", "peers"), ((name, row.title, ", ".join(row.peers)) for name, row in ROWS.items()))
        print()
        table(("area", "what it measures"), known.items())
        return
    picked = {word: [name for name in ROWS if f"{name}-".startswith(f"{word}-")] for word in options.names}
    for word in options.names:
        if not picked[word] and word not in known:
            parser.error(f"{word} is no row and no area: see --list")
    if names := [name for name in ROWS if not picked or any(name in rows for rows in picked.values())]:
        compare(names, options.limit)
    for area in known:
        if options.areas or area in options.names:
            print(f"\n## {area}\n\n{known[area]}\n", flush=True)
            command = [sys.executable, "-m", f"benchmarks.{area}", *["--long"] * options.long]
            subprocess.run(command, cwd=FOLDER.parent, check=True)


if __name__ == "__main__":
    main()
