"""Fill the disk under a run, and make it read-only. `test_disk` gives this its own mounts."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.resilience.invariants import assert_whole_files
from tests.support.scenarios import Scenario
from tests.support.workspace import Workspace

PAGE = 4096


def fill(ballast, leave):
    with ballast.open("ab", buffering=0) as file:
        while shutil.disk_usage(ballast).free:
            file.write(bytes(PAGE))
    os.truncate(ballast, ballast.stat().st_size - leave)


def mount(disk, options):
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", disk], check=True)


def main(folder, name):
    disk, home = folder / "disk", folder / "home"
    disk.mkdir()
    home.mkdir()
    mount(disk, "size=16m")
    ws = Workspace(disk / "project", home)
    ws.git("init", "--quiet", "--initial-branch=main")
    ws.commit("Start")
    scenario = Scenario(ws, name)

    def attempt():
        finished = scenario.finished_tasks()
        result = ws.mst(*scenario.command, code=None)
        assert "Traceback" not in result.err, result.err
        ws.assert_no_processes()
        assert_whole_files(ws)
        assert finished.items() <= scenario.finished_tasks().items()
        return result

    def refusal_when_read_only():
        mount(disk, "remount,ro")
        refusal = attempt()
        assert (refusal.code, "Read-only file system" in refusal.err) == (2, True), refusal
        ws.mst("status")
        mount(disk, "remount,rw")

    refusal_when_read_only()
    for pages in (0, 6, 12, 20):
        fill(disk / "ballast", pages * PAGE)
        result = attempt()
        if scenario.record["run"]["outcome"]:
            break
        assert result.code == 2, result
    assert pages > 0
    (disk / "ballast").unlink()
    if not scenario.record["run"]["outcome"]:
        refusal_when_read_only()
    last = attempt()
    assert scenario.record["run"]["outcome"] == "success", last
    assert not list(ws.root.rglob("*.part"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
