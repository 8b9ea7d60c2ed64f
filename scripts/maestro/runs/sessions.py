"""Which runs each Claude Code session is in the middle of.

A session has a file only while it has such a run, so an idle hook knows that from one `stat`.
"""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from maestro.core import inbox
from maestro.core import schema as s
from maestro.core.errors import MstError
from maestro.core.project import Project
from maestro.core.records import Format
from maestro.core.root import SESSIONS_DIR

SESSION = Format("claude-session.json", s.record({"runs": s.array(s.text(), "Newest last.")}))


@dataclass(frozen=True)
class Lead:
    """The model in Claude Code that is calling: its session, and where it may write."""

    session: str | None
    inbox: str | None = None

    @classmethod
    def calling(cls, input_file: str | None = None) -> Lead:
        folder = inbox.folder_of(input_file) if input_file else None
        session = os.environ.get("CLAUDE_CODE_SESSION_ID")
        return cls(session if is_session_id(session) else None, str(folder) if folder else None)


def is_session_id(value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(r"[\w-]{1,100}", value, re.ASCII) is not None


def runs_of(project: Project, session: object) -> list[str]:
    """The ids that a session is in the middle of, the one that it drove last at the end."""
    if not is_session_id(session):
        return []
    try:
        return list(SESSION.read(_path(project, str(session)))["runs"])
    except MstError:
        return []


def remember(project: Project, session: str, run_id: str) -> None:
    _update(project, session, run_id, [run_id])


def forget(project: Project, session: str, run_id: str) -> None:
    _update(project, session, run_id, [])


def _update(project: Project, session: str, run_id: str, last: list[str]) -> None:
    path = _path(project, session)
    with project.lock("sessions"):
        before = runs_of(project, session)
        after = [other for other in before if other != run_id] + last
        if not after:
            project.writable(path).unlink(missing_ok=True)
        elif after != before:
            known = SESSION.read(path) if before else {}
            SESSION.write(project, path, {**known, "runs": after})


def _path(project: Project, session: str) -> Path:
    return project.state_dir / SESSIONS_DIR / f"{session}.json"
