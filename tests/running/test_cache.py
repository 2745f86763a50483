"""Processes that share a compile cache give the right answer, whatever state it is in."""

import pytest

COUNT = """
    import backtrack
    from problems.queens import Queens

    profile = backtrack.profile(Queens(9), engine="native")
    print(profile.solutions, profile.engine)
"""
RIGHT = ("352 native\n", "")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BACKTRACK_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_two_processes_fill_an_empty_cache_at_once_and_a_third_finds_it_damaged(cache, script):
    both = [script(COUNT), script(COUNT)]
    assert [process.communicate(timeout=60) for process in both] == [RIGHT, RIGHT]
    files = [file for file in cache.rglob("*") if file.is_file()]
    assert files
    for file in files:
        content = file.read_bytes()
        file.write_bytes(content[:200] + bytes(len(content) // 2))
    assert script(COUNT).communicate(timeout=60) == RIGHT


def test_a_cache_that_cannot_be_written_is_done_without(cache, script):
    cache.write_text("a file, where no user, not even root, can make a folder")
    assert script(COUNT).communicate(timeout=60) == RIGHT
