import pytest

import backtrack
from problems.queens import Queens
from tests.samples import history
from tests.samples.reference import Reference
from tests.samples.written import module


def test_a_plugin_that_keeps_the_rules_has_no_obstacle():
    explanation = backtrack.explain(Queens(8))
    assert explanation.compiled
    assert explanation.parallel


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        (history.Totals(), "self.seen"),
        (history.Flood(), "self.seen"),
        (history.Records(), "self.best"),
        (history.Forgetful(), "self.last"),
        (history.Reordered(), "self.free"),
        (history.CountsItsNodes(), "updates"),
    ],
    ids=lambda it: it if isinstance(it, str) else type(it).__name__,
)
def test_what_keeps_a_plugin_on_one_core_is_named_with_its_line(problem, cause, monkeypatch):
    monkeypatch.setattr("backtrack.verbs.explain.TRIAL", 20)  # for a busy machine
    explanation = backtrack.explain(problem)
    assert not explanation.parallel
    assert f"`{cause}`" in str(explanation)
    assert "history.py, line " in explanation.parallel_reason


def test_a_misspelt_hook_is_asked_about():
    class Misspelt(backtrack.Problem):
        depth = 2

        def domain(self, x):
            return range(2)

        def hold(self, x, value):
            return value

    assert "did you mean the hook holds?" in str(backtrack.explain(Misspelt()))


def test_compiled_code_that_always_bails_out_is_reported_as_interpreted():
    plugin = module("""
        class Halves(backtrack.Problem):
            depth = 7
            def domain(self, x): return range(4)
            def holds(self, x, value): return 2 ** (-1 - value) > 0.1
    """)
    reports = []
    assert backtrack.profile(plugin.Halves(), engine="native", workers=1, progress=reports.append).engine == "python"
    assert reports[-1].engine == "python"
    explanation = backtrack.explain(plugin.Halves())
    assert not explanation.compiled
    for reason in reports[-1].reason, explanation.engine_reason:
        assert "Halves.holds" in reason
        assert "line 6" in reason


def test_a_plugin_that_counts_its_tests_is_compiled_in_place():
    class Counting(history.Forgetful):
        depth = 4

        def holds(self, x, value):
            self.last += 1
            return self.last % 3

        def update(self, x, value):
            pass

    explanation = backtrack.explain(Counting())
    assert (explanation.compiled, explanation.parallel) == (True, False)
    assert backtrack.count(Counting(), engine="native") == Reference(Counting()).count
