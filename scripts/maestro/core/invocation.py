"""How to call mst again, the way this process was started."""

from __future__ import annotations

import os
import shlex
import sys


def argv(*args: str) -> list[str]:
    """The argument list that runs an mst command in this very Python."""
    return python_call("maestro.cli.main", "main", *args)


def python_call(module: str, function: str, *args: str) -> list[str]:
    """The argument list that calls one of our functions in a new process, with `args` in argv.

    It gets our import path and no other, so that a project's own `click.py` is never found.
    """
    path = [entry for entry in sys.path if os.path.isabs(entry)]
    setup = f"import sys; sys.path[:] = {path!a}; del sys.argv[0]"
    code = f"{setup}; from {module} import {function}; sys.exit({function}())"
    return [sys.executable, "-E", "-c", code, os.path.abspath(sys.argv[0]), *args]


def command(*args: str) -> str:
    """A command line for a person or the lead to run.

    Claude Code matches a skill's grants as text, so the script's path is always in double quotes
    and its links are not resolved.
    """
    script = os.path.abspath(sys.argv[0]).replace(os.sep, "/")
    program = f'python3 "{script}"' if script.endswith("/mst.py") else "mst"
    return " ".join([program, *map(shlex.quote, args)])
