"""A running checksum of the watched part of the state, by which a kernel tells whether that is as it once was.

Each element of a watched list adds its value times a key that depends on its place, and a store takes off what the old
value added. So the sum depends on what the lists hold, and not on how they came to hold it.
"""

from collections.abc import Iterable

from backtrack.compiler.codegen.builder import Builder

_ODD = 0x9E3779B97F4A7C15
PRESENCE = 0x2545F4914F6CDD1D
"""What an element of a resized list adds to its value, so that a zero counts too."""


class Checksum:
    """Writes the arithmetic. All operands are `i64`."""

    def __init__(self, builder: Builder, start: str) -> None:
        self._builder, self._emit = builder, builder.emit
        self._sum = builder.variable("i64")
        builder.do(f"store i64 {start}, ptr {self._sum}")

    def value(self) -> str:
        return self._emit(f"load i64, ptr {self._sum}")

    def add(self, sign: str, term: str) -> None:
        """Add a term or take it off: the sign is "add" or "sub"."""
        self._builder.do(f"store i64 {self._emit(f'{sign} i64 {self.value()}, {term}')}, ptr {self._sum}")

    def term(self, place: str, words: Iterable[str]) -> str:
        """Return what some words add when they lie in a place."""
        return self._emit(f"mul i64 {self.scrambled(place)}, {self.combined(words)}")

    def word(self, register: str, operand: str) -> str:
        """Return any operand as a word. A product loses a difference in the top bits, so they are copied down."""
        if register in ("ptr", "double"):
            operand = self._emit(f"{'ptrtoint' if register == 'ptr' else 'bitcast'} {register} {operand} to i64")
        elif register != "i64":
            return self._emit(f"zext {register} {operand} to i64")
        return self._emit(f"xor i64 {operand}, {self._emit(f'lshr i64 {operand}, 32')}")

    def combined(self, words: Iterable[str]) -> str:
        total = "0"
        for word in words:
            total = self._emit(f"add i64 {self._emit(f'mul i64 {total}, {_ODD}')}, {word}")
        return total

    def scrambled(self, word: str) -> str:
        product = self._emit(f"mul i64 {word}, {_ODD}")
        return self._emit(f"xor i64 {product}, {self._emit(f'lshr i64 {product}, 29')}")
