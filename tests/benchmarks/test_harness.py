import subprocess
import sys

import pytest

from benchmarks import harness
from benchmarks.peers import inputs, ours, rules
from benchmarks.peers.race import Cost, Result


def test_a_wrong_answer_is_never_timed():
    with pytest.raises(AssertionError, match="wrong answer: 91"):
        harness.timed(lambda: 91, 92)


def test_a_fresh_process_gives_its_output_or_its_failure():
    assert harness.fresh(sys.executable, "-c", "print('a\\nb')").output == "a\nb\n"
    with pytest.raises(subprocess.CalledProcessError):
        harness.fresh(sys.executable, "-c", "raise SystemExit(3)")
    with pytest.raises(subprocess.TimeoutExpired):
        harness.fresh(sys.executable, "-c", "import time; time.sleep(60)", limit=0.2)


@pytest.mark.parametrize(
    ("us", "peers", "shown"),
    [
        (Cost(1, 9), {"a": Cost(3, 9), "b": Cost(5, 9)}, ["a 3 s", "3×", "2×", "met"]),
        (Cost(1, 9), {"a": Cost(1.5, 9)}, ["a 1.5 s", "1.5×", "2×", "**missed**"]),
        (Cost(1, 9), {"a": Cost(10), "b": Cost(4)}, ["b > 4 s", "> 4×", "2×", "met"]),
        (Cost(1, 9), {"a": Cost(8, 9), "b": Cost(1.5)}, ["b > 1.5 s", "> 1.5×", "2×", "undecided"]),
        (Cost(30), {"a": Cost(3, 9)}, ["a 3 s", "< 0.1×", "2×", "**missed**"]),
    ],
)
def test_a_ratio_claims_no_more_than_was_measured(us, peers, shown):
    assert list(Result("langford", us, None, None, peers).cells())[3:7] == shown


def test_the_rules_tell_right_answers_from_wrong_ones():
    [(rows,)] = inputs.random_sudokus(9, 0.5, 1)
    solved = ours.solve_sudoku(rows)
    assert rules.is_filled(solved, rows)
    assert not rules.is_filled(solved[::-1], rows)
    assert not rules.is_filled(rows, rows)

    [cover] = inputs.dominoes(4)
    chosen = ours.solve_cover(*cover)
    assert rules.is_cover(chosen, *cover)
    assert not rules.is_cover(chosen[1:], *cover)
    assert not rules.is_cover(chosen + chosen[:1], *cover)

    tour = ours.solve_tour(6)
    assert rules.is_closed_tour(tour, 6)
    assert not rules.is_closed_tour(sorted(tour), 6)

    [(graph,)] = inputs.graph("cycle_graph", 5)
    assert rules.colors_used(ours.color(graph), graph) == 3
    assert rules.colors_used({node: node % 2 for node in graph}, graph) is None


def test_the_command_lists_rows_and_areas():
    listing = harness.fresh(sys.executable, "-m", "benchmarks", "--list").output
    assert "| cover-6x10 |" in listing
    assert "| puzzles |" in listing
