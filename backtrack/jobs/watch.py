"""Looks at the clock between slices."""

import math
import time
from collections.abc import Callable
from typing import Any

from backtrack.errors import OptionError, Timeout


class Watch:
    """The time limit of one call."""

    def __init__(self, timeout: float | None) -> None:
        if timeout is not None and not (isinstance(timeout, int | float) and timeout >= 0):
            raise OptionError(f"timeout must be a number of seconds from 0 up, not {timeout!r}")
        self.timeout = math.inf if timeout is None else timeout
        self.started = time.perf_counter()

    def check(self, partial: Callable[[], Any]) -> None:
        """Raise `Timeout`, with what `partial` returns, once the time is up."""
        if time.perf_counter() - self.started > self.timeout:
            raise Timeout(f"the search did not finish within {self.timeout:g} s", partial())
