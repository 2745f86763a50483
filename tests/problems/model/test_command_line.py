import json
import sys

import pytest

from backtrack.cli import main

HEAD = "from problems.model import Model\n"
FUNCTION = '''
def values(n):
    return range(n)

def permutations(n=3):
    """Put n things in a row."""
    model = Model()
    model.all_different(model.variables("p", n, values(n)))
    return model

def show():
    print(permutations())
'''
WRAPPER = "def four():\n    return permutations(4)\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def run(source, line):
        (tmp_path / "my.py").write_text(HEAD + source)
        status = main(line.split())
        return status, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("source", "words", "count"),
    [
        ("same = model = Model()\nmodel.variable('x', 'abcde')", "my.py", 5),
        (FUNCTION, "my.py", 6),
        (FUNCTION, "my.py n=5", 120),
        (FUNCTION + "model = permutations(2)", "my.py", 2),
        (FUNCTION + "model = permutations(2)", "my.py n=4", 24),
        (FUNCTION + "a, b = permutations(2), permutations(4)", "my.py:b", 24),
        (FUNCTION + WRAPPER, "my.py:four", 24),
        (FUNCTION + "def other() -> int:\n    return permutations().depth", "my.py", 6),
        ("import problems.queens as q\ndef make(n: 'int') -> q.Queens:\n    return q.Queens(n)", "my.py n=6", 4),
    ],
)
def test_a_file_s_problem_or_function_is_found(run, source, words, count):
    assert run(source, f"count {words}") == (0, f"{count}\n")


@pytest.mark.parametrize(
    ("source", "words", "said"),
    [
        ("", "my.py", "holds no problem"),
        ("a, b = Model(), Model()", "my.py", "defines a, b: name one"),
        (FUNCTION + WRAPPER, "my.py", "defines permutations, four: name one"),
        (FUNCTION, "my.py:values n=2", "must return a problem, not range(0, 2)"),
        (FUNCTION, "my.py:permutation", "did you mean 'permutations'"),
        (FUNCTION, "my.py m=3", "no parameter 'm'"),
        (FUNCTION, "my.py n=-1", "my.py, line 9: a shape is a whole number"),
        ("model = Model()", "my.py n=3", "no parameter 'n'"),
    ],
)
def test_bad_input_is_named(run, source, words, said):
    status, output = run(source, f"count {words}")
    assert status == 2
    assert said in output


def test_the_other_verbs_take_a_function_too(run):
    assert json.loads(run(FUNCTION, "solve my.py --json")[1]) == {"solution": {"p": [0, 1, 2]}}
    assert run(FUNCTION, "list my.py")[1].split() == ["my.py:", "Put", "n", "things", "in", "a", "row.", "[n=3]"]
    rows = run(FUNCTION, "sweep my.py n=2..4 --json")[1].splitlines()
    assert [json.loads(row)["solutions"] for row in rows] == [2, 6, 24]
    assert "Model passes" in run(FUNCTION, "check my.py n=3")[1]
