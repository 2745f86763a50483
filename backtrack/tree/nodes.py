"""A tree as flat arrays. A node is its index in preorder, so the root is 0 and a subtree is a run of indices."""

import enum
import functools
import marshal
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from backtrack.engines.goal import REJECTED, SOLUTION
from backtrack.introspect.objects import is_plain

Event = tuple[int, Any, int]
"""What a tracing search reports of a node or a rejected candidate: its level, value and mark."""


def exact(value: Any) -> bytes:
    """Return a key for a plain value that tells 1, 1.0 and True apart."""
    return marshal.dumps(value, 2)  # later versions depend on which parts are one object


class Kind(enum.Enum):
    """What a picture says of a node."""

    INNER = "inner node"
    SOLUTION = "solution"
    DEAD_END = "dead end"
    CUT = "cut short"
    REJECTED = "rejected"


class Nodes:
    """The events of a search, a column for each field. Read the cached properties only once it is complete."""

    def __init__(self) -> None:
        self.level = array("I")
        self.value: list[Any] = []
        self.mark = array("b")
        self.cut_level: int | None = None
        """The level below which the search did not go, if there was anything below it."""
        self.cut_path = 0
        """How many nodes on the way to the last one, from the root down, the search never finished."""

    def __len__(self) -> int:
        return len(self.level)

    def extend(self, events: Sequence[Event]) -> None:
        """Append events. Like tuples become one object, for a domain tends to build them afresh at each node."""
        values = [value for _, value, _ in events]
        if tuple in map(type, values):
            shared: dict[bytes, Any] = {}
            values = [shared.setdefault(exact(value), value) if is_plain(value) else value for value in values]
        self.value += values
        self.mark.extend([mark for _, _, mark in events])
        self.level.extend([level for level, _, _ in events])  # last: it gives the length, and Ctrl-C may intervene

    def events(self) -> Iterator[Event]:
        return zip(self.level, self.value, self.mark)

    def prefixes(self) -> Iterator[list[Any]]:
        """Yield each node's prefix, in one list that changes from node to node."""
        x: list[Any] = []
        for level, value, _ in self.events():
            if level:
                x[level - 1 :] = [value]
            yield x

    @functools.cached_property
    def profile(self) -> tuple[int, ...]:
        """The nodes on each level."""
        return tuple(Counter(level for level, _, mark in self.events() if mark != REJECTED).values())

    @functools.cached_property
    def parent(self) -> Sequence[int]:
        """Each node's parent. The root's is -1."""
        parents, path = array("i"), [-1]
        for node, level in enumerate(self.level):
            parents.append(path[level])
            path[level + 1 :] = [node]
        return parents

    @functools.cached_property
    def kind(self) -> list[Kind]:
        """Each node's kind. A solution is one, whatever lies below it."""
        kinds = [Kind.DEAD_END if level != self.cut_level else Kind.CUT for level in self.level]
        for parent, mark in zip(self.parent, self.mark):
            if parent >= 0 and mark != REJECTED:
                kinds[parent] = Kind.INNER
        node = len(self) - 1
        while node >= 0:
            if self.level[node] < self.cut_path:
                kinds[node] = Kind.CUT
            node = self.parent[node]
        marked = {SOLUTION: Kind.SOLUTION, REJECTED: Kind.REJECTED}
        return [marked.get(mark, kind) for mark, kind in zip(self.mark, kinds)]

    @functools.cached_property
    def fruitful(self) -> Sequence[int]:
        """For each node, whether a solution lies at or below it."""
        flags = bytearray(mark == SOLUTION for mark in self.mark)
        for node in reversed(range(1, len(self))):
            flags[self.parent[node]] |= flags[node]
        return flags
