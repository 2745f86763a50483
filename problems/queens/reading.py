"""Given queens, from a parameter or from a file."""

import re
from collections.abc import Iterable
from typing import Any

from problems.chess.parameters import Square
from problems.queens.board import Board


def read_given(written: Any, n: int) -> tuple[Square, ...]:
    """Return the squares of "b4,d5", or of a collection of squares, if queens can stand on them all."""
    if isinstance(written, str):
        written = re.findall(r"[^\s,;]+", written)
    if not isinstance(written, Iterable):
        raise ValueError(f"given must be squares, such as b4,d5 or [(4, 1), (3, 3)], not {written!r}")
    board = Board(n, written)
    board.require_peace()
    return tuple(sorted(set(board.queens)))


def read_positions(text: str) -> list[tuple[int, list[Square]]]:
    """Return the side and the queens of each board in a file."""
    raise NotImplementedError
