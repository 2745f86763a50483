"""Records a search."""

from typing import Unpack

import attrs

from backtrack.engines.goal import Trace
from backtrack.errors import check_count
from backtrack.introspect.copying import clone
from backtrack.plugins.contract import ENDLESS, validate
from backtrack.problem import Problem
from backtrack.running.monitor import Monitor
from backtrack.running.options import Keywords, Options
from backtrack.tree.nodes import Event, Nodes
from backtrack.tree.origin import Origin
from backtrack.tree.tree import Tree
from backtrack.verbs.docstrings import MERGING, describes_options
from backtrack.verbs.enumerate import checked_depth

MAX_NODES = 100_000
BATCH = 20_000
"""The most nodes in one slice, which bounds the memory that its events take."""


@describes_options(without=("workers", "checkpoint", "executor", *MERGING))
def trace(
    problem: Problem, max_nodes: int | None = MAX_NODES, max_depth: int | None = None, **options: Unpack[Keywords]
) -> Tree:
    """Record the search, and return it as a `Tree` that can be drawn, explored or turned into a graph.

    It uses one core, because keeping a node takes longer than finding it. If it is cut short, `.partial` is the tree
    so far.

    Args:
        problem: The problem to search.
        max_nodes: Keep only so many nodes, the first in the order of the search. None keeps all.
        max_depth: The last level to keep. By default there is no limit.
    """
    given = attrs.evolve(Options.of("trace", options, without=("checkpoint", "executor")), workers=1)
    validate(problem)
    check_count("max_nodes", max_nodes)
    origin, monitor = Origin(clone(problem), given, checked_depth(max_depth, given)), Monitor(given)
    # A limit counts as a cut only if a node lies beyond it. So the search is let one node past `max_nodes`, and one
    # level past `max_depth` until it finds a node there; then it starts again and stays above that level.
    recorder = _Recorder(origin, max_nodes or ENDLESS, cut_level=None)
    if not recorder.record(monitor):
        recorder = _Recorder(origin, max_nodes or ENDLESS, cut_level=origin.max_depth)
        recorder.record(monitor)
    return recorder.tree()


class _Recorder:
    """Gathers the events of a search."""

    def __init__(self, origin: Origin, max_nodes: int, cut_level: int | None) -> None:
        self._origin, self._max_nodes = origin, max_nodes
        self._nodes, self._solutions = Nodes(), 0
        self._nodes.cut_level = cut_level
        self._cuts = [] if cut_level is None else [f"max_depth={cut_level}"]

    def record(self, monitor: Monitor) -> bool:
        """Record the tree, unless it turns out to go below `max_depth`. Tell whether it was recorded."""
        origin, nodes = self._origin, self._nodes
        deepest = origin.max_depth if self._cuts else min(origin.max_depth + 1, ENDLESS)
        run, above = attrs.evolve(origin, max_depth=deepest).start(Trace())
        run.monitor.started, run.monitor.partial = monitor.started, self._unfinished
        with run:
            self._keep(above)
            while not (run.done or nodes.cut_path):
                run.nodes = len(nodes) + min(self._max_nodes - len(nodes) or 1, BATCH)
                for events in run.reports():
                    run.given += len(events)
                    if max(level for level, _, _ in events) > origin.max_depth:
                        run.monitor.reports = False
                        return False
                    self._keep(events)
                    self._solutions = self._solutions if nodes.cut_path else run.solutions()
        return True

    def tree(self) -> Tree:
        return Tree(self._origin, self._nodes, self._solutions, self._cuts)

    def _unfinished(self) -> Tree:
        """Return what there is of a search that was stopped."""
        self._nodes.cut_path = self._nodes.level[-1] + 1 if self._nodes else 0
        self._cuts.append("the moment the search was stopped")
        return self.tree()

    def _keep(self, events: list[Event]) -> None:
        room = self._max_nodes - len(self._nodes)
        self._nodes.extend(events[:room])
        if len(events) > room:
            self._nodes.cut_path = events[room][0]
            self._cuts.append(f"max_nodes={self._max_nodes:,}")
