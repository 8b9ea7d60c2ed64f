"""Spell mst's own commands the way this process was started, so that they can be pasted."""

from __future__ import annotations

import os
import shlex
import sys


def command(*args: str) -> str:
    """A command line for a person or the lead to run.

    Claude Code matches a skill's grants as text, so the script's path is always in double quotes
    and its links are not resolved.
    """
    script = os.path.abspath(sys.argv[0]).replace(os.sep, "/")
    program = f'python3 "{script}"' if script.endswith("/mst.py") else "mst"
    return " ".join([program, *map(shlex.quote, args)])
