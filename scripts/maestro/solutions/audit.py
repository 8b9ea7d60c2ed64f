"""The team's audit log, one line for each event, in aidlc-devflow's layout."""

from __future__ import annotations

from collections.abc import Mapping

from maestro.core import clock, limits
from maestro.core.config import Config
from maestro.core.errors import MstError, warn
from maestro.core.project import Project
from maestro.core.text import one_line
from maestro.solutions import team_files

_HEADING = "# DevFlow Audit Log\n\n"


def record(project: Project, config: Config, event: str, facts: Mapping[str, str | None]) -> None:
    """Add a line. The event has already happened, so a log that cannot be written is a warning."""
    pairs = (f"{key}={one_line(value).replace('|', '/')}" for key, value in facts.items() if value)
    line = " | ".join([f"[{clock.now()[:19]}Z] {event}", *pairs])

    def appended(text: str) -> str:
        return (text or _HEADING).removesuffix("\n") + f"\n{line}\n"

    try:
        path = project.docs_dir / "audit.md"
        team_files.update(project, config, path, appended, limit=limits.RECORD_BYTES)
    except MstError as error:
        warn(f"the audit log was not updated: {error}")
