import inspect
import queue
import sys

import pytest

import backtrack
from backtrack import OptionError
from backtrack.plugins import registry
from problems.queens import Queens

SOURCE = """\
import backtrack

class Mine(backtrack.Problem):
    depth = 2

    def domain(self, x):
        return range(3)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "my.py").write_text(SOURCE)
    (tmp_path / "two.py").write_text(f"{SOURCE}\nclass Yours(Mine): ...\n")
    return tmp_path


def test_a_name_or_a_module_gives_the_class():
    assert registry.load("queens") is registry.load("problems.queens:Queens") is Queens


def test_a_file_s_source_stays_readable_from_another_folder(monkeypatch, folder):
    plugin = registry.load("my.py:Mine")
    monkeypatch.chdir(folder.parent)
    assert "range(3)" in inspect.getsource(plugin.domain)
    assert backtrack.profile(plugin(), engine="native").engine == "native"


def test_a_file_is_read_afresh_and_leaves_no_bytecode(folder):
    assert backtrack.count(registry.load("my.py")()) == 9
    (folder / "my.py").write_text(SOURCE.replace("3", "4"))
    assert backtrack.count(registry.load("my.py")()) == 16
    assert not (folder / "__pycache__").exists()


def test_a_file_hides_no_module_and_runs_no_main_block(folder):
    (folder / "queue.py").write_text(f"{SOURCE}\nif __name__ == '__main__':\n    1 / 0\n", encoding="utf-8-sig")
    assert registry.load("queue.py").depth == 2
    assert sys.modules["queue"] is queue


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("mu.py:Mine", "did you mean 'my.py'"),
        ("my.py:mine", "did you mean 'Mine'"),
        ("my.py:backtrack", "no subclass"),
        ("two.py", "defines Mine, Yours"),
        ("no.such.module:Mine", "no module"),
        ("./my:Mine", "ends in .py"),
        ("Sudoku", "did you mean 'sudoku'"),
    ],
)
def test_a_wrong_name_is_refused_with_advice(name, said):
    with pytest.raises(OptionError, match=said):
        registry.load(name)
