"""The board that all the queens plugins share."""

import functools
from collections.abc import Iterable

from problems.chess.pictures import QUEEN, pieces_svg, pieces_text
from problems.chess.squares import Square, read_square, square_namer


class Board:
    """An n×n board with queens on some of its squares, each a (row, column) pair or a name such as "b4"."""

    def __init__(self, n: int, queens: Iterable[Square | str] = ()) -> None:
        self.n = n
        self.queens = tuple(read_square(queen, n, n) for queen in queens)

    def collides(self, row: int, column: int) -> bool:
        """Tell whether a queen on this square would share a row, a column or a diagonal with one on the board."""
        return any(line in self._holders for line in _lines(*read_square((row, column), self.n, self.n)))

    def require_peace(self) -> None:
        """Refuse the position if two of its queens attack each other."""
        for queen in self.queens:
            for line in _lines(*queen):
                if (other := self._holders[line]) != queen:
                    name = square_namer(self.n, self.n)
                    raise ValueError(f"the queens on {name(*queen)} and {name(*other)} attack each other")

    @functools.cached_property
    def _holders(self) -> dict[int, Square]:
        return {line: queen for queen in self.queens for line in _lines(*queen)}

    def __repr__(self) -> str:
        return f"Board({self.n}, {self.queens})"

    def __str__(self) -> str:
        return pieces_text(self.n, self.queens)

    def _repr_svg_(self) -> str:
        return pieces_svg(self.n, QUEEN, self.queens)


def _lines(row: int, column: int) -> tuple[int, ...]:
    """Number the four lines through a square. The remainder modulo 4 is the direction."""
    return 4 * row, 4 * column + 1, 4 * (row + column) + 2, 4 * (row - column) + 3
