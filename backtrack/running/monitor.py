"""What every verb does between slices: it keeps the time limit, reports progress and answers Ctrl-C."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from typing import Any

import attrs

from backtrack.engines.search import Search
from backtrack.errors import OptionError, Timeout
from backtrack.results import Progress

Listener = bool | Callable[[Progress], object] | None
"""The `progress` option: True for a live line on standard error, or a function to call."""

REPORT_INTERVAL = 0.2
"""The seconds between two reports."""


class Monitor:
    """The clock of one call. Make it first, run the slices inside `over`, and `check` before each."""

    def __init__(self, timeout: float | None = None, progress: Listener = None) -> None:
        if timeout is not None and not (isinstance(timeout, int | float) and timeout >= 0):
            raise OptionError(f"timeout must be a number of seconds from 0 up, not {timeout!r}")
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise OptionError(f"progress must be True or a function of one argument, not {progress!r}")
        self.reports = progress is True or callable(progress)
        self._timeout = math.inf if timeout is None else timeout
        self._listener = progress
        self._partial: Callable[[], Any] = lambda: None
        self._started = time.perf_counter()
        self._due = REPORT_INTERVAL if self.reports else math.inf

    @property
    def seconds(self) -> float:
        """The time since the call."""
        return time.perf_counter() - self._started

    def expired(self) -> bool:
        """Tell whether the time is up."""
        return self.seconds > self._timeout

    @contextlib.contextmanager
    def over(
        self, search: Search, partial: Callable[[], Any] = lambda: None, status: Callable[[], Progress] | None = None
    ) -> Iterator[None]:
        """Watch a search. If it is cut short, the exception gets what `partial` returns.

        `status` tells what has been found. The watch adds the times, the rate and the engine.
        """
        self._search, self._partial = search, partial
        self._status = status or (lambda: Progress(nodes=search.nodes))
        with contextlib.ExitStack() as stack:
            if self._listener is True:
                from backtrack.running.progress import live_line

                self._listener = stack.enter_context(live_line())
            try:
                yield
                if self.reports:
                    self._report(attrs.evolve(self._status(), share=1.0))
            except KeyboardInterrupt as interrupt:
                vars(interrupt)["partial"] = partial()
                raise

    def check(self) -> None:
        """Raise `Timeout` if the time is up, and report progress if that is due."""
        if self.expired():
            raise Timeout(f"the search did not finish within {self._timeout:g} s", self._partial())
        if self.seconds > self._due:
            self._report(self._status())
            self._due = self.seconds + REPORT_INTERVAL

    def _report(self, now: Progress) -> None:
        seconds = self.seconds
        rate = now.rate or now.nodes / seconds
        seconds_left = now.nodes * (1 / now.share - 1) / rate if now.share and rate else None
        engine = "native" if self._search.compiled and now.workers == 1 else now.engine
        reason = now.reason or self._search.reason
        if callable(self._listener):
            self._listener(
                attrs.evolve(now, seconds=seconds, seconds_left=seconds_left, rate=rate, engine=engine, reason=reason)
            )
