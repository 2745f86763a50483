"""A real scheduler and two workers, on loopback, that have none of the plugins' files."""

import subprocess
import sys

import pytest

import backtrack

distributed = pytest.importorskip("distributed")

PLUGIN = """
import attrs, backtrack
import rules

@attrs.define
class Queens(backtrack.Problem):
    depth: int

    def domain(self, x):
        return range(self.depth)

    def holds(self, x, value):
        return rules.safe(x, value)
"""
RULES = """
def safe(x, value):
    for row, column in enumerate(x):
        if column == value or abs(column - value) == len(x) - row:
            return False
    return True
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    processes = []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
        processes.append(subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", str(folder))
        with distributed.Client(scheduler_file=folder / "scheduler.json", timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def queens(tmp_path, monkeypatch):
    (tmp_path / "cluster_plugin.py").write_text(PLUGIN)
    (tmp_path / "rules.py").write_text(RULES)
    monkeypatch.syspath_prepend(tmp_path)
    yield __import__("cluster_plugin").Queens
    del sys.modules["cluster_plugin"], sys.modules["rules"]


def test_workers_compile_a_plugin_that_they_cannot_import(cluster, queens):
    client, _ = cluster
    profile = backtrack.profile(queens(12), executor=client.get_executor(), timeout=120)
    assert (profile.nodes, profile.solutions, profile.engine) == (856_189, 14_200, "native")


class Faulty(backtrack.Problem):
    depth = 3

    def domain(self, x):
        return range(2)

    def weight(self, x):
        return 1 // x[0]


def test_a_hooks_exception_comes_back_with_its_traceback(cluster):
    client, _ = cluster
    with pytest.raises(ZeroDivisionError) as caught:
        backtrack.count(Faulty(), executor=client.get_executor(), timeout=120)
    assert "return 1 // x[0]" in str(caught.value.__cause__)


def test_a_client_in_place_of_its_executor_is_put_right(cluster):
    with pytest.raises(backtrack.OptionError, match="get_executor"):
        backtrack.count(Faulty(), executor=cluster[0])


def test_the_count_is_exact_across_a_stop_and_a_killed_worker(cluster, queens, tmp_path):
    client, workers = cluster
    options = {"executor": client.get_executor(), "checkpoint": tmp_path / "search.db", "engine": "python"}
    with pytest.raises(backtrack.Timeout):
        backtrack.profile(queens(11), timeout=0.2, **options)

    def kill_one(progress):
        if progress.workers == 2 and progress.share != 1:
            workers[0].kill()

    profile = backtrack.profile(queens(11), progress=kill_one, timeout=120, **options)
    assert workers[0].poll() is not None
    assert profile == backtrack.profile(queens(11), workers=1)
