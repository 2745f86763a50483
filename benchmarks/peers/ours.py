"""This library, with default settings unless a task's name says otherwise. So it merges states where that pays."""

import backtrack
from problems.coloring import Coloring
from problems.exact_cover import ExactCover
from problems.knight import KnightsTour
from problems.langford import Langford
from problems.queens import BitmaskQueens, NaiveQueens, Queens
from problems.sudoku import Sudoku


def count_queens(n):
    return backtrack.count(Queens(n))


def count_queens_naive(n):
    return backtrack.count(NaiveQueens(n))


def count_queens_bitmask(n):
    return backtrack.count(BitmaskQueens(n))


def count_queens_interpreted(n):
    return backtrack.count(Queens(n), engine="python", workers=1)


def count_langford(n):
    return backtrack.count(Langford(n))


def count_sudoku(rows):
    return backtrack.count(Sudoku(rows))


def solve_sudoku(rows):
    return _solved(Sudoku(rows))


def count_covers(options, primary, secondary):
    return backtrack.count(ExactCover(options, primary, secondary))


def solve_cover(options, primary, secondary):
    return _solved(ExactCover(options, primary, secondary))


def color(graph):
    problem = Coloring(graph)
    return problem.decode(backtrack.minimize(problem).solution)


def count_tours(n):
    return backtrack.count(KnightsTour(n, closed=True))


def solve_tour(n):
    return [row * n + column for row, column in _solved(KnightsTour(n, closed=True))]


def _solved(problem):
    return problem.decode(backtrack.solve(problem))
