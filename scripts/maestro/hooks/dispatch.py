"""Route an event to its handlers. Whatever goes wrong, a hook stays silent and exits 0."""

from __future__ import annotations

import contextlib
import importlib
import io
import json
import os
import sys
import traceback
from pathlib import Path

from maestro.core import limits
from maestro.core.documents import Json
from maestro.core.project import Project
from maestro.hooks import idle

HANDLERS = {
    "Stop": ["continuation:on_stop"],
    "UserPromptSubmit": ["continuation:on_prompt"],
    "SessionStart": ["session:on_start"],
    "SessionEnd": ["session:on_end"],
    "SubagentStop": ["subagents:on_reply"],
    "PostToolUse": ["subagents:on_launch"],
    "StopFailure": ["subagents:on_api_error"],
    "PostToolUseFailure": ["recall:after_failure"],
    "PreToolUse": ["commit_gate:before_commit", "grants:before_tool"],
}
"""Each takes the project and the event, and returns the hook's output or None."""


def handle(event: str, data: bytes) -> None:
    """Print what the first handler with something to say returns."""
    complaints = sys.stderr if os.environ.get("MST_TRACEBACK") else io.StringIO()
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            output = _first_output(event, data)
    except Exception:
        traceback.print_exc(file=complaints)
    else:
        if output:
            print(json.dumps(output))


def _first_output(event: str, data: bytes) -> Json | None:
    if len(data) > limits.HOOK_INPUT_BYTES:
        return None
    payload = json.loads(data)
    for name in next((v for k, v in HANDLERS.items() if k.lower() == idle.event_name(event)), ()):
        module, function = name.split(":")
        handler = getattr(importlib.import_module(f"maestro.hooks.{module}"), function)
        for root in idle.roots(payload):
            output: Json | None = handler(Project(Path(root)), payload)
            if output:
                return output
    return None
