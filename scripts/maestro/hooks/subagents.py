"""Follow our subagents, and take their replies, so that the lead never retypes one."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from maestro import workflows
from maestro.core.documents import Json
from maestro.core.project import Project
from maestro.core.text import clip, one_line
from maestro.runs import answers, prompts
from maestro.runs.flow import Flow
from maestro.runs.run import Run
from maestro.runs.state import TaskState

_PROMPT_PATH = re.compile(r"([A-Z]{3}-[0-9]+)[/\\]+prompts[/\\]+([^\s/\\\"]+?)-prompt\.md")
_TRANSCRIPT_HEAD_BYTES = 256 * 1024


def on_launch(project: Project, event: Json) -> None:
    with _task_in(project, event, str(event["tool_input"].get("prompt"))) as found:
        for _, task in found:
            response = event.get("tool_response")
            if task.is_open:
                task.status = "in_progress"
                task.agent_id = response.get("agentId") if isinstance(response, dict) else None
                if task.started_at is None:
                    task.start_clock()


def on_failure(project: Project, event: Json) -> None:
    with _task_in(project, event, str(event["tool_input"].get("prompt"))) as found:
        for _, task in found:
            if task.is_open and task.status == "in_progress":
                task.close("failed", clip(one_line(str(event.get("error"))), 200))


def on_reply(project: Project, event: Json) -> Json | None:
    """Store a reply. For an invalid one, have the same agent repair it, once."""
    if not str(event.get("agent_type")).startswith("mst:"):
        return None
    with _task_in(project, event, _transcript_head(event)) as found:
        for flow, task in found:
            task.agent_id = task.agent_id or event.get("agent_id")
            answers.receive(flow, task.key, str(event.get("last_assistant_message") or ""))
            if task.is_open:
                task.status = "in_progress"
                return {"decision": "block", "reason": prompts.repair_request(task.problems)}
    return None


def give_up_on_all_but(run: Run, running: Collection[object]) -> None:
    """Fail the subagents that the host no longer runs, and that never replied."""
    for task in run.state.open_tasks("subagent"):
        if task.agent_id and task.agent_id not in running:
            task.close("failed", "the agent ended without a reply")


@contextmanager
def _task_in(project: Project, event: Json, text: str) -> Iterator[list[tuple[Flow, TaskState]]]:
    """The subagent task whose prompt file `text` names, under its run's lock; or nothing."""
    match = _PROMPT_PATH.search(text)
    if match is None or not any(project.state_dir.glob(f"*/{match[1]}")):
        yield []
        return
    with workflows.engine(project, quiet=True).edit(match[1]) as flow:
        task = flow.run.state.tasks.get(match[2])
        yield [(flow, task)] if task and task.who == "subagent" else []


def _transcript_head(event: Json) -> str:
    """The event does not carry the agent's prompt, but its transcript starts with it."""
    with Path(event["agent_transcript_path"]).expanduser().open("rb") as transcript:
        return transcript.read(_TRANSCRIPT_HEAD_BYTES).decode("utf-8", "replace")
