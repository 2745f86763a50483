"""Pack the twelve pentominoes into a box, as an exact cover problem: `python examples/pentominoes.py 5 12`."""

import sys
from collections.abc import Iterator
from typing import Self

import attrs

import backtrack
from problems.exact_cover import ExactCover

Cell = tuple[int, int]

PIECES = {
    "F": ".## ##. .#.",
    "I": "#####",
    "L": "#### #...",
    "N": "##.. .###",
    "P": "### ##.",
    "T": "### .#. .#.",
    "U": "#.# ###",
    "V": "#.. #.. ###",
    "W": "#.. ##. .##",
    "X": ".#. ### .#.",
    "Y": "#### .#..",
    "Z": "##. .#. .##",
}


def orientations(picture: str) -> list[tuple[Cell, ...]]:
    """Return the ways to turn and flip a piece, each moved so that its first cell is (0, 0)."""
    cells = [(r, c) for r, row in enumerate(picture.split()) for c, mark in enumerate(row) if mark == "#"]
    found = set()
    for turn in range(8):
        cells = sorted((c, r if turn == 4 else -r) for r, c in cells)
        top, left = cells[0]
        found.add(tuple((r - top, c - left) for r, c in cells))
    return sorted(found)


def placements(board: set[Cell]) -> Iterator[list[str | Cell]]:
    """Yield an option for each way to lay a piece: its name, and the five cells that it covers."""
    for name, picture in PIECES.items():
        for shape in orientations(picture):
            for top, left in sorted(board):
                cells = [(top + r, left + c) for r, c in shape]
                if board.issuperset(cells):
                    yield [name, *cells]


@attrs.define
class Pentominoes(ExactCover):
    """Each piece is used once, and each cell is covered once."""

    @classmethod
    def box(cls, rows: int, columns: int) -> Self:
        board = [(r, c) for r in range(rows) for c in range(columns)]
        return cls(placements(set(board)), primary=[*board, *PIECES])

    def render(self, x: backtrack.Prefix) -> str:
        names = {cell: self.options[index][0] for index in x for cell in self.options[index][1:]}
        rows: dict[int, list[str]] = {}
        for cell in self.primary[: -len(PIECES)]:
            rows.setdefault(cell[0], []).append(names.get(cell, "."))
        return "\n".join(" ".join(row) for row in rows.values())


if __name__ == "__main__":
    problem = Pentominoes.box(*map(int, sys.argv[1:] or (3, 20)))
    packing = backtrack.first(problem)
    print("no packing" if packing is None else problem.render(packing))
    print(backtrack.count(problem), "packings, mirror images included")
