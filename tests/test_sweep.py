import csv
import itertools
from xml.etree import ElementTree

import pytest

from backtrack.sweep import Run, save, sweep
from problems.queens import BruteForceQueens, Queens


def test_the_saving_is_over_the_first_problem():
    brute, pruned = sweep({"brute": BruteForceQueens, "arrays": Queens}, [8], timeout=100)
    assert (brute.nodes, brute.solutions, brute.saving) == (109_601, 92, 1)
    assert (pruned.nodes, pruned.solutions, pruned.saving) == (2057, 92, 109_601 / 2057)


def test_each_problem_goes_on_until_it_passes_the_limit():
    makers = {"early": lambda step: Queens(40 if step else 1), "late": lambda step: Queens(40 if step > 1 else 1)}
    runs = list(sweep(makers, itertools.count(), timeout=0.3, engine="python", workers=1))
    assert [(run.problem, run.value, run.solutions, run.saving) for run in runs] == [
        ("early", 0, 1, 1),
        ("early", 1, None, None),
        ("late", 0, 1, 1),
        ("late", 1, 1, None),
        ("late", 2, None, None),
    ]


def test_first_stops_at_one_solution():
    assert [(run.solutions, run.nodes) for run in sweep({"": Queens}, [3, 4], first=True)] == [(0, 6), (1, 9)]


RUNS = [Run('a,"b"', 4, 2, 17, 0.5, 1.0), Run('a,"b"', 5, None, None, 1.0, None)]


def test_csv_marks_the_run_that_did_not_finish(tmp_path):
    save(RUNS, tmp_path / "runs.csv")
    with open(tmp_path / "runs.csv", newline="") as stream:
        rows = [(row["problem"], row["nodes"], row["finished"]) for row in csv.DictReader(stream)]
    assert rows == [('a,"b"', "17", "True"), ('a,"b"', "", "False")]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1+1"])
def test_text_in_the_csv_is_never_a_formula_and_numbers_stay_numbers(tmp_path, text):
    save([Run(text, text, 1, 1, 0.5, 1.0), Run("plain", -3, 1, 1, 0.5, 1.0)], tmp_path / "runs.csv", parameter=text)
    with open(tmp_path / "runs.csv", newline="") as stream:
        rows = [row[:3] for row in csv.reader(stream)]
    assert rows[1:] == [[f"'{text}"] * 3, ["plain", f"'{text}", "-3"]]


def test_names_in_a_plot_stay_text(tmp_path):
    pytest.importorskip("matplotlib")
    runs = [Run("_\x1b[1m<b>$x$", value, 1, 1, 0.5, 1.0) for value in ("\x07", "$\\no$")]
    save(runs, tmp_path / "runs.svg", parameter="\x00&")
    assert {r"_\x1b[1m<b>$x$", r"\x00&", r"\x07", r"$\no$"} <= set(
        ElementTree.parse(tmp_path / "runs.svg").getroot().itertext()
    )


@pytest.mark.parametrize("runs", [RUNS, RUNS[1:]])
def test_a_plot_shows_the_limit(tmp_path, runs):
    pytest.importorskip("matplotlib")
    save(runs, tmp_path / "runs.svg", timeout=1)
    assert "limit, 1 s" in (tmp_path / "runs.svg").read_text(encoding="utf-8")
