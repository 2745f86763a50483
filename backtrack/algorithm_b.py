"""Algorithm B, basic backtrack (Knuth, The Art of Computer Programming, section 7.2.2).

Invariant: `x` is a node, the state has been updated for each of its values, and `untried[l]` holds the candidates
of level l that are still to come. A node that has just been entered has no entry in `untried` yet. These two lists
are the whole position of the search, so it can stop, move and resume anywhere, and nothing recurses.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from backtrack.engines.python.domains import read

PATIENCE = 16
"""How many candidates may be rejected before the caller gets a turn to look at the clock."""


def algorithm_b(
    depth: int,
    domain: Callable[[list[Any]], Iterable[Any]],
    holds: Callable[[list[Any], Any], object],
    update: Callable[[list[Any], Any], object],
    downdate: Callable[[list[Any], Any], object],
    x: list[Any],  # B1. Initialize: a new search passes two empty lists.
    untried: list[Iterator[Any]],
) -> Iterator[int]:
    """Walk the tree, pausing on entering each node. Each pause yields the candidates rejected since the last."""
    entering, patience = len(untried) == len(x), PATIENCE
    while True:
        if entering:  # B2. Enter level len(x): the caller visits x.
            yield PATIENCE - patience
            entering, patience = False, PATIENCE
            candidates = domain(x) if len(x) < depth else ()
            untried.append(iter(candidates) if type(candidates) is range else read(candidates))
        for value in untried[-1]:  # B4. Try again, with the next candidate.
            if holds(x, value):  # B3. Try it: if the property holds, update and go down.
                update(x, value)
                x.append(value)
                entering = True
                break
            patience -= 1
            if not patience:
                yield (patience := PATIENCE)
        else:  # B5. Backtrack: no candidate is left, so go up and undo the update.
            if not x:
                yield PATIENCE - patience
                return
            untried.pop()
            downdate(x, x.pop())
