"""The work of the rows. Each function returns a list of cases: the arguments of one call each."""

import math
import random

from benchmarks.harness import DATA

DIMACS = {"myciel3": 4, "myciel4": 5, "queen5_5": 5, "queen6_6": 7, "games120": 9, "jean": 10, "anna": 11, "homer": 13}
"""The published chromatic numbers."""


def sudoku_file(name):
    from problems.sudoku import Sudoku

    return [([list(row) for row in sudoku.grid],) for sudoku in Sudoku.parse((DATA / "sudoku" / name).read_text())]


def random_sudokus(n, share, how_many):
    """Shuffle a patterned grid, and keep about `share` of its cells as clues."""
    chance, side = random.Random(n), math.isqrt(n)

    def lines():
        return [band * side + i for band in chance.sample(range(side), side) for i in chance.sample(range(side), side)]

    cases = []
    for _ in range(how_many):
        rows, columns, digits = lines(), lines(), chance.sample(range(1, n + 1), n)
        full = [[digits[(row * side + row // side + column) % n] for column in columns] for row in rows]
        cases.append(([[digit if chance.random() < share else 0 for digit in row] for row in full],))
    return cases


def dlx_file(name):
    from problems.exact_cover import ExactCover

    return [_plain(problem) for problem in ExactCover.parse((DATA / "dlx" / name).read_text())]


def pentominoes(rows, columns):
    from examples.pentominoes import Pentominoes

    return [_plain(Pentominoes.box(rows, columns))]


def dominoes(n):
    cells = [(row, column) for row in range(n) for column in range(n)]
    across = [[(row, column), (row, column + 1)] for row, column in cells if column + 1 < n]
    return [(across + [[one[::-1], other[::-1]] for one, other in across], cells, [])]


def dimacs_files():
    import networkx as nx

    from problems.coloring import Coloring

    return [(nx.Graph(Coloring.parse((DATA / "dimacs" / f"{name}.col").read_text())[0].graph),) for name in DIMACS]


def graph(generator, *arguments, **settings):
    import networkx as nx

    return [(getattr(nx, generator)(*arguments, **settings),)]


def map_of_towns(n):
    """Scatter n points, and join each to those near it: about eight."""
    import networkx as nx

    chance, towns, squares = random.Random(n), nx.empty_graph(n), {}
    side = math.sqrt(n * math.pi / 8)
    for town in range(n):
        spot = complex(chance.random(), chance.random()) * side
        row, column = int(spot.real), int(spot.imag)
        near = (it for i in (-1, 0, 1) for j in (-1, 0, 1) for it in squares.get((row + i, column + j), ()))
        towns.add_edges_from((town, other) for other, place in near if abs(place - spot) < 1)
        squares.setdefault((row, column), []).append((town, spot))
    return [(towns,)]


def _plain(problem):
    return [list(option) for option in problem.options], list(problem.primary), list(problem.secondary)
