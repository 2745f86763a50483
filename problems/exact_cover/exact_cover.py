"""The exact cover plugin.

A set of options is a row of bits, 63 to a word. An item keeps only the words in which it has an option, its *blocks*.
So one step strikes out many options of a dense problem, and a wide, sparse one takes no more room than its file.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Self

import attrs

from backtrack import Prefix, Problem, bits
from problems.exact_cover.options import Items, Options, Shared, as_items, as_options, require_known, show
from problems.exact_cover.reading import read_dlx
from problems.tournament import OUT, adjust, tournament, winner

WORD = 63


@attrs.define
class ExactCover(Problem):
    """Choose options so that each primary item is in exactly one, and each secondary item in at most one.

    Options may share a secondary item if they give it the same colour. A value is an option's index. Each level
    covers the primary item that has the fewest options left.
    """

    options: Options = attrs.field(
        converter=as_options,
        metadata={
            "help": "a list of options: each a list of items, or a mapping from item to colour",
            "examples": [[], ["c", "b", "ac", "c", "a"], ["ab", "cd", "ac", "bd", "a", "bcd"], ["ax", "bx", "b", "a"]],
        },
    )
    primary: Items = attrs.field(
        default=None,
        metadata={"help": "the items to cover exactly once; by default all that are not secondary", "examples": [None]},
    )
    secondary: Items = attrs.field(
        default=(), metadata={"help": "the items to cover at most once, or in one colour", "examples": [(), ("x",)]}
    )

    def __attrs_post_init__(self) -> None:
        self.secondary = Shared(as_items(() if self.secondary is None else self.secondary, "secondary"))
        secondary = set(self.secondary)
        if self.primary is None:
            self.primary = tuple({item: None for option in self.options for item in option if item not in secondary})
        self.primary = Shared(as_items(self.primary, "primary"))
        as_items(self.primary + self.secondary, "primary with secondary")
        primary = set(self.primary)
        for index, option in enumerate(self.options):
            require_known(option, f"option {index}", primary, secondary)

    @property
    def depth(self) -> int:
        return len(self.primary)

    def initialize(self) -> None:
        number = {item: index for index, item in enumerate(self.primary + self.secondary)}
        self.primaries = self.uncovered = len(self.primary)
        self.live = [0] * (len(self.options) // WORD + 1)  # the options that clash with none of those chosen
        self.items: list[list[tuple[int, int]]] = []  # each option's (item, shade) pairs
        self.alike: dict[int, int] = {-1: 0}  # by shade + word, the options that give one item one colour
        shades: dict[tuple[Hashable, Hashable], int] = {}
        blocks: list[dict[int, int]] = [{} for _ in number]
        for index, option in enumerate(self.options):
            word, bit = index // WORD, 1 << index % WORD
            self.items.append([])
            for item in option:
                shade = 0
                if isinstance(option, dict) and option[item] is not None:
                    shade = shades.setdefault((item, option[item]), (len(shades) + 1) * len(self.live))
                    self.alike[shade + word] = self.alike.get(shade + word, 0) | bit
                self.items[-1].append((number[item], shade))
                blocks[number[item]][word] = blocks[number[item]].get(word, 0) | bit
            self.live[word] |= bit
        self.blocks = [list(block.items()) for block in blocks]
        self.uses = [0] * len(number)
        self.trail: list[tuple[int, int]] = []  # the (word, options) struck out, in order
        self.marks: list[int] = []  # the length of the trail on entering each level
        sizes = [self.size(item) for item in range(self.primaries)]
        self.sizes = tournament(sizes)
        # A dense problem loses so many options at each step that counting the rest afresh beats keeping count.
        struck = sum(size * size for size in sizes) / max(len(self.options), 1)
        self.keeps_count = sum(map(len, self.blocks[: self.primaries])) > 200 + 16 * struck

    def domain(self, x: Prefix) -> Iterable[int]:
        if self.uncovered:
            for word, options in self.blocks[self.scarcest()]:
                for bit in bits(self.live[word] & options):
                    yield word * WORD + bit

    def update(self, x: Prefix, value: int) -> None:
        self.marks.append(len(self.trail))
        for item, shade in self.items[value]:
            self.use(item, 1)
            if self.uses[item] == 1:
                for word, options in self.blocks[item]:
                    struck = self.live[word] & options
                    if struck and shade:
                        struck &= ~self.alike.get(shade + word, 0)
                    if struck:
                        self.trail.append((word, struck))
                        self.flip(word, struck, -1)

    def downdate(self, x: Prefix, value: int) -> None:
        mark = self.marks.pop()
        while len(self.trail) > mark:
            word, struck = self.trail.pop()
            self.flip(word, struck, 1)
        for item, _ in self.items[value]:
            self.use(item, -1)

    def is_solution(self, x: Prefix) -> bool:
        return self.uncovered == 0

    def use(self, item: int, change: int) -> None:
        self.uses[item] += change
        if item < self.primaries:
            self.uncovered -= change
            if self.keeps_count:
                adjust(self.sizes, item, change * OUT)

    def flip(self, word: int, options: int, change: int) -> None:
        """Strike out some options of a word, or bring them back."""
        self.live[word] ^= options
        if self.keeps_count:
            for bit in bits(options):
                for item, _ in self.items[word * WORD + bit]:
                    if item < self.primaries:
                        adjust(self.sizes, item, change)

    def scarcest(self) -> int:
        """Return a primary item, not yet covered, that has at most one option left, or else the fewest."""
        if self.keeps_count:
            return winner(self.sizes)
        best, fewest = 0, OUT
        for item in range(self.primaries):
            if not self.uses[item] and (size := self.size(item)) < fewest:
                best, fewest = item, size
                if size <= 1:
                    break
        return best

    def size(self, item: int) -> int:
        return sum((self.live[word] & options).bit_count() for word, options in self.blocks[item])

    def decode(self, x: Prefix) -> tuple[int, ...]:
        """Return the indices of the chosen options, in increasing order."""
        return tuple(sorted(x))

    def render(self, x: Prefix) -> str:
        return "\n".join(f"{index}: {show(self.options[index])}" for index in sorted(x)) or "()"

    @classmethod
    def parse(cls, text: str, **parameters: Any) -> Sequence[Self]:
        """Read Knuth's DLX format: a line of items, the secondary ones after a |, then one option a line."""
        for name in parameters.keys() & {"options", "primary", "secondary"}:
            raise ValueError(f"the file holds the items and options: leave out {name}=")
        return [cls(*read_dlx(text), **parameters)]
