import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest


@pytest.fixture
def script(tmp_path):
    """Start a script in a process group of its own, and end it after the test."""
    started = []

    def start(text, *arguments, **variables):
        path = tmp_path / f"script{len(started)}.py"
        path.write_text(textwrap.dedent(text))
        process = subprocess.Popen(
            [sys.executable, path, *map(str, arguments)],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": f"{Path(__file__).parents[2]}{os.pathsep}{tmp_path}", **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def all_end():
    """Tell whether these processes end soon."""

    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    def wait(processes):
        deadline = time.monotonic() + 20
        while any(map(alive, processes)) and time.monotonic() < deadline:
            time.sleep(0.05)
        return not any(map(alive, processes))

    return wait
