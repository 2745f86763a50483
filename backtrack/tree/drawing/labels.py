"""Text and boards as Graphviz labels, with the room that each takes, in points."""

import html
from typing import NamedTuple

import graphviz
from rich.cells import cell_len

from backtrack.output.palette import INK, PAPER
from backtrack.tree.text import board, shown

FONT, SANS = "monospace", "Helvetica"
SIZE = 10

_LETTER, _LINE = 0.62 * SIZE, 1.25 * SIZE
_LONGEST_LINE = 2000  # Graphviz cannot read a line of 16,384 bytes
_LIGHT, _DARK = "#f7f5f0", "#ddd8cc"


class Label(NamedTuple):
    """The value of a `label` attribute, and its size."""

    source: str
    width: float
    height: float
    tooltip: str | None = None


def _escaped(text: str) -> str:
    """Return a string that Graphviz shows as it is: it would read `\\N`, `&amp;` and `<b>` as its own."""
    return str(graphviz.escape(text.replace("&", "&amp;")))


def text_label(value: object) -> Label:
    """Return a value as lines of text. Several are flush left, as in a terminal."""
    whole = shown(value).expandtabs().split("\n")
    lines = [line[at : at + _LONGEST_LINE] for line in whole for at in range(0, len(line) or 1, _LONGEST_LINE)]
    source = _escaped(lines[0]) if len(lines) == 1 else "".join(_escaped(line) + r"\l" for line in lines)
    return Label(graphviz.nohtml(source), _LETTER * max(map(_columns, lines)), _LINE * len(lines))


def board_label(text: str, before: str) -> Label | None:
    """Return a rendering as a chequered board, if it is one. What is new since the rendering `before` stands out."""
    if not (rows := board(shown(text))):
        return None
    old = board(shown(before)) or rows
    filled = {(r, c, square) for r, row in enumerate(old) for c, square in enumerate(row)}
    side = max(14, 4 + round(_LETTER * max(_columns(square) for row in rows for square in row)))
    table = "".join(
        "<tr>" + "".join(_square(s, r + c, (r, c, s) not in filled, side) for c, s in enumerate(row)) + "</tr>"
        for r, row in enumerate(rows)
    )
    source = f'<<table border="0" cellspacing="0" cellpadding="0">{table}</table>>'
    tooltip = _escaped(shown(text)).replace("\n", r"\n")
    return Label(source, side * len(rows[0]), side * len(rows), tooltip)


def _square(text: str, parity: int, new: bool, side: int) -> str:
    ground, ink = (INK, PAPER) if new and text else (_DARK if parity % 2 else _LIGHT, INK)
    words = html.escape(text).replace("\\", "\\\\")
    inside = f'<font face="{SANS}" color="{ink}"><b>{words}</b></font>' if text else ""
    return f'<td width="{side}" height="{side}" bgcolor="{ground}">{inside}</td>'


def _columns(line: str) -> float:
    """Return a line's width in letters. Those outside ASCII may come from another font, and so get more room."""
    return cell_len(line) + 0.5 * sum(not letter.isascii() for letter in line)
