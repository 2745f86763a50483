"""The live line of `progress=True`."""

import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from backtrack.results import Progress

if TYPE_CHECKING:
    from rich.live import Live

DELAY = 1.0
"""A search that is over within these seconds shows nothing."""
UNITS = {"years": 365.25 * 86400, "days": 86400, "h": 3600, "min": 60}


@contextlib.contextmanager
def live_line() -> Iterator[Callable[[Progress], None]]:
    """Yield a listener that keeps a line on standard error up to date, and wipe the line afterwards."""
    live: Live | None = None

    def show(progress: Progress) -> None:
        nonlocal live
        if progress.seconds < DELAY:
            return
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        if live is None:
            console = Console(stderr=True)
            live = stack.enter_context(Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False))
        live.update(Text(describe(progress)), refresh=True)

    with contextlib.ExitStack() as stack:
        yield show


def describe(progress: Progress) -> str:
    """Return a report as one line of printable text."""
    parts = [f"{progress.rate:,.0f} nodes/s"]
    parts.append(f"best {progress.best.value}" if progress.best else f"{progress.solutions:,} solutions")
    if progress.share is not None:
        parts.append(f"{progress.share:.1%} done")
    if progress.seconds_left is not None:
        parts.append(f"{duration(progress.seconds_left)} left")
    parts.append(progress.engine + (f" × {progress.workers}" if progress.workers > 1 else ""))
    line = " · ".join(parts) + (f" ({progress.reason})" if progress.reason else "")
    return "".join(letter if letter.isprintable() else " " for letter in line)


def duration(seconds: float) -> str:
    """Return a time in the largest unit that it fills twice."""
    for unit, length in UNITS.items():
        if seconds >= 2 * length:
            return f"{seconds / length:.3g} {unit}"
    return f"{seconds:.0f} s"
