"""Algorithm B, basic backtrack (Knuth, The Art of Computer Programming, section 7.2.2).

Invariant: `x` is a node, and the state has been updated for each of its values. `untried` has an entry for each level
that has been entered, with the candidates that are still to come there. These two lists are the whole position of the
search, so nothing recurses, and a search that was stopped can go on from where it was.
"""

from collections.abc import Callable, Iterator
from typing import Any


def algorithm_b(
    domain: Callable[[list[Any]], Iterator[Any]],
    holds: Callable[[list[Any], Any], object],
    update: Callable[[list[Any], Any], object],
    downdate: Callable[[list[Any], Any], object],
    x: list[Any],  # B1. Initialize: a new search passes two empty lists.
    untried: list[Iterator[Any]],
) -> Iterator[list[Any]]:
    """Yield `x` at each node of the tree, in order."""
    entering = not untried
    while entering or untried:
        if entering:  # B2. Enter a level: visit the node, and take its candidates.
            yield x
            untried.append(domain(x))
            entering = False
        for value in untried[-1]:  # B4. Try again, with the next candidate.
            if holds(x, value):  # B3. Try it: if the property holds, update and go down.
                update(x, value)
                x.append(value)
                entering = True
                break
        else:  # B5. Backtrack: no candidate is left, so go up and undo the update.
            untried.pop()
            if untried:
                downdate(x, x.pop())
