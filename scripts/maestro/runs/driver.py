"""Keep a run going until it is over, or until whoever drives it has something to do."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from pathlib import Path

from maestro.core import files
from maestro.core.errors import MstError
from maestro.runs import sessions, steps, supervision
from maestro.runs.engine import Engine
from maestro.runs.run import Run
from maestro.runs.state import FOR_THE_LEAD
from maestro.runs.steps import Step

_POLL_SECONDS = 0.02
_RECHECK_SECONDS = 0.5
_LAUNCH_SECONDS = 15.0
"""How long a call waits for agents that the lead was told to launch, before telling it again."""
_MOST_CRASHES = 3


def drive(
    engine: Engine,
    run_id: str,
    wait: float = math.inf,
    on_change: Callable[[Run], None] | None = None,
) -> Step:
    """The next step, after waiting for one for at most `wait` seconds."""
    began = time.monotonic()
    supervisors = _Supervisors()
    while True:
        with engine.edit(run_id) as flow:
            run = flow.run
            if supervision.is_needed(run) and not run.state.paused:
                supervisors.start(run)
            if on_change:
                on_change(run)
            waited = time.monotonic() - began
            has_work = _has_work(run, waited)
            if has_work or waited >= wait:
                step = steps.take(flow)
                if not has_work and wait:
                    run.state.continuation["waits"] = run.state.continuation.get("waits", 0) + 1
                break
        _await_change(run.path, min(_RECHECK_SECONDS, wait - waited))
    if run.state.owner and not run.is_over:
        sessions.remember(engine.project, run.state.owner, run.id)
    return step


class _Supervisors:
    """Starts a run's supervisor, but not for ever if it keeps dying with nothing done."""

    def __init__(self) -> None:
        self._starts: list[int] = []

    def start(self, run: Run) -> None:
        closed = len(run.state.tasks) - len(run.state.open_tasks())
        if self._starts.count(closed) >= _MOST_CRASHES:
            log = supervision.log_path(run)
            last_words = files.read_tail(log, 1000).strip() or f"{log} is empty; is the disk full?"
            raise MstError(f"the supervisor of {run.id} keeps failing: {last_words}")
        self._starts.append(closed)
        supervision.start(run)


def _has_work(run: Run, waited: float) -> bool:
    state = run.state
    unlaunched = [task for task in state.open_tasks("subagent") if task.status == "pending"]
    return bool(
        run.is_over
        or state.paused
        or state.open_tasks(*FOR_THE_LEAD)
        or any(task.started_at is None or waited >= _LAUNCH_SECONDS for task in unlaunched)
    )


def _await_change(path: Path, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    seen = path.stat().st_mtime_ns
    while time.monotonic() < deadline and path.stat().st_mtime_ns == seen:
        time.sleep(_POLL_SECONDS)
