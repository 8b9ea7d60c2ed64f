import re
import subprocess
import sys
import time

import pytest

from maestro.core import clock
from tests.support.machine import SCRIPT


def next_id(ws, *args, **options):
    return ws.mst("counter", "next", *args, **options).out


def test_each_type_counts_on_its_own_and_req_is_the_default(ws):
    assert next_id(ws) == "REQ-001\n"
    assert next_id(ws, "--type", "DBG") == "DBG-001\n"
    assert ws.mst("counter", "next", "--type", "req", "--json").json == {"id": "REQ-002"}
    assert ws.read_json(".gran-maestro/requests/counter.json")["last_id"] == 2
    assert not (ws.root / ".gran-maestro/requests/REQ-002").exists()
    assert ws.git("status", "--porcelain") == ""


def test_a_fourth_digit_follows_999_and_unknown_keys_stay(ws):
    ws.write(".gran-maestro/debug/counter.json", {"last_id": 999, "note": "mine"})
    assert next_id(ws, "--type", "dbg") == "DBG-1000\n"
    assert ws.read_json(".gran-maestro/debug/counter.json")["note"] == "mine"


@pytest.mark.parametrize(
    ("counter", "trace"),
    [
        (None, "debug/DBG-040/session.json"),
        (b"{", "debug/archived/debug-DBG-001-to-DBG-040-20260326-070222.tar.gz"),
        (b'{"last_id": "many"}', "debug/archived/debug-DBG001-DBG040-20260326.tar.gz"),
        (b"[]", "archive/debug-DBG001-DBG040-20260326.tar.gz"),
        (b'{"last_id": 3}', "archive/debug-DBG-040-20260326-070222.tar.gz"),
    ],
)
def test_a_lost_counter_is_recovered_from_folders_and_archives(ws, counter, trace):
    ws.write(f".gran-maestro/{trace}", b"")
    ws.write(".gran-maestro/archive/requests-REQ-090-20260326-070222.tar.gz", b"")
    if counter:
        ws.write(".gran-maestro/debug/counter.json", counter)
    assert next_id(ws, "--type", "dbg") == "DBG-041\n"


def test_32_processes_of_10_rounds_get_320_different_ids(ws):
    # Each waits until all have started, so that the rounds really overlap.
    rounds = (
        "import sys; sys.path.insert(0, sys.argv[1]); from maestro.cli.main import main\n"
        "import maestro.cli.counter; print(flush=True); sys.stdin.read()\n"
        "for _ in range(10): main(['counter', 'next', '--type', 'dbg'])"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    argv = [sys.executable, "-c", rounds, SCRIPT.parent]
    processes = [subprocess.Popen(argv, cwd=ws.root, env=ws.env, **pipes) for _ in range(32)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.close()
    given = []
    for process in processes:
        with process:
            given += process.stdout.read().split()
    assert sorted(given) == [f"DBG-{number:03}" for number in range(1, 321)]


def test_a_folder_outside_the_project_is_shared_with_other_projects(ws, tmp_path):
    shared, elsewhere = tmp_path / "shared", tmp_path / "elsewhere"
    elsewhere.mkdir()
    started = [ws.start("counter", "next", "--dir", shared, cwd=cwd) for cwd in ("", elsewhere) * 3]
    given = sorted(process.communicate()[0].decode().strip() for process in started)
    assert given == [f"REQ-00{number}" for number in range(1, 7)]
    assert not list(tmp_path.rglob(".gran-maestro"))


def test_a_link_in_the_project_cannot_lead_the_counter_out(ws, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (ws.root / "ids").symlink_to(outside)
    assert "outside the project" in ws.mst("counter", "next", "--dir", "ids", code=2).err
    assert not list(outside.iterdir())


def test_an_unknown_type_lists_the_known_ones(ws):
    assert "'dbg'" in ws.mst("counter", "next", "--type", "bug", code=2).err


def test_the_timestamp_is_utc_in_any_time_zone_and_creates_nothing(ws):
    before = time.time()
    printed = ws.mst("timestamp", "now", env={"TZ": "KST-9"}).out
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z\n", printed)
    assert before - 0.001 <= clock.epoch(printed.strip()) <= time.time()
    assert ws.mst("timestamp", "now", "--json").json["timestamp"] > printed
    assert not ws.project.state_dir.exists()
