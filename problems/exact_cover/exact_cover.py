"""The exact cover plugin."""

from collections.abc import Sequence
from typing import Any, Self

import attrs

from backtrack import Prefix, Problem
from problems.exact_cover.dense import Dense
from problems.exact_cover.matrix import matrix
from problems.exact_cover.options import Items, Options, Shared, as_items, as_options, require_known, show
from problems.exact_cover.reading import read_dlx
from problems.exact_cover.sparse import Sparse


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
        numbers = matrix(self.options, self.primary, self.secondary)
        self.table = Dense.of(numbers) if Dense.suits(numbers) else Sparse.of(numbers)

    def domain(self, x: Prefix) -> list[int]:
        if self.table.is_covered():
            return []
        return [option for option in self.table.candidates()]  # noqa: C416 - compiled, this builds no list

    def update(self, x: Prefix, value: int) -> None:
        self.table.choose(value)

    def downdate(self, x: Prefix, value: int) -> None:
        self.table.unchoose(value)

    def is_solution(self, x: Prefix) -> bool:
        return self.table.is_covered()

    def decode(self, x: Prefix) -> tuple[int, ...]:
        """Return the indices of the chosen options, in increasing order."""
        return tuple(sorted(x))

    def render(self, x: Prefix) -> str:
        return "\n".join(f"{index}: {show(self.options[index])}" for index in sorted(x)) or "()"

    def name_choice(self, x: Prefix, value: int) -> str:
        return f"option {value} ({show(self.options[value])})"

    @classmethod
    def parse(cls, text: str, **parameters: Any) -> Sequence[Self]:
        """Read Knuth's DLX format: a line of items, the secondary ones after a |, then one option a line."""
        for name in parameters.keys() & {"options", "primary", "secondary"}:
            raise ValueError(f"the file holds the items and options: leave out {name}=")
        return [cls(*read_dlx(text), **parameters)]
