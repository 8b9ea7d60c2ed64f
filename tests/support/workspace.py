"""A project on disk, and the real `mst.py` run in it."""

import json
import os
import subprocess
import sys
import textwrap
import time
from contextlib import suppress
from dataclasses import dataclass

import click
import psutil

from maestro.cli.main import mst
from maestro.cli.output import schema_of
from maestro.core import validation
from maestro.core.project import Project
from maestro.core.reaper import is_running
from tests.support.machine import SCRIPT, clean_environment

_MARK = "MST_TEST_WORKSPACE"


@dataclass
class Result:
    args: tuple
    code: int
    out: str
    err: str

    @property
    def json(self):
        """The printed document, checked against the schema that its command declares."""
        document = json.loads(self.out)
        command = mst
        for word in self.args:
            if isinstance(command, click.Group):
                command = command.get_command(click.Context(command), word)
        assert validation.problems(document, schema_of(command)) == []
        return document


class Workspace:
    def __init__(self, root, home):
        root.mkdir(parents=True, exist_ok=True)
        self.root = root
        self.home = home
        self.project = Project(root)
        self.env = {**clean_environment(home), _MARK: str(root)}

    def write(self, name, content):
        """Write bytes as they are, text dedented, and anything else as JSON."""
        if isinstance(content, str):
            content = textwrap.dedent(content).encode()
        elif not isinstance(content, bytes):
            content = json.dumps(content, ensure_ascii=False, indent=2).encode()
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def read_json(self, name):
        return json.loads(self.read(name))

    def configure(self, settings):
        """Write the project's config file."""
        return self.write(".gran-maestro/config.json", settings)

    def configure_user(self, settings):
        """Write the user's config file."""
        path = self.home / ".config" / "mst" / "config.json"
        self.env["MST_CONFIG"] = str(path)
        return self.write(path, settings)

    def add_to_path(self, folder):
        self.env["PATH"] = f"{folder}{os.pathsep}{self.env['PATH']}"

    def git(self, *args):
        done = subprocess.run(
            ["git", *args], cwd=self.root, env=self.env, check=True, capture_output=True, text=True
        )
        return done.stdout.strip()

    def commit(self, message="Change"):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)

    def start(self, *args, cwd=None, env=None):
        """Start `mst.py` without waiting for it."""
        return subprocess.Popen(
            [sys.executable, str(SCRIPT), *map(str, args)],
            cwd=self.root / (cwd or ""),
            env={**self.env, **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def mst(self, *args, stdin="", code=0, cwd=None, env=None):
        """Run `mst.py` and expect exit `code` (None: any), with no traceback."""
        process = self.start(*args, cwd=cwd, env=env)
        out, err = process.communicate(stdin.encode() if isinstance(stdin, str) else stdin)
        result = Result(tuple(map(str, args)), process.returncode, out.decode(), err.decode())
        assert "bug in mst" not in result.err, result.err
        assert code in (None, result.code), f"exit {result.code}\n{result.out}\n{result.err}"
        return result

    def processes(self):
        """The live processes that descend from anything this workspace started."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if process.environ().get(_MARK) == str(self.root) and is_running(process):
                    found.append(process)
        return found

    def assert_no_processes(self):
        wait_until(lambda: not self.processes(), "processes were left behind", seconds=15)

    def end_processes(self):
        for process in self.processes():
            with suppress(psutil.Error):
                process.kill()


def wait_until(condition, failure="the condition never held", seconds=60):
    """Poll until `condition` returns something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, failure
        time.sleep(0.02)
    return value
