import array

import attrs
import numpy as np
import pytest

import backtrack
from problems.queens import Queens
from tests.samples import everyday, traps


@attrs.define
class Once(backtrack.Problem):
    """A tree of one node, at which `action` is applied to `self.table`."""

    make: object
    action: object
    depth = 0

    def initialize(self):
        self.table = self.make()

    def domain(self, x):
        return ()

    def is_solution(self, x):
        self.action(self.table)
        return True


def mems(make, action):
    return backtrack.profile(Once(make, action), mems=True).mems


@pytest.mark.parametrize("kind", [list, bytearray, lambda items: array.array("i", items), np.array])
def test_an_element_read_or_written_is_one_mem(kind):
    assert mems(lambda: kind([5, 6, 7]), lambda table: table.__setitem__(0, table[1] + table[-1])) == 3


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        (len, 0),
        (sum, 5),
        (any, 2),
        (lambda table: table[1:3], 2),
        (lambda table: 2 in table, 3),
        (lambda table: 9 in table, 5),
        (lambda table: table.append(1), 1),
        (lambda table: table.pop(), 1),
        (lambda table: table.pop(3), 3),
        (lambda table: table.remove(3), 6),
        (lambda table: table.extend([1, 2]), 2),
        (lambda table: next(reversed(table)), 1),
    ],
)
def test_a_list_operation_costs_the_elements_that_it_touches(action, expected):
    assert mems(lambda: [0, 1, 2, 3, 4], action) == expected


class Box:
    def __init__(self, items):
        self.items = items


def test_lists_count_wherever_the_state_keeps_them():
    assert mems(lambda: {"a": (Box([[1], [2]]),)}, lambda table: table["a"][0].items[1][0]) == 2


def test_an_operation_on_a_numpy_row_costs_its_length():
    assert mems(lambda: np.zeros((3, 4)), lambda table: table[1].sum()) == 4


def test_queens_cost_what_knuth_counts():
    def by_hand(n, x):
        total = 0
        for value in range(n) if len(x) < n else ():
            clashes = [any(value + way * len(x) == c + way * r for r, c in enumerate(x)) for way in (0, 1, -1)]
            total += clashes.index(True) + 1 if any(clashes) else 3 + 4 + 4 + by_hand(n, [*x, value])
        return total

    assert backtrack.profile(Queens(6), mems=True).mems == by_hand(6, [])


class Restored(backtrack.Problem):
    depth = 1

    def initialize(self):
        self.table = [0] * 1000

    def domain(self, x):
        return range(3)

    def update(self, x, value):
        self.table[value] = 1


def test_the_engines_own_restoring_is_free():
    assert backtrack.profile(Restored(), mems=True).mems == 3 * (1 + 2)


BOARD = [0] * 4


class Aliased(traps.Digits):
    def initialize(self):
        self.board, self.stack = BOARD, []
        self.push = self.stack.append

    def holds(self, x, value):
        return BOARD[value] < 2 and self.stack[-1:] != [value]

    def update(self, x, value):
        self.board[value] += 1
        self.push(value)

    def downdate(self, x, value):
        self.board[self.stack.pop()] -= 1


SMALL = [type(problem)(5) for problem, _ in traps.CASES]
SMALL += [Aliased(5), everyday.LatinSquares(3), everyday.SelfAvoidingWalks(4), everyday.GridPaths(3, 3)]


@pytest.mark.parametrize("problem", SMALL, ids=lambda problem: type(problem).__name__)
def test_counting_mems_changes_no_answer(problem):
    metered = backtrack.profile(problem, mems=True)
    assert attrs.evolve(metered, mems=None) == backtrack.profile(problem)
    assert metered.mems >= 2 * (metered.nodes - 1)


def test_compiled_code_counts_no_mems():
    with pytest.raises(backtrack.OptionError, match="only the interpreter"):
        backtrack.profile(Queens(4), mems=True, engine="native")
