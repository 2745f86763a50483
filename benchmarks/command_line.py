"""The command line as a whole process: help, a small search, a long listing, a large file and a check."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Figure, check, fresh, main


def seconds(expected: str, *words: str, repeat: int = 3) -> float:
    """Return the least time that a command takes, having checked that its output holds the expected text."""
    runs = [fresh(sys.executable, "-m", "backtrack", *words) for _ in range(repeat)]
    check(all(expected in run.output for run in runs), True)
    return min(run.seconds for run in runs)


def figures(long: bool) -> Iterator[Figure]:
    yield Figure("backtrack --help", seconds("verbs:", "--help", repeat=10), "s", at_most=0.2)
    yield Figure("list", seconds("queens", "list"), "s")
    yield Figure("count queens", seconds("92", "count", "queens"), "s")
    yield Figure("profile queens", seconds("2057 nodes", "profile", "queens"), "s")
    yield Figure("14,200 solutions as boards", seconds("[0]", "solve", "queens", "n=12", "--all"), "s")
    yield Figure("14,200 solutions as JSON", seconds("solution", "solve", "queens", "n=12", "--all", "--json"), "s")
    yield Figure("check queens", seconds("passes", "check", "queens", repeat=2), "s")
    with tempfile.TemporaryDirectory() as folder:
        for puzzles in (1000, 10_000):
            file = Path(folder, "puzzles.txt")
            file.write_text("1.3..4.22.4..3.1\n" * puzzles)
            yield Figure(f"a file of {puzzles:,} small sudokus", seconds("1\n", "count", "sudoku", str(file)), "s")


if __name__ == "__main__":
    main(figures)
