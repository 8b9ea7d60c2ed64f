"""The `mst.dispatch` format: one topic, and what to ask of each role."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from maestro.blocks import splitting
from maestro.core import schema as s
from maestro.core import validation
from maestro.core.documents import Json, parse_json
from maestro.core.errors import InvalidDocumentError, Problem, warn

INLINE_ASK_CHARS = 200

SCHEMA = s.record(
    {
        "format": s.choice(["mst.dispatch"]),
        "schema_version": s.integer(minimum=1, maximum=1),
        "common": s.record(
            {"topic": s.text()},
            {"constraints": s.array(s.string()), "reference_context_file": s.string()},
        ),
        "tasks": s.array(
            s.record(
                {"role": s.text()}, {"angle": s.string(), "ask": s.string(), "ask_file": s.string()}
            ),
            minItems=1,
        ),
    }
)


class NotJsonError(InvalidDocumentError):
    """A dispatch file that could not be parsed, so that its other problems are not known."""


def parse(text: str, source: str) -> Json:
    """A valid dispatch document, or an error that lists everything wrong with it."""
    try:
        document = validation.conform(parse_json(text, source), SCHEMA)
    except InvalidDocumentError as error:
        raise NotJsonError(source, error.problems) from error
    problems = validation.problems(document, SCHEMA)
    if isinstance(document, dict):
        problems += _further_problems(document)
    if problems:
        raise InvalidDocumentError(source, problems)
    for index, task in enumerate(document["tasks"]):
        if task.get("ask") and task.get("ask_file"):
            warn(f"tasks[{index}] has both `ask` and `ask_file`; `ask_file` is used")
    return dict(document)


def file_name(role: str) -> str:
    """The name of the file that a role's prompt is split into."""
    joined = re.sub(r"\s", "_", role.strip())
    return f"{splitting.NOT_IN_A_NAME.sub('-', joined)}-prompt.md"


def _further_problems(document: Json) -> Iterator[Problem]:
    """What a schema cannot say. Parts of the wrong type are passed over: the schema names those."""
    common, tasks = document.get("common"), document.get("tasks")
    if isinstance(common, dict) and "reference_context" in common:
        reason = "is not allowed inline; save it, and name it in `reference_context_file`"
        yield Problem("common.reference_context", reason)
    names = []
    for index, task in enumerate(tasks if isinstance(tasks, list) else []):
        if not isinstance(task, dict):
            continue
        if not task.get("ask_file"):
            yield from (Problem(f"tasks[{index}].ask", why) for why in _faults(task.get("ask", "")))
        if isinstance(role := task.get("role"), str) and role:
            names.append((f"tasks[{index}].role", file_name(role)))
    yield from splitting.name_problems(names)


def _faults(ask: Any) -> list[str]:
    if not isinstance(ask, str):
        return []
    if not ask.strip():
        return ["is missing; give `ask` or `ask_file`"]
    faults = {
        f"has {len(ask)} characters, over {INLINE_ASK_CHARS}": len(ask) > INLINE_ASK_CHARS,
        "has a newline": "\n" in ask or "\r" in ask,
        "has three or more double quotes": ask.count('"') >= 3,
        "has a code fence": "```" in ask,
    }
    return [f"{fault}; move it to `ask_file`" for fault, found in faults.items() if found]
