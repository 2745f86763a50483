"""What must work with no extras and no other programs: each kind of worker, and each kind of picture."""

from pathlib import Path

import backtrack
from problems.queens import Queens

for engine, n, count in ("native", 15, 2_279_184), ("python", 12, 14_200):
    reports: list[backtrack.Progress] = []
    assert backtrack.count(Queens(n), engine=engine, workers=2, progress=reports.append) == count
    assert (reports[-1].engine, reports[-1].workers) == (engine, 2), reports[-1]

for name, start in {"tree.png": b"\x89PNG", "tree.pdf": b"%PDF", "tree.html": b"<!"}.items():
    backtrack.trace(Queens(4)).save(name)
    assert Path(name).read_bytes().startswith(start), name
