"""Sizes and squares, as people write them. Rows and columns count from 0, from the top left."""

import operator
import re
from collections.abc import Sequence
from string import ascii_lowercase as FILES
from typing import Any

import attrs

Square = tuple[int, int]
"""A row and a column."""


def whole(name: str, value: Any, least: int, most: int) -> int:
    """Return the parameter `name` as an int, or refuse it."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or not least <= value <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
    return operator.index(value)


def size(name: str, default: Any, least: int, most: int, help: str, examples: Sequence[int]) -> Any:
    """Return an attrs field for a side of the board."""
    return attrs.field(
        default=default,
        converter=lambda value: whole(name, value, least, most),
        metadata={"help": help, "examples": list(examples)},
    )


def read_square(written: Any, rows: int, columns: int) -> Square:
    """Return the square that a (row, column) pair or a name such as "b4" stands for."""
    if isinstance(written, str):
        match = re.fullmatch(r"([a-z])([0-9]{1,9})", written.strip().lower())
        square = match and (rows - int(match[2]), FILES.index(match[1]))
    else:
        try:
            row, column = map(operator.index, written)
            square = row, column
        except (TypeError, ValueError):
            square = None
    if not square:
        raise ValueError(f"{written!r} is no square: write a name such as b4, or a (row, column) pair")
    if not (0 <= square[0] < rows and 0 <= square[1] < columns):
        raise ValueError(f"{written if isinstance(written, str) else square} lies off the {rows}×{columns} board")
    return square


def square_name(square: Square, rows: int, columns: int) -> str:
    """Return a square in chess notation, or as a pair on a board with more columns than there are letters."""
    row, column = square
    return f"{FILES[column]}{rows - row}" if columns <= len(FILES) else f"({row},{column})"
