import pytest


@pytest.fixture(autouse=True)
def short_trial(monkeypatch):
    """Each check ends with `explain`, which would run a large tree for half a second."""
    monkeypatch.setattr("backtrack.verbs.explain.TRIAL", 0.03)
