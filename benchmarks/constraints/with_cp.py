"""The puzzles for the original constraint solver of OR-Tools. Each returns the count or the optimum.

Each has the fastest of the variable orders and the strengths of all-different that were tried.
"""

import itertools

from ortools.constraint_solver.pywrapcp import Solver

from benchmarks.constraints.data import HEXAGON

BY_VALUES, BY_BOUNDS = False, True
"""The two strengths of all-different."""


def magic_square(n):
    solver = Solver("magic square")
    rows = _grid(solver, n, 1, n * n)
    cells = [cell for row in rows for cell in row]
    solver.Add(solver.AllDifferent(cells, BY_VALUES))
    diagonals = [rows[i][i] for i in range(n)], [rows[i][n - 1 - i] for i in range(n)]
    for line in *rows, *zip(*rows), *diagonals:
        solver.Add(solver.SumEquality(line, n * (n * n + 1) // 2))
    return _count(solver, [*diagonals[0], *diagonals[1], *cells], Solver.CHOOSE_MIN_SIZE, Solver.SPLIT_LOWER_HALF)


def costas(n):
    solver = Solver("costas")
    dots = [solver.IntVar(0, n - 1) for _ in range(n)]
    solver.Add(solver.AllDifferent(dots, BY_VALUES))
    for gap in range(1, n - 1):
        solver.Add(solver.AllDifferent([(b - a).Var() for a, b in zip(dots, dots[gap:])], BY_VALUES))
    return _count(solver, dots, Solver.CHOOSE_FIRST_UNBOUND)


def queens(n):
    solver = Solver("queens")
    columns = [solver.IntVar(0, n - 1) for _ in range(n)]
    for slope in -1, 0, 1:
        solver.Add(solver.AllDifferent([column + slope * row for row, column in enumerate(columns)], BY_VALUES))
    return _count(solver, columns)


def latin_square(n):
    solver = Solver("latin square")
    rows = _grid(solver, n, 0, n - 1)
    for line in *rows, *zip(*rows):
        solver.Add(solver.AllDifferent(line, BY_VALUES))
    return _count(solver, [cell for row in rows for cell in row], Solver.CHOOSE_FIRST_UNBOUND)


def quasigroup(n):
    solver = Solver("quasigroup")
    rows = _grid(solver, n, 0, n - 1)
    cells = [cell for row in rows for cell in row]
    for line in *rows, *zip(*rows):
        solver.Add(solver.AllDifferent(line, BY_VALUES))
    for a in range(n):
        solver.Add(rows[a][a] == a)
        solver.Add(rows[a][n - 1] >= a - 1)
    pairs = [(x, y, n * x + y) for x, y in itertools.product(range(n), repeat=2)]
    for a, b in itertools.permutations(range(n), 2):
        index = solver.IntVar(0, n * n - 1)
        solver.Add(solver.AllowedAssignments([rows[a][b], rows[b][a], index], pairs))
        solver.Add(solver.Element(cells, index) == a)
    return _count(solver, cells, Solver.CHOOSE_MIN_SIZE)


def golomb(n):
    solver = Solver("golomb")
    marks = [solver.IntVar(0, n * n if i else 0) for i in range(n)]
    gaps = {(i, j): (marks[j] - marks[i]).Var() for i, j in itertools.combinations(range(n), 2)}
    for (i, j), gap in gaps.items():
        solver.Add(gap >= (j - i) * (j - i + 1) // 2)
    solver.Add(solver.AllDifferent(list(gaps.values()), BY_BOUNDS))
    solver.Add(gaps[0, 1] < gaps[n - 2, n - 1])
    best = solver.LastSolutionCollector()
    best.Add(marks[-1])
    solver.Solve(
        solver.Phase(marks, Solver.CHOOSE_FIRST_UNBOUND, Solver.SPLIT_LOWER_HALF), [best, solver.Minimize(marks[-1], 1)]
    )
    return best.Value(0, marks[-1])


def all_interval(n):
    solver = Solver("all interval")
    notes = [solver.IntVar(0, n - 1) for _ in range(n)]
    steps = [solver.IntVar(1, n - 1) for _ in range(n - 1)]
    rows = [(a, b, abs(a - b)) for a, b in itertools.permutations(range(n), 2)]
    for triple in zip(notes, notes[1:], steps):
        solver.Add(solver.AllowedAssignments(triple, rows))
    solver.Add(solver.AllDifferent(notes, BY_BOUNDS))
    solver.Add(solver.AllDifferent(steps, BY_BOUNDS))
    return _count(solver, notes)


def magic_sequence(n):
    solver = Solver("magic sequence")
    counts = [solver.IntVar(0, n - 1) for _ in range(n)]
    solver.Add(solver.Distribute(counts, counts))
    solver.Add(solver.SumEquality(counts, n))
    solver.Add(solver.ScalProdEquality(counts, list(range(n)), n))
    return _count(solver, counts)


def magic_hexagon(n):
    solver = Solver("magic hexagon")
    cells = [solver.IntVar(1, n) for _ in range(n)]
    solver.Add(solver.AllDifferent(cells, BY_VALUES))
    for line in HEXAGON:
        solver.Add(solver.SumEquality([cells[place] for place in line], 38))
    return _count(solver, cells, Solver.CHOOSE_MIN_SIZE, Solver.SPLIT_LOWER_HALF)


def langford(n):
    solver = Solver("langford")
    firsts = {number: solver.IntVar(0, 2 * n - number - 2) for number in range(n, 0, -1)}
    places = [*firsts.values(), *((first + (number + 1)).Var() for number, first in firsts.items())]
    holders = [solver.IntVar(0, 2 * n - 1) for _ in places]
    solver.Add(solver.InversePermutationConstraint(places, holders))
    return _count(solver, places + holders)


def _grid(solver, n, low, high):
    return [[solver.IntVar(low, high) for _ in range(n)] for _ in range(n)]


def _count(solver, variables, order=Solver.CHOOSE_MIN_SIZE_LOWEST_MIN, value=Solver.ASSIGN_MIN_VALUE):
    collector = solver.AllSolutionCollector()  # it is given no variables, so it only counts
    solver.Solve(solver.Phase(variables, order, value), collector)
    return collector.SolutionCount()
