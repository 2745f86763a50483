from hypothesis import given
from hypothesis import strategies as st

from problems.common.tournament import adjust, tournament, winner


@given(st.lists(st.integers(-3, 3), min_size=1), st.lists(st.tuples(st.integers(0, 99), st.integers(-2, 2))))
def test_the_winner_is_the_first_least_key_whatever_the_history(keys, changes):
    tree = tournament(keys)
    for player, change in changes:
        keys[player % len(keys)] += change
        adjust(tree, player % len(keys), change)
    assert winner(tree) == keys.index(min(keys))
    assert tree == tournament(keys)
