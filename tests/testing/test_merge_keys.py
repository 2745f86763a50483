import attrs
import pytest

import backtrack
from backtrack.testing import Mistake, examine


@attrs.define
class Spaced(backtrack.Problem):
    """Bits in which two ones are never just `gap` places apart."""

    depth: int
    gap: int = 2

    def domain(self, x):
        return (0, 1)

    def holds(self, x, bit):
        return not (bit and len(x) >= self.gap and x[-self.gap])

    def objective(self, x):
        return sum(x) / 10

    def merge_key(self, x):
        return tuple(x[-self.gap :]) or None


class Short(Spaced):
    def merge_key(self, x):
        return tuple(x[-1:])


class Squared(Spaced):
    merge_key = Spaced.merge_key

    def objective(self, x):
        return sum(x) ** 2


class Weighted(Spaced):
    merge_key = Spaced.merge_key

    def weight(self, x):
        return 1 + x[0]


class Even(Spaced):
    merge_key = Spaced.merge_key

    def is_solution(self, x):
        return len(x) == self.depth and sum(x) % 2 == 0


class Listed(Spaced):
    def merge_key(self, x):
        return x[-self.gap :]


@pytest.mark.parametrize("depth", [6, 60])
def test_a_sound_key_passes(depth):
    assert examine(Spaced(depth), max_nodes=200).solutions


@pytest.mark.parametrize("depth", [6, 60])
@pytest.mark.parametrize(
    ("plugin", "said"),
    [
        (Short, "the candidates that hold are"),
        (Squared, "objective has gained"),
        (Weighted, "weight gives"),
        (Even, "is_solution gives"),
        (Listed, "not hashable"),
    ],
)
def test_a_key_that_leaves_something_out_is_a_mistake(plugin, said, depth):
    with pytest.raises(Mistake, match=said) as caught:
        examine(plugin(depth), max_nodes=200)
    assert caught.value.hook == "merge_key"


def test_a_key_that_a_subclass_does_not_inherit_is_not_held_against_it():
    class Lighter(Spaced):
        def weight(self, x):
            return x[0]

    assert examine(Lighter(4), max_nodes=200).solutions


def test_the_two_prefixes_are_shown():
    both = r"at the prefix \(0, 0\): merge_key gives \(0,\) here and at the prefix \(1, 0\), but their futures differ"
    with pytest.raises(Mistake, match=both + r".* \[0, 1\] in the first case and \[0\] in the second"):
        examine(Short(3), max_nodes=200)
