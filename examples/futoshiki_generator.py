"""Make a futoshiki that has exactly one solution: a Latin square, of which only some < and > signs are shown."""

import itertools
import random

import backtrack
from problems.model import Model


def futoshiki(n: int = 5, signs: list = ()) -> Model:
    """Fill a square so that no row or column repeats a number. Each sign is a smaller and a greater cell."""
    model = Model()
    grid = model.variables("grid", (n, n), range(1, n + 1))
    for line in *grid, *zip(*grid):
        model.all_different(line)
    for (row, column), (other_row, other_column) in signs:
        model.require(grid[row][column] < grid[other_row][other_column])
    return model


def is_unique(n: int, signs: list) -> bool:
    return backtrack.count(futoshiki(n, signs), limit=2) == 1


def generate(n: int, seed: int) -> list:
    """Return the signs of a puzzle that needs every one of them."""
    chance, empty = random.Random(seed), futoshiki(n)
    cells = itertools.product(range(n), repeat=2)
    neighbours = [(a, b) for a, b in itertools.combinations(cells, 2) if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1]
    while True:
        grid = empty.decode(backtrack.solve(empty, seed=chance.randrange(10**9)))["grid"]
        signs = [(a, b) if grid[a[0]][a[1]] < grid[b[0]][b[1]] else (b, a) for a, b in neighbours]
        if is_unique(n, signs):  # even all the signs do not pin down every square
            break
    for sign in chance.sample(signs, len(signs)):
        fewer = [other for other in signs if other != sign]
        if is_unique(n, fewer):
            signs = fewer
    return signs


def picture(n, signs):
    canvas = [[" " if row % 2 or column % 2 else "□" for column in range(2 * n - 1)] for row in range(2 * n - 1)]
    for small, great in signs:
        marks = "<>" if small[0] == great[0] else "^v"
        canvas[small[0] + great[0]][small[1] + great[1]] = marks[small > great]
    return "\n".join(" ".join(line).rstrip() for line in canvas)


if __name__ == "__main__":
    signs = generate(5, seed=1)
    model = futoshiki(5, signs)
    print(picture(5, signs), model.render(backtrack.first(model)), sep="\n\n")
