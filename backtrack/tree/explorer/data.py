"""What the explorer's script is told of a tree: a few numbers for each node, and tables of what nodes share."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

from backtrack.engines.statistics import REJECTED
from backtrack.plugins.contract import defines
from backtrack.tree.boards import BRACKETED
from backtrack.tree.nodes import Event, Kind
from backtrack.tree.origin import NoTrials
from backtrack.tree.request import ExportRequest
from backtrack.tree.text import shown

MOST_RENDERED, MOST_KEPT = 200_000_000, 20_000_000
"""The most characters that `render` is asked for, and that the page keeps. Later nodes go without a rendering."""


def describe(request: ExportRequest) -> dict[str, Any]:
    """Return the tree as JSON values."""
    nodes = request.nodes
    try:
        candidates, note = _candidates(request.with_rejected()), ""
    except NoTrials as error:
        candidates, note = _candidates(nodes.events()), str(error)
    numbers = {kind: number for number, kind in enumerate(Kind)}
    return {
        "level": nodes.level.tolist(),
        "kind": [numbers[kind] for kind in nodes.kind],
        "kinds": [kind.value for kind in Kind],
        "cutLevel": nodes.cut_level,
        "cutPath": nodes.cut_path,
        "square": BRACKETED.square,
        "note": note,
        **candidates,
        **_renderings(request),
    }


def _candidates(events: Iterable[Event]) -> dict[str, Any]:
    """`domains[domain[node]]` lists the candidates tried below a node; `position[node]` is its own in its parent's."""
    texts, domains = _numbering(), _numbering()
    domain: list[int] = []
    position: list[int] = []
    path: list[tuple[int, list[int]]] = [(-1, [])]  # each unfinished node, with its candidates so far

    def finish(level: int) -> None:
        while len(path) > level + 1:
            node, tried = path.pop()
            domain[node] = domains[tuple(tried)]

    for level, value, mark in events:
        finish(level)
        tried = path[-1][1]
        if mark != REJECTED:
            path.append((len(domain), []))
            domain.append(0)
            position.append(len(tried))
        tried.append(texts[str(value)])
    finish(0)
    return {"texts": list(map(shown, texts)), "domains": list(domains), "domain": domain, "position": position}


def _renderings(request: ExportRequest) -> dict[str, Any]:
    """`edits[edit[node]]` turns the parent's rendering into the node's: its number of lines, then those that differ."""
    edits = _numbering()
    edit: list[int] = []
    path: list[list[str]] = [[]]
    rendered = kept = 0
    renders = request.origin.renders(request.nodes) if defines(request.origin.problem, "render") else ()
    for level, text in zip(request.nodes.level, renders):
        lines = text.split("\n")
        pairs = zip(lines, itertools.chain(path[level], itertools.repeat(None)))
        changes = tuple((number, shown(line)) for number, (line, old) in enumerate(pairs) if line != old)
        path[level + 1 :] = [lines]
        rendered += len(text)
        kept += 0 if (len(lines), changes) in edits else sum(len(line) for _, line in changes)
        if rendered > MOST_RENDERED or kept > MOST_KEPT:
            break
        edit.append(edits[len(lines), changes])
    return {"edits": list(edits), "edit": edit}


def _numbering() -> defaultdict[Hashable, int]:
    """Return a table that numbers each key as it first meets it."""
    return defaultdict(itertools.count().__next__)
