import os
import shutil

import pytest

from maestro.core import snapshots
from maestro.core.errors import MstError
from maestro.core.project import Project
from tests.support.workspace import Workspace


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def changes(project, before, after, **options):
    return [(f.status, f.path) for f in snapshots.changed(project, before, after, **options)]


def test_a_clean_tree_has_the_id_that_git_gives_it(ws):
    assert snapshots.take(ws.project) == ws.git("rev-parse", "HEAD^{tree}")


def test_staging_and_committing_leave_the_id_unchanged(ws):
    ws.write("새 파일.txt", "new\n")
    ws.write("empty", "")
    ws.write("devflow-docs/a.md", "ours\n")
    ws.configure({})
    (ws.root / "README.md").unlink()
    taken = snapshots.take(ws.project)
    for step in (
        ["add", "-N", "."],
        ["add", "-A"],
        ["commit", "-m", "x"],
        ["rm", "--cached", "empty"],
    ):
        ws.git(*step)
        assert snapshots.current_id(ws.project) == taken


def test_ignored_files_and_our_own_folders_do_not_count(ws):
    ws.write(".gitignore", "*.log\n")
    ws.write("devflow-docs/a.md", "one\n")
    ws.commit()
    taken = snapshots.take(ws.project)
    for name in ("a.log", "devflow-docs/a.md", "devflow-docs/b.md", "sub/.gran-maestro/tmp/brief"):
        ws.write(name, "two\n")
    assert snapshots.take(ws.project) == taken
    assert snapshots.of_commit(ws.project, "HEAD") == taken
    ws.write("devflow-docs-old/a.md", "theirs\n")
    assert snapshots.take(ws.project) != taken


def test_looking_leaves_git_as_it_was_and_the_id_alone_leaves_nothing(ws):
    snapshots.take(ws.project)
    shutil.rmtree(ws.project.state_dir)
    ws.git("update-index", "--split-index")
    ws.write("README.md", "edited\n")
    ws.write("new.txt", "new\n")
    everything, in_git = files_under(ws.root), files_under(ws.root / ".git")
    hashed = snapshots.current_id(ws.project)
    assert files_under(ws.root) == everything
    assert snapshots.take(ws.project) == hashed
    assert files_under(ws.root / ".git") == in_git


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_a_file_that_git_was_told_not_to_watch_is_watched(ws, flag):
    clean = snapshots.take(ws.project)
    ws.git("update-index", flag, "README.md")
    assert snapshots.take(ws.project) == clean
    ws.write("README.md", "edited\n")
    assert changes(ws.project, clean, snapshots.take(ws.project)) == [("modified", "README.md")]
    (ws.root / "README.md").unlink()
    assert changes(ws.project, clean, snapshots.take(ws.project)) == [("deleted", "README.md")]


def test_what_a_sparse_checkout_leaves_out_is_not_deleted(ws):
    ws.write("in/a", "a")
    ws.write("out/b", "b")
    ws.commit()
    ws.git("sparse-checkout", "set", "--sparse-index", "in")
    assert snapshots.take(ws.project) == ws.git("rev-parse", "HEAD^{tree}")


def test_an_edit_of_the_same_size_in_the_second_of_staging_is_seen(ws):
    path = ws.write("a.txt", "one")
    os.utime(path, (1e9, 1e9))
    ws.git("add", "a.txt")
    ws.write("a.txt", "two")
    for touched in (path, ws.root / ".git" / "index"):
        os.utime(touched, (1e9, 1e9))
    assert snapshots.read(ws.project, snapshots.take(ws.project), "a.txt") == b"two"


def test_each_edit_in_a_submodule_gives_another_id(ws, tmp_path):
    library = Workspace(tmp_path / "library", ws.home)
    library.git("init", "--quiet")
    library.write("a.txt", "one")
    library.commit()
    ws.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "lib")
    ws.commit()
    seen = [snapshots.take(ws.project)]
    assert seen == [ws.git("rev-parse", "HEAD^{tree}")]
    for name, text in (("a.txt", "two"), ("a.txt", "six"), ("b.txt", "new")):
        ws.write(f"lib/{name}", text)
        seen.append(snapshots.take(ws.project))
    assert len(set(seen)) == 4
    with pytest.raises(MstError, match="submodule lib"):
        snapshots.restore(ws.project, seen[0], seen[-1])


def test_a_merge_conflict_is_taken_as_it_lies_on_disk(ws):
    ws.git("switch", "--quiet", "-c", "other")
    ws.write("README.md", "other\n")
    ws.commit()
    ws.git("switch", "--quiet", "main")
    ws.write("README.md", "main\n")
    ws.write("sub/a", "a")
    ws.commit()
    with pytest.raises(Exception, match="merge"):
        ws.git("merge", "other")
    assert b"<<<<" in snapshots.read(ws.project, snapshots.take(ws.project), "README.md")
    assert snapshots.take(Project(ws.root / "sub")) == ws.git("rev-parse", "HEAD:sub")
    assert snapshots.pending(ws.project) == ({"README.md"},) * 3


