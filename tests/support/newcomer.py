"""A machine that has never seen mst: a bare Python, and a folder of wheels for a package index."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.machine import SCRIPT, TOOLS
from tests.support.workspace import Result

TOO_OLD, HANDS_OVER, OLDEST, NEWEST = "3.8", "3.9", "3.10", "3.15"
WHEELS = TOOLS / "wheels"
UV = Path(sys.executable).with_name("uv")

_EVERYDAY_PROGRAMS = ("git", "sh", "bash", "env", "uname")


def python(version):
    path = TOOLS / "pythons" / version / "bin" / "python3"
    assert path.exists(), f"{path} is missing: run tests/install/pythons.sh"
    return path


class Newcomer:
    """Replaces the workspace's PATH with one whose `python3` has none of mst's dependencies."""

    def __init__(self, ws, version=OLDEST, *, uv=True):
        self.ws = ws
        self.bin = ws.home / "bin"
        self.cache = ws.home / "캐시 folder"
        self.bin.mkdir()
        for name in _EVERYDAY_PROGRAMS:
            self.add_program(name, shutil.which(name))
        self.add_program("python3", python(version))
        if uv:
            self.add_program("uv", UV)
        ws.env.update(PATH=str(self.bin), MST_CACHE_DIR=str(self.cache))
        self.use_wheels()

    def add_program(self, name, target):
        (self.bin / name).unlink(missing_ok=True)
        (self.bin / name).symlink_to(target)

    def use_wheels(self, folder=WHEELS):
        self._configure(f"no-index = true\nfind-links = ['{folder}']\n")
        self.ws.env.update(PIP_NO_INDEX="1", PIP_FIND_LINKS=folder.as_uri())

    def use_index(self, url):
        self._configure(f"index-url = '{url}'\n")
        self.ws.env.update(PIP_NO_INDEX="0", PIP_FIND_LINKS="", PIP_INDEX_URL=url)

    def environments(self):
        return sorted(self.cache.glob("python-*/env-*"))

    def start(self, *argv, cwd="", env=None, **options):
        return subprocess.Popen(
            list(map(str, argv)),
            cwd=self.ws.root / cwd,
            env={**self.ws.env, **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            **options,
        )

    def run(self, *args, program=(), stdin=b"", code=0, **options):
        """Run `program`, by default `python3 mst.py`, and expect exit `code`."""
        process = self.start(*(program or ("python3", SCRIPT)), *args, **options)
        out, err = process.communicate(stdin)
        result = Result(tuple(map(str, args)), process.returncode, out.decode(), err.decode())
        assert result.code == code, f"exit {result.code}\n{result.out}\n{result.err}"
        return result

    def _configure(self, uv_settings):
        self.ws.write(self.ws.home / ".config" / "uv" / "uv.toml", uv_settings)
        self.ws.env.update(PIP_CONFIG_FILE=os.devnull, UV_HTTP_RETRIES="0")
