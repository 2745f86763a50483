"""The rows of the comparison: the work, its right answers, the peers that can do it, and our goal."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from benchmarks.peers import inputs, rules

MODULES = {
    "xcover": "with_xcover",
    "OR-Tools CP": "with_cp",
    "CP-SAT": "with_cp_sat",
    "NuCS": "with_nucs",
    "python-constraint2": "with_constraint",
    "recursion": "recursion",
    "backtrack": "ours",
}
EVERY = ("xcover", "OR-Tools CP", "CP-SAT", "NuCS", "python-constraint2")
COVER = ("xcover", "CP-SAT", "OR-Tools CP")
GENERAL = ("CP-SAT", "OR-Tools CP", "NuCS")


class Task(NamedTuple):
    """A function that the solvers' modules have."""

    name: str
    small: Callable[[], list[tuple[Any, ...]]]
    """The cases on which a solver warms up."""
    judge: Callable[..., Any] = lambda answer, *case: answer
    """What an answer amounts to, by the rules alone."""


class Row(NamedTuple):
    title: str
    task: Task
    cases: Callable[[], list[tuple[Any, ...]]]
    expected: Any
    """What each answer must amount to: a list, or one value for all."""
    peers: tuple[str, ...]
    """The likely fastest come first, so that the others can be cut off early. A name in .c is a baseline."""
    goal: float = 2
    goal_on_all_cores: float = 0
    most_seconds: float | None = None
    needs_data: bool = False


class Start(NamedTuple):
    """A row that times whole processes, which count n queens."""

    title: str
    n: int
    expected: int
    peers: tuple[str, ...]
    goal: float = 1
    cold: bool = False


def _n(n):
    return lambda: [(n,)]


def _langford_cover(n):
    return lambda: [rules.langford_cover(n)]


QUEENS = Task("count_queens", _n(6))
NAIVE = Task("count_queens_naive", _n(6))
BITMASK = Task("count_queens_bitmask", _n(6))
INTERPRETED = Task("count_queens_interpreted", _n(6))
LANGFORD = Task("count_langford", _n(4))
SUDOKUS = Task("count_sudoku", partial(inputs.random_sudokus, 9, 0.6, 1))
SUDOKU = Task("solve_sudoku", SUDOKUS.small, rules.is_filled)
COVERS = Task("count_covers", _langford_cover(4))
ONE_COVER = Task("solve_cover", COVERS.small, rules.is_cover)
COLOR = Task("color", partial(inputs.graph, "petersen_graph"), rules.colors_used)
TOURS = Task("count_tours", _n(4))
TOUR = Task("solve_tour", _n(6), rules.is_closed_tour)

# fmt: off
ROWS: dict[str, Row | Start] = {
    "c-queens": Row("`Queens`, n=14", QUEENS, _n(14), 365_596, ("abc.c",)),
    "c-sieve": Row("`Queens`, n=14", QUEENS, _n(14), 365_596, ("sieve.c",)),
    "c-naive": Row("`NaiveQueens`, n=12", NAIVE, _n(12), 14_200, ("naive.c",)),
    "c-bitmask": Row("`BitmaskQueens`, n=16", BITMASK, _n(16), 14_772_512, ("bitmask.c",), goal=3),
    "interpreted": Row('`Queens`, n=10, `engine="python"`', INTERPRETED, _n(10), 724, ("recursion",), goal=0.5),
    "queens": Row("count 13 queens", QUEENS, _n(13), 73_712, EVERY, goal=5, goal_on_all_cores=10),
    "start-attrs": Start("a process that counts 8 queens", 8, 92, ("import attrs",), goal=0.5),
    "start-warm": Start("a process that counts 8 queens", 8, 92, EVERY),
    "start-cold": Start("a process that counts 13 queens, no cache", 13, 73_712, EVERY[1::-1] + EVERY[2:], cold=True),
    "langford": Row("count Langford pairs, n=12", LANGFORD, _n(12), 216_288, EVERY),
    "sudoku-hard": Row(
        "prove 95 hard sudokus unique", SUDOKUS, partial(inputs.sudoku_file, "sudoku-top95.txt"), 1, EVERY,
        most_seconds=0.1, needs_data=True),
    "sudoku-many": Row(
        "prove 1000 sudokus of 17 clues unique", SUDOKUS, partial(inputs.sudoku_file, "sudokus_17-first1000.txt"), 1,
        EVERY, needs_data=True),
    "sudoku-16": Row("solve twenty 16×16 sudokus, 40% given", SUDOKU, partial(inputs.random_sudokus, 16, 0.4, 20),
        True, EVERY),
    "sudoku-25": Row("solve ten 25×25 sudokus, 55% given", SUDOKU, partial(inputs.random_sudokus, 25, 0.55, 10),
        True, EVERY),
    "sudoku-25-hard": Row("solve three 25×25 sudokus, 45% given", SUDOKU, partial(inputs.random_sudokus, 25, 0.45, 3),
        True, COVER[1::-1]),
    "cover-langford": Row("count Langford pairs as exact cover, n=12", COVERS, _langford_cover(12), 216_288, COVER),
    "cover-6x10": Row("count pentomino tilings, 6×10", COVERS, partial(inputs.dlx_file, "pentominoes-6x10.dlx"),
        9356, COVER[:1], needs_data=True),
    "cover-4x15": Row("count pentomino tilings, 4×15", COVERS, partial(inputs.pentominoes, 4, 15), 1472, COVER),
    "cover-wide": Row("tile 300×300 with dominoes", ONE_COVER, partial(inputs.dominoes, 300), True, COVER),
    "color-dimacs": Row("chromatic numbers of 8 DIMACS graphs", COLOR, inputs.dimacs_files,
        list(inputs.DIMACS.values()), GENERAL, needs_data=True),
    "color-mycielski": Row("chromatic number, Mycielski graph of 47 nodes", COLOR,
        partial(inputs.graph, "mycielski_graph", 6), 6, GENERAL),
    "color-dense": Row("chromatic number, 60 nodes, half of all edges", COLOR,
        partial(inputs.graph, "gnp_random_graph", 60, 0.5, seed=1), 10, GENERAL),
    "color-sparse": Row("chromatic number, 20,000 points in a plane", COLOR, partial(inputs.map_of_towns, 20_000), 12,
        GENERAL),
    "knight-count": Row("count closed knight's tours, 6×6", TOURS, _n(6), 19_724, GENERAL[1::-1] + GENERAL[2:]),
    "knight-8": Row("a closed knight's tour, 8×8", TOUR, _n(8), True, GENERAL),
    "knight-30": Row("a closed knight's tour, 30×30", TOUR, _n(30), True, GENERAL),
}
# fmt: on
