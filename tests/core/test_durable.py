"""Files and folders that get their names only when whole, and the lock on them."""

import os
from pathlib import Path

import pytest

from hanoi_core import InvalidInputError
from hanoi_support.durable import drafting, final_path, give_name, partial_path, partials_of
from hanoi_support.locks import is_locked, locked


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def write(path, text, **options):
    with drafting(path, **options) as draft:
        draft.write_text(text)


def test_a_draft_has_no_name_until_it_is_whole(tmp_path):
    path = tmp_path / "a[1].txt"
    with drafting(path) as draft:
        draft.write_text("whole")
        assert not path.exists()
        assert partials_of(path) == [draft]
        assert partials_of(tmp_path / "a1.txt") == []
    assert contents(tmp_path) == {"a[1].txt": "whole"}


def test_a_draft_that_fails_leaves_what_was_there(tmp_path):
    def fail():
        with drafting(tmp_path / "a", force=True) as draft:
            draft.write_text("half")
            raise KeyboardInterrupt

    write(tmp_path / "a", "old")
    with pytest.raises(KeyboardInterrupt):
        fail()
    assert contents(tmp_path) == {"a": "old"}


@pytest.mark.parametrize("has_links", [True, False])
def test_only_force_replaces_other_contents(tmp_path, monkeypatch, has_links):
    def refuse(*_):
        raise PermissionError

    if not has_links:
        monkeypatch.setattr(os, "link", refuse)
    path = tmp_path / "a"
    write(path, "old")
    write(path, "old")
    with pytest.raises(InvalidInputError, match="--force"):
        write(path, "new")
    assert contents(tmp_path) == {"a": "old"}
    path.chmod(0o600)
    write(path, "new", force=True)
    assert contents(tmp_path) == {"a": "new"}
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to("real")
    write(tmp_path / "link", "text")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text() == "text"


def test_the_contents_reach_the_disk_before_the_name_does(tmp_path, monkeypatch):
    path, synced = tmp_path / "a", []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((os.fstat(fd).st_ino, path.exists())))
    write(path, "text")
    assert synced == [(path.stat().st_ino, False), (tmp_path.stat().st_ino, True)]


@pytest.mark.parametrize("name", ["/", "/a", "/a.b.c", "/.a", "/a.01234567.partial"])
def test_only_a_jobs_own_partial_path_leads_back(name):
    path = Path(name)
    partial = partial_path(path, "job")
    assert final_path(path, "job") == path
    assert final_path(partial, "job") == path
    assert final_path(partial, "another job") == partial


def test_a_folder_never_replaces_one_that_holds_something(tmp_path):
    path = tmp_path / "folder"
    for job in "ab":
        partial_path(path, job).mkdir()
        (partial_path(path, job) / job).touch()
    give_name(partial_path(path, "a"), path)
    with pytest.raises(OSError, match=r"not empty|exists"):
        give_name(partial_path(path, "b"), path, force=True)
    assert contents(path) == {"a": ""}


@pytest.mark.parametrize("is_folder", [False, True])
def test_a_lock_has_one_holder(tmp_path, is_folder):
    path = tmp_path / "a"
    if is_folder:
        path.mkdir()
    with locked(path, "taken"):
        with pytest.raises(InvalidInputError, match="taken"), locked(path, "taken"):
            pass
        assert is_locked(path)
    assert not is_locked(path)
    assert path.exists() == is_folder


def test_a_lock_removes_neither_contents_nor_a_newcomer(tmp_path):
    with locked(tmp_path / "a", "taken") as descriptor:
        os.write(descriptor, b"kept")
    with locked(tmp_path / "b", "taken"):
        (tmp_path / "b").unlink()
        (tmp_path / "b").touch()
    assert contents(tmp_path) == {"a": "kept", "b": ""}
