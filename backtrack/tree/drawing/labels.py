"""Text and boards, with the room that each takes."""

import functools

from rich.cells import cell_len

from backtrack.output.palette import BLUE, INK, PAPER
from backtrack.output.text import shown
from backtrack.tree.boards import BoardReader, Rows
from backtrack.tree.drawing.scene import FONT_SIZE, LEADING, Board, Square, Text

_LETTER = 0.62
"""The width of a letter in a fixed-width font, in font sizes."""
_LONGEST_LINE = 2000  # Graphviz cannot read a line of 16,384 bytes
_LIGHT, _DARK = "#f7f5f0", "#ddd8cc"


@functools.lru_cache(maxsize=1024)
def text(words: str, size: float = FONT_SIZE) -> Text:
    """Return a plugin's words as lines."""
    whole = shown(words).expandtabs().split("\n")
    lines = [line[at : at + _LONGEST_LINE] for line in whole for at in range(0, len(line) or 1, _LONGEST_LINE)]
    return Text(lines, _LETTER * size * max(map(columns, lines)), LEADING * size * len(lines), size)


def board(reader: BoardReader, rendering: str, before: str, root: str) -> Board | None:
    """Return a rendering as a board, if it is one. What is new since `before` stands out, and clues from guesses."""
    if not (rows := reader.read(rendering)):
        return None
    old, clues = _filled(reader.read(before) or rows), _filled(reader.read(root) or [])

    def square(row: int, column: int, mark: str) -> Square:
        if mark and (row, column, mark) not in old:
            return Square(shown(mark), INK, PAPER)
        ink = BLUE if mark and clues and (row, column, mark) not in clues else INK
        blank = "·" if reader.row_boxes else ""  # the squares of a box have one colour
        return Square(shown(mark) or blank, _DARK if reader.is_dark(row, column) else _LIGHT, ink)

    squares = [[square(r, c, mark) for c, mark in enumerate(row)] for r, row in enumerate(rows)]
    widest = max(columns(square.text) for row in squares for square in row)
    return Board(squares, max(14, 4 + round(_LETTER * FONT_SIZE * widest)), shown(rendering))


def columns(line: str) -> float:
    """Return a line's width in letters. Those outside ASCII may come from another font, and so get more room."""
    return len(line) if line.isascii() else cell_len(line) + 0.5 * sum(not letter.isascii() for letter in line)


def _filled(rows: Rows) -> set[tuple[int, int, str]]:
    return {(r, c, mark) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark}
