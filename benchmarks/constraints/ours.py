"""The puzzles as `Model`s, stated plainly."""

import itertools

from benchmarks.constraints.data import HEXAGON
from problems.model import Model


def magic_square(n):
    model = Model()
    rows = model.variables("cells", (n, n), range(1, n * n + 1))
    model.all_different(cell for row in rows for cell in row)
    diagonals = [rows[i][i] for i in range(n)], [rows[i][n - 1 - i] for i in range(n)]
    for line in *rows, *zip(*rows), *diagonals:
        model.require(sum(line) == n * (n * n + 1) // 2)
    return model


def costas(n):
    model = Model()
    dots = model.variables("dots", n, range(n))
    model.all_different(dots)
    for gap in range(1, n - 1):
        model.all_different(b - a for a, b in zip(dots, dots[gap:]))
    return model


def queens(n):
    model = Model()
    columns = model.variables("columns", n, range(n))
    for slope in -1, 0, 1:
        model.all_different(column + slope * row for row, column in enumerate(columns))
    return model


def latin_square(n):
    model = Model()
    rows = model.variables("cells", (n, n), range(n))
    for line in *rows, *zip(*rows):
        model.all_different(line)
    return model


def quasigroup(n):
    model = Model()
    rows = model.variables("products", (n, n), range(n))
    cells = [cell for row in rows for cell in row]
    for line in *rows, *zip(*rows):
        model.all_different(line)
    for a in range(n):
        model.require(rows[a][a] == a, rows[a][n - 1] >= a - 1)
    for a, b in itertools.permutations(range(n), 2):
        model.require(model.element(cells, n * rows[a][b] + rows[b][a]) == a)
    return model


def golomb(n):
    model = Model()
    marks = model.variables("marks", n, range(n * n + 1))
    model.require(marks[0] == 0, *(a < b for a, b in itertools.pairwise(marks)))
    model.all_different(b - a for a, b in itertools.combinations(marks, 2))
    model.require(marks[1] - marks[0] < marks[-1] - marks[-2])
    model.score(marks[-1])
    return model


def all_interval(n):
    model = Model()
    notes = model.variables("notes", n, range(n))
    model.all_different(notes)
    model.all_different(abs(a - b) for a, b in itertools.pairwise(notes))
    return model


def magic_sequence(n):
    model = Model()
    counts = model.variables("counts", n, range(n))
    for value, count in enumerate(counts):
        model.require(count == sum(it == value for it in counts))
    model.require(sum(counts) == n, sum(value * count for value, count in enumerate(counts)) == n)
    return model


def magic_hexagon(n):
    model = Model()
    cells = model.variables("cells", n, range(1, n + 1))
    model.all_different(cells)
    for line in HEXAGON:
        model.require(sum(cells[place] for place in line) == 38)
    return model


def langford(n):
    model = Model()
    firsts = model.variables("firsts", n, range(2 * n))
    seconds = [first + number + 1 for number, first in enumerate(firsts, 1)]
    model.require(*(second < 2 * n for second in seconds))
    model.all_different(firsts + seconds)
    return model
