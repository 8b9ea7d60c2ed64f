"""Find uv, and a Python that is new enough to build the private environment on."""

from __future__ import annotations

import ast
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from maestro.core.errors import MstError
from maestro.launcher.dependencies import MINIMUM_PYTHON

_EXTENSION = ".exe" if sys.platform == "win32" else ""
_PYTHON = re.compile(rf"python(?:3(?:\.(\d+))?)?{re.escape(_EXTENSION)}")
_PROBE = f"import sys; sys.version_info >= {MINIMUM_PYTHON} and print(ascii(sys.executable))"
_PROBE_SECONDS = 20
# An app started from the Dock has neither Homebrew's folders nor python.org's on its PATH.
_MACOS_FOLDERS = ("/opt/homebrew/bin", "/usr/local/bin")


def find_uv() -> str | None:
    """uv, if it is on the PATH."""
    found = (folder / f"uv{_EXTENSION}" for folder in _path())
    return next((str(path) for path in found if os.access(path, os.X_OK)), None)


def find_python() -> str:
    """The running Python if it is new enough, else the first such one on this machine."""
    if sys.version_info >= MINIMUM_PYTHON:
        # Not a link in a virtual environment, which may be deleted with its project.
        return os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    for argv in _candidates():
        if python := _ask([*argv, "-I", "-c", _PROBE]):
            return os.path.realpath(str(ast.literal_eval(python)))
    needed, running = (".".join(map(str, v[:2])) for v in (MINIMUM_PYTHON, sys.version_info))
    raise MstError(
        f"mst needs Python {needed} or newer, but this is {running} and there is no newer one on "
        "the PATH. Install one (`brew install python`, `uv python install`, or from python.org) "
        "and try again."
    )


def _candidates() -> Iterator[list[str]]:
    extra = map(Path, _MACOS_FOLDERS if sys.platform == "darwin" else ())
    for folder in (*_path(), *extra):
        matches = filter(None, (_PYTHON.fullmatch(path.name) for path in folder.glob("python*")))
        for match in sorted(matches, key=lambda match: int(match[1] or 0), reverse=True):
            if not match[1] or int(match[1]) >= MINIMUM_PYTHON[1]:
                yield [str(folder / match[0])]
        if sys.platform == "win32" and (folder / "py.exe").exists():
            yield [str(folder / "py.exe"), "-3"]
    wanted = ">={}.{}".format(*MINIMUM_PYTHON)
    if (uv := find_uv()) and (managed := _ask([uv, "python", "find", "--no-config", wanted])):
        yield [managed]


def _ask(argv: list[str]) -> str:
    """The last line that a program prints; empty if it fails."""
    try:
        done = subprocess.run(
            argv,
            cwd=Path(sys.executable).anchor,  # a version manager's shim obeys the folder it is in
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PROBE_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return os.fsdecode(done.stdout).strip().rpartition("\n")[2]


def _path() -> list[Path]:
    """The folders on the PATH, without relative ones: those would lie in the user's project."""
    return [
        Path(name) for name in os.get_exec_path() if os.path.isabs(name) and os.path.isdir(name)
    ]
