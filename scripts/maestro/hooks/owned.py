"""The runs that the session behind an event owns."""

from __future__ import annotations

import time
from contextlib import suppress

from maestro.core import checkout, clock
from maestro.core.documents import Json
from maestro.core.errors import MstError
from maestro.runs import sessions
from maestro.runs.engine import Engine
from maestro.runs.run import Run

EXPIRY_SECONDS = 24 * 3600
"""A run that nothing has touched for this long is left alone, though `next` still resumes it."""


def runs(engine: Engine, event: Json) -> list[Run]:
    """Those in which its lead still has something to do, the one that it drove last first."""
    session = event.get("session_id")
    found = []
    for run_id in reversed(sessions.runs_of(engine.project, session)):
        with suppress(MstError):
            run = engine.read(run_id)
            is_ours = checkout.is_ours(engine.project, run.path, run.state.checkout)
            if is_ours and run.state.owner == session and (run.state.returned or not run.is_over):
                found.append(run)
    return found


def is_expired(run: Run) -> bool:
    touched = run.state.updated_at
    return touched is None or time.time() - clock.epoch(touched) > EXPIRY_SECONDS
