"""The original constraint solver of OR-Tools."""

from ortools.constraint_solver.pywrapcp import Solver

from benchmarks.peers.rules import color_ranges, follow, holders, knight_moves, units


def count_queens(n):
    solver = Solver("queens")
    queens = [solver.IntVar(0, n - 1) for _ in range(n)]
    for slope in -1, 0, 1:
        solver.Add(solver.AllDifferent([queen + slope * row for row, queen in enumerate(queens)]))
    return _count(solver, queens, Solver.CHOOSE_FIRST_UNBOUND)


def count_langford(n):
    solver = Solver("langford")
    slots = {k: solver.IntVar(0, 2 * n - k - 2) for k in range(n, 0, -1)}
    solver.Add(solver.AllDifferent([*slots.values(), *(slot + (k + 1) for k, slot in slots.items())]))
    return _count(solver, list(slots.values()))


def count_sudoku(rows):
    return _count(*_sudoku(rows))


def solve_sudoku(rows):
    digits = _solve(*_sudoku(rows))
    return [digits[start : start + len(rows)] for start in range(0, len(digits), len(rows))]


def count_covers(options, primary, secondary):
    return _count(*_cover(options, primary, secondary), value=Solver.ASSIGN_MAX_VALUE)


def solve_cover(options, primary, secondary):
    taken = _solve(*_cover(options, primary, secondary), value=Solver.ASSIGN_MAX_VALUE)
    return [index for index in range(len(options)) if taken[index]]


def color(graph):
    solver = Solver("coloring")
    colors = {node: solver.IntVar(*ends) for node, ends in color_ranges(graph).items()}
    for one, other in graph.edges:
        solver.Add(colors[one] != colors[other])
    variables = list(colors.values())
    solver.NewSearch(_phase(solver, variables), [solver.Minimize(solver.Max(variables).Var(), 1)])
    while solver.NextSolution():
        best = {node: variable.Value() for node, variable in colors.items()}
    return best


def count_tours(n):
    return _count(*_tour(n))


def solve_tour(n):
    return follow(_solve(*_tour(n)))


def _sudoku(rows):
    n = len(rows)
    solver = Solver("sudoku")
    cells = [solver.IntVar(clue or 1, clue or n) for row in rows for clue in row]
    for unit in units(n):
        solver.Add(solver.AllDifferent([cells[row * n + column] for row, column in unit]))
    return solver, cells


def _cover(options, primary, secondary):
    solver = Solver("cover")
    taken = [solver.BoolVar() for _ in options]
    indices = holders(options)
    for item in primary:
        solver.Add(solver.SumEquality([taken[index] for index in indices[item]], 1))
    for item in secondary:
        solver.Add(solver.SumLessOrEqual([taken[index] for index in indices[item]], 1))
    return solver, taken


def _tour(n):
    solver = Solver("tour")
    successors = [solver.IntVar(moves) for moves in knight_moves(n)]
    solver.Add(solver.Circuit(successors))
    return solver, successors


def _phase(solver, variables, order=Solver.CHOOSE_MIN_SIZE_LOWEST_MIN, value=Solver.ASSIGN_MIN_VALUE):
    return solver.Phase(variables, order, value)


def _count(solver, variables, *order, **value):
    solver.NewSearch(_phase(solver, variables, *order, **value))
    return sum(iter(solver.NextSolution, False))


def _solve(solver, variables, **value):
    solver.NewSearch(_phase(solver, variables, **value))
    solver.NextSolution()
    return [variable.Value() for variable in variables]
