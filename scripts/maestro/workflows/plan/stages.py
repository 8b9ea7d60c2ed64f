"""The four stages: find the open points, settle them, write the plan, and follow its requests."""

from __future__ import annotations

import os

from maestro.core.documents import Json
from maestro.core.project import Project
from maestro.core.text import clip, one_line
from maestro.runs.flow import Flow
from maestro.runs.tasks import Question, Seat
from maestro.runs.workflow import Ending, Workflow
from maestro.workflows.plan import schemas

_TITLE_CHARS = 100


def play(flow: Flow) -> Ending:
    if not flow.input:  # Gran Maestro wrote the plan
        return _follow(flow, "")

    flow.stage(1, "analyzing")
    if not flow.has_lead:
        flow.announce([Seat()])
    if flow.fields["design_option"]:
        flow.tell("source", flow.render("source.md.j2"))
    points = _open_points(flow)

    flow.stage(2, "clarifying")
    flow.fields["open_points"] = _settle(flow, points)

    flow.stage(3, "planning")
    plan = flow.settle(Question("plan", "plan", lambda: flow.render("write.md.j2"), schemas.PLAN))
    if not plan.is_done:
        return Ending("failed", flow.render("no_plan.md.j2", task=plan), ok=False)
    return _follow(flow, flow.once("summary", lambda: _publish(flow, plan.answer)))


def _open_points(flow: Flow) -> dict[str, Json]:
    task = flow.settle(
        Question("points", "open points", lambda: flow.render("points.md.j2"), schemas.OPEN_POINTS)
    )
    return {f"q{n}": point for n, point in enumerate(task.answer.get("open_points", []), 1)}


def _settle(flow: Flow, points: dict[str, Json]) -> list[Json]:
    """Each point with the user's answer, or else with its default, marked as assumed."""
    given: Json = {}
    if points and not flow.input["defaults"]:
        question = Question(
            "answers",
            "the user's answers",
            lambda: flow.render("ask.md.j2", points=points),
            schemas.answers(points),
            for_user=True,
        )
        given = flow.settle(question).answer
    said = {name: (given.get(name) or "").strip() for name in points}
    return [
        {**point, "answer": said[name] or point["default"], "assumed": not said[name]}
        for name, point in points.items()
    ]


def _publish(flow: Flow, plan: Json) -> str:
    """Write `plan.md` and return its summary. It is written once, so that edits by hand last."""
    files = [_looked_up(entry, flow.project) for entry in plan["impact"]["files"]]
    flow.run.state.title = flow.fields["title"] = clip(one_line(plan["title"]), _TITLE_CHARS)
    flow.fields.update(goal=plan["goal"], steps=plan["steps"])
    flow.fields["impact"] = {**plan["impact"], "files": files}
    flow.publish(flow.render("plan.md.j2"))
    return flow.render("summary.md.j2")


def _looked_up(entry: Json, project: Project) -> Json:
    """A file of the impact, with a note where the project contradicts it."""
    path = project.root / entry["file"].strip().replace("\\", "/").replace("\0", "")
    if not project.holds(path):
        return {**entry, "note": "not a file of the project"}
    exists = os.path.lexists(path)
    if exists == (entry["change"] == "add"):
        return {**entry, "note": "it exists already" if exists else "no such file"}
    return entry


def _follow(flow: Flow, summary: str) -> Ending:
    """Played again each time that a request made from this plan starts or ends."""
    known = flow.fields.get("linked_requests")
    linked = flow.fields["linked_requests"] = known if isinstance(known, list) else []
    requests = [child for child in flow.children() if child.workflow.skill == "request"]
    linked += [request.id for request in requests if request.id not in linked]
    shown = flow.render("progress.md.j2", summary="" if requests else summary, requests=requests)
    return Ending("active", shown, flow.render("offer.md.j2", requests=requests))


WORKFLOW = Workflow(
    skill="plan",
    kind="pln",
    package=__package__,
    record=schemas.RECORD,
    record_file="plan.json",
    report_file="plan.md",
    steps=4,
    play=play,
)
