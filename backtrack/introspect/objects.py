"""What an object holds."""

import functools
import inspect
from typing import Any


def attributes(thing: object) -> dict[str, Any]:
    """Return what an object holds, in slots or in its dictionary."""
    state: Any = object.__getstate__(thing)
    return {**(state[0] or {}), **state[1]} if isinstance(state, tuple) else dict(state or {})


@functools.lru_cache(maxsize=1024)  # a signature costs more than a small search
def takes(function: Any, count: int) -> bool:
    """Tell whether a function can be called with so many arguments."""
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True
