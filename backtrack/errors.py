"""The exceptions that the library raises."""

from typing import Any


class Timeout(TimeoutError):
    """The time limit ended a search. `partial` is what it had found by then."""

    def __init__(self, message: str, partial: Any = None) -> None:
        super().__init__(message)
        self.partial = partial


class NotCompilable(Exception):
    """The native engine cannot compile a plugin. The message names the hook, the line and the construct."""


class ContractError(TypeError):
    """A plugin lacks something that the search needs. The message says what to write."""


class OptionError(ValueError):
    """An option has a value that the search cannot use."""


class CheckpointError(ValueError):
    """A checkpoint cannot be used or written. The file holds what it held before."""


class WorkerError(RuntimeError):
    """A worker died, or could not take on the search."""


class Unfit(WorkerError):
    """The search would not be the same on another worker. Unless it was given an executor, it stays on one core."""


def check_count(option: str, value: Any) -> None:
    """Refuse a value for the option that is neither None nor a whole number from 1 up."""
    if value is not None and not (hasattr(value, "__index__") and value >= 1):
        raise OptionError(f"{option} must be a whole number from 1 up, not {value!r}")


class Bailout(Exception):
    """Compiled code has met something on which it might differ from Python. This never reaches a caller."""
