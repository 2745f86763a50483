"""CP-SAT, the clause-learning solver of OR-Tools."""

from ortools.sat.python.cp_model import CpModel, CpSolver, CpSolverSolutionCallback

from benchmarks.peers.rules import color_ranges, follow, holders, knight_moves, langford_cover, units


def count_queens(n):
    model = CpModel()
    queens = [model.new_int_var(0, n - 1, "") for _ in range(n)]
    for slope in -1, 0, 1:
        model.add_all_different(queen + slope * row for row, queen in enumerate(queens))
    return _count(model)


def count_langford(n):
    return count_covers(*langford_cover(n))


def count_sudoku(rows):
    return _count(_sudoku(rows)[0])


def solve_sudoku(rows):
    model, cells = _sudoku(rows)
    solver = _solved(model)
    return [[solver.value(cell) for cell in row] for row in cells]


def count_covers(options, primary, secondary):
    return _count(_cover(options, primary, secondary)[0])


def solve_cover(options, primary, secondary):
    model, taken = _cover(options, primary, secondary)
    solver = _solved(model)
    return [index for index in range(len(options)) if solver.value(taken[index])]


def color(graph):
    model = CpModel()
    colors = {node: model.new_int_var(*ends, "") for node, ends in color_ranges(graph).items()}
    for one, other in graph.edges:
        model.add(colors[one] != colors[other])
    highest = model.new_int_var(0, len(graph), "")
    model.add_max_equality(highest, colors.values())
    model.minimize(highest)
    solver = _solved(model)
    return {node: solver.value(variable) for node, variable in colors.items()}


def count_tours(n):
    return _count(_tour(n)[0])


def solve_tour(n):
    model, arcs = _tour(n)
    solver = _solved(model)
    return follow({square: successor for square, successor, taken in arcs if solver.value(taken)})


def _sudoku(rows):
    model = CpModel()
    cells = [[model.new_int_var(clue or 1, clue or len(rows), "") for clue in row] for row in rows]
    for unit in units(len(rows)):
        model.add_all_different(cells[row][column] for row, column in unit)
    return model, cells


def _cover(options, primary, secondary):
    model = CpModel()
    taken = [model.new_bool_var("") for _ in options]
    indices = holders(options)
    for item in primary:
        model.add_exactly_one(taken[index] for index in indices[item])
    for item in secondary:
        model.add_at_most_one(taken[index] for index in indices[item])
    return model, taken


def _tour(n):
    model = CpModel()
    arcs = [(square, move, model.new_bool_var("")) for square, moves in enumerate(knight_moves(n)) for move in moves]
    model.add_circuit(arcs)
    return model, arcs


class _Counter(CpSolverSolutionCallback):
    solutions = 0

    def on_solution_callback(self):
        self.solutions += 1


def _solved(model, counter=None):
    solver = CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.enumerate_all_solutions = counter is not None
    solver.solve(model, counter)
    return solver


def _count(model):
    counter = _Counter()
    _solved(model, counter)
    return counter.solutions
