"""What a long run shows on stderr."""

import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

from maestro.core.text import strip_ansi
from tests.support.machine import SCRIPT
from tests.support.planted_bug import ISSUE


def test_a_terminal_shows_each_seats_state_and_time_as_it_goes(ws, seats):
    screen, terminal = pty.openpty()
    argv = [sys.executable, SCRIPT, "debug", ISSUE]
    shown = b""
    with subprocess.Popen(
        argv, cwd=ws.root, env=ws.env, stdout=terminal, stderr=terminal
    ) as caller:
        os.close(terminal)
        with suppress(OSError):  # Linux reports the end of a terminal as an error
            while chunk := os.read(screen, 4096):
                shown += chunk
                if re.search(
                    rb"two +in progress +\d", strip_ansi(shown.decode("latin-1")).encode()
                ):
                    seats.release("go")
    os.close(screen)

    assert caller.returncode == 0
    assert re.search(r"two +done +\d", strip_ansi(shown.decode()))


def test_a_pipe_gets_only_who_sees_the_code(ws, seats):
    seats.release("go")

    assert ws.mst("debug", ISSUE).err == (
        "DBG-001: 2 agents will run (1 on one, 1 on two). The code is seen by one, two.\n"
    )
