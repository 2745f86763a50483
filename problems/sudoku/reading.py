"""Sudokus as people write them: one a line, as grids, or in a spreadsheet."""

import itertools
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

from problems.common.lines import numbered_lines
from problems.sudoku.geometry import BOX_HEIGHT
from problems.sudoku.grid import SIZES, Grid

MOST_CHARACTERS = 200_000_000

_BLANKS = frozenset({"", ".", "..", "_", "__", "0", "00"})
_LETTERS = tuple(ascii_uppercase)
_MIXED = (*"123456789", *_LETTERS)
_HEXADECIMAL = (*_MIXED[:15], "0")

_COMMENT = re.compile(r"(^|\s)(#|//).*|^\s*%.*")
_SECTION = re.compile(r"\s*\[([A-Za-z]*[a-z][A-Za-z ]*)\]\s*")
_RULE = re.compile(r"(?=.*(--|==|-\+|- -|[─━═]))[\W_]*")
_WHOLE = re.compile(r"(?<![\w.])[0-9A-Za-z._]{36,}")
_FIELD = re.compile(r"""\s*["']?\s*(?:([0-9]{1,2})(?:\.0+)?|([A-Za-z]|[._]{0,2}))\s*["']?\s*""")
_TOKEN = re.compile(r"""[^\s|!+,;:"'\[\](){}\u2500-\u257f]+""")


class Line(NamedTuple):
    number: int
    cells: Sequence[str]
    sheet: bool = False
    """Whether the line is a spreadsheet's row, where an empty cell may be a blank or mere layout."""


def as_grid(written: Any) -> Grid:
    """Return the one grid that text, rows of text or rows of numbers stand for."""
    if isinstance(written, Grid):
        return written
    if isinstance(written, list | tuple) and written and all(isinstance(row, str) for row in written):
        written = "\n".join(written)
    if not isinstance(written, str):
        return Grid.of(written)
    grids = read_grids(written)
    if len(grids) > 1:
        raise ValueError(f"grid holds {len(grids)} sudokus: read them with Sudoku.parse")
    return grids[0]


def read_grids(text: str) -> list[Grid]:
    """Return every sudoku in a file."""
    grids: list[Grid] = []
    titles: list[Line] = []
    for is_title, lines in itertools.groupby(_lines(text), _is_title):
        if is_title:
            titles = titles or [next(lines)]
        else:
            grids += _grids(_without_layout(list(lines)))
    if not grids:
        why = f"line {titles[0].number} is no row of digits with ., 0 or _ for a blank" if titles else "it is empty"
        raise ValueError(f"found no sudoku: {why}")
    return grids


def _lines(text: str) -> Iterator[Line]:
    """Yield the cells of each line that is no comment or rule. Of a file in sections, only [Puzzle] counts."""
    wanted = True
    for number, line in numbered_lines(text, MOST_CHARACTERS):
        line = _COMMENT.sub("", unicodedata.normalize("NFKC", line))
        if section := _SECTION.fullmatch(line):
            wanted = section[1].lower() not in ("state", "pencilmarks", "colours", "solution")
        elif not wanted or _RULE.fullmatch(line):
            continue
        elif wholes := [whole for whole in _WHOLE.findall(line) if not whole.isalpha()]:
            # A name, a rating or the solution may stand beside a puzzle.
            puzzles = [whole for whole in wholes if not _BLANKS.isdisjoint(whole)] or wholes[:1]
            yield from (Line(number, puzzle) for puzzle in puzzles)
        elif fields := _fields(line):
            yield Line(number, fields, sheet=True)
        elif tokens := _TOKEN.findall(line):
            spaced = len(tokens) > 3 and all(map(_FIELD.fullmatch, tokens))
            yield Line(number, tokens if spaced else "".join(tokens))


def _fields(line: str) -> list[str] | None:
    """Return the cells of a spreadsheet's or a Markdown table's row."""
    for delimiter in ",;\t|":
        if line.count(delimiter) > (3 if delimiter == "|" else 0):
            fields = (line.strip()[1:-1] if line.lstrip()[:1] == delimiter == "|" else line).split(delimiter)
            matches = [_FIELD.fullmatch(field) for field in fields]
            cells = [match[1] or match[2] if match else field for field, match in zip(fields, matches)]
            # One odd cell among clues is a slip, to be named later. With no clues beside it, it is a title.
            slip = matches.count(None) == 1 and sum(map(bool, cells)) > 1 and len(cells) > 3
            if all(matches) or (slip and not re.search(r"[\[\]|]", line)):
                return cells
    return None


def _is_title(line: Line) -> bool:
    """Tell words from cells. A whole puzzle with a slip in it is no title, so that it is never passed over."""
    cells = line.cells
    letters = [cell.upper() for cell in cells if cell.isalpha()]
    if not letters or line.sheet:
        return len(cells) < 4 and not line.sheet
    side = len(cells) if len(cells) in BOX_HEIGHT else math.isqrt(len(cells))
    if side in BOX_HEIGHT and len(cells) in (side, side * side):
        distinct = set(letters)
        could_be_clues = distinct.issubset(_LETTERS[:side]) and len(letters) * side <= len(distinct) * len(cells)
        if could_be_clues or len(distinct) == 1:
            return False
    marks = len(cells) - len(letters)
    return marks < 14 or (marks < 36 and len(letters) > 3)


