"""A step: a marker line, what happened, and exactly what to do next."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass

from maestro.core import clock, files, limits
from maestro.core.documents import Json
from maestro.core.invocation import command
from maestro.core.text import fence, format_duration, plural
from maestro.runs import profile, watch
from maestro.runs.flow import Flow
from maestro.runs.run import Run
from maestro.runs.state import FOR_THE_LEAD, TaskState
from maestro.runs.tasks import Action, Question

_INLINE_CHARS = 22_000
"""The host shows 30,000 characters of a command's output. A longer prompt is read from its file."""
_REPEATED_CHARS = 3000
_AGENT_MODELS = ("sonnet", "opus", "haiku", "fable")


@dataclass(frozen=True)
class Step:
    run: Run
    text: str
    todo: list[Json]
    """The same instructions for a program: one entry for each task to launch, answer or do."""


def marker(run: Run) -> str:
    state = run.state
    step = "returned" if _returns(run) else f"{state.step}/{run.workflow.steps}"
    return f"[MST skill={run.workflow.skill} step={step} return_to={state.return_to or 'null'}]"


def take(flow: Flow) -> Step:
    """The step that is due. Its news counts as told, and its agents' time starts to run."""
    run = flow.run
    state = run.state
    launches = [task for task in state.open_tasks("subagent") if task.status == "pending"]
    own = state.open_tasks(*FOR_THE_LEAD)[:1]
    due = [] if state.paused else launches or own
    todo = [_entry(flow, task) for task in due]
    paragraphs = [*state.news, *_body(flow, todo)]
    if state.has_lead:
        paragraphs.insert(0, marker(run))
    for task in due:
        if task.started_at is None:
            task.start_clock()
    state.news, state.returned = [], False
    return Step(run, "\n\n".join(filter(None, map(str.strip, paragraphs))) + "\n", todo)


def run_this(*args: str) -> str:
    """One of our commands, set apart for the lead to copy."""
    return fence(command(*args), "sh")


def _body(flow: Flow, todo: list[Json]) -> Iterator[str]:
    run = flow.run
    if run.is_over:
        yield from _ending(run)
    elif run.state.paused:
        yield f"{run.id} was interrupted. To resume it:\n{run_this('next', run.id)}"
    elif not todo:
        yield from _waiting(run)
    elif todo[0]["who"] == "subagent":
        yield from _launch(run, todo)
    elif isinstance(task := flow.tasks[todo[0]["key"]], Action):
        yield task.instructions()
    else:
        yield from _question(run, run.state.tasks[task.key])


def _ending(run: Run) -> Iterator[str]:
    state = run.state
    if state.has_lead:
        yield profile.guidance()
        yield f"{run.id} is {run.status}. Show the user this, in their language:"
    yield watch.warning(run)
    yield state.summary
    yield state.advice
    if _returns(run) and state.has_lead:
        yield f"Then go on with {state.parents[0]}:\n{run_this('next', state.parents[0])}"


def _waiting(run: Run) -> Iterator[str]:
    names = ", ".join(map(_with_time_left, run.state.open_tasks()))
    yield f"Still working: {names}. Call `next` again; it waits, so do not end your turn:"
    yield run_this("next", run.id)


def _with_time_left(task: TaskState) -> str:
    if task.deadline is None:
        return task.key
    left = max(clock.epoch(task.deadline) - time.time(), 0)
    return f"{task.key} (given up on in {format_duration(left)})"


def _launch(run: Run, todo: list[Json]) -> Iterator[str]:
    is_repeat = any(run.state.tasks[entry["key"]].started_at for entry in todo)
    if is_repeat:
        yield "These agents have not started. Leave out any that you have launched already."
    yield (
        f"Launch {plural(len(todo), 'agent')} in one message: one Agent call for each line, with "
        "exactly these arguments. Replies are collected for you, so never copy or relay one."
    )
    yield fence(
        "\n".join(json.dumps(entry["launch"], ensure_ascii=False) for entry in todo), "json"
    )
    yield "Then run this at once; it waits for them, so do not end your turn:"
    yield run_this("next", run.id)


def _question(run: Run, task: TaskState) -> Iterator[str]:
    yield profile.guidance()
    if task.problems:
        errors = fence(json.dumps({"errors": task.problems}, ensure_ascii=False), "json")
        yield f"Your `{task.key}` answer was not accepted, and you may repair it once:\n{errors}"
    path = run.prompt_path(task.key)
    prompt = files.read_text(path, limits.PROMPT_BYTES)
    if task.problems and len(prompt) > _REPEATED_CHARS:
        yield f"Your task `{task.key}` is still in this file, should you need it again: {path}"
    elif len(prompt) > _INLINE_CHARS:
        yield f"Your task `{task.key}` is in this file. Read all of it: {path}"
    else:
        yield f"Your task `{task.key}`:\n\n{prompt}"
    answer = run.answer_path(task.key).as_posix()
    yield f"Write the answer to {answer} with the Write tool, then run:"
    yield run_this("answer", run.id, task.key, answer)


def _entry(flow: Flow, task: TaskState) -> Json:
    run = flow.run
    entry: Json = {"key": task.key, "who": task.who}
    if isinstance(question := flow.tasks[task.key], Question):
        prompt = run.prompt_path(task.key)
        entry["prompt"] = run.project.relative(prompt)
        entry["schema"] = run.project.relative(run.schema_path(task.key))
        if task.who == "subagent":
            # The Agent tool takes a model's family, not its id.
            family = next((name for name in _AGENT_MODELS if name in (task.model or "")), None)
            entry["launch"] = {
                "subagent_type": f"mst:{question.agent}",
                **({"model": family} if family else {}),
                "description": f"{run.id} {task.key}",
                "prompt": f"Read all of this file and do the task in it: {prompt.as_posix()}",
            }
    return entry


def _returns(run: Run) -> bool:
    return bool(run.state.parents) and run.state.outcome in ("success", "failure")
