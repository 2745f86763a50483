"""Boards as text and as SVG. In the SVG one unit is one square."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

from problems.common.chess.squares import FILES, Square

READABLE = 60
"""The longest side on which single pieces can be made out."""

_LIGHT, _DARK, _INK, _START, _END = "#f0dcb8", "#c49a6c", "#1d2433", "#1a7f4b", "#c0302b"

# Pieces are outlines on a square of side 100, so that they need no chess font.
QUEEN = "M26 86h48v-8H26zM28 75h44l12-43-17 24-2-33-10 31-5-35-5 35-10-31-2 33-17-24z" + "".join(
    f"M{x} {y}a5 5 0 1 1 .1 0z" for x, y in ((16, 35), (34, 26), (50, 22), (66, 26), (84, 35))
)
BISHOP = "M24 86h52v-8H24zM36 75h28l-4-9q16-14 1-32l-9 17-4-2 9-19-7-7q-29 26-10 43zM50 24a6 6 0 1 1 .1 0z"


class Answer(tuple[Any, ...]):
    """A decoded answer: a tuple that Jupyter shows as a board."""

    _draw: Callable[[Any], str]

    @classmethod
    def of(cls, values: Iterable[Any], draw: Callable[[Any], str]) -> Self:
        """Return `values` as a tuple whose picture is `draw(values)`."""
        answer = cls(values)
        answer._draw = draw
        return answer

    def _repr_svg_(self) -> str:
        return self._draw(self)


def pieces_text(n: int, squares: Iterable[Square]) -> str:
    """Return an n×n board as rows such as `[ ][ ][0][ ]`."""
    lines = ["[ ]" * n] * n
    for row, column in squares:
        line, at = lines[row], 3 * column
        lines[row] = f"{line[:at]}[0]{line[at + 3 :]}"
    return "\n".join(lines)


def pieces_svg(n: int, outline: str, squares: Iterable[Square], marked: Iterable[Square] = ()) -> str:
    """Return an n×n board with a piece on each of `squares`. Those that are also `marked` stand out."""
    special = set(marked)
    groups = {_INK: [square for square in squares if square not in special], _END: sorted(special)}
    shapes = []
    for colour, group in groups.items():
        if n <= READABLE:
            shapes += [
                f'<path d="{outline}" fill="{colour}" transform="translate({column} {row}) scale(.01)"/>'
                for row, column in group
            ]
        else:
            dots = [f"M{column}.5 {row}.5h0" for row, column in group]
            shapes += [_stroke(dots[i : i + _RUN], colour, max(0.8, n**0.5 / 12)) for i in range(0, len(dots), _RUN)]
    return _board(n, n, shapes)


def path_svg(rows: int, columns: int, squares: Sequence[Square], closed: bool) -> str:
    """Return a board with a line through `squares`, from a green dot to a red one or, if `closed`, back again."""
    points = [f"{column}.5 {row}.5" for row, column in (*squares, *squares[: int(closed)])]
    shapes = [_stroke(["M", " ".join(points[i : i + _RUN + 1])], _INK, 0.07) for i in range(0, len(points), _RUN)]
    dot = max(0.36, max(rows, columns) / 100)
    for colour, end in ((_END, points[-1:]), (_START, points[:1])):
        shapes += [_stroke([f"M{point}h0"], colour, dot) for point in end]
    return _board(rows, columns, shapes)


_RUN = 10_000
"""The points in one SVG path: XML parsers refuse an attribute of many megabytes."""


def _stroke(steps: Iterable[str], colour: str, width: float) -> str:
    return f'<path d="{"".join(steps)}" fill="none" stroke="{colour}" stroke-width="{width:.3g}"/>'


def _board(rows: int, columns: int, shapes: Iterable[str]) -> str:
    side = max(rows, columns, 1)
    pixels = min(48, 900 / side)
    named = side <= len(FILES)
    margin = 0.5 if named else side / 100
    width, height = columns + 2 * margin, rows + 2 * margin
    labels = [(column + 0.5, rows + 0.36, FILES[column]) for column in range(columns)] if named else []
    labels += [(-0.25, row + 0.6, str(rows - row)) for row in range(rows)] if named else []
    # The bottom left square is dark, as in chess. Squares too small to see are left plain.
    dark = "".join(
        f"M{column} {row}h1v1h-1z"
        for row in range(rows if side <= 2 * READABLE else 0)
        for column in range((rows - 1 - row) % 2, columns, 2)
    )
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * pixels:.0f}" height="{height * pixels:.0f}"'
            f' viewBox="{-margin} {-margin} {width} {height}" stroke-linecap="round" stroke-linejoin="round">',
            f'<rect x="{-margin}" y="{-margin}" width="{width}" height="{height}" fill="white"/>',
            f'<rect width="{columns}" height="{rows}" fill="{_LIGHT}"/><path d="{dark}" fill="{_DARK}"/>',
            f'<g font-family="sans-serif" font-size="28" text-anchor="middle" fill="{_INK}" transform="scale(.01)">',
            *(f'<text x="{100 * x:.0f}" y="{100 * y:.0f}">{label}</text>' for x, y, label in labels),
            "</g>",
            *shapes,
            "</svg>\n",
        ]
    )
