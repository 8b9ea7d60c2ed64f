import json
import os
import shutil
import signal
import socket
import sys

import pytest

from tests.support import newcomer
from tests.support.machine import SCRIPT
from tests.support.newcomer import HANDS_OVER, NEWEST, OLDEST, TOO_OLD, Newcomer
from tests.support.workspace import wait_until

REPORTER = """
    import json, os, subprocess, sys

    def main():
        import click
        subprocess.run([sys.executable, "-I", "-c", "import psutil"], check=True)
        facts = {"argv": sys.argv, "env": dict(os.environ), "stdin": sys.stdin.read()}
        print(json.dumps({**facts, "click": click.__file__, "version": sys.version}))
        return 7
"""


def sole_error(result):
    [line] = result.err.splitlines()
    assert line.startswith("Error: ")
    assert result.out == ""
    return line


def test_a_python_that_has_the_dependencies_is_used_as_it_is(ws):
    ws.write("click.py", "raise SystemExit('not ours')")
    ws.write("json.py", "raise SystemExit('not ours')")
    assert ws.mst("counter", "next", env={"PYTHONPATH": "."}).out == "REQ-001\n"
    assert not list(ws.home.iterdir())


def test_the_command_arrives_unchanged_and_the_project_steers_nothing(ws, plugin):
    user = Newcomer(ws)
    (link := ws.home / "link").symlink_to(plugin({"cli/main.py": REPORTER}).parent)
    for name in ("click.py", "venv.py", "uv"):
        ws.write(name, "#!/bin/sh\necho > hijacked\n").chmod(0o755)
    ws.write("uv.toml", "required-version = '==0.0.1'")
    ws.write(".python-version", "2.7")
    # Even with the cache inside the project, below that uv.toml.
    ws.env.update(PYTHONPATH=".", PATH=f".:{user.bin}", MST_CACHE_DIR=str(ws.root / "cache"))

    result = user.run("a b", "한글", program=["python3", link / "mst.py"], stdin=b"text", code=7)
    facts = json.loads(result.out)
    assert facts["argv"] == [str(link / "mst.py"), "a b", "한글"]
    assert (facts["env"], facts["stdin"], result.err) == (ws.env, "text", "")
    assert facts["click"].startswith(str(ws.root / "cache"))
    assert "-m pip" not in next(ws.root.glob("cache/*/install.log")).read_text(encoding="utf-8")
    assert not (ws.root / "hijacked").exists()


def test_without_uv_pip_installs_there_and_nowhere_else(ws):
    user = Newcomer(ws, NEWEST, uv=False)
    elsewhere = ws.home / "elsewhere"
    settings = ws.write(ws.home / "pip.conf", f"[install]\nuser = true\ntarget = {elsewhere}\n")
    ws.env.update(PIP_CONFIG_FILE=str(settings), PIP_PREFIX=str(elsewhere))
    ws.write("venv.py", "raise SystemExit('not ours')")
    assert user.run("counter", "next").out == "REQ-001\n"
    assert len(user.environments()) == 1
    assert not elsewhere.exists()
    assert not (ws.home / ".local").exists()
    user.run("-c", "import click", program=["python3"], code=1)


def test_simultaneous_first_uses_share_one_install_which_then_needs_no_index(ws):
    user = Newcomer(ws)
    started = [user.start("python3", SCRIPT, "counter", "next") for _ in range(3)]
    assert sorted(process.communicate() for process in started) == [
        (f"REQ-00{number}\n".encode(), b"") for number in (1, 2, 3)
    ]
    [only] = user.environments()
    user.use_wheels(ws.home / "nothing")
    assert user.run("counter", "next").out == "REQ-004\n"
    assert user.environments() == [only]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_install_is_never_used(ws, ending):
    user = Newcomer(ws)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        user.use_index(f"http://127.0.0.1:{silent.getsockname()[1]}/simple")
        silent.settimeout(60)
        first = user.start("python3", SCRIPT, "counter", "next")
        with silent.accept()[0]:
            first.send_signal(ending)
            assert first.communicate() == (b"", b"")
            user.use_wheels()
            assert user.run("counter", "next").out == "REQ-001\n"
            ws.end_processes()
    wait_until(lambda: len(user.environments()) == 1)


@pytest.mark.parametrize("lost", ["bin/python", "lib/*/site-packages/yaml/__init__.py"])
def test_a_damaged_environment_is_replaced(ws, lost):
    user = Newcomer(ws)
    user.run("--version")
    [old] = user.environments()
    next(old.glob(lost)).unlink()
    assert user.run("counter", "next").out == "REQ-001\n"
    [new] = user.environments()
    assert new != old


def test_python_3_9_hands_over_to_a_newer_one_or_says_how_to_get_it(ws, plugin):
    user = Newcomer(ws, HANDS_OVER)
    program = ["python3", plugin({"cli/main.py": REPORTER})]
    message = sole_error(user.run(program=program, code=2))
    assert "needs Python 3.10 or newer, but this is 3.9" in message
    assert not user.cache.exists()

    ws.write(user.bin / "python3.99", "#!/bin/sh\nexit 127\n").chmod(0o755)  # an inactive shim
    user.add_program(f"python{OLDEST}", newcomer.python(OLDEST))
    assert json.loads(user.run(program=program, code=7).out)["version"].startswith(OLDEST)


def test_an_older_python_gets_one_message_and_its_hooks_stay_quiet(ws):
    user = Newcomer(ws, TOO_OLD)
    assert "needs Python 3.10 or newer" in sole_error(user.run("status", code=2))
    assert user.run("hook", "Stop").err == ""


@pytest.mark.parametrize("uv", [True, False], ids=["uv", "pip"])
def test_no_network_gets_one_message(ws, uv):
    user = Newcomer(ws, NEWEST, uv=uv)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        user.use_index(f"http://127.0.0.1:{closed.getsockname()[1]}/simple")
        message = sole_error(user.run("status", code=2))
    assert "could not reach the package index" in message
    assert os.path.exists(message.partition("The details are in ")[2])
    assert user.environments() == []


@pytest.mark.parametrize("missing", ["venv", "ensurepip"])
def test_a_python_without_venv_gets_one_message(ws, missing):
    user = Newcomer(ws, uv=False)
    whole, cut = newcomer.python(OLDEST).resolve(), ws.home / "cut"
    (library := cut / "lib" / f"python{OLDEST}").mkdir(parents=True)
    for part in (whole.parents[1] / "lib").iterdir():
        if part.name != library.name:
            (library.parent / part.name).symlink_to(part)
    for part in (whole.parents[1] / "lib" / library.name).iterdir():
        if part.name != missing:
            (library / part.name).symlink_to(part)
    (cut / "bin").mkdir()
    user.add_program("python3", shutil.copy(whole, cut / "bin"))
    assert "python3-venv" in sole_error(user.run("status", code=2))


def test_a_cache_that_cannot_be_written_names_the_variable(ws):
    user = Newcomer(ws)
    user.cache.touch()
    assert "Set MST_CACHE_DIR" in sole_error(user.run("status", code=2))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have other cache folders")
def test_by_default_the_environment_is_in_the_users_cache(ws):
    user = Newcomer(ws)
    del ws.env["MST_CACHE_DIR"]
    user.run("--version")
    assert list(ws.home.glob(".cache/mst/python-*/ready"))
