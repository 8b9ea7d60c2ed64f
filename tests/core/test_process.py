import signal
import subprocess
import sys
import threading

import psutil
import pytest

from maestro.core import process
from maestro.core.reaper import is_running
from tests.support.machine import SCRIPT
from tests.support.workspace import wait_until

# One child ignores SIGTERM, one is an orphan in a session of its own, one hides its environment.
STUBBORN_TREE = """
    import subprocess, sys, time
    from pathlib import Path

    deaf = subprocess.Popen(["sh", "-c", "trap '' TERM; sleep 600"])
    orphan = subprocess.check_output(
        ["sh", "-c", "sleep 600 >/dev/null & echo $!"], start_new_session=True
    )
    hidden = subprocess.Popen(["sleep", "600"], env={})
    Path("part").write_text(f"{deaf.pid} {int(orphan)} {hidden.pid}")
    Path("part").rename("pids")
    while not Path("leave").exists():
        time.sleep(0.02)
"""
STARTER = """
import sys
from pathlib import Path
sys.path.insert(0, sys.argv[1])
from maestro.core import process
process.run([sys.executable, "tree.py"], cwd=Path.cwd(), timeout=600, stdout=Path("out"))
"""


def run(ws, *argv, timeout=60, **options):
    out = ws.root / "out"
    return process.run(argv, cwd=ws.root, timeout=timeout, stdout=out, env=ws.env, **options)


def tree_members(ws):
    wait_until((ws.root / "pids").exists)
    return [psutil.Process(int(pid)) for pid in ws.read("pids").split()]


def test_streams_go_through_files_and_arguments_through_no_shell(ws):
    stdin = ws.write("in", "한글".encode() * 100_000)
    script = 'cat; echo "$0" >&2; exit 3'
    finished = run(ws, "sh", "-c", script, "$(x) `y`", stdin=stdin, stderr=ws.root / "err")
    assert (finished.exit_code, finished.timed_out) == (3, False)
    assert (ws.read("out"), ws.read("err")) == (ws.read("in"), "$(x) `y`\n")


def test_the_deadline_ends_the_program(ws):
    finished = run(ws, "sleep", "600", timeout=0.2)
    assert (finished.exit_code, finished.timed_out) == (None, True)
    assert ws.processes() == []


@pytest.mark.parametrize("ending", ["stop", "exit"])
def test_the_whole_tree_ends_with_the_call_and_nothing_else_does(ws, ending):
    ws.write("tree.py", STUBBORN_TREE)
    stop, members = threading.Event(), []

    def end(_pid):
        members.extend(tree_members(ws))
        stop.set() if ending == "stop" else ws.write("leave", "")

    with subprocess.Popen(["sleep", "600"], env=ws.env) as bystander:
        finished = run(ws, sys.executable, "tree.py", stop=stop, on_start=end)
        was_spared = bystander.poll() is None
        bystander.kill()
    assert was_spared
    assert (finished.exit_code, finished.timed_out) == (None if ending == "stop" else 0, False)
    wait_until(lambda: not any(map(is_running, members)), "a member survived", seconds=15)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_the_tree_ends_with_its_starter(ws, ending):
    ws.write("tree.py", STUBBORN_TREE)
    argv = [sys.executable, "-c", STARTER, SCRIPT.parent]
    with subprocess.Popen(argv, cwd=ws.root, env=ws.env, stderr=subprocess.DEVNULL) as starter:
        members = tree_members(ws)
        starter.send_signal(ending)
    wait_until(lambda: not any(map(is_running, members)), "a member survived", seconds=30)
    ws.assert_no_processes()


@pytest.mark.parametrize("program", ["no-such-program", "./README.md", "./garbage"])
def test_a_program_that_cannot_start_is_named(ws, program):
    ws.write("garbage", b"\0\1").chmod(0o755)
    with pytest.raises(process.CannotStartError, match=program.removeprefix("./")):
        run(ws, program)
