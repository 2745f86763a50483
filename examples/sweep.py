"""Raise n for three ways to place queens until each passes a time limit, and plot the cost."""

import itertools

from backtrack.sweep import save, sweep
from problems.queens import BitmaskQueens, BruteForceQueens, Queens

LIMIT = 0.5
plugins = {"brute force": BruteForceQueens, "arrays": Queens, "bitmask": BitmaskQueens}

runs = []
for run in sweep(plugins, itertools.count(4), timeout=LIMIT):
    runs.append(run)
    outcome = f"{run.nodes:,} nodes in {run.seconds:.3f} s" if run.finished else f"passed {LIMIT} s"
    print(f"{run.problem}, n={run.value}: {outcome}")

save(runs, "sweep.csv")
save(runs, "sweep.svg", timeout=LIMIT)
print("wrote sweep.csv and sweep.svg")
