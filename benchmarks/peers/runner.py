"""Time one solver on one row, in a process of its own: `python -m benchmarks.peers.runner ROW SOLVER CORES RUNS LIMIT`.

It prints the least wall time of its runs, pinned to one core or on all. Building the model counts; making the
input and checking the answers do not. A run past the limit, in CPU time, ends the process with the status `CUT_OFF`.
"""

import importlib
import os
import signal
import sys
import time

from benchmarks.harness import check
from benchmarks.peers.rows import MODULES, ROWS

CUT_OFF = 256 - signal.SIGPROF
CRASHED = 256 - signal.SIGSEGV
ENOUGH = 2.5
"""The seconds of runs after which a slow solver is not run again."""


def main(name, solver, cores, runs, limit):
    row = ROWS[name]
    if cores == "one":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    clock = time.perf_counter  # while a timer of CPU time runs, that clock only moves in ticks of some milliseconds
    function = getattr(importlib.import_module(f"benchmarks.peers.{MODULES[solver]}"), row.task.name)
    cases = row.cases()
    expected = row.expected if isinstance(row.expected, list) else [row.expected] * len(cases)
    for case in row.task.small():
        function(*case)
    times = []
    while len(times) < int(runs) and sum(times) < ENOUGH:
        signal.setitimer(signal.ITIMER_PROF, float(limit))  # unhandled, it stops compiled code too
        start = clock()
        answers = [function(*case) for case in cases]
        times.append(clock() - start)
        signal.setitimer(signal.ITIMER_PROF, 0)
        check([row.task.judge(answer, *case) for answer, case in zip(answers, cases)], expected)
    print(min(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
