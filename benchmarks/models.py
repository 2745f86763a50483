"""Puzzles stated as models, beside Gecode and the original solver of OR-Tools: one core, warm, building counted.

Gecode needs Debian's `minizinc` and `flatzinc`. Its time leaves out its start and MiniZinc's translation. Each peer
has the fastest of the variable orders, value orders and strengths of propagation that were tried; we have no options.
"""

import functools
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import backtrack
from benchmarks.constraints import ours, with_cp
from benchmarks.harness import FOLDER, Figure, check, empty_cache, fresh, main, timed
from examples.job_shop import job_shop

PUZZLES = (
    ("magic squares, 4×4", "magic_square", 4, 7040, 2),
    ("Costas arrays, n=10", "costas", 10, 2160, 2),
    ("queens, n=12", "queens", 12, 14_200, 2),
    ("Latin squares, 5×5", "latin_square", 5, 161_280, 2),
    ("CSPLib 3, quasigroups QG3, n=8", "quasigroup", 8, 18, None),
    ("CSPLib 6, shortest Golomb ruler, 9 marks", "golomb", 9, 44, None),
    ("CSPLib 7, all-interval series, n=11", "all_interval", 11, 648, None),
    ("CSPLib 19, magic sequences, n=100", "magic_sequence", 100, 1, None),
    ("CSPLib 23, magic hexagons", "magic_hexagon", 19, 12, None),
    ("CSPLib 24, Langford pairs, n=11", "langford", 11, 35_584, None),
)
"""The title, the models' name, their parameter, the count or the optimum, and how many times faster we must be."""
MINIMIZED = {"golomb", "job_shop"}


def search(make, *parameters) -> int:
    model = make(*parameters)
    if make.__name__ in MINIMIZED:
        return backtrack.minimize(model, engine="native", workers=1).value
    return backtrack.count(model, engine="native", workers=1)


def gecode(name: str, n: int, expected: int, repeat: int = 3) -> float:
    """Return the least seconds that Gecode reports. It copies its state at every node, which is its quickest here."""
    times = []
    with tempfile.TemporaryDirectory() as folder:
        flat, printed = Path(folder, "flat.fzn"), Path(folder, "printed")
        source = FOLDER / "constraints" / "minizinc" / f"{name}.mzn"
        translate = ["minizinc", "--solver", "gecode", "-c", "--no-output-ozn", "-D", f"n={n}", "--fzn", flat, source]
        subprocess.run(translate, check=True, capture_output=True)
        for _ in range(repeat):
            with printed.open("w") as output:  # it flushes each solution, which a pipe would make slow
                subprocess.run(["fzn-gecode", "-a", "-s", "-c-d", "1", flat], check=True, stdout=output)
            text = printed.read_text()
            figures = dict(re.findall(r"mzn-stat: (\w+)=(\S+)", text))
            # The optimum is the last number of the last array that was printed.
            check(int(re.findall(r"(\d+)\]", text)[-1] if name in MINIMIZED else figures["solutions"]), expected)
            times.append(float(figures["initTime"]) + float(figures["solveTime"]))
    return min(times)


def figures(long: bool) -> Iterator[Figure]:
    if not (shutil.which("minizinc") and shutil.which("fzn-gecode")):
        sys.exit("Gecode is not installed: run apt-get install minizinc flatzinc")
    for title, name, n, expected, target in PUZZLES:
        seconds = timed(functools.partial(search, getattr(ours, name), n), expected)
        yield Figure(title, seconds)
        yield Figure("Gecode's time over ours", gecode(name, n, expected) / seconds, "×", at_least=target)
        peer = timed(functools.partial(getattr(with_cp, name), n), expected, repeat=3 if long else 1)
        yield Figure("OR-Tools' time over ours", peer / seconds, "×", at_least=target)
    yield Figure("the job shop ft06, proven", timed(functools.partial(search, job_shop), 55), at_most=1)
    with empty_cache() as environment:
        run = fresh(sys.executable, "-m", "backtrack", "solve", "examples/zebra.py", "--json", env=environment)
        check('"zebra": 5' in run.output, True)
        yield Figure("the zebra puzzle, from a cold process", run.seconds, at_most=0.5)
        for cache in "an empty", "a filled":
            command = "-m", "backtrack", "minimize", "examples/job_shop.py", "--workers", "1"
            run = fresh(sys.executable, *command, env=environment)
            check(run.output.splitlines()[0], "value: 55")
            yield Figure(f"ft06, from a cold process with {cache} cache", run.seconds)


if __name__ == "__main__":
    main(figures)
