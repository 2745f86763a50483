"""What the explorer's script is told of a tree: a few numbers for each node, and tables of what nodes share."""

import itertools
import operator
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from backtrack.engines.goal import REJECTED
from backtrack.output.text import shown
from backtrack.plugins.contract import defines
from backtrack.tree.boards import BoardReader
from backtrack.tree.choices import Namer
from backtrack.tree.nodes import Event, Kind
from backtrack.tree.origin import NoTrials
from backtrack.tree.request import ExportRequest

MOST_RENDERED, MOST_KEPT = 200_000_000, 20_000_000
"""The most characters that `render` is asked for, and that the page keeps. Later nodes go without a rendering."""


def describe(request: ExportRequest) -> dict[str, Any]:
    """Return the tree as JSON values."""
    nodes, namer = request.nodes, Namer(request.origin.problem)
    try:
        candidates, note = _candidates(request.with_rejected(), namer), ""
    except NoTrials as error:
        candidates, note = _candidates(nodes.events(), namer), str(error)
    numbers = {kind: number for number, kind in enumerate(Kind)}
    return {
        "level": nodes.level.tolist(),
        "kind": [numbers[kind] for kind in nodes.kind],
        "kinds": [kind.value for kind in Kind],
        "cutLevel": nodes.cut_level,
        "cutPath": nodes.cut_path,
        "given": len(request.origin.prefix),
        "about": request.about,
        "board": _board(request),
        "note": note,
        **candidates,
        **_renderings(request),
    }


def _candidates(events: Iterable[Event], namer: Namer) -> dict[str, Any]:
    """`domains[domain[node]]` lists the candidates tried below a node; `position[node]` is its own in its parent's.

    A candidate is an index into `texts`. `headings[level]` is the start shared by the texts of that level's candidates.
    """
    texts, domains = _numbering(), _numbering()
    domain: list[int] = []
    position: list[int] = []
    on_level: defaultdict[int, set[int]] = defaultdict(set)  # the domains
    x: list[Any] = []
    tried: list[Any] = []
    path: list[tuple[int, list[Any]]] = [(-1, tried)]  # each unfinished node, with its candidates so far

    def finish(level: int) -> list[Any]:
        while len(path) > level + 1:
            node, values = path.pop()
            del x[len(path) - 1 :]
            domain[node] = domains[tuple(map(texts.__getitem__, namer.names(x, values)))]
            on_level[len(x)].add(domain[node])
        return path[-1][1]

    open_level = 0  # the level of the candidates in `tried`
    for level, value, mark in events:
        if level != open_level:
            open_level, tried = level, finish(level)
        tried.append(value)
        if mark != REJECTED:
            if level:
                x[level - 1 :] = [value]
            position.append(len(tried) - 1)
            open_level, tried = level + 1, []
            path.append((len(domain), tried))
            domain.append(0)
    finish(0)

    names, listed = list(texts), list(domains)
    headings = [
        namer.heading({names[text] for number in on_level[level] for text in listed[number]})
        for level in range(len(on_level))
    ]
    return {
        "texts": list(map(shown, names)),
        "headings": headings,
        "domains": listed,
        "domain": domain,
        "position": position,
    }


def _board(request: ExportRequest) -> dict[str, Any]:
    """How to tell the squares in a rendering."""
    reader = BoardReader.for_root(next(request.origin.renders(request.nodes)), request.origin.problem.board_symbols)
    symbols = [[mark, shown(symbol)] for mark, symbol in reader.symbols.items()]
    boxes = {"rowBoxes": reader.row_boxes, "columnBoxes": reader.column_boxes}
    return {**reader.notation._asdict(), "symbols": symbols, **boxes}


def _renderings(request: ExportRequest) -> dict[str, Any]:
    """`edits[edit[node]]` turns the parent's rendering into the node's: its number of lines, then those that differ."""
    edits = _numbering()
    edit: list[int] = []
    path: list[list[str]] = [[]]
    rendered = kept = 0
    renders = request.origin.renders(request.nodes) if defines(request.origin.problem, "render") else ()
    for level, text in zip(request.nodes.level, renders):
        lines = text.split("\n")
        differ = map(operator.ne, lines, itertools.chain(path[level], itertools.repeat(None)))
        changes = len(lines), tuple(itertools.compress(enumerate(lines), differ))
        path[level + 1 :] = [lines]
        rendered += len(text)
        kept += 0 if changes in edits else sum(len(line) for _, line in changes[1])
        if rendered > MOST_RENDERED or kept > MOST_KEPT:
            break
        edit.append(edits[changes])
    listed = [(length, [(number, shown(line)) for number, line in changed]) for length, changed in edits]
    return {"edits": listed, "edit": edit}


def _numbering() -> defaultdict[Any, int]:
    """Return a table that numbers each key as it first meets it."""
    return defaultdict(itertools.count().__next__)
