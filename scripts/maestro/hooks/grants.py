"""Renew the skill's grants for a run that outlasts the turn in which it began.

The host drops a skill's `allowed-tools` when the turn ends, so a lead woken by a background agent,
or by a resume, would have to ask before each step. This allows those steps alone: the very commands
that drive a run which this session owns, its answer files, and its prompts.
"""

from __future__ import annotations

import os

from maestro import workflows
from maestro.core.documents import Json
from maestro.core.invocation import command
from maestro.core.project import Project
from maestro.hooks import owned
from maestro.runs.run import Run


def before_tool(project: Project, event: Json) -> Json | None:
    if event.get("permission_mode") == "plan":
        return None
    for run in owned.runs(workflows.engine(project, quiet=True), event):
        if _is_a_step_of(run, event["tool_name"], event["tool_input"]):
            return {
                "hookSpecificOutput": {
                    "hookEventName": "PreToolUse",
                    "permissionDecision": "allow",
                    "permissionDecisionReason": f"A step of {run.id}, which this session runs.",
                }
            }
    return None


def _is_a_step_of(run: Run, tool: str, arguments: Json) -> bool:
    answer_files = {
        task.key: run.answer_path(task.key) for task in run.state.open_tasks("lead", "user")
    }
    if tool == "Bash":
        allowed = [command(name, run.id) for name in ("next", *run.workflow.step_commands)]
        allowed += [
            command("answer", run.id, k, path.as_posix()) for k, path in answer_files.items()
        ]
        return arguments["command"].strip() in allowed
    path = str(arguments.get("file_path"))
    if not run.project.holds(run.project.root / path):
        return False
    if tool == "Write":
        return not os.path.islink(path) and path in map(str, answer_files.values())
    return tool == "Read" and path in (str(run.prompt_path(key)) for key in run.state.tasks)
