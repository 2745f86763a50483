import pytest

from backtrack.compiler import pipeline


@pytest.fixture(autouse=True, scope="session")
def internal_errors_fail():
    """Let a fault of the compiler be raised, where a user's search would go on in Python."""
    pipeline.INTERNAL_ERRORS = ()
