import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from maestro.core.locks import LockBusyError, locked
from tests.support.machine import SCRIPT

HOLDER = """
import pathlib, sys
from maestro.core.locks import locked
with locked(pathlib.Path(sys.argv[1])):
    print(flush=True)
    sys.stdin.read()
"""


def test_threads_take_turns(tmp_path):
    inside = []

    def enter(number):
        with locked(tmp_path / "lock"):
            inside.append(number)
            time.sleep(0.002)
            return inside.pop() == number and not inside

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(enter, range(32)))


def test_a_lock_is_busy_while_its_holder_lives_and_free_after_kill_9(tmp_path):
    argv = [sys.executable, "-c", HOLDER, tmp_path / "lock"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(argv, cwd=SCRIPT.parent, **pipes) as holder:
        holder.stdout.readline()
        with pytest.raises(LockBusyError, match="try again"), locked(tmp_path / "lock", wait=0.05):
            pass
        holder.kill()
    with locked(tmp_path / "lock", wait=0):
        pass
