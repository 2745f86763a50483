import pytest

import backtrack
from backtrack.testing import check
from problems.langford import Langford


def is_langford(row, n):
    return sorted(row) == sorted([*range(1, n + 1)] * 2) and all(row[row.index(k) + k + 1] == k for k in row)


@pytest.mark.parametrize("engine", ["python", "native"])
def test_counts_include_reversals(engine):
    assert [backtrack.count(Langford(n), engine=engine) for n in range(10)] == [1, 0, 0, 2, 2, 0, 0, 52, 300, 0]


@pytest.mark.parametrize("workers", [1, 3])
def test_twelve_pairs_on_any_number_of_workers(workers):
    assert backtrack.count(Langford(12), workers=workers) == 2 * 108_144


def test_every_solution_is_a_distinct_langford_sequence():
    problem = Langford(7)
    rows = {problem.decode(x) for x in backtrack.solutions(problem)}
    assert len(rows) == 52
    assert all(is_langford(row, 7) and row[::-1] in rows for row in rows)


@pytest.mark.parametrize("n", [31, 32, 60])
def test_a_long_sequence_is_found_on_both_sides_of_the_word_size(n):
    problem = Langford(n)
    assert is_langford(problem.decode(backtrack.solve(problem)), n)


def test_an_impossible_length_is_settled_at_the_root():
    assert backtrack.profile(Langford(102)).levels == (1,)


def test_a_partial_row_shows_its_empty_slots():
    assert Langford(3).render((3,)) == "3 . . . 3 ."
    assert Langford(3).render((3, 1, 2)) == "3 1 2 1 3 2"


@pytest.mark.parametrize("n", [-1, "eight", 2.5, 10**9])
def test_a_bad_n_is_refused(n):
    with pytest.raises(ValueError, match="n must be a whole number"):
        Langford(n)


def test_it_keeps_the_contract():
    check(Langford)
