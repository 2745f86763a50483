"""Cuts a piece into smaller ones, each an unbroken stretch of the tree's order."""

from backtrack.engines.piece import Piece, Span, Untried
from backtrack.engines.python.domains import LONGEST_LISTED


def split(piece: Piece) -> list[Piece]:
    """Return the piece's parts in tree order, or the piece alone if it is a single subtree.

    Most of the work usually lies on the shallowest open level, so that is halved. In a lopsided tree it may lie on
    any level, so the others are parted too, in groups of 1, 2, 4, ...: a few rounds of splitting then find it.
    """
    levels = open_levels(piece)
    if not levels:
        return [piece]
    rest = piece.rests[levels[0]]
    if isinstance(rest, Span) and rest.stop is None and levels[0] == len(piece.prefix):
        return [piece]  # until it has been run, nothing says that the generator gets this far
    piece, last = _cut(piece, levels[0], *_halves(rest))
    parts = [last]
    for power in range(len(levels).bit_length()):
        level = levels[(1 << power) - 1]
        piece, part = _cut(piece, level, (), piece.rests[level])
        parts.append(part)
    return [part for part in (piece, *reversed(parts)) if has_work(part)]


def has_work(piece: Piece) -> bool:
    """Tell whether anything is left to visit or to try."""
    return not piece.visited or any(piece.rests)


def open_levels(piece: Piece) -> list[int]:
    """Return the levels on which the piece has untried candidates."""
    return [level for level, rest in enumerate(piece.rests) if rest]


def top_level(piece: Piece) -> int:
    """Return the shallowest level on which the piece has work, a rough measure of how small it is."""
    return next((level for level, rest in enumerate(piece.rests) if rest), len(piece.prefix))


def _cut(piece: Piece, level: int, early: Untried, late: Untried) -> tuple[Piece, Piece]:
    """Return what comes before and after a point in this level's rest."""
    before = Piece(piece.prefix, (*((),) * level, early, *piece.rests[level + 1 :]))
    return before, Piece(piece.prefix[:level], (*piece.rests[:level], late))


def _halves(rest: Untried) -> tuple[Untried, Untried]:
    if not isinstance(rest, Span):
        half = (rest.index(rest[-1]) + 1 if isinstance(rest, range) else len(rest)) // 2  # len() stops at 63 bits
        return rest[:half], rest[half:]
    middle = 2 * rest.start + LONGEST_LISTED if rest.stop is None else (rest.start + rest.stop) // 2
    return Span(rest.start, middle) if middle > rest.start else (), Span(middle, rest.stop)
