"""Oversized input is refused by a process that could not hold it."""

import resource
import subprocess
import sys

import pytest

from maestro.core import limits
from tests.support.machine import SCRIPT

CAP_BYTES = 300 * limits.MIB
CAP_CPU_SECONDS = 20

READ_BRIEF = """
import sys
sys.path.insert(0, sys.argv[1])
from maestro.core import errors, inbox
try:
    inbox.read_document("brief")
except errors.MstError as error:
    sys.exit(print(error, file=sys.stderr) or error.exit_code)
"""


def refusal(ws, *args, code=2, stdin=None):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (CAP_CPU_SECONDS, CAP_CPU_SECONDS))

    done = subprocess.run(
        [sys.executable, *args],
        cwd=ws.root,
        env=ws.env,
        stdin=stdin,
        capture_output=True,
        text=True,
        preexec_fn=cap,
        check=False,
    )
    assert done.returncode == code, done.stderr
    return done.stderr


def test_a_huge_file(ws):
    with ws.configure({}).open("wb") as file:
        file.truncate(4096 * limits.MIB)
    assert "larger than the limit of 1 MiB" in refusal(ws, SCRIPT, "config", "get", "debug")


def test_endless_input(ws):
    with open("/dev/zero", "rb") as zeros:
        args = ["prompt", "build", "--input", "-", "--out-dir", "out"]
        assert "standard input is larger" in refusal(ws, SCRIPT, *args, code=1, stdin=zeros)


def test_a_config_that_links_to_a_device(ws):
    ws.project.state_dir.mkdir()
    (ws.project.state_dir / "config.json").symlink_to("/dev/zero")
    assert "not a file" in refusal(ws, SCRIPT, "config", "get", "debug")


ALIASES = "a0: &a0 [x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30)
)


@pytest.mark.parametrize(
    ("brief", "reason"),
    [
        ("[" * 1_000_000, "nested deeper"),
        ("a: " + "[" * 1_000_000, "nest"),
        ("- " * 500_000, "nested deeper"),
        (ALIASES, "limit of 100,000 values"),
        ("[" + "9" * 1_000_000 + "]", "digits"),
    ],
    ids=["json", "yaml flow", "yaml block", "aliases", "number"],
)
def test_a_small_document_that_would_grow_huge(ws, brief, reason):
    ws.write("brief", brief.encode())
    assert reason in refusal(ws, "-c", READ_BRIEF, SCRIPT.parent)
