"""Knuth's random probe (The Art of Computer Programming, section 7.2.2, Algorithm E).

Go down from a node by random choices. If the nodes on the way had d0, d1, ... children, then the product d0 d1 ... is
an unbiased estimate of the nodes on the level reached.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from backtrack.engines.rng import below

MAX_PROBE_WIDTH = 10_000
"""The most candidates of a range that a probe tries. Of a longer one it tries a sample."""
GAVE_UP = -1


def probe(
    depth: int,
    domain: Callable[[list[Any]], Iterable[Any]],
    holds: Callable[[list[Any], Any], object],
    update: Callable[[list[Any], Any], object],
    downdate: Callable[[list[Any], Any], object],
    is_solution: Callable[[list[Any]], object],
    weight: Callable[[list[Any]], int],
    x: list[Any],
    seed: int,
    log: list[int],
    widest: int,
) -> None:
    """Go down from `x` to a leaf and back. Both engines run this.

    For each node, log its weight as a solution, or 0, and its number of children. So a log ends in 0, or else in
    `GAVE_UP` at a node with more than `widest` candidates.
    """
    top = len(x)
    while True:
        log.append(weight(x) if is_solution(x) else 0)
        children = []
        tried = 0
        if len(x) < depth:
            for value in domain(x):
                tried += 1
                if tried > widest:
                    break
                if holds(x, value):
                    children.append(value)
        log.append(GAVE_UP if tried > widest else len(children))
        if tried > widest or not children:
            break
        child = children[below(len(children), seed, len(x))]
        holds(x, child)  # as in a search, `update` comes straight after its `holds`
        update(x, child)
        x.append(child)
    while len(x) > top:
        child = x.pop()
        downdate(x, child)


def sizes(log: list[int]) -> Iterator[int]:
    """Yield what one probe's log makes of the number of nodes on each level."""
    size = 1
    for children in log[1::2]:
        yield size
        size *= children
