"""Writes a piece into the arrays of the depth-first kernel, and reads it back."""

import itertools
from collections.abc import Sequence
from typing import Any

from backtrack.compiler.runtime.instance import Instance
from backtrack.compiler.runtime.marshal import SignatureMismatch
from backtrack.compiler.types.precision import PRECISIONS
from backtrack.compiler.types.types import GREATEST
from backtrack.engines.native.kernels.depth_first import LISTED, POOL
from backtrack.engines.native.kernels.undo import TOO_DEEP
from backtrack.engines.piece import Piece, Span, Untried, size
from backtrack.errors import Bailout
from backtrack.problem import bits


class Positions:
    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        flags = instance.program.flags
        self._listed, self._lazy = "listed" in flags, "generators" in flags
        self._masked = "bits" in flags and not self._listed
        self._filters = "holds" in flags or not self._masked

    def write(self, piece: Piece) -> None:
        """Make the kernel's next run start with a replay of the piece. May raise `SignatureMismatch`."""
        instance, level = self._instance, len(piece.prefix)
        instance.set(level=0, replay=level, floor=piece.floor, entering=not piece.visited)
        if self._lazy:
            instance.set(width=GREATEST if piece.width is None else min(piece.width, GREATEST))
        if level > instance["limit"]:
            raise Bailout(TOO_DEEP)
        if not (piece.untried or self._lazy):
            return
        instance.write("x", piece.prefix)
        own = [piece.own(level) for level in range(len(piece.untried))]
        if self._lazy:
            instance.write("starts", [it.start if isinstance(it, Span) else LISTED for it in (*own, ())])
        elif Span in map(type, own):
            raise SignatureMismatch
        self._write_candidates(piece.prefix, [() if isinstance(it, Span) else it for it in own])

    def read(self, floor: int) -> tuple[tuple[Any, ...], tuple[Untried, ...], int]:
        """Return the prefix, the untried candidates from the floor down, and how many of those count as rejected.

        What the filter rejected after a level's chosen candidate is untried: it has been tried only ahead of its turn.
        """
        instance, level = self._instance, self._instance["level"]
        names = "masks", "bases", "steps", "lasts", "lefts", "tops", "starts"
        columns = [instance.read(name, level + 1, floor) for name in names]
        tops = instance.read("tops", level + 2)
        pool = instance.read("pool", tops[-1]) if self._listed else ()
        untried: list[Untried] = []
        early = 0
        for at, (mask, base, step, last, left, top, start) in enumerate(zip(*columns), floor):
            chosen = bool(mask) and at < level
            numbers = self._numbers(mask, chosen, base, 1 if self._listed else step or 1, last, left)
            early += size(numbers) - (mask.bit_count() - chosen) - (left.bit_count() if self._masked else left)
            if self._lazy and start != LISTED:
                untried.append(Span(numbers[0] - top if numbers else last + 1 - top, tops[at + 1] - top))
            else:
                untried.append(tuple(pool[number] for number in numbers) if self._listed else numbers)
        return tuple(instance.read("x", level)), tuple(untried), early

    def lazy_domains(self, floor: int) -> list[Sequence[Any]]:
        """Return all the candidates of each lazy domain that is under way."""
        if not self._lazy:
            return []
        instance, level = self._instance, self._instance["level"]
        spans = zip(
            instance.read("starts", level + 1, floor), itertools.pairwise(instance.read("tops", level + 2, floor))
        )
        return [instance.read("pool", stop, top) for start, (top, stop) in spans if start != LISTED]

    def _numbers(self, mask: int, chosen: bool, base: int, step: int, last: int, left: int) -> Any:
        lowest = mask & -mask
        if self._masked:
            filtered = base if self._filters else mask
            return bits(left | (filtered & -(lowest << chosen) if mask else 0))
        first = base + (lowest.bit_length() - 1 + chosen) * step if mask else last - (left - 1) * step
        return range(first, last + (1 if step > 0 else -1), step) or ()

    def _write_candidates(self, prefix: tuple[Any, ...], own: Sequence[Any]) -> None:
        instance, masks = self._instance, [0] * (len(own) + 1)
        lefts = list(map(size, own))
        if self._masked:
            if not all(
                type(value) is int and 0 <= value < PRECISIONS[-1] for values in (prefix, *own) for value in values
            ):
                raise SignatureMismatch
            lefts = [sum(1 << value for value in values) for values in own]
            if not self._filters:  # the mask starts with the chosen candidate, so the others must come after it
                if any(left & ((2 << value) - 1) for value, left in zip(prefix, lefts)):
                    raise SignatureMismatch
                masks = [left | chosen for left, chosen in zip(lefts, [*(1 << value for value in prefix), 0])] + [0]
                lefts = [0] * len(own)
        elif self._listed:
            if sum(lefts) > POOL:
                raise SignatureMismatch
            instance.write("pool", list(itertools.chain.from_iterable(own)))
            instance.write("tops", [sum(lefts)] * (len(prefix) + 2))
            instance.write("lasts", [end - 1 for end in itertools.accumulate(lefts)])
        else:
            if not all(type(values) is range for values in own if values):
                raise SignatureMismatch
            instance.write("lasts", [values[-1] if values else 0 for values in own])
            if steps := [values.step for values in own if values]:
                instance.write("steps", [values.step if values else steps[0] for values in own])
        instance.write("masks", masks)
        instance.write("lefts", lefts)
