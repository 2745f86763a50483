"""What every export works from: the nodes, their caption, and the choices of the caller."""

import itertools
import re
from collections.abc import Iterable, Iterator

import attrs

from backtrack.errors import OptionError
from backtrack.tally import REJECTED
from backtrack.tree.nodes import Event, Nodes
from backtrack.tree.origin import Origin

SMALL_TREE = 300
SMALL_TEXT = 200_000
"""The most nodes, and characters in all their renderings, that the style "auto" shows in boxes."""
MOST_BOXES = 20_000
LONGEST_RUN = 32
"""The most rejected candidates in a row that are listed. The last entry of a longer run counts the others."""


@attrs.frozen
class Subject:
    """A tree about to be exported."""

    origin: Origin
    nodes: Nodes
    summary: str
    cut: str | None
    style: str
    rejected: bool

    @property
    def title(self) -> str:
        """The problem as one would type it, if that is short and simple, or else its class."""
        problem = self.origin.problem
        typed = re.sub(r", \w+=(\(\)|None|False)(?=[,)])", "", repr(problem))
        return typed if re.fullmatch(r"[\w ()\[\]=,.'-]{1,60}", typed) else type(problem).__name__

    def renders(self, nodes: Nodes) -> list[str] | None:
        """Return the rendering of each node if the style shows them."""
        if self.style == "boxes" and len(nodes) > MOST_BOXES:
            raise OptionError(f"the style 'boxes' takes {MOST_BOXES:,} nodes at most, not {len(nodes):,}: use 'dots'")
        if self.style == "dots" or (self.style == "auto" and len(nodes) > SMALL_TREE):
            return None
        renders, size = [], 0
        for text in self.origin.renders(nodes):
            renders.append(text)
            size += len(text)
            if self.style == "auto" and size > SMALL_TEXT:
                return None
        return renders

    def trials(self) -> Iterator[Event]:
        """Yield the nodes and the rejected candidates, with long runs of those shortened."""
        for (level, mark), run in itertools.groupby(self.origin.trials(self.nodes), lambda event: event[::2]):
            yield from _shortened(level, run) if mark == REJECTED else run


def _shortened(level: int, run: Iterable[Event]) -> list[Event]:
    listed = list(itertools.islice(run, LONGEST_RUN))
    if more := sum(1 for _ in run):
        listed[-1] = (level, f"{more + 1:,} more", REJECTED)
    return listed
