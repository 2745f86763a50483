"""Read and solve sudoku, DIMACS and DLX files of two sizes, ten times apart: the cost must grow as the file does.

Then count two of Knuth's exact cover problems with multiplicities.
"""

import itertools
import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import backtrack
from benchmarks.harness import Figure, check, fresh, main, timed
from benchmarks.peers import inputs, rules
from problems.exact_cover import ExactCover

SLACK = 1.5
"""A larger input spills out of the processor's caches."""


def sudokus(size: int) -> tuple[str, Callable[[list], bool]]:
    puzzles = [rows for (rows,) in inputs.random_sudokus(9, 0.35, size)]
    text = "\n".join("".join(str(clue) for row in rows for clue in row) for rows in puzzles)
    return text, lambda answers: len(answers) == size and all(map(rules.is_filled, answers, puzzles))


def towns(size: int) -> tuple[str, Callable[[list], bool]]:
    [(graph,)] = inputs.map_of_towns(size)
    return dimacs(graph)


def parties(size: int) -> tuple[str, Callable[[list], bool]]:
    """A dense graph with `size` edges, which joins all but the members of one party."""
    [(graph,)] = inputs.graph("turan_graph", round((size * 2.1) ** 0.5), 20)
    return dimacs(graph)


def dimacs(graph) -> tuple[str, Callable[[list], bool]]:
    text = f"p edge {len(graph)} {len(graph.edges)}\n" + "".join(f"e {u + 1} {v + 1}\n" for u, v in graph.edges)
    return text, lambda answers: bool(rules.colors_used({int(v) - 1: c for v, c in answers[0].items()}, graph))


def dominoes(size: int) -> tuple[str, Callable[[list], bool]]:
    [(options, cells, _)] = inputs.dominoes(round(size**0.5 / 2) * 2)
    text = "\n".join(" ".join(f"{row},{column}" for row, column in line) for line in [cells, *options])
    return text, lambda answers: rules.is_cover(answers[0], options, cells, [])


def dominating_queens(n: int, k: int) -> ExactCover:
    """Place k queens so that every square is taken or attacked."""
    squares = list(itertools.product(range(n), repeat=2))
    options = [
        ["queens", *((r, c) for r, c in squares if r == row or c == column or abs(r - row) == abs(c - column))]
        for row, column in squares
    ]
    return ExactCover(options, multiplicities={"queens": (k, k), **dict.fromkeys(squares, (1, k))})


def reduced_dissections(n: int) -> ExactCover:
    """Cut an n×n square into rectangles so that every inner line of the grid is part of some cut."""
    spans = [range(start, end) for start, end in itertools.combinations(range(n + 1), 2)]
    options = [
        [*itertools.product(rows, columns), *(line for line in (("row", rows[0]), ("column", columns[0])) if line[1])]
        for rows, columns in itertools.product(spans, repeat=2)
    ]
    return ExactCover(options, multiplicities=dict.fromkeys(itertools.product(("row", "column"), range(1, n)), (1, n)))


def figures(long: bool) -> Iterator[Figure]:
    for verb, problem, make, size, what in (
        ("solve", "sudoku", sudokus, 1000, "sudokus"),
        ("minimize", "coloring", towns, 10_000, "nodes of a sparse graph"),
        ("minimize", "coloring", parties, 50_000, "edges of a dense graph"),
        ("solve", "exact-cover", dominoes, 20_000, "cells to tile with dominoes"),
    ):
        size *= 5 if long else 1
        runs = []
        for scale in 1, 1, 10:  # the first run fills the cache
            text, is_right = make(size * scale)
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "input.txt")
                path.write_text(text)
                runs.append(fresh(sys.executable, "-m", "backtrack", verb, problem, path, "--json", limit=600))
            check(is_right([json.loads(line)["solution"] for line in runs[-1].output.splitlines()]), True)
        _, small, large = runs
        yield Figure(f"{verb} {10 * size:,} {what}, from a file", large.cpu_seconds)
        yield Figure("its peak memory", large.megabytes, "MB")
        yield Figure("its time over that of a tenth", large.cpu_seconds / small.cpu_seconds, "×", at_most=10 * SLACK)
        yield Figure("its memory over that of a tenth", large.megabytes / small.megabytes, "×", at_most=10)
    for what, cover, expected in (
        ("reduced dissections of a 4×4 square", reduced_dissections(4), 55_137),
        ("ways for 5 queens to dominate the chessboard", dominating_queens(8, 5), 4860),
    ):
        yield Figure(
            f"count the {expected:,} {what}", timed(partial(backtrack.count, cover, workers=1, merge=False), expected)
        )


if __name__ == "__main__":
    main(figures)
