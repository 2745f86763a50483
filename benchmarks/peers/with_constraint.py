"""python-constraint2, with its default solver."""

from constraint import AllDifferentConstraint, Problem

from benchmarks.peers.rules import units


def count_queens(n):
    problem = Problem()
    problem.addVariables(range(n), range(n))
    for lower in range(n):
        for upper in range(lower):
            problem.addConstraint(lambda a, b, gap=lower - upper: a != b and abs(a - b) != gap, (upper, lower))
    return len(problem.getSolutions())


def count_langford(n):
    problem = Problem()
    for k in range(1, n + 1):
        problem.addVariable(k, [(1 | 2 << k) << slot for slot in range(2 * n - k - 1)])
        for smaller in range(1, k):
            problem.addConstraint(lambda a, b: not a & b, (smaller, k))
    return len(problem.getSolutions())


def count_sudoku(rows):
    return len(_sudoku(rows).getSolutions())


def solve_sudoku(rows):
    digits = _sudoku(rows).getSolution()
    return [[digits[row, column] for column in range(len(rows))] for row in range(len(rows))]


def _sudoku(rows):
    problem = Problem()
    for row, clues in enumerate(rows):
        for column, clue in enumerate(clues):
            problem.addVariable((row, column), [clue] if clue else range(1, len(rows) + 1))
    for unit in units(len(rows)):
        problem.addConstraint(AllDifferentConstraint(), unit)
    return problem
