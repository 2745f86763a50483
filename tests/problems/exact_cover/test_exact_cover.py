import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import backtrack
from backtrack.testing import check
from problems.exact_cover import ExactCover
from problems.exact_cover.bounded import BoundedSparse
from problems.exact_cover.matrix import matrix
from problems.exact_cover.sparse import Sparse

options = st.builds(
    lambda items, colors: dict.fromkeys(items) | colors,
    st.lists(st.sampled_from("abcd"), max_size=2),
    st.dictionaries(st.sampled_from("xy"), st.sampled_from([None, 0, "red"])),
)


class AsIfWide(ExactCover):
    def initialize(self):
        table = BoundedSparse if self.multiplicities else Sparse
        self.table = table.of(matrix(self.options, self.primary, self.secondary, self.multiplicities))


bounds = st.tuples(st.integers(0, 2), st.integers(0, 2)).map(lambda pair: (pair[0], sum(pair)))


def is_cover(chosen, multiplicities):
    colors = {item: [option[item] for option in chosen if item in option] for item in "abcdxy"}
    agree = all(len(colors[item]) < 2 or (None not in colors[item] and len(set(colors[item])) == 1) for item in "xy")
    limits = dict.fromkeys("abcd", (1, 1)) | multiplicities
    return (
        agree
        and all(limits[i][0] <= len(colors[i]) <= limits[i][1] for i in "abcd")
        and all(set(option) - {*"xy"} for option in chosen)
    )


def covers(problem, **options):
    return sorted(problem.decode(x) for x in backtrack.solutions(problem, **options))


def dominoes(rows, columns):
    cells = list(itertools.product(range(rows), range(columns)))
    across = [[(r, c), (r, c + 1)] for r, c in cells if c + 1 < columns]
    return across + [[(r, c), (r + 1, c)] for r, c in cells if r + 1 < rows]


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize("plugin", [ExactCover, AsIfWide])
@settings(max_examples=60)
@given(st.lists(options, min_size=6, max_size=12), st.sampled_from([0, 58, 200]))
def test_solutions_match_trying_every_subset(engine, plugin, listed, padding):
    subsets = (subset for size in range(5) for subset in itertools.combinations(range(len(listed)), size))
    expected = [tuple(padding + i for i in subset) for subset in subsets if is_cover([listed[i] for i in subset], {})]
    assert covers(plugin([{"x": 0}] * padding + listed, "abcd", "xy"), engine=engine) == sorted(expected)


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize("plugin", [ExactCover, AsIfWide])
@settings(max_examples=60)
@given(
    st.lists(options, min_size=5, max_size=9),
    st.fixed_dictionaries(dict.fromkeys("abc", bounds)),
    st.sampled_from([0, 58, 200]),
)
def test_solutions_with_multiplicities_match_trying_every_subset(engine, plugin, listed, limits, padding):
    listed = [*listed, {"d": None}]
    subsets = (subset for size in range(11) for subset in itertools.combinations(range(len(listed)), size))
    expected = [
        tuple(padding + i for i in subset) for subset in subsets if is_cover([listed[i] for i in subset], limits)
    ]
    assert covers(plugin([{"x": 0}] * padding + listed, "abcd", "xy", limits), engine=engine) == sorted(expected)


@pytest.mark.parametrize("plugin", [ExactCover, AsIfWide])
def test_an_item_may_take_any_few_of_its_options(plugin):
    problem = plugin(["a"] * 130, multiplicities={"a": (0, 3)})
    assert backtrack.count(problem, engine="native", workers=2) == sum(math.comb(130, k) for k in range(4))
    assert backtrack.profile(plugin(["a"] * 130, multiplicities={"a": 130})).nodes == 131


def test_an_array_of_zeros_and_ones_is_a_matrix():
    numpy = pytest.importorskip("numpy")
    for kind in float, int, bool:
        assert covers(ExactCover(numpy.eye(2, dtype=kind))) == [(0, 1)]
    assert covers(ExactCover(numpy.eye(2, 3))) == []
    assert covers(ExactCover(numpy.eye(2, 3), secondary=[2])) == [(0, 1)]
    assert covers(ExactCover(numpy.ones((2, 1)), multiplicities={0: 2})) == [(0, 1)]


