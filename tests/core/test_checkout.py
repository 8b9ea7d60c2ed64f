import shutil

import pytest

from maestro.core import checkout
from maestro.core.errors import MstError
from maestro.core.project import Project

RECORD = ".gran-maestro/debug/DBG-001/session.json"


def test_a_record_is_ours_until_git_tracks_it(ws):
    path, mark = ws.write(RECORD, {}), checkout.token(ws.project)
    assert checkout.is_ours(ws.project, path, mark)
    assert not checkout.is_ours(ws.project, path, "guessed")
    ws.commit()
    with pytest.raises(MstError, match="will show it but not act"):
        checkout.require_ours(ws.project, path, mark)


def test_a_record_with_no_mark_is_not_ours_even_before_there_is_a_token(ws):
    assert not checkout.is_ours(ws.project, ws.write(RECORD, {}), None)


def test_a_link_to_a_tracked_file_counts_as_tracked(ws):
    (ws.root / "link").symlink_to("README.md")
    assert checkout.is_tracked(ws.project, ws.root / "link")


def test_each_clone_and_worktree_has_its_own_mark(ws, tmp_path):
    mark = checkout.token(ws.project)
    ws.git("clone", ".", tmp_path / "clone")
    ws.git("worktree", "add", tmp_path / "tree")
    others = {checkout.token(Project(tmp_path / name)) for name in ("clone", "tree")}
    assert len({mark, *others}) == 3
    assert checkout.token(ws.project) == mark
    assert ws.git("status", "--porcelain") == ""


def test_outside_git_a_copied_folder_is_another_checkout(tmp_path):
    (here := tmp_path / "here").mkdir()
    mark = checkout.token(Project(here))
    copy = shutil.copytree(here, tmp_path / "copy")
    assert checkout.is_ours(Project(here), here / RECORD, mark)
    assert not checkout.is_ours(Project(copy), copy / RECORD, mark)
