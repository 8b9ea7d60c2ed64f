"""The four stages: angles, investigation, synthesis, and what follows the report."""

from __future__ import annotations

from maestro.core.documents import Json
from maestro.runs import answers
from maestro.runs.flow import Flow
from maestro.runs.run import Run
from maestro.runs.tasks import Question
from maestro.runs.workflow import Ending, Workflow
from maestro.workflows.debug import attempts, causes, follow_up, panel, schemas
from maestro.workflows.debug.panel import Panel


def play(flow: Flow) -> Ending:
    if "seats" not in flow.input:  # Gran Maestro wrote the report
        return follow_up.play(flow, flow.render("foreign.md.j2"))

    flow.stage(1, "analyzing")
    angles = _angles(flow)
    if angles is None:
        return Ending("failed", flow.render("bad_angles.md.j2"), ok=False)

    flow.stage(2, "investigating")
    if flow.fields["known_solutions"]:
        flow.tell("leads", flow.render("leads.md.j2"))
    seats = panel.investigate(flow, angles)
    if not seats.findings:
        return Ending("failed", flow.render("no_findings.md.j2", panel=seats), ok=False)

    flow.stage(3, "synthesizing")
    return follow_up.play(flow, _report(flow, seats))


def _angles(flow: Flow) -> list[Json] | None:
    """The angles in the brief count as the lead's first answer, so that it has one repair."""
    if flow.input["angles"] is None:
        return []
    question = Question("angles", "angles", lambda: flow.render("angles.md.j2"), schemas.ANGLES)
    task = flow.ask(question)
    if task.replies == 0:
        task.status = "pending"
        answers.receive(flow, task.key, flow.input["angles"])
        if task.is_open and not flow.has_lead:
            task.close("failed", "; ".join(f"{p['path']}: {p['reason']}" for p in task.problems))
    flow.wait([task])
    if task.is_done:
        return list(task.answer["angles"])
    if not flow.input["fall_back"]:
        return None
    flow.tell("angles", f"The built-in angles are used, since yours were not valid: {task.reason}")
    return []


def _report(flow: Flow, seats: Panel) -> str:
    """Have the findings merged, publish the report, and return its summary."""
    synthesis = flow.settle(
        Question(
            "synthesis",
            "synthesis",
            lambda: flow.render("synthesis.md.j2", panel=seats),
            schemas.synthesis(list(seats.hypotheses), list(seats.findings)),
        )
    )

    def publish() -> str:
        merged = synthesis.answer if synthesis.is_done else causes.unmerged(seats)
        flow.fields["causes"] = causes.weigh(merged["causes"], seats)
        flow.fields["fixes"] = sorted(merged["fixes"], key=lambda fix: fix["priority"])
        context = {"panel": seats, "synthesis": synthesis, "merged": merged}
        others = causes.left_over(merged["causes"], seats)
        path = flow.publish(flow.render("report.md.j2", others=others, **context))
        return flow.render("summary.md.j2", path=path, **context)

    return flow.once("summary", publish)


def view(run: Run) -> Json:
    fields = {"fix_attempts": attempts.tally(run.fields), "causes": run.fields.get("causes", [])}
    if "seats" in run.state.input:
        fields["investigators"] = panel.investigators(run)
    return fields


WORKFLOW = Workflow(
    skill="debug",
    kind="dbg",
    package=__package__,
    record=schemas.SESSION,
    record_file="session.json",
    report_file="debug-report.md",
    steps=4,
    play=play,
    view=view,
)
