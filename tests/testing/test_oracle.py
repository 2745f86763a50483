import itertools

import attrs
import pytest

import backtrack
from backtrack.testing import Mistake, check, examine
from problems.queens import BitmaskQueens, Queens


def peaceful(x):
    return all(abs(a - b) not in (0, j - i) for (i, a), (j, b) in itertools.combinations(enumerate(x), 2))


@attrs.define
class Plain(backtrack.Problem):
    depth: int = 5

    def domain(self, x):
        return range(self.depth)

    def holds(self, x, value):
        return peaceful((*x, value))


class Lax(Plain):
    def holds(self, x, value):
        return value not in x


class Strict(Plain):
    def holds(self, x, value):
        return peaceful((*x, value)) and (len(x), value) != (1, 3)


class Barren(Plain):
    def holds(self, x, value):
        return peaceful((*x, value)) and len(x) < 2


class Narrow(Plain):
    def domain(self, x):
        return range(3 if x and x[-1] == 0 else 0, self.depth)


class Choosy(Plain):
    def is_solution(self, x):
        return len(x) == self.depth and x[0] > 0


@attrs.define
class Compositions(backtrack.Problem):
    depth: int = 4

    def domain(self, x):
        return range(1, self.depth + 1)

    def holds(self, x, value):
        return sum(x) + value <= self.depth and value < 4

    def is_solution(self, x):
        return sum(x) == self.depth


@pytest.mark.parametrize("subject", [Plain, Queens(6), BitmaskQueens(8)])
def test_a_correct_plugin_agrees_with_its_oracle(subject):
    assert examine(subject, oracle=peaceful, max_nodes=1000).nodes


@pytest.mark.parametrize(
    ("subject", "said"),
    [
        (Lax, r"Lax\(depth=2\), at the prefix \(0, 1\): the oracle rejects"),
        (Lax(20), "the oracle rejects"),
        (Strict, r"Strict\(depth=4\), at the prefix \(1,\): holds rejects 3, so the search loses \(1, 3, 0, 2\)"),
        (Strict(8), "holds rejects 3"),
        (Barren(), "holds rejects"),
        (Narrow(), "domain does not offer 2"),
        (Choosy(), "is_solution is false"),
    ],
)
def test_wrong_and_lost_solutions_are_found(subject, said):
    with pytest.raises(Mistake, match=said):
        check(subject, oracle=peaceful)


def test_an_oracle_may_take_the_problem_and_solutions_of_any_length():
    with pytest.raises(Mistake, match=r"depth=4.* loses \(4,\)"):
        check(Compositions, oracle=lambda problem, x: sum(x) == problem.depth)
