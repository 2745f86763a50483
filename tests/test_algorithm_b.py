"""The engines against the definition of a search tree."""

import itertools

import attrs
import hypothesis
import pytest
from hypothesis import strategies as st

import backtrack
from problems.queens import BitmaskQueens, NaiveQueens, Queens

ENGINES = ["python", "native"]


@attrs.define
class Forbidding(backtrack.Problem):
    """Values from a list for each level, in which some pairs must not be neighbours."""

    domains: list
    forbidden: frozenset = frozenset()

    @property
    def depth(self):
        return len(self.domains)

    def domain(self, x):
        return self.domains[len(x)]

    def holds(self, x, value):
        return not x or (x[-1], value) not in self.forbidden

    def objective(self, x):
        return sum(x) % 5


@attrs.define
class Permutations(backtrack.Problem):
    depth: int

    def initialize(self):
        self.used = [False] * self.depth

    def domain(self, x):
        return range(self.depth)

    def holds(self, x, value):
        return not self.used[value]

    def update(self, x, value):
        self.used[value] = True


@attrs.define
class Chain(backtrack.Problem):
    depth: int

    def domain(self, x):
        return range(1)


values = st.integers(0, 4)
problems = st.builds(
    Forbidding, st.lists(st.lists(values, max_size=4), max_size=4), st.frozensets(st.tuples(values, values))
)


def by_filtering(problem, level):
    rows = itertools.product(*problem.domains[:level])
    return [row for row in rows if problem.forbidden.isdisjoint(itertools.pairwise(row))]


@pytest.mark.parametrize("engine", ENGINES)
@hypothesis.given(problem=problems)
def test_the_search_matches_filtering_the_product(problem, engine):
    expected = by_filtering(problem, problem.depth)
    assert list(backtrack.solutions(problem, engine=engine)) == expected
    sizes = (len(by_filtering(problem, level)) for level in range(problem.depth + 1))
    assert backtrack.profile(problem, engine=engine).levels == tuple(filter(None, sizes))
    best = backtrack.maximize(problem, engine=engine)
    assert (best and best.solution) == max(expected, key=problem.objective, default=None)
    found = backtrack.solve(problem, seed=1, engine=engine)
    assert found in expected if expected else found is None


@pytest.mark.parametrize("engine", ENGINES)
@hypothesis.given(size=st.integers(0, 5), taken=st.integers(0, 30))
def test_an_abandoned_iterator_leaves_the_problem_fit(size, taken, engine):
    problem, expected = Permutations(size), list(itertools.permutations(range(size)))
    abandoned = backtrack.solutions(problem, engine=engine)
    assert list(itertools.islice(abandoned, taken)) == expected[:taken]
    assert list(backtrack.solutions(problem, engine=engine)) == expected
    assert not hasattr(problem, "used")


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("plugin", [Queens, NaiveQueens, BitmaskQueens])
def test_the_eight_queens_tree(plugin, engine):
    profile = backtrack.profile(plugin(8), engine=engine)
    assert (profile.levels, profile.nodes, profile.engine) == ((1, 8, 42, 140, 344, 568, 550, 312, 92), 2057, engine)
    assert backtrack.first(plugin(8), engine=engine) == (0, 4, 7, 5, 2, 6, 1, 3)


@pytest.mark.parametrize("engine", ENGINES)
def test_solutions_are_lazy(engine):
    start = list(itertools.islice(backtrack.solutions(Permutations(20), engine=engine), 3))
    assert start == list(itertools.islice(itertools.permutations(range(20)), 3))


@pytest.mark.parametrize("engine", ENGINES)
def test_two_iterators_do_not_leak_into_each_other(engine):
    problem = Permutations(3)
    pairs = zip(backtrack.solutions(problem, engine=engine), backtrack.solutions(problem, engine=engine))
    assert list(pairs) == [(row, row) for row in itertools.permutations(range(3))]
    assert backtrack.profile(problem, engine=engine).nodes == 16


@pytest.mark.parametrize("engine", ENGINES)
def test_the_empty_solution_is_a_solution(engine):
    assert backtrack.first(Chain(0), engine=engine) == backtrack.solve(Chain(0), engine=engine) == ()
    assert backtrack.count(Chain(0), engine=engine) == 1


def test_false_values_are_values():
    class Falsy(backtrack.Problem):
        depth = 1

        def domain(self, x):
            return [0, None, False, ""]

    assert repr(list(backtrack.solutions(Falsy()))) == "[(0,), (None,), (False,), ('',)]"


@pytest.mark.parametrize("engine", ["auto", *ENGINES])
def test_a_million_levels_need_no_stack(engine):
    profile = backtrack.profile(Chain(1_000_000), engine=engine)
    assert (profile.solutions, profile.nodes) == (1, 1_000_001)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_prefix_confines_the_search(engine):
    assert backtrack.profile(Permutations(4), prefix=[2, 0], engine=engine).levels == (1, 1, 1, 2, 2)
    assert list(backtrack.solutions(Permutations(3), prefix=[1], engine=engine)) == [(1, 0, 2), (1, 2, 0)]


@pytest.mark.parametrize(
    ("prefix", "why"),
    [([1, 1], "1 at level 1 is rejected"), ([7], "7 at level 0 is no candidate"), ([0, 1, 2], "past the depth")],
)
def test_a_prefix_that_is_no_node_is_named(prefix, why):
    with pytest.raises(ValueError, match=why):
        backtrack.count(Permutations(2), prefix=prefix)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_huge_range_costs_nothing_to_enter(engine):
    class Huge(backtrack.Problem):
        depth = 3

        def domain(self, x):
            return range(10**18)

        def holds(self, x, value):
            return value % 3 == 1

    assert backtrack.first(Huge(), engine=engine) == (1, 1, 1)
    assert backtrack.solve(Huge(), seed=2, engine=engine) == backtrack.solve(Huge(), seed=2, engine="python")


def test_bits_gives_the_set_positions_lowest_first():
    assert backtrack.bits(0b10110 | 1 << 100) == (1, 2, 4, 100)
    with pytest.raises(ValueError, match="negative"):
        backtrack.bits(-1)
