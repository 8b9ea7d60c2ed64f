"""How to call mst again, the way this process was started."""

from __future__ import annotations

import os
import shlex
import sys

# `-c` puts the working directory first on the path; a project's own modules must not be found.
_START = (
    "import sys; _, sys.path[0], *sys.argv = sys.argv; "
    "from maestro.cli.main import main; sys.exit(main())"
)


def argv(*args: str) -> list[str]:
    """The argument list that runs an mst command in this very Python."""
    packages = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    return [sys.executable, "-c", _START, packages, os.path.abspath(sys.argv[0]), *args]


def command(*args: str) -> str:
    """A command line for a person or the lead to run.

    Claude Code matches a skill's grants as text, so the script's path is always in double quotes
    and its links are not resolved.
    """
    script = os.path.abspath(sys.argv[0]).replace(os.sep, "/")
    program = f'python3 "{script}"' if script.endswith("/mst.py") else "mst"
    return " ".join([program, *map(shlex.quote, args)])
