"""Boards that are written square by square: as `render` draws them, as a spreadsheet, or as zeros and ones."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from problems.common.chess.squares import Square
from problems.common.sheets import Row, are_labels, plain, require_one_width, split, without_labels
from problems.queens.board import Attack, Board

Position = tuple[int, list[Square]]
"""The side of a board, and the squares of its queens."""

_QUEEN = frozenset({"q", "♛", "♕", "1", "true"})
_EMPTY = frozenset({"", ".", "_", "·", "-", "false"})
_EITHER = frozenset({"0", "o", "x", "*"})
"""Marks that some use for a queen, and others for an empty square."""
_MARKS = _QUEEN | _EMPTY | _EITHER


def board_rows(number: int, line: str) -> list[Row]:
    """Return the rows on one line. Nested lists may have them all there."""
    content = "".join(line.split())
    if re.fullmatch(r"(?:\[[^\[\]]?\])+", content):
        return [Row(number, re.findall(r"\[(.?)\]", content))]
    if content.startswith(("[", "]")):
        lists = [split(number, inside.strip(", ")) for inside in re.split(r"[\[\]]", line) if inside.strip(", \t")]
        if any(len(row.cells) < 2 for row in lists) or not (lists or content in ("[", "]")):
            raise ValueError(f"line {number} is no row of a board: write [ ][0][ ][ ], not {content!r:.40}")
        return [row._replace(sheet=False) for row in lists]
    row = split(number, line)
    if (
        row.sheet
        or (row.cells[1:] and are_labels(row.cells))
        or any(len(plain(word)) < len(word) for word in line.split())
    ):
        return [row]
    is_spaced = row.cells[1:] and all(cell.lower() in _MARKS for cell in row.cells[row.cells[0].isdecimal() :])
    return [row if is_spaced else Row(number, content)]


def read_boards(rows: list[Row]) -> Iterator[Position]:
    """Yield the boards that stand one below the other."""
    rows = _without_margins(without_labels(_without_title(rows), lambda side: side if side > 2 else None))
    at = 0
    while at < len(rows):
        board = rows[at : at + len(rows[at].cells)]
        queens = _queens(board)
        n = require_one_width(board)
        if len(board) < n:
            hint = ": empty cells may be squares, or margins to delete" if board[0].sheet else ""
            raise ValueError(f"line {board[-1].number}: a board is square, not {len(board)} rows of {n} squares{hint}")
        yield checked(queens, [row.number for row in board])
        at += n


def checked(queens: list[Square], numbers: Sequence[int]) -> Position:
    """Return the position, or blame a line. `numbers` has the line of each row."""
    try:
        Board(len(numbers), queens).require_peace()
    except ValueError as error:
        raise ValueError(f"line {numbers[error.row if isinstance(error, Attack) else 0]}: {error}") from None
    return len(numbers), queens


def _without_title(rows: list[Row]) -> list[Row]:
    """Drop the lines of words above the first board."""
    start = 0
    for at, row in enumerate(rows):
        filled = [cell.lower() for cell in row.cells if cell]
        words = sum(len(cell) if cell.isalpha() else len(cell) // 2 for cell in filled if cell not in _MARKS)
        if words > max(2, sum(cell in _MARKS for cell in filled)) and not are_labels(filled):
            start = at + 1
        elif filled:
            break
    while 0 < start < len(rows) and not any(rows[start].cells) and (len(rows) - start) % len(rows[start].cells):
        start += 1  # an empty row under a title belongs to the board only if the board needs it
    return rows[start:] or rows


def _without_margins(rows: list[Row]) -> list[Row]:
    """Drop a spreadsheet's empty cells, where the empty squares have a mark and so those are no squares."""
    packed = [row._replace(cells=[*filter(None, row.cells)]) if row.sheet else row for row in rows]
    packed = [row for row in packed if row.cells]
    marked = [row for row in packed if len(row.cells) > 1 or not row.sheet]
    return packed if len(marked) == len(packed) > 1 else rows


def _queens(board: list[Row]) -> list[Square]:
    """Find the queens. There is at most one on each row, so a mark that is more common stands for an empty square."""
    counts = Counter(cell.lower() for row in board for cell in row.cells)
    empty = _EMPTY | {mark for mark in counts.keys() - _QUEEN if counts[mark] > len(board[0].cells)}
    empty |= {"0"} if "1" in counts else set()
    for row in board if counts.keys() - _MARKS - empty else ():
        for cell in row.cells:
            if cell.lower() not in _MARKS | empty:
                raise ValueError(
                    f"line {row.number} is no row of a board, for it has {cell!r:.40}: write .Q.. or 0,1,0,0"
                )
    return [(r, c) for r, row in enumerate(board) for c, cell in enumerate(row.cells) if cell.lower() not in empty]
