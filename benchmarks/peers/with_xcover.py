"""xcover: dancing cells, compiled with numba."""

import math

from xcover import covers

from benchmarks.peers.rules import langford_cover


def count_covers(options, primary, secondary):
    return sum(1 for _ in covers(options, primary, secondary))


def solve_cover(options, primary, secondary):
    return next(covers(options, primary, secondary))


def count_queens(n):
    options = [[f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c}"] for r in range(n) for c in range(n)]
    lines = [f"{kind}{i}" for i in sorted(range(n), key=lambda i: abs(2 * i - n + 1)) for kind in "rc"]
    return count_covers(options, lines, sorted({item for option in options for item in option[2:]}))


def count_langford(n):
    return count_covers(*langford_cover(n))


def count_sudoku(rows):
    return count_covers(*_sudoku(rows))


def solve_sudoku(rows):
    options, primary, secondary = _sudoku(rows)
    solved = [list(row) for row in rows]
    for index in solve_cover(options, primary, secondary):
        (_, row, column), (_, _, digit), *_ = options[index]
        solved[row][column] = digit
    return solved


def _sudoku(rows):
    """Leave out what the clues settle, as Knuth does."""
    n = len(rows)
    side = math.isqrt(n)

    def option(r, c, digit):
        return [("cell", r, c), ("row", r, digit), ("column", c, digit), ("box", r // side * side + c // side, digit)]

    cells = [(r, c) for r in range(n) for c in range(n)]
    settled = {item for r, c in cells if rows[r][c] for item in option(r, c, rows[r][c])}
    options = [option(r, c, digit) for r, c in cells if not rows[r][c] for digit in range(1, n + 1)]
    options = [option for option in options if settled.isdisjoint(option)]
    return options, list(dict.fromkeys(item for option in options for item in option)), []
