"""NuCS: a constraint solver compiled with numba. Where it ships a model, that model is used."""

from nucs.examples.langford.langford_problem import LangfordProblem
from nucs.examples.queens.queens_problem import QueensProblem
from nucs.heuristics.heuristics import DOM_HEURISTIC_MAX_VALUE, VAR_HEURISTIC_SMALLEST_DOMAIN
from nucs.problems.circuit_problem import CircuitProblem
from nucs.problems.problem import Problem
from nucs.propagators.propagators import ALG_ALLDIFFERENT, ALG_MAX_EQ, ALG_MEMBER, ALG_NEQ
from nucs.solvers.backtrack_solver import BacktrackSolver

from benchmarks.peers.rules import color_ranges, follow, knight_moves, units


def count_queens(n):
    return _count(BacktrackSolver(QueensProblem(n), log_level="ERROR"))


def count_langford(n):
    return _count(_solver(LangfordProblem(2, n), dom_heuristic=DOM_HEURISTIC_MAX_VALUE))


def count_sudoku(rows):
    return _count(_sudoku(rows))


def solve_sudoku(rows):
    return next(_sudoku(rows).solve()).reshape(len(rows), -1).tolist()


def color(graph):
    ranges = color_ranges(graph)
    number = {node: index for index, node in enumerate(ranges)}
    highest = len(number)
    problem = Problem([*ranges.values(), (0, len(graph))])
    for one, other in graph.edges:
        problem.add_propagator(ALG_NEQ, [number[one], number[other]])
    problem.add_propagator(ALG_MAX_EQ, range(highest + 1))
    return dict(zip(number, _solver(problem, decision_variables=range(highest)).minimize(highest).tolist()))


def count_tours(n):
    return _count(_tour(n))


def solve_tour(n):
    return follow(next(_tour(n).solve()).tolist())


def _sudoku(rows):
    n = len(rows)
    problem = Problem([(clue or 1, clue or n) for row in rows for clue in row])
    for unit in units(n):
        problem.add_propagator(ALG_ALLDIFFERENT, [row * n + column for row, column in unit])
    return _solver(problem)


def _tour(n):
    problem = CircuitProblem(n * n)
    for variable, moves in enumerate(knight_moves(n) * 2):  # the successors, then the predecessors
        problem.add_propagator(ALG_MEMBER, [variable], sorted(moves))
    return _solver(problem)


def _solver(problem, **settings):
    return BacktrackSolver(problem, var_heuristic=VAR_HEURISTIC_SMALLEST_DOMAIN, log_level="ERROR", **settings)


def _count(solver):
    return sum(1 for _ in solver.solve())
