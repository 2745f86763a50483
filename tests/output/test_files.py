import os
import sys

import pytest

from backtrack.output.files import format_of, replacing


def test_a_failure_halfway_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "chart.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_file_that_windows_holds_open_is_named_and_kept(tmp_path, monkeypatch):
    def refuse(draft, target):
        raise PermissionError(13, "Access is denied", str(draft))

    path = tmp_path / "chart.csv"
    path.write_text("old")
    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(PermissionError, match=r"chart\.csv: .* has it open"), replacing(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such modes, and few users may make links")
def test_a_file_keeps_its_permissions_and_the_links_to_it(tmp_path):
    path, link = tmp_path / "chart.csv", tmp_path / "link.csv"
    path.touch(0o600)
    link.symlink_to(path)
    with replacing(link) as draft:
        draft.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o600, True)


def test_a_new_file_gets_the_permissions_of_its_own_folder(tmp_path):
    path, plain = tmp_path / "chart.csv", tmp_path / "plain.csv"
    plain.touch()
    with replacing(path) as draft:
        assert (draft.parent, draft.suffix) == (tmp_path, ".csv")  # on Windows it inherits them where it is made
        draft.write_text("new")
    assert path.stat().st_mode == plain.stat().st_mode


@pytest.mark.parametrize(
    ("name", "cause"), [("a.gif", r"\.svg, \.png"), ("a", r"\.svg"), ("no/a.svg", "no folder"), ("b.svg", "a folder")]
)
def test_a_name_that_cannot_be_written_is_refused_with_the_cause(name, cause, tmp_path):
    (tmp_path / "b.svg").mkdir()
    with pytest.raises((ValueError, OSError), match=cause):
        format_of(tmp_path / name, ("svg", "png"))
