"""Records a search."""

from backtrack.piece import Piece
from backtrack.problem import Problem
from backtrack.search import Search
from backtrack.tally import Goal
from backtrack.tree.tree import Tree


def trace(problem: Problem, *, max_nodes: int = 100_000) -> Tree:
    """Return the search tree."""
    search = Search(problem, Goal.TRACE)
    search.load(Piece())
    events: list[object] = []
    while not search.done and len(events) < max_nodes:
        events += search.step(max_nodes - len(events))
    return Tree(events)
