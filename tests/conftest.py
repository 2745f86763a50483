import os
import tempfile
from pathlib import Path

import hypothesis
import pytest

PHASES = set(hypothesis.Phase) - {hypothesis.Phase.explain}
hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, phases=PHASES)
hypothesis.settings.load_profile("seeded")

_cache = tempfile.TemporaryDirectory()
os.environ.setdefault("BACKTRACK_CACHE", _cache.name)


@pytest.fixture
def data():
    """The folder of other people's input files, which lies beside a checkout and is no part of it."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no ../shared/data folder")
    return folder
