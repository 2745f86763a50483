"""The shape of an n×n sudoku, as tables.

A *choice* is a digit in a cell: the number cell × n + digit − 1. A *unit* is a row, a column or a box. A *need* is
what exactly one of n choices must meet: that a cell has a digit, or that a unit has a certain digit. The needs of the
cells come first, and have the cells' numbers.
"""

import functools
import math
from array import array
from collections import defaultdict
from typing import NamedTuple

BOX_HEIGHT = {
    n: height for n in range(4, 26) for height in range(2, math.isqrt(n) + 1) if n % height == 0
}  # fmt: skip
"""For each possible n, the rows of a box. Boxes are as square as can be, and no higher than wide."""


class Geometry(NamedTuple):
    units: list[tuple[int, int, int]]
    """For each cell, the need for the digit 1 in its row, column and box. The other digits' needs follow."""
    spots: list[tuple[int, int, int]]
    """For each cell, the bit that stands for it in its row, column and box."""
    choices: "array[int]"
    """The choices that meet a need, from index need × n on."""
    meets: "array[int]"
    """The four needs that a choice meets, from index choice × 4 on: need × 32 + the choice's place among its n."""
    crossings: list[tuple[int, int, int, int]]
    """Where a row or column crosses a box: the line, its spots outside the box, the box, its spots off the line."""


@functools.cache
def geometry(n: int) -> Geometry:
    height = BOX_HEIGHT[n]
    width = n // height
    shape = Geometry([], [], array("q", [0]) * (4 * n**3), array("q"), [])
    shared: defaultdict[tuple[int, int], list[int]] = defaultdict(lambda: [(1 << n) - 1] * 2)
    for cell in range(n * n):
        row, column = divmod(cell, n)
        box = row // height * height + column // width
        units = (n + row) * n, (2 * n + column) * n, (3 * n + box) * n
        places = column, row, row % height * width + column % width
        shape.units.append(units)
        shape.spots.append((1 << places[0], 1 << places[1], 1 << places[2]))
        for digit in range(n):
            for need, place in (cell, digit), *((unit + digit, place) for unit, place in zip(units, places)):
                shape.choices[need * n + place] = cell * n + digit
                shape.meets.append(need << 5 | place)
        for line, place in zip(units[:2], places):
            shared[line, units[2]][0] ^= 1 << place
            shared[line, units[2]][1] ^= 1 << places[2]
    shape.crossings.extend((line, off_box, box, off_line) for (line, box), (off_box, off_line) in shared.items())
    return shape
