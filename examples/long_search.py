"""Run a count in sittings: each one stops at a time limit, and the next takes up from the checkpoint."""

import tempfile
from pathlib import Path

import backtrack
from problems.queens import Queens


def report(progress):
    if progress.share is not None:
        print(f"  {progress.share:.0%} done, {progress.nodes:,} nodes")


with tempfile.TemporaryDirectory() as folder:
    while True:
        try:
            total = backtrack.count(Queens(14), checkpoint=Path(folder, "queens.db"), timeout=0.5, progress=report)
            break
        except backtrack.Timeout as stop:
            print(f"stopped with {stop.partial:,} solutions so far")
print(f"{total:,} solutions in all")
