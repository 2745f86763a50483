"""The board that all the queens plugins share."""

import functools
import itertools
import operator
from collections.abc import Callable, Iterable

from problems.common.chess.pictures import QUEEN, pieces_svg, pieces_text
from problems.common.chess.squares import Square, read_square, square_namer

_LINES: tuple[Callable[[int, int], int], ...] = (
    lambda row, _: row,
    lambda _, column: column,
    operator.add,
    operator.sub,
)
"""For each of the four directions, the number of the line through a row and a column."""


class Attack(ValueError):
    """Two queens attack each other."""

    row = 0
    """The row of the lower one."""


class Board:
    """An n×n board with queens on some of its squares, each a (row, column) pair or a name such as "b4"."""

    def __init__(self, n: int, queens: Iterable[Square | str] = ()) -> None:
        self.n = n
        self.queens = tuple(read_square(queen, n, n) for queen in queens)

    def collides(self, row: int, column: int) -> bool:
        """Tell whether a queen on this square would share a row, a column or a diagonal with one on the board."""
        row, column = read_square((row, column), self.n, self.n)
        return any(line(row, column) in taken for line, taken in zip(_LINES, self._taken))

    def require_peace(self) -> None:
        """Refuse the position if two of its queens attack each other."""
        for line in _LINES:
            holders = dict(zip(itertools.starmap(line, self.queens), self.queens))
            if len(holders) == len(self.queens):
                continue
            for queen in self.queens:
                if (other := holders[line(*queen)]) != queen:
                    name = square_namer(self.n, self.n)
                    attack = Attack(f"the queens on {name(*queen)} and {name(*other)} attack each other")
                    attack.row = max(queen, other)[0]
                    raise attack

    @functools.cached_property
    def _taken(self) -> list[set[int]]:
        return [set(itertools.starmap(line, self.queens)) for line in _LINES]

    def __repr__(self) -> str:
        return f"Board({self.n}, {self.queens})"

    def __str__(self) -> str:
        return pieces_text(self.n, self.queens)

    def _repr_svg_(self) -> str:
        return pieces_svg(self.n, QUEEN, self.queens)
