"""When a command fails with an error that the team has solved, tell Claude, once."""

from __future__ import annotations

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path

from maestro.core import config as configuration
from maestro.core.documents import Json
from maestro.core.errors import MstError
from maestro.core.project import Project
from maestro.core.text import as_data, clip, one_line
from maestro.solutions.search import Match, recognise

_HINT_BYTES = 880
"""With the JSON around it, a hint stays under 1 KB."""

_REMEMBERED_SECONDS = 30 * 86_400


def after_failure(project: Project, event: Json) -> Json | None:
    """The hook's output for a failed Bash command; None when there is nothing to say."""
    error = event.get("error")
    if event.get("is_interrupt") or not isinstance(error, str):
        return None
    config = configuration.load(project, quiet=True)
    if not config["solutions.recall"]:
        return None
    # The host puts its own line before the command's output.
    output = error.partition("\n")[2] if error.startswith("Exit code ") else error
    for match in recognise(project, config, output or error):
        if _is_news(project, event, match):
            hint = {"hookEventName": "PostToolUseFailure", "additionalContext": _hint(match)}
            return {"hookSpecificOutput": hint}
    return None


def _is_news(project: Project, event: Json, match: Match) -> bool:
    """Note that this conversation is told of `match`. False if it has been before."""
    # A subagent shares the session's id, but not what the session was told.
    told = ascii((event.get("session_id"), event.get("agent_id"), match.path))
    folder = project.state_dir / "recalled"
    mark = folder / hashlib.sha256(told.encode()).hexdigest()[:24]
    try:
        if mark.exists() or not project.create(mark, ""):
            return False
        _forget_old_conversations(project.writable(folder))
    except MstError:
        pass  # in a read-only project, a repeated hint is better than none
    return True


def _forget_old_conversations(folder: Path) -> None:
    with suppress(OSError):
        for mark in folder.glob("[0-9a-f]" * 24):
            if mark.stat().st_mtime < time.time() - _REMEMBERED_SECONDS:
                mark.unlink()


def _hint(match: Match) -> str:
    """The longest hint that fits. Bytes are counted as JSON spells them, at its most wasteful."""
    age = ", not validated lately" if match.stale else ""
    label = f"mst: this error was solved here before{age}. Check that the cause fits. Stored note"
    cause, fix = one_line(match.root_cause) or match.title, one_line(match.fix)
    for room in range(600, 0, -10):
        place = clip(match.path, 4 * room)
        note = f"Cause: {clip(cause, room)}\nFix: {clip(fix, room)}\nFile: {place}"
        hint = as_data(note, label, _HINT_BYTES)
        if len(json.dumps(hint)) <= _HINT_BYTES:
            break
    return hint
