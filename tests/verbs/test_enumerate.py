import itertools

import pytest

import backtrack
from problems.queens import Queens
from tests.samples.reference import Reference

ENGINES = pytest.mark.parametrize("engine", ["python", "native"])


class Compositions(backtrack.Problem):
    """The ways to write 10 as a sum. It has no depth."""

    def domain(self, x):
        return range(1, 11 - sum(x))

    def is_solution(self, x):
        return sum(x) == 10


@ENGINES
def test_walk_gives_every_node_in_order(engine):
    assert list(backtrack.walk(Queens(6), engine=engine)) == Reference(Queens(6)).nodes


@ENGINES
def test_walk_stops_at_max_depth_and_starts_with_the_way_to_its_prefix(engine):
    assert list(backtrack.walk(Queens(4), 2, prefix=(0,), engine=engine)) == [(), (0,), (0, 2), (0, 3)]


@ENGINES
def test_walk_is_lazy(engine):
    assert list(itertools.islice(backtrack.walk(Queens(40), engine=engine), 3)) == [(), (0,), (0, 2)]


@ENGINES
def test_a_plugin_without_depth_ends_where_its_domains_do(engine):
    assert backtrack.count(Compositions(), engine=engine) == 2**9
    assert backtrack.first(Compositions(), engine=engine) == (1,) * 10
    assert sum(backtrack.solve(Compositions(), seed=1, engine=engine)) == 10


@ENGINES
@pytest.mark.parametrize(("n", "limit", "count"), [(17, 2, 2), (8, 92, 92), (8, 93, 92), (3, 1, 0)])
def test_a_count_ends_at_its_limit(n, limit, count, engine):
    assert backtrack.count(Queens(n), limit=limit, engine=engine) == count


def test_workers_list_the_solutions_in_order(eager):
    assert list(backtrack.solutions(Queens(10), workers=3)) == list(backtrack.solutions(Queens(10), workers=1))