@pytest.fixture(params=["top", "worktree", "subfolder", "ignored", "no commit", "outside git"])
def place(request, ws, tmp_path):
    inside = request.param in ("subfolder", "ignored")
    root = ws.root / "하위 [1]" if inside else tmp_path / "else: where"
    if request.param == "worktree":
        ws.git("worktree", "add", "--quiet", "-b", "work", str(root))
    space = ws if request.param == "top" else Workspace(root, ws.home)
    if request.param == "no commit":
        space.git("init", "--quiet")
    if request.param == "ignored":
        ws.write(".gitignore", "*\n")
    for name in ("kept.txt", "edit 한.txt", "gone.sh", "was-file", "was-dir/a"):
        space.write(name, f"{name}\n")
    (space.root / "gone.sh").chmod(0o755)
    if request.param in ("top", "worktree", "subfolder"):
        space.commit()
    return space


def test_a_change_is_listed_shown_and_undone_wherever_the_project_lies(place):
    project, root = place.project, place.root
    before = snapshots.take(project)
    place.write("edit 한.txt", "edited\n")
    place.write("new/deep/file", b"\0\1")
    (root / "gone.sh").unlink()
    (root / "was-file").unlink()
    place.write("was-file/now", "x")
    shutil.rmtree(root / "was-dir")
    (root / "was-dir").symlink_to("new")
    after = snapshots.take(project)

    assert snapshots.current_id(project) == after
    assert sorted(changes(project, before, after)) == [
        ("added", "new/deep/file"),
        ("added", "was-dir"),
        ("added", "was-file/now"),
        ("deleted", "gone.sh"),
        ("deleted", "was-dir/a"),
        ("deleted", "was-file"),
        ("modified", "edit 한.txt"),
    ]
    assert "-edit 한.txt\n+edited\n" in snapshots.patch(project, before, after)
    wanted = [(before, "gone.sh"), (after, "gone.sh"), (after, "new"), (after, "new/deep/file")]
    assert snapshots.read_many(project, wanted) == [b"gone.sh\n", None, None, b"\0\1"]

    for _ in range(2):
        assert len(snapshots.restore(project, before, after)) == 7
        assert snapshots.take(project) == before
    assert not (root / "new").exists()


def test_a_moved_file_can_be_listed_as_renamed(ws):
    before = snapshots.take(ws.project)
    (ws.root / "README.md").rename(ws.root / "읽기.md")
    found = snapshots.changed(ws.project, before, snapshots.take(ws.project), renames=True)
    assert found == [("읽기.md", "renamed", "README.md")]


def test_restore_refuses_to_lose_a_later_edit_and_keeps_unrelated_ones(ws):
    before = snapshots.take(ws.project)
    ws.write("README.md", "round\n")
    ws.write("added.txt", "round\n")
    after = snapshots.take(ws.project)
    ws.write("added.txt", "mine\n")
    ws.write("other.txt", "mine\n")
    with pytest.raises(snapshots.EditedSinceError, match=r"added\.txt"):
        snapshots.restore(ws.project, before, after)
    assert ws.read("README.md") == "round\n"
    ws.write("added.txt", "round\n")
    snapshots.restore(ws.project, before, after)
    assert changes(ws.project, before, snapshots.take(ws.project)) == [("added", "other.txt")]


def test_restore_keeps_a_file_that_only_a_change_of_ignore_rules_revealed(ws):
    ws.write(".gitignore", ".env\n")
    ws.write(".env", "mine\n")
    before = snapshots.take(ws.project)
    ws.write(".gitignore", "")
    snapshots.restore(ws.project, before, snapshots.take(ws.project))
    assert (ws.read(".gitignore"), ws.read(".env")) == (".env\n", "mine\n")


def test_restore_keeps_line_ends_that_git_normalises(ws):
    ws.write(".gitattributes", "* text=auto\n")
    path = ws.write("a.txt", b"one\r\n")
    before = snapshots.take(ws.project)
    ws.write("a.txt", b"two\r\n")
    snapshots.restore(ws.project, before, snapshots.take(ws.project))
    assert path.read_bytes() == b"one\r\n"


def test_a_huge_folder_outside_git_is_refused_before_it_is_copied(tmp_path):
    for number in range(20_001):
        (tmp_path / str(number)).touch()
    with pytest.raises(MstError, match="git init"):
        snapshots.take(Project(tmp_path))