def test_other_arrays_and_all_lists_hold_items():
    numpy = pytest.importorskip("numpy")
    assert covers(ExactCover(numpy.array([[0, 1], [2, 3], [1, 2]]))) == [(0, 1)]
    assert covers(ExactCover([[1, 0], [0, 1]])) == [(0,), (1,)]


def test_a_data_frame_names_its_columns():
    pandas = pytest.importorskip("pandas")
    assert ExactCover(pandas.DataFrame({"a": [1, 0], "b": [1, 1]})) == ExactCover(["ab", "b"])


def test_the_option_numbered_zero_is_an_option():
    assert covers(ExactCover(["c", "b", "ac", "c", "a"])) == [(0, 1, 4), (1, 2), (1, 3, 4)]


def test_nothing_to_cover_has_the_empty_solution():
    assert covers(ExactCover([])) == covers(ExactCover(["x"], secondary="x")) == [()]


def test_an_item_in_no_option_cannot_be_covered():
    assert covers(ExactCover(["a"], primary="ab")) == []


def test_items_may_be_anything_hashable_and_options_any_iterable():
    thing = object()
    problem = ExactCover(iter([{1, "1"}, iter([None, thing]), {1: None, (0,): None}, [(0,)]]))
    assert covers(problem) == covers(problem) == [(0, 1, 3)]


@pytest.mark.parametrize("plugin", [ExactCover, AsIfWide])
@pytest.mark.parametrize("workers", [1, 3])
def test_workers_agree_on_the_domino_tilings(plugin, workers):
    assert backtrack.count(plugin(dominoes(6, 8)), workers=workers) == 167_089


def test_a_wide_problem_is_solved():
    problem = ExactCover(dominoes(100, 100))
    cells = [cell for index in backtrack.solve(problem) for cell in problem.options[index]]
    assert len(cells) == len(set(cells)) == 10_000


def test_the_picture_lists_the_chosen_options():
    problem = ExactCover([{"a": None, "x": 0}, ["c"], ["b"]], secondary="x")
    assert problem.render((2, 0)) == "0: a x:0\n2: b"


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"options": 5}, "options must be a list"),
        ({"options": ["a", 5]}, "option 1 must be a collection"),
        ({"options": [[["a"]]]}, "option 0 must be a collection of hashable"),
        ({"options": ["aa"]}, "option 0 has the item 'a' twice"),
        ({"options": ["ab"], "primary": "a"}, "option 0 has the item 'b', which is neither"),
        ({"options": [{"a": "red"}]}, "option 0 colours the item 'a'"),
        ({"options": [{"x": []}], "secondary": "x"}, "hashable colours"),
        ({"options": [[1, 0, 1]]}, "row of a 0/1 matrix, pass a numpy array"),
        ({"options": ["a"], "multiplicities": [1]}, "multiplicities must be a mapping"),
        ({"options": ["a"], "multiplicities": {"a": (1, 2, 3)}}, "a number or a pair"),
        ({"options": ["a"], "multiplicities": {"a": (2, 1)}}, "most multiplicity of 'a' must be .* from 2"),
        ({"options": ["a"], "multiplicities": {"a": -1}}, "least multiplicity of 'a'"),
        ({"options": ["a"], "multiplicities": {"b": 1}}, "'b', which is no primary item"),
        ({"options": ["ax"], "secondary": "x", "multiplicities": {"x": 1}}, "'x', which is no primary item"),
        ({"options": [], "primary": "a", "secondary": "a"}, "the item 'a' twice"),
    ],
)
def test_bad_parameters_are_refused(parameters, message):
    with pytest.raises(ValueError, match=message):
        ExactCover(**parameters)


@pytest.mark.parametrize("plugin", [ExactCover, AsIfWide])
def test_it_keeps_the_contract(plugin):
    check(plugin)
    check(plugin(["ab", "a", "bc", "ac", "c", "b"], multiplicities={"a": (0, 2), "b": (2, 3)}))
