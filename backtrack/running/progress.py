"""The live line of `progress=True`."""

import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from backtrack.output.text import duration
from backtrack.results import Progress

if TYPE_CHECKING:
    from rich.console import Console

DELAY = 1.0
"""A search that is over within these seconds shows nothing."""


@contextlib.contextmanager
def live_line() -> Iterator[Callable[[Progress], None]]:
    """Yield a listener that keeps a line up to date, in a terminal or a notebook, and wipe the line afterwards."""
    write: Callable[[str], None] | None = None

    def show(progress: Progress) -> None:
        nonlocal write
        if progress.seconds < DELAY:
            return
        if write is None:
            from rich.console import Console

            console = Console(stderr=True)
            write = stack.enter_context(_notebook_line() if console.is_jupyter else _terminal_line(console))
        write(describe(progress))

    with contextlib.ExitStack() as stack:
        yield show


@contextlib.contextmanager
def _terminal_line(console: "Console") -> Iterator[Callable[[str], None]]:
    from rich.live import Live
    from rich.text import Text

    with Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False) as live:
        yield lambda line: live.update(Text(line), refresh=True)


@contextlib.contextmanager
def _notebook_line() -> Iterator[Callable[[str], None]]:
    """Rich's live display would need ipywidgets here. An output that is updated needs only the kernel itself."""
    from IPython.display import display

    output = display({"text/plain": ""}, raw=True, display_id=True)
    try:
        yield lambda line: output.update({"text/plain": line}, raw=True)
    finally:
        output.update({"text/plain": ""}, raw=True)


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
