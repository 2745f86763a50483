"""The parameters of a knight's tour, and how a prefix is shown."""

from collections.abc import Sequence

import attrs

from backtrack import Prefix, Problem
from problems.common.chess.pictures import Answer, path_svg
from problems.common.chess.squares import Square, read_square, square_namer
from problems.common.parameters import size

MOST_SQUARES = 10_000_000
MOVES_A_LINE = 16


@attrs.define
class TourPuzzle(Problem):
    """`x` lists the squares visited, the start included. A square is the number row × columns + column."""

    rows: int = size("rows", 8, 1, MOST_SQUARES, "the height of the board", [1, 3, 4])
    columns: int = size(
        "columns",
        attrs.Factory(lambda self: self.rows, takes_self=True),
        1,
        MOST_SQUARES,
        "the width of the board; by default the same as rows",
        [1, 2, 3, 4, 5],
    )
    start: Square = attrs.field(
        default=(0, 0), metadata={"help": "the first square: a1 or row,column", "examples": [(0, 0), (1, 0), "a1"]}
    )
    closed: bool = attrs.field(default=False, metadata={"help": "end a knight's move away from the start"})

    def __attrs_post_init__(self) -> None:
        if self.depth > MOST_SQUARES:
            raise ValueError(f"a {self.rows}×{self.columns} board has more than the limit of {MOST_SQUARES:,} squares")
        if self.closed not in (False, True):
            raise ValueError(f"closed must be True or False, not {self.closed!r}")
        self.closed = bool(self.closed)
        self.start = read_square(self.start, self.rows, self.columns)

    @property
    def depth(self) -> int:
        return self.rows * self.columns

    def decode(self, x: Prefix) -> Answer:
        width = self.columns
        numbers = list(range(max(self.rows, width)))  # a million pairs then share their ints
        return Answer.of(((numbers[square // width], numbers[square % width]) for square in x), self._svg)

    def render(self, x: Prefix) -> str:
        """Number the squares from 1 in the order of the visits. A square not yet visited is a dot."""
        numbers: list[int | str] = ["."] * self.depth
        for number, square in enumerate(x, 1):
            numbers[square] = number
        row = " ".join([f"%{len(str(self.depth))}s"] * self.columns)
        return "\n".join(row % tuple(numbers[i : i + self.columns]) for i in range(0, self.depth, self.columns))

    def name_choice(self, x: Prefix, value: int) -> str:
        return f"visit {len(x) + 1}: row {value // self.columns}, column {value % self.columns}"

    def describe(self, x: Prefix) -> str:
        """List the moves, in chess notation where the board allows."""
        name = square_namer(self.rows, self.columns)
        width = self.columns
        return "\n".join(
            " ".join([name(square // width, square % width) for square in x[i : i + MOVES_A_LINE]])
            for i in range(0, len(x), MOVES_A_LINE)
        )

    def _svg(self, squares: Sequence[Square]) -> str:
        return path_svg(self.rows, self.columns, squares, self.closed and len(squares) == self.depth)
