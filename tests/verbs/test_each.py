import os
import sys

import attrs
import pytest

import backtrack
from backtrack.running import processes
from backtrack.verbs import each as module
from problems.queens import Queens

HOME = os.getpid()
SEEN = []


@attrs.define
class Bits(backtrack.Problem):
    depth: int

    def domain(self, x):
        return range(2)

    def holds(self, x, value):
        return 1 / (self.depth - 7) != 0


class Remembers(Bits):
    def initialize(self):
        if self.depth == 5:
            SEEN.append(1)

    def weight(self, x):
        return len(SEEN) + 1


class Prints(Bits):
    def initialize(self):
        print(self.depth)


@pytest.fixture(autouse=True)
def at_once(monkeypatch):
    monkeypatch.setattr(module, "PROCESSES_AFTER", 0)
    monkeypatch.setattr(module, "START_UP", 0)


def located(problem, **options):
    if problem.depth == 9 and os.getpid() != HOME:
        raise backtrack.Timeout("too long for a worker")
    return backtrack.count(problem, **options), os.getpid() == HOME


def test_results_come_in_order_and_a_long_search_is_the_caller_s():
    depths = [1, 2, 3, 4, 5, 9, 6, 8, 2]
    counts, at_home = zip(*backtrack.each(located, map(Bits, depths), workers=2, engine="python"))
    assert counts == tuple(2**depth for depth in depths)
    assert at_home == (True, True, True, False, False, True, False, False, False)


def test_listings_are_whole_and_an_exception_comes_in_its_turn():
    listings = backtrack.each(backtrack.solutions, map(Bits, [1, 1, 1, 2, 10, 3, 7, 1]), workers=2, engine="python")
    assert [len(list(next(listings))) for _ in range(6)] == [2, 2, 2, 4, 1024, 8]
    with pytest.raises(ZeroDivisionError):
        list(next(listings))
    listings.close()


def test_searches_that_pass_something_on_give_what_a_loop_gives(monkeypatch):
    monkeypatch.setattr(sys.modules[__name__], "SEEN", [])
    problems = map(Remembers, [1, 1, 1, 1, 5, 1, 1, 1, 1, 1])
    assert list(backtrack.each(backtrack.count, problems, workers=2)) == [2, 2, 2, 2, 64, 4, 4, 4, 4, 4]


def test_hooks_that_print_stay_in_the_caller_s_process(capsys):
    assert list(backtrack.each(backtrack.count, map(Prints, range(6)), workers=2)) == [1, 2, 4, 8, 16, 32]
    assert capsys.readouterr().out.split() == list("012345")


def test_a_few_short_searches_start_no_process(monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr(processes, "start_processes", pytest.fail)
    assert list(backtrack.each(backtrack.count, map(Queens, range(1, 7)), workers=2)) == [1, 0, 0, 2, 10, 4]


@attrs.define
class Calls(Bits):
    function: object

    def initialize(self):
        self.function(self.depth)


def test_a_function_that_only_a_later_problem_holds_is_called_at_home(capsys):
    found = []
    for function in print, lambda depth: found.append(depth):
        problems = [Calls(depth, function if depth == 5 else abs) for depth in (1, 1, 1, 1, 1, 5, 1)]
        assert list(backtrack.each(backtrack.count, problems, workers=2)) == [2, 2, 2, 2, 2, 32, 2]
    assert (capsys.readouterr().out, found) == ("5\n", [5])