def _without_layout(lines: list[Line]) -> list[Line]:
    """Drop a spreadsheet's empty rows and columns that are no part of its grids."""
    filled = [line for line in lines if any(line.cells)]
    if not filled or not all(line.sheet for line in filled):
        return filled
    packed = [Line(line.number, [cell for cell in line.cells if cell]) for line in filled]
    marks_blanks = any(cell in _BLANKS for line in packed for cell in line.cells)
    if marks_blanks and len({len(line.cells) for line in packed}) == 1:
        return packed
    columns = list(itertools.zip_longest(*(line.cells for line in lines), fillvalue=""))
    if len(columns) > 35:
        return filled
    digits = {cell for column in columns for cell in column} - _BLANKS
    least = max((int(digit) for digit in digits if digit.isdecimal() and len(digit) < 3), default=len(digits))
    # A square sheet is its grid, except that one of side 10 is more often a 9×9 grid with a margin.
    is_bare = len(columns) == len(lines) != 10 and len(lines) in BOX_HEIGHT
    for n in (len(lines),) if is_bare else (9, 16, 25, *BOX_HEIGHT):
        kept_columns, kept_rows = _fit(columns, n), _fit([line.cells for line in lines], n)
        if n >= least and len(kept_columns) == n and kept_rows:
            return [Line(lines[row].number, [columns[column][row] for column in kept_columns]) for row in kept_rows]
    raise ValueError(
        f"line {lines[0].number}: cannot tell where the grid lies in these {len(lines)} rows of {len(columns)} cells; "
        "keep only its rows and columns, or write 0 in its blanks"
    )


def _fit(strips: Sequence[Sequence[str]], n: int) -> Sequence[int]:
    """Return which of a sheet's rows or columns make up whole grids of side n, if only one answer is natural."""
    every = range(len(strips))
    filled = [index for index in every if any(strips[index])]
    if len(filled) % n == 0:
        return filled if len(every) % n or len(every) == len(filled) else ()
    if len(every) % n == 0:
        return every
    spans = [every[start : start + n] for start in range(len(every) - n + 1) if start <= filled[0]]
    spans = [span for span in spans if filled[-1] in span]
    return spans[0] if len(spans) == 1 else ()


def _grids(lines: list[Line]) -> Iterator[Grid]:
    """Yield the puzzles of a run of lines."""
    # Sixteen cells are a row of a 16×16 grid or a whole 4×4 one, which has small digits and soon repeats one.
    short = [[cell for cell in line.cells if cell not in _BLANKS] for line in lines if len(line.cells) == 16]
    small = all(cell in "1234abcdABCD" for clues in short for cell in clues)
    small = small and (len(short) % 16 != 0 or any(len(set(clues)) < len(clues) for clues in short))
    rest = iter(lines)
    for line in rest:
        size = len(line.cells)
        side = math.isqrt(size)
        if side * side == size and side in BOX_HEIGHT and (size > 25 or small):
            yield _grid([Line(line.number, line.cells[start : start + side]) for start in range(0, size, side)])
        elif size in BOX_HEIGHT:
            yield _grid(_rows(line, rest))
        else:
            raise ValueError(f"line {line.number} has {size} cells, which is no row and no whole puzzle: {SIZES}")


def _rows(top: Line, rest: Iterable[Line]) -> list[Line]:
    n = len(top.cells)
    rows = [top, *itertools.islice(rest, n - 1)]
    for row in rows:
        if len(row.cells) != n:
            raise ValueError(f"line {row.number} has {len(row.cells)} cells, but line {top.number} has {n}")
    if len(rows) < n:
        raise ValueError(
            f"line {rows[-1].number}: the grid from line {top.number} has {n} columns, but ends after row {len(rows)}; "
            "rows hold only digits, with ., 0 or _ for a blank"
        )
    return rows


def _grid(rows: list[Line]) -> Grid:
    n = len(rows)
    written = {cell for row in rows for cell in row.cells}
    symbols = _symbols({cell.upper() for cell in written}, n)
    digits = dict.fromkeys(_BLANKS, 0)
    for digit, symbol in enumerate(symbols[:n], 1):
        digits[symbol] = digits[symbol.lower()] = digits[symbol.zfill(2)] = digit
    for row in rows if not written.issubset(digits) else ():
        for cell in sorted(set(row.cells).difference(digits)):
            raise ValueError(
                f"line {row.number}: {cell!r:.40} is no digit of a {n}×{n} sudoku, and no blank (., 0 or _)"
            )
    try:
        return Grid.of(([digits[cell] for cell in row.cells] for row in rows), symbols)
    except ValueError as error:
        raise ValueError(f"line {rows[0].number}: {error}") from None


def _symbols(written: set[str], n: int) -> Sequence[str]:
    """Return how a grid writes its digits, from 1 up."""
    digits = written - _BLANKS
    if n == 16 and "0" in written and len(written & _BLANKS) > 1 and digits.issubset(_HEXADECIMAL):
        return _HEXADECIMAL
    if digits.isdisjoint(_LETTERS):
        return Grid.symbols
    return _LETTERS if digits.issubset(_LETTERS) else _MIXED
