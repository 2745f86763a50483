"""The knight's moves as tables, with one byte for each square: bit j is set if jump j is possible from there."""

import functools

JUMPS = ((-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1))
"""Jump 7 − j undoes jump j."""


def exits(rows: int, columns: int) -> bytearray:
    """Return the jumps that stay on the board."""
    across = bytes(_staying(column, columns, 1) for column in range(columns))
    line = functools.cache(lambda down: bytes(down & jumps for jumps in across))
    return bytearray().join(line(_staying(row, rows, 0)) for row in range(rows))


def inner_exits(rows: int, columns: int) -> bytearray:
    """Return the jumps from one inner line to the other, on a board with a side of 4."""
    if rows == 4:
        return bytearray(columns) + exits(2, columns) + bytearray(columns)
    strip = exits(rows, 2)
    table = bytearray(4 * rows)
    table[1::4], table[2::4] = strip[0::2], strip[1::2]
    return table


def chequered(rows: int, columns: int, corner: int, other: int) -> bytearray:
    """Return a table with `corner` on the squares of the top left corner's colour, and `other` on the rest."""
    stripe = bytes([corner, other]) * (columns // 2 + 1)
    return bytearray().join(stripe[row % 2 :][:columns] for row in range(rows))


def _staying(place: int, size: int, axis: int) -> int:
    if 2 <= place < size - 2:
        return 0b11111111
    return sum(1 << j for j, jump in enumerate(JUMPS) if 0 <= place + jump[axis] < size)
