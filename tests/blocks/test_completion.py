import os
import pty
import select
import subprocess
import time

import pytest

from tests.support.machine import SCRIPT


@pytest.fixture(autouse=True)
def _mst_on_path(ws):
    (folder := ws.home / "bin").mkdir()
    (folder / "mst").symlink_to(SCRIPT)
    ws.add_to_path(folder)


def read_until(terminal, expected):
    seen = b""
    deadline = time.monotonic() + 60
    while expected not in seen:
        assert time.monotonic() < deadline, seen
        if select.select([terminal], [], [], 0.1)[0]:
            seen += os.read(terminal, 4096)


@pytest.mark.parametrize(
    ("argv", "setup"),
    [
        (["bash", "--norc", "-i"], 'eval "$(mst completion bash)"'),
        (["zsh", "-f", "-i"], 'autoload compinit; compinit -u; eval "$(mst completion zsh)"'),
    ],
    ids=["bash", "zsh"],
)
def test_tab_completes_commands_options_and_choices(ws, argv, setup):
    terminal, inner = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), inner)
    env = {**ws.env, "TERM": "xterm"}
    with subprocess.Popen(argv, cwd=ws.root, env=env, start_new_session=True, **streams) as shell:
        try:
            os.write(terminal, f"{setup}; PS1=ready$((6*7))\n".encode())
            read_until(terminal, b"ready42")
            os.write(terminal, b"mst cou\tn\t--ty\tdb\t\n")
            read_until(terminal, b"DBG-001")
        finally:
            shell.kill()
            os.close(inner)
            os.close(terminal)


def test_fish_offers_commands_and_choices(ws):
    script = "mst completion fish | source; complete -C 'mst cou'; complete -C 'mst completion z'"
    done = subprocess.run(
        ["fish", "--no-config", "-c", script],
        env=ws.env,
        capture_output=True,
        text=True,
        check=True,
    )
    assert [line.split("\t")[0] for line in done.stdout.splitlines()] == ["counter", "zsh"]


def test_json_holds_the_same_script(ws):
    assert ws.mst("completion", "zsh", "--json").json["script"] == ws.mst("completion", "zsh").out
