"""Start a run's supervisor, see whether it lives, and end it. The caller holds the run's lock."""

from __future__ import annotations

import os
from pathlib import Path

import psutil

from maestro.core import invocation, process, reaper
from maestro.runs.run import Run
from maestro.runs.state import SUPERVISED


def log_path(run: Run) -> Path:
    return run.folder / "supervisor.log"


def is_needed(run: Run) -> bool:
    return run.state.supervisor is None and bool(run.state.open_tasks(*SUPERVISED))


def start(run: Run) -> None:
    tag = os.urandom(12).hex()
    argv = invocation.argv("supervise", run.id, tag)
    log = run.project.writable(log_path(run))
    pid = process.detach(argv, cwd=run.project.root, log=log, tag=tag)
    run.state.supervisor = {"pid": pid, "tag": tag}


def is_alive(run: Run) -> bool:
    """Process ids are reused, so the supervisor is known by the tag on its command line."""
    if run.state.supervisor is None:
        return False
    try:
        supervisor = psutil.Process(run.state.supervisor["pid"])
        arguments = supervisor.cmdline()  # empty for an instant, while it is being executed
    except psutil.Error:
        return False
    is_ours = not arguments or run.state.supervisor["tag"] in arguments
    return is_ours and reaper.is_running(supervisor)


def end(run: Run) -> None:
    """End the supervisor and all that it started. Its unfinished tasks can be started again."""
    if run.state.supervisor is not None:
        reaper.end_processes(run.state.supervisor["tag"], [])
        run.state.supervisor = None
    for task in run.state.open_tasks(*SUPERVISED):
        if task.status == "in_progress":
            task.requeue()
