"""Draws the manual's pictures again, into this folder. `explorer.png` is a screenshot, and `series-3.svg` comes from
the tutorial.
"""

import itertools
import subprocess
import sys
from pathlib import Path

from matplotlib import colormaps
from matplotlib.colors import to_hex

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples"
CELL = 24


def python(*arguments: str | Path) -> str:
    return subprocess.run([sys.executable, *arguments], cwd=HERE, check=True, capture_output=True, text=True).stdout


def draw_grid(name: str, rows: list[str], width: int = CELL) -> None:
    """Draw each letter as a square with a colour of its own, `#` as black and `.` as nothing."""
    letters = sorted(set("".join(rows)) - {".", "#"})
    colours = {".": "white", "#": "#1d2433"} | dict(zip(letters, map(to_hex, colormaps["Set3"].colors)))
    shapes = []
    for top, row in enumerate(rows):
        for letter, run in itertools.groupby(enumerate(row), lambda cell: cell[1]):
            columns = [column for column, _ in run]
            x, y, length = columns[0] * width, top * CELL, len(columns) * width
            shapes.append(f'<rect x="{x}" y="{y}" width="{length}" height="{CELL}" fill="{colours[letter]}"/>')
            if letter in letters:
                shapes.append(f'<text x="{x + length / 2}" y="{y + 16}">{letter}</text>')
    size = f'width="{len(rows[0]) * width}" height="{len(rows) * CELL}"'
    look = 'font-family="sans-serif" font-size="12" text-anchor="middle" shape-rendering="crispEdges"'
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} {look}>', *shapes, "</svg>\n"]
    (HERE / f"{name}.svg").write_text("\n".join(lines), encoding="utf-8")


for script in "tree_pictures", "tree_cut", "tree_profile", "tree_words", "sweep":
    python(EXAMPLES / f"{script}.py")
(HERE / "sweep.csv").unlink()

for command in (
    "tree queens n=4 --prefix 0 --rejected -o queens4-column0.svg",
    "tree queens n=4 --prefix 1 --rejected -o queens4-column1.svg",
    "solve queens given=b4,d5 -o queens.svg",
    "solve knight closed=True -o tour.svg",
):
    python("-m", "backtrack", *command.split())

draw_grid("pentominoes", python(EXAMPLES / "pentominoes.py").replace(" ", "").splitlines()[:-1])
draw_grid("nonogram", python(EXAMPLES / "nonogram.py").replace(" ", "").splitlines()[1:])
draw_grid("job-shop", [line.split()[-1] for line in python(EXAMPLES / "job_shop.py").splitlines()[:-1]], width=12)
