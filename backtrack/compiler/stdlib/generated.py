"""The methods that `dataclasses` and `attrs` write, whose source is not to be had."""

from typing import Any

from backtrack.compiler.stdlib.intrinsics import compared, has_own, unsupported


def do_nothing(self: Any) -> None:
    """`object.__init__`."""


def _is_alike(record: Any, other: Any) -> bool:
    """Tell whether the two are of one class. If not, Python turns to the other's method."""
    if type(other) is type(record):
        return True
    if not (other is None or isinstance(other, (int, float, str))) or has_own(other, "__eq__"):
        unsupported("a comparison of objects of different classes")
    return False


def _ordered(record: Any, other: Any) -> Any:
    if not _is_alike(record, other):
        raise TypeError
    return other


class Generated:
    def __eq__(self, other: Any) -> bool:
        return _is_alike(self, other) and bool(compared(self, "__eq__") == compared(other, "__eq__"))

    def __ne__(self, other: Any) -> bool:
        return not self == other

    def __lt__(self, other: Any) -> Any:
        return compared(self, "__lt__") < compared(_ordered(self, other), "__lt__")

    def __le__(self, other: Any) -> Any:
        return compared(self, "__le__") <= compared(_ordered(self, other), "__le__")

    def __gt__(self, other: Any) -> Any:
        return compared(self, "__gt__") > compared(_ordered(self, other), "__gt__")

    def __ge__(self, other: Any) -> Any:
        return compared(self, "__ge__") >= compared(_ordered(self, other), "__ge__")
