"""The n-queens lesson: what backtracking saves over brute force, and what a better test saves at each node.

    python examples/queens_lesson.py [SECONDS]

SECONDS is the time limit of the second part, by default 10.
"""

import itertools
import sys

import backtrack
from backtrack.sweep import sweep
from problems.queens import BitmaskQueens, BruteForceQueens, NaiveQueens, Queens

limit = float(sys.argv[1]) if sys.argv[1:] else 10.0

print("1. Brute force tests whole permutations. Backtracking turns back at the first collision.\n")
brute, pruned = backtrack.profile(BruteForceQueens(8)), backtrack.profile(Queens(8))
print(f"{'level':>5} {'brute force':>12} {'backtracking':>13}")
for level, (all_nodes, live_nodes) in enumerate(zip(brute.levels, pruned.levels)):
    print(f"{level:>5} {all_nodes:>12,} {live_nodes:>13,}")
print(f"{'all':>5} {brute.nodes:>12,} {pruned.nodes:>13,}\n")
print(f"Brute force finds {brute.solutions} solutions among {brute.levels[-1]:,} permutations.")
print(f"Backtracking finds {pruned.solutions} too, in a tree {brute.nodes / pruned.nodes:.0f} times smaller.")
print(f"The first is:\n\n{Queens(8).render(backtrack.first(Queens(8)))}\n")

print(f"2. How far does each get in {limit:g} s?\n")
plugins = {"brute force": BruteForceQueens, "naive test": NaiveQueens, "arrays": Queens, "bitmask": BitmaskQueens}
for run in sweep(plugins, itertools.count(), timeout=limit):
    if not run.finished:
        print(f"{run.problem:>12} passes the limit at n={run.value}", flush=True)

print("\n3. The naive test and the arrays visit the same tree, but pay differently for each node.")
print("   Random probes tell the cost for n=16, in mems (memory accesses), without the search.\n")
for name in ("naive test", "arrays"):
    guess = backtrack.estimate(plugins[name](16), mems=True)
    print(f"{name:>12}: {guess.nodes} nodes, {guess.mems.value / guess.nodes.value:.0f} mems a node")
