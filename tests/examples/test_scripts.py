import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = sorted((Path(__file__).parents[2] / "examples").glob("*.py"))
SHORTER = {"queens_lesson.py": ["0.5"]}
"""The arguments for scripts that would otherwise take long."""


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_an_example_runs_and_shows_something(script, tmp_path):
    command = [sys.executable, script, *SHORTER.get(script.name, ())]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert done.stdout or any(tmp_path.iterdir())
