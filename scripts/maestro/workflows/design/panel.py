"""The designers, each alone, and the judges, who know a design only by a letter."""

from __future__ import annotations

import functools

from maestro.core.documents import Json
from maestro.runs import templates
from maestro.runs.flow import Flow
from maestro.runs.state import TaskState
from maestro.runs.tasks import Question, Seat
from maestro.workflows.design import lenses, schemas


def design_key(designer: Json) -> str:
    return f"design-{designer['key']}"


def judge_key(judge: str, designer: Json, *, quick: bool) -> str:
    """A judge sees its key, in its prompt's file name if nowhere else, so no lens is in it."""
    return f"judge-{judge}" if quick else f"judge-{designer['label']}-{judge}"


def announce(flow: Flow) -> None:
    designers = [Seat(*designer["seat"]) for designer in flow.input["designers"]]
    judges = [Seat(*seat) for seat in flow.input["judges"].values()]
    judges *= 1 if flow.fields["quick"] else len(designers)
    flow.announce([*designers, *judges, Seat()])
    flow.tell("seats", flow.render("seats.md.j2", designers=designers, judges=judges))


def convene(flow: Flow) -> None:
    """Have every design made and judged, and wait until all that is over."""
    designers = flow.input["designers"]
    designs = [flow.ask(_design(flow, designer)) for designer in designers]
    ready = [(who, task) for who, task in zip(designers, designs, strict=True) if task.is_done]
    is_designing = any(task.is_open for task in designs)
    if not flow.fields["quick"]:
        batches = [[entry] for entry in ready]
    else:
        batches = [ready] if ready and not is_designing else []
    verdicts = [
        flow.ask(_judgement(flow, judge, batch)) for batch in batches for judge in schemas.JUDGES
    ]
    if not is_designing:
        flow.stage(3, "judging")
    for task in (*designs, *verdicts):
        if not task.is_open and not task.is_done:
            flow.tell(task.key, f"{task.key} is missing ({templates.outcome(task)}).")
    flow.wait([*designs, *verdicts])


def _design(flow: Flow, designer: Json) -> Question:
    return Question(
        design_key(designer),
        f"designer: {designer['lens']}",
        lambda: flow.render("design.md.j2", designer=designer),
        schemas.DESIGN,
        agent="code-explorer",
        seat=Seat(*designer["seat"]),
    )


def _judgement(flow: Flow, judge: str, batch: list[tuple[Json, TaskState]]) -> Question:
    quick = flow.fields["quick"]
    shown = {
        designer["label"]: (task.answer, functools.partial(lenses.hide, designer=designer))
        for designer, task in sorted(batch, key=lambda entry: entry[0]["label"])
    }
    return Question(
        judge_key(judge, batch[0][0], quick=quick),
        f"judge: {judge}",
        lambda: flow.render("judge.md.j2", judge=judge, shown=shown),
        schemas.verdicts(shown) if quick else schemas.VERDICT,
        agent="code-reviewer",
        seat=Seat(*flow.input["judges"][judge]),
    )
