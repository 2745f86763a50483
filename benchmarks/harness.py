"""What every benchmark shares: clocks, fresh processes, answer checks and Markdown tables."""

import argparse
import compileall
import contextlib
import functools
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

FOLDER = Path(__file__).parent
DATA = FOLDER.parents[1] / "shared" / "data"
"""Other people's input files, which lie beside a checkout and are no part of it."""

_scratch = functools.cache(tempfile.TemporaryDirectory)


class Figure(NamedTuple):
    """A measurement, and the target that it must reach or stay under."""

    name: str
    value: float
    unit: str = "s"
    at_least: float | None = None
    at_most: float | None = None

    def cells(self) -> tuple[str, str, str, str]:
        shown = amount(self.value, self.unit)
        if self.at_least is not None:
            return self.name, shown, f"≥ {amount(self.at_least, self.unit)}", verdict(self.value >= self.at_least)
        if self.at_most is not None:
            return self.name, shown, f"≤ {amount(self.at_most, self.unit)}", verdict(self.value <= self.at_most)
        return self.name, shown, "", ""


class Run(NamedTuple):
    """What a fresh process printed and cost."""

    output: str
    seconds: float
    cpu_seconds: float
    megabytes: float


def check(answer: Any, expected: Any) -> None:
    """Stop at a wrong answer, whose time means nothing."""
    if answer != expected:
        raise AssertionError(f"wrong answer: {answer!r:.200}, where {expected!r:.200} was expected")


def timed(
    work: Callable[[], Any], expected: Any, repeat: int = 3, clock: Callable[[], float] = time.process_time
) -> float:
    """Return the least seconds of `repeat` checked calls. For several workers, pass `clock=time.perf_counter`."""
    times = []
    for _ in range(repeat):
        start = clock()
        answer = work()
        times.append(clock() - start)
        check(answer, expected)
    return min(times)


def fresh(*command: str | Path, env: Mapping[str, str] | None = None, limit: float = 120) -> Run:
    """Run a command in the checkout. Past `limit` seconds, end it and raise `subprocess.TimeoutExpired`."""
    gauged = [sys.executable, "-S", FOLDER / "_gauge.py", *command]
    _write_bytecode()
    with subprocess.Popen(
        gauged, env={**os.environ, **(env or {})}, cwd=FOLDER.parent, stdout=subprocess.PIPE, text=True, process_group=0
    ) as process:
        try:
            output, _ = process.communicate(timeout=limit)
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command, output)
    output, _, costs = output.rpartition("\n")
    seconds, cpu_seconds, peak = map(float, costs.split())
    return Run(output, seconds, cpu_seconds, peak / 1e6)


@functools.cache
def _write_bytecode() -> None:
    """An installed package has its bytecode, so a checkout must have it too."""
    for package in "backtrack", "problems", "benchmarks":
        compileall.compile_dir(FOLDER.parent / package, quiet=2)


@contextlib.contextmanager
def empty_cache() -> Iterator[dict[str, str]]:
    """Give the environment for `fresh` in which neither we nor a peer has compiled anything yet."""
    with tempfile.TemporaryDirectory() as folder:
        yield {"BACKTRACK_CACHE": folder, "NUMBA_CACHE_DIR": folder}


@functools.cache
def baseline(name: str) -> Path:
    """Build `baselines/<name>.c` with -O3, and return the program."""
    program = Path(_scratch().name, name)
    subprocess.run(["cc", "-O3", "-o", program, FOLDER / "baselines" / f"{name}.c"], check=True)
    return program


def amount(value: float, unit: str) -> str:
    """Show three digits, or all that stand before the point."""
    digits = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return digits + unit if unit in ("", "×", "%") else f"{digits} {unit}"


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def table(heading: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    """Print a Markdown table, each row as it comes."""
    heading = list(heading)
    print("|", " | ".join(heading), "|")
    print("|" + " --- |" * len(heading), flush=True)
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)


def main(figures: Callable[[bool], Iterable[Figure]]) -> None:
    """Be the command line of one area's benchmark. `figures` is told whether to take the long ones too."""
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("--long", action="store_true", help="also take the figures that need minutes")
    table(("figure", "measured", "target", ""), (figure.cells() for figure in figures(parser.parse_args().long)))
