"""What comes after the report: a fix, a plan, or nothing."""

from __future__ import annotations

from maestro.core.documents import Json
from maestro.runs.flow import Flow
from maestro.runs.tasks import Action
from maestro.runs.workflow import Ending
from maestro.workflows.debug import attempts

_SKILLS = {"fix": "request", "plan": "plan"}


def chosen(then: str | None, children: int, tasks: int) -> Json:
    """The input that stands for a choice, made when the run had that many children and tasks."""
    return {"then": then, "then_key": f"{then}-{tasks + 1}", "then_children": children}


def play(flow: Flow, summary: str) -> Ending:
    """Played again each time that a request or a plan made from this run starts or ends."""
    flow.stage(4, "completed")
    attempts.count(flow)
    attempts.escalate(flow)
    then = flow.input.get("then")
    has_followed = len(flow.run.state.children) > flow.input.get("then_children", 0)
    latest = list(flow.children())[-1:] if has_followed else []
    shown = flow.render("progress.md.j2", summary="" if has_followed else summary, latest=latest)
    if then in _SKILLS and flow.has_lead and not has_followed:
        instructions = flow.render("hand_over.md.j2", shown=shown, skill=_SKILLS[then])
        flow.settle(Action(flow.input["then_key"], then, lambda: instructions))
    return Ending("completed", shown, flow.render("choices.md.j2", then=then, latest=latest))
