"""The search that a tree came from. What few trees need is not recorded, but worked out from here on demand."""

import itertools
from collections.abc import Iterator
from typing import Any

import attrs

from backtrack.engines.piece import is_plain
from backtrack.engines.search import Engine, Search
from backtrack.engines.statistics import NODE, REJECTED, Goal
from backtrack.errors import OptionError
from backtrack.plugins.contract import blame, defines, prepare
from backtrack.problem import Problem
from backtrack.tree.nodes import Event, Nodes, exact

BATCH = 20_000
"""The most nodes in one slice of a trace, which bounds the memory that its events take."""


class NoTrials(OptionError):
    """The rejected candidates cannot be had."""

    def __str__(self) -> str:
        return f"the rejected candidates cannot be shown: {super().__str__()}"


@attrs.frozen
class Origin:
    """A problem as it was when traced, and the options of that search."""

    problem: Problem
    prefix: tuple[Any, ...]
    engine: Engine
    max_depth: int

    def start(self, goal: Goal) -> tuple[Search, list[Event]]:
        """Return the search, ready to step, and the events of the nodes above its prefix."""
        search = Search(self.problem, goal, self.engine, self.max_depth)
        piece = search.locate(self.prefix)
        search.load(piece)
        values = [None, *(own if is_plain(own) else given for own, given in zip(piece.prefix, self.prefix))]
        return search, [(level, value, NODE) for level, value in enumerate(values[:-1])]

    def renders(self, nodes: Nodes) -> Iterator[str]:
        """Yield what `render` makes of each node, and of a rejected candidate nothing."""
        problem = prepare(self.problem)
        for x, mark in zip(nodes.prefixes(), nodes.mark):
            try:
                text = "" if mark == REJECTED else str(problem.render(x))
            except Exception as error:
                blame(error, problem, "render", x)
                raise
            yield text.rstrip("\n")

    def trials(self, nodes: Nodes) -> Iterator[Event]:
        """Yield the nodes with the rejected candidates among them, which takes a second search."""
        if not defines(self.problem, "holds"):
            yield from nodes.events()
            return
        search, above = self.start(Goal.TRACE_ALL)
        slices = iter(lambda: None if search.done else search.step(BATCH), None)
        recorded = nodes.events()
        expected = next(recorded, None)
        for event in itertools.chain(above, itertools.chain.from_iterable(slices)):
            if event[2] == REJECTED:
                yield event
            elif expected and _alike(event, expected):
                yield expected
                expected = next(recorded, None)
                if nodes.cut_path and not expected:
                    return
            else:
                break
        else:
            if not expected:
                return
        raise NoTrials("the search took another way when it was repeated")


def _alike(event: Event, recorded: Event) -> bool:
    """Compare the events of two searches. Values that are not plain belong to different copies of the problem."""
    (level, value, mark), (old_level, old_value, old_mark) = event, recorded
    return (level, mark) == (old_level, old_mark) and (
        value is old_value or not (is_plain(value) and is_plain(old_value)) or exact(value) == exact(old_value)
    )
