"""Knuth's random probes in compiled code."""

from collections.abc import Callable, Iterable

from backtrack.engines.native.kernels.probe import ProbeKernel
from backtrack.engines.native.programs import instance_for, poll_for
from backtrack.engines.piece import Piece
from backtrack.engines.probe import GAVE_UP
from backtrack.engines.python.state import State
from backtrack.errors import Bailout


class NativeProber:
    """Runs probes from the node of a piece. May raise `NotCompilable`."""

    def __init__(self, state: State, piece: Piece, flags: Iterable[str]) -> None:
        prefix = state.resolve(piece).prefix
        state.rewind()
        instance = instance_for(ProbeKernel(state.problem, state.depth, prefix), *flags)
        assert instance
        self._instance = instance

    def run(self, seeds: range, called_off: Callable[[], bool]) -> list[list[int]]:
        """Return the log of one probe for each seed, or raise `Bailout`."""
        self._instance.reset()
        self._instance.set(first=seeds.start, stop=seeds.stop)
        self._instance.run(poll_for(called_off))
        joined = list(self._instance["log"])
        children, logs, start = joined[1::2], [], 0
        if GAVE_UP in children:
            raise Bailout("a node has too many candidates to try")
        while start < len(children):
            end = children.index(0, start) + 1
            logs.append(joined[2 * start : 2 * end])
            start = end
        return logs
