"""Shade cells so that each row and column has the given runs, in order, with gaps between them."""

import backtrack
from problems.model import Model

ROWS = [[2], [4], [6], [8], [10], [1, 1], [1, 2, 1], [1, 2, 1, 1], [1, 2, 1], [8]]
COLUMNS = [[1], [7], [3, 1], [4, 4], [5, 4], [5, 1], [4, 1, 1], [3, 1], [7], [1]]


def lines(runs, length):
    """Yield each line of this length that has the runs."""
    if not runs:
        yield "." * length
        return
    for gap in range(length - sum(runs) - len(runs) + 2):
        head = ("." * gap + "#" * runs[0] + ".")[:length]
        yield from (head + tail for tail in lines(runs[1:], length - len(head)))


def nonogram(rows: list = ROWS, columns: list = COLUMNS) -> Model:
    """Shade a grid by the runs of its rows and columns."""
    model = Model()
    grid = model.variables("picture", (len(rows), len(columns)), ".#")
    for cells, runs in zip([*grid, *zip(*grid)], rows + columns):
        model.allowed(cells, lines(runs, len(cells)))
    return model


if __name__ == "__main__":
    model = nonogram()
    print(model.render(backtrack.first(model)))
