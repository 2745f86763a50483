import html
import re

import attrs
import pytest

import backtrack
from backtrack.results import Counts
from problems.queens import Queens


def rows(result):
    found = re.findall(r">([^<>]+)</td><td[^>]*>([^<>]+)</td><td><div style=\"width: ([\d.]+)px", result._repr_html_())
    return [(name, amount, float(width)) for name, amount, width in found]


def test_a_profile_shows_its_totals_and_a_bar_for_each_level():
    profile = backtrack.profile(Queens(4))
    assert rows(profile) == [("0", "1", 40), ("1", "4", 160), ("2", "6", 240), ("3", "4", 160), ("4", "2", 80)]
    assert "17 nodes, 2 solutions, 60 tests<" in profile._repr_html_()
    assert "60 tests so far<" in attrs.evolve(profile, complete=False)._repr_html_()


def test_an_estimate_shows_its_errors_and_claims_no_solutions_that_it_has_not_seen():
    estimate = backtrack.estimate(Queens(3), probes=10, engine="python")
    assert rows(estimate)[1] == ("1", "3 ± 0", 240)
    assert "none seen in 10 probes" in estimate._repr_html_()


def test_a_merged_profile_shows_its_states_beside_its_nodes():
    text = re.sub("(<.*?>)+", " ", backtrack.Profile((1, 2, 4), 4, 6, states=(1, 2, 3))._repr_html_())
    assert text.endswith(" level states nodes 0 1 1 1 2 2 2 3 4 ")


class Marks(backtrack.Problem):
    depth = 1

    def domain(self, x):
        return ["<b>", "a", "a"]

    def objective(self, x):
        return x[0]


def test_a_histogram_is_a_dict_that_shows_its_values_as_text():
    counts = backtrack.histogram(Marks())
    assert repr(counts) == "{'<b>': 1, 'a': 2}"
    assert rows(counts) == [("&lt;b&gt;", "1", 120), ("a", "2", 240)]


def test_many_values_share_bars_and_none_is_lost():
    shown = rows(Counts({10 * value: 1 for value in range(201)}))
    assert (len(shown), shown[0], shown[-1][0]) == (67, ("0 to 20", "3", 240), "1980 to 2000")
    assert rows(Counts()) == []


def test_the_explorer_in_a_notebook_is_the_saved_page(tmp_path):
    tree = backtrack.trace(Queens(4))
    tree.save(tmp_path / "tree.html")
    [page] = re.findall(
        r'^<iframe [^<>]*height: 500px[^<>]* srcdoc="([^"<]*)"></iframe>$', tree.explorer(height=500)._repr_html_()
    )
    assert html.unescape(page) == (tmp_path / "tree.html").read_text(encoding="utf-8")
    with pytest.raises(backtrack.OptionError, match="height"):
        tree.explorer(height='"tall')
