"""`python3 mst.py`, on Pythons that have none of its dependencies and in awkward places."""

import pytest

from tests.install.main_job import debug
from tests.support import newcomer, planted_bug
from tests.support.machine import SCRIPT
from tests.support.newcomer import HANDS_OVER, NEWEST, OLDEST, Newcomer


@pytest.fixture(autouse=True)
def _bug(ws):
    planted_bug.plant(ws)


@pytest.mark.parametrize("version", [OLDEST, NEWEST])
def test_in_the_c_locale(ws, version):
    debug(Newcomer(ws, version), env={"LC_ALL": "C"})


def test_python_3_9_hands_the_job_over(ws):
    user = Newcomer(ws, HANDS_OVER)
    user.add_program(f"python{NEWEST}", newcomer.python(NEWEST))
    debug(user)


def test_from_a_subfolder_of_a_worktree(ws, tmp_path):
    tree = tmp_path / "작업 tree"
    ws.git("worktree", "add", "--detach", tree)
    (tree / "deep" / "er").mkdir(parents=True)
    debug(Newcomer(ws), root=tree, cwd=tree / "deep" / "er")
    assert not ws.project.state_dir.exists()


def test_outside_git_and_without_it(ws, tmp_path):
    user = Newcomer(ws)
    (user.bin / "git").unlink()
    folder = ws.write(tmp_path / "plain" / "auth.py", planted_bug.AUTH).parent
    debug(user, root=folder, cwd=folder)


@pytest.mark.parametrize("env", [{}, {"PYTHONPATH": "."}], ids=["plain", "PYTHONPATH"])
def test_in_a_project_with_modules_named_like_our_dependencies(ws, env):
    for name in ("click", "psutil", "json", "maestro"):
        ws.write(f"{name}.py", "raise SystemExit('not ours')")
    debug(Newcomer(ws), env=env)


def test_through_a_link_on_the_path(ws):
    user = Newcomer(ws)
    user.add_program("mst", SCRIPT)
    debug(user, program=["mst"])


@pytest.mark.parametrize("version", [OLDEST, NEWEST])
def test_every_module_imports_without_a_warning(ws, version):
    user = Newcomer(ws, version)
    user.run("--version")
    walk = (
        "import importlib, pkgutil, maestro\n"
        "for module in pkgutil.walk_packages(maestro.__path__, 'maestro.'):\n"
        "    importlib.import_module(module.name)"
    )
    python = user.environments()[0] / "bin" / "python"
    user.run("-W", "error", "-c", walk, program=[python], cwd=SCRIPT.parent)
