"""The engines can replay and share a search only if `downdate` leaves no trace of `update`."""

import copy
import itertools
import pickle

import networkx as nx
import pytest

from backtrack import Problem
from problems.bishops import Bishops
from problems.coloring import Coloring
from problems.exact_cover import ExactCover
from problems.knight import KnightsTour
from problems.queens import LargeQueens, Queens
from problems.sudoku import Sudoku

HARD = "........8..3...4...9..2..6.....79.......612...6.5.2.7...8...5...1.....2.4.5.....3"
HALF_EMPTY = [[(r * 4 + r // 4 + c) % 16 + 1 if r < 12 else 0 for c in range(16)] for r in range(16)]
COLORED = [{"a": None, "x": 0}, {"b": None, "x": 0}, {"b": None, "x": 1}, "ab", "cx", "c", "bc"]
BOUNDS = {"a": (0, 1), "b": (2, 3)}

PROBLEMS = {
    "queens": Queens(6),
    "given queens": Queens(7, "b4"),
    "large queens": LargeQueens(7, "b4"),
    "bishops": Bishops(4, 4),
    "knight": KnightsTour(5),
    "closed knight": KnightsTour(6, closed=True),
    "knight on four rows": KnightsTour(4, 5),
    "sudoku": Sudoku(HARD),
    "sudoku that looks ahead": Sudoku(HALF_EMPTY),
    "coloring": Coloring(nx.petersen_graph(), 3),
    "coloring from lists": Coloring(nx.petersen_graph(), 4, allowed={0: [1], 5: [1, 3]}),
    "dense cover": ExactCover(COLORED, secondary="x"),
    "sparse cover": ExactCover([*COLORED, *([item] for item in range(200))], secondary="x"),
    "dense multiplicities": ExactCover(COLORED, secondary="x", multiplicities=BOUNDS),
    "sparse multiplicities": ExactCover([*COLORED, *([item] for item in range(200))], None, "x", BOUNDS),
}


def state(problem):
    """Return a copy of all that `initialize` added."""
    return pickle.loads(pickle.dumps(vars(problem)))


def undone_updates(problem, x):
    """Search, and yield the states before each update and after its downdate."""
    for value in list(problem.domain(x)) if len(x) < problem.depth else ():
        if problem.holds(x, value):
            before = state(problem)
            problem.update(x, value)
            yield from undone_updates(problem, (*x, value))
            problem.downdate(x, value)
            yield before, state(problem)


@pytest.mark.parametrize("name", PROBLEMS)
def test_downdate_puts_back_exactly_the_state_before_update(name):
    problem = copy.deepcopy(PROBLEMS[name])
    assert type(problem).downdate is not Problem.downdate
    problem.initialize()
    pairs = list(itertools.islice(undone_updates(problem, ()), 50 if name == "sudoku that looks ahead" else 200))
    assert len(pairs) > 5
    assert all(before == after for before, after in pairs)
