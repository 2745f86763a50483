"""Records a search."""

from collections.abc import Iterable
from typing import Any

import attrs

from backtrack.engines.search import ENDLESS, Engine
from backtrack.engines.statistics import Goal
from backtrack.errors import OptionError, check_count
from backtrack.plugins.contract import clone, validate
from backtrack.problem import Problem
from backtrack.results import Progress
from backtrack.running.monitor import Listener, Monitor
from backtrack.tree.nodes import Event, Nodes
from backtrack.tree.origin import BATCH, Origin
from backtrack.tree.tree import Tree

MAX_NODES = 100_000


def trace(
    problem: Problem,
    max_nodes: int | None = MAX_NODES,
    max_depth: int | None = None,
    *,
    prefix: Iterable[Any] = (),
    engine: Engine = "auto",
    timeout: float | None = None,
    progress: Listener = None,
) -> Tree:
    """Return the search tree: its first `max_nodes` nodes, down to level `max_depth`. None lifts either limit."""
    watch = Monitor(timeout, progress)
    validate(problem)
    check_count("max_nodes", max_nodes)
    prefix = tuple(prefix)
    if max_depth is not None and not (hasattr(max_depth, "__index__") and max_depth >= len(prefix)):
        raise OptionError(f"max_depth must be a whole number from {len(prefix)} up, not {max_depth!r}")
    origin = Origin(clone(problem), prefix, engine, ENDLESS if max_depth is None else max_depth)
    recorder = _Recorder(origin, max_nodes or ENDLESS)
    with watch.over(recorder.search, recorder.unfinished, recorder.status):
        while not recorder.done:
            watch.check()
            recorder.step()
    return recorder.tree()


class _Recorder:
    """Gathers the events of a search.

    A limit counts as a cut only if a node lies beyond it. So the search is let one node past `max_nodes`, and one
    level past `max_depth` until it finds a node there; then it starts again and stays above that level.
    """

    def __init__(self, origin: Origin, max_nodes: int) -> None:
        self._origin = origin
        self._max_nodes = max_nodes
        self._start(cut_level=None)

    @property
    def done(self) -> bool:
        return self.search.done or self._nodes.cut_path > 0

    def step(self) -> None:
        room = self._max_nodes - len(self._nodes)
        events = self.search.step(min(room or 1, BATCH))
        if events and max(level for level, _, _ in events) > self._origin.max_depth:
            self._start(cut_level=self._origin.max_depth)
        else:
            self._keep(events)

    def status(self) -> Progress:
        return Progress(nodes=len(self._nodes), solutions=self._solutions)

    def tree(self) -> Tree:
        return Tree(self._origin, self._nodes, self._solutions, self._cuts)

    def unfinished(self) -> Tree:
        """Return what there is of a search that was stopped."""
        if not self.done:
            self._nodes.cut_path = self._nodes.level[-1] + 1 if self._nodes else 0
            self._cuts.append("the moment the search was stopped")
        return self.tree()

    def _start(self, cut_level: int | None) -> None:
        origin, self._nodes, self._solutions = self._origin, Nodes(), 0
        self._nodes.cut_level = cut_level
        self._cuts = [] if cut_level is None else [f"max_depth={cut_level}"]
        if cut_level is None:
            origin = attrs.evolve(origin, max_depth=min(origin.max_depth + 1, ENDLESS))
        self.search, above = origin.start(Goal.TRACE)
        self._keep(above + self.search.step(1))  # so that even a stopped trace has a root

    def _keep(self, events: list[Event]) -> None:
        room = self._max_nodes - len(self._nodes)
        self._nodes.extend(events[:room])
        if len(events) > room:
            self._nodes.cut_path = events[room][0]
            self._cuts.append(f"max_nodes={self._max_nodes:,}")
        else:
            self._solutions += self.search.take().solutions
