"""Unvisited work, in a form that any engine, thread, process or file can hold.

Work is named by value, not by position in a domain: many plugins undo a `remove` with an `append`, so the order of a
domain depends on the way that a search came to it.
"""

from typing import Any, NamedTuple

import attrs

ATOMS = frozenset({int, bool, float, str, bytes, type(None)})


def is_plain(value: object) -> bool:
    """Tell whether a value means the same to every copy of a problem, and so can travel as itself."""
    return type(value) in ATOMS or (type(value) is tuple and all(map(is_plain, value)))


@attrs.frozen
class ValueRef:
    """Stands for a value that is not plain: the one of its domain with this fingerprint, after `twins` like it."""

    fingerprint: str
    twins: int


@attrs.frozen
class Span:
    """Positions in a generator that is too long to list. `stop` is None for all that follow."""

    start: int
    stop: int | None


Untried = tuple[Any, ...] | range | Span
"""The untried candidates of one level."""


class Piece(NamedTuple):
    """An unbroken stretch of the tree's order: the node `prefix`, then the `rests` from the deepest up.

    `rests[l]` holds the untried candidates below `prefix[:l]`. If the node `prefix` itself has been visited, there
    is one rest more than there are values.
    """

    prefix: tuple[Any, ...] = ()
    rests: tuple[Untried, ...] = ()

    @property
    def visited(self) -> bool:
        return len(self.rests) > len(self.prefix)
