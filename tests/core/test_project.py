import pytest

from maestro.core import inbox
from maestro.core.errors import MstError
from maestro.core.project import Project


def test_the_root_is_the_nearest_folder_with_git_or_our_state(ws):
    ws.write("lead/.gran-maestro/tmp/brief.json", {})
    ws.write("own/.gran-maestro/config.json", {})
    ws.write("own/src/a.py", "")
    assert Project.find(ws.root / "lead").root == ws.root
    assert Project.find(ws.root / "own/src").root == ws.root / "own"
    assert Project.find(ws.home).root == ws.home


def test_the_state_folder_hides_all_but_the_config_from_git(ws):
    for name in ("config.json", "debug/DBG-001/config.json"):
        ws.project.write(ws.project.state_dir / name, "{}")
    assert ws.git("status", "--porcelain", "-uall") == "?? .gran-maestro/config.json"


@pytest.mark.parametrize(
    ("link", "name"),
    [
        (None, "../outside/file"),
        (".gran-maestro", ".gran-maestro/debug/file"),
        ("devflow-docs", "devflow-docs/file"),
        ("file", "file"),
    ],
)
def test_no_write_leaves_the_project(ws, tmp_path, link, name):
    (outside := tmp_path / "outside").mkdir()
    if link:
        (ws.root / link).symlink_to(outside / "file" if link == name else outside)
    path, project = ws.root / name, ws.project
    for write, args in ((project.write, ["x"]), (project.create, ["x"]), (project.make_dir, [])):
        with pytest.raises(MstError, match="outside the project"):
            write(path, *args)
    assert not list(outside.iterdir())


def test_no_write_enters_gits_folder(ws):
    (ws.root / "devflow-docs").symlink_to(".git/hooks")
    with pytest.raises(MstError, match="git's own folder"):
        ws.project.write(ws.project.docs_dir / "pre-commit", "x")


def test_a_linked_ignore_file_or_lock_is_not_written_through(ws, tmp_path):
    (ws.project.state_dir / "locks").mkdir(parents=True)
    (ws.project.state_dir / ".gitignore").symlink_to(tmp_path / "theirs")
    (ws.project.state_dir / "locks" / "a.lock").symlink_to(tmp_path / "theirs")
    with pytest.raises(MstError, match="outside the project"):
        ws.project.lock("a")
    ws.project.write(ws.project.state_dir / "file", "x")
    assert not (tmp_path / "theirs").exists()


def test_only_files_that_really_lie_in_an_inbox_are_removed(ws):
    taken, own = ws.write("sub/.gran-maestro/tmp/brief", "x"), ws.write("src/brief", "x")
    ws.project.state_dir.mkdir()
    (ws.project.state_dir / "tmp").symlink_to(own.parent)
    for path in (taken, own, ws.project.state_dir / "tmp" / "brief"):
        inbox.discard(str(path))
    assert (taken.exists(), own.exists()) == (False, True)
