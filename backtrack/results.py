"""What the verbs return."""

from typing import Any

import attrs


@attrs.frozen
class Profile:
    """The size and shape of a search tree."""

    levels: tuple[int, ...]
    """The nodes on each level, down to the deepest one reached."""
    solutions: int
    tests: int
    """The candidates tried."""
    mems: int | None = None
    """Reads and writes of list elements, if they were counted."""
    engine: str = "python"
    """`"native"` if compiled code ran."""

    @property
    def nodes(self) -> int:
        """The nodes on all levels, the root included."""
        return sum(self.levels)


@attrs.frozen
class Best:
    """The earliest best solution in tree order."""

    value: Any
    solution: tuple[Any, ...]
    proven: bool = True
    """False if the search was cut short, so that a better solution may exist."""
