import errno
import os
import stat
import threading

import pytest

from maestro.core import files
from maestro.core.errors import MstError

TEXT = "첫 줄\nsecond\n"


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        f"\ufeff{TEXT}".encode("utf-16-be"),
    ],
)
def test_text_reads_the_same_however_it_was_saved(tmp_path, saved):
    (path := tmp_path / "a").write_bytes(saved)
    assert files.read_text(path, 100) == TEXT


def test_another_encoding_is_refused_with_the_line(tmp_path):
    (path := tmp_path / "a").write_bytes("one\n둘\n".encode("cp949"))
    with pytest.raises(MstError, match=r"not UTF-8 \(line 2\)"):
        files.read_text(path, 100)
    assert files.read_text(path, 100, errors="replace").startswith("one\n")


def test_the_limit_is_exact(tmp_path):
    (path := tmp_path / "a").write_bytes(b"x" * 1025)
    assert len(files.read_bytes(path, 1025)) == 1025
    with pytest.raises(MstError, match="limit of 1 KiB"):
        files.read_bytes(path, 1024)


def test_a_pipe_is_refused_without_waiting_for_it(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with pytest.raises(MstError, match="not a file"):
        files.read_text(path, 100)


def test_a_tail_may_start_inside_a_character_and_a_missing_log_is_empty(tmp_path):
    (path := tmp_path / "log").write_bytes("가나".encode())
    assert files.read_tail(path, 4) == "\ufffd나"
    assert files.read_tail(tmp_path / "gone", 4) == ""


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (path := tmp_path / "a").touch(mode=0o600)
    files.write_atomic(path, TEXT)
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (TEXT.encode(), 0o600)


def test_a_full_disk_leaves_the_old_content_and_no_litter(tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "a").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(MstError, match="No space left"):
        files.write_atomic(path, "new")
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("a", b"old")]


def test_a_reader_never_sees_half_a_write(tmp_path):
    versions = [bytes([n]) * 200_000 for n in range(20)]
    files.write_atomic(path := tmp_path / "a", versions[0])
    writer = threading.Thread(target=lambda: [files.write_atomic(path, v) for v in versions])
    writer.start()
    seen = {path.read_bytes()}
    while writer.is_alive():
        seen.add(path.read_bytes())
    assert seen <= set(versions)


@pytest.mark.parametrize("has_links", [True, False])
def test_only_the_first_creation_counts(tmp_path, monkeypatch, has_links):
    def unsupported(*_paths):
        raise OSError(errno.EPERM, "no hard links here")

    if not has_links:
        monkeypatch.setattr(os, "link", unsupported)
    assert [files.create_atomic(tmp_path / "a", text) for text in "12"] == [True, False]
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("a", b"1")]
