"""n queens, counted with about an eighth of the solutions visited."""

import attrs

from backtrack import Prefix, bits
from problems.queens import cross
from problems.queens.puzzle import QueensPuzzle

ARMS = 4


@attrs.define
class SymmetricQueens(QueensPuzzle):
    """Count the placements of n queens, visiting one of each eight symmetric copies.

    The first four levels fill the arms of the central cross. Each later level is a row, and its value a column.
    """

    tree_version = 1

    @property
    def depth(self) -> int:
        return self.n + ARMS - 1  # arms may share a queen

    def initialize(self) -> None:
        self.free = (1 << self.n) - 1  # the columns with no queen
        self.rising = 0  # bit row + column
        self.falling = 0  # bit n - 1 - row + column
        self.rows = [0] * (self.depth + 1)  # each level's row
        self.copies = 1

    def domain(self, x: Prefix) -> tuple[int, ...]:
        # A `holds` for the cross would be paid for on every level.
        return bits(self.arm_places(x) if len(x) < ARMS else self.safe(self.rows[len(x)]))

    def update(self, x: Prefix, value: int) -> None:
        if len(x) >= ARMS:
            self.place(self.rows[len(x)], value)
        elif len(x) == ARMS - 1:
            self.place_cross((x[0], x[1], x[2], value))

    def is_solution(self, x: Prefix) -> bool:
        return self.free == 0

    def weight(self, x: Prefix) -> int:
        return self.copies

    def safe(self, row: int) -> int:
        """Return the mask of the columns in which a queen can stand on this row."""
        return self.free & ~(self.rising >> row | self.falling >> (self.n - 1 - row))

    def place(self, row: int, column: int) -> None:
        queen = 1 << column
        self.free &= ~queen
        self.rising |= queen << row
        self.falling |= queen << (self.n - 1 - row)

    def arm_places(self, x: Prefix) -> int:
        return sum(1 << place for place in range(self.n) if self.fits_cross(x, place))

    def fits_cross(self, x: Prefix, value: int) -> bool:
        """Tell whether the queen is at peace with the others, or is one of them, and the cross is the one to search."""
        row, column = cross.square(self.n, len(x), value)
        for arm in range(len(x)):
            other_row, other_column = cross.square(self.n, arm, x[arm])
            down, across = abs(row - other_row), abs(column - other_column)
            if down + across and (down == 0 or across == 0 or down == across):
                return False
        return len(x) < ARMS - 1 or cross.copies(self.n, (x[0], x[1], x[2], value)) > 0

    def place_cross(self, queens: cross.Cross) -> None:
        """Place the four queens, and order the other rows: fewest safe squares first, then nearest the centre."""
        self.copies = cross.copies(self.n, queens)
        empty = (1 << self.n) - 1
        for arm, place in enumerate(queens):
            row, column = cross.square(self.n, arm, place)
            self.place(row, column)
            empty &= ~(1 << row)
        for level, row in enumerate(sorted(bits(empty), key=self.promise)):
            self.rows[ARMS + level] = row

    def promise(self, row: int) -> int:
        return self.safe(row).bit_count() * self.n + abs(2 * row - self.n + 1)

    def name_choice(self, x: Prefix, value: int) -> str:
        if len(x) >= ARMS:
            return f"row {self.columns([*x, value]).index(value)}: column {value}"
        row, column = cross.square(self.n, len(x), value)
        return f"arm {len(x)}: row {row}, column {column}"

    def columns(self, x: Prefix) -> list[int | None]:
        found = dict(cross.square(self.n, arm, place) for arm, place in enumerate(x[:ARMS]))
        if len(x) > ARMS:
            replay = SymmetricQueens(self.n)
            replay.initialize()
            replay.update(x[: ARMS - 1], x[ARMS - 1])
            found.update(zip(replay.rows[ARMS:], x[ARMS:]))
        return [found.get(row) for row in range(self.n)]
