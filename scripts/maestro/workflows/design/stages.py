"""The five stages: the surface, the designs, the judging, the synthesis, and the report."""

from __future__ import annotations

from maestro.core.documents import Json
from maestro.runs import templates
from maestro.runs.flow import Flow
from maestro.runs.run import Run
from maestro.runs.tasks import Question
from maestro.runs.workflow import Ending, Workflow
from maestro.workflows.design import panel, schemas, tally


def play(flow: Flow) -> Ending:
    """Played once more for each decision, so that the report shows it."""
    flow.stage(1, "scouting")
    panel.announce(flow)
    if flow.input["scouts"]:
        _scout(flow)

    flow.stage(2, "designing")
    panel.convene(flow)
    options = flow.fields["options"] = tally.options(flow.run)
    designed = [option for option in options if option["design"]]
    if not designed:
        return Ending("failed", flow.render("no_design.md.j2"), ok=False)

    flow.stage(4, "synthesizing")
    _synthesize(flow, designed)
    path = flow.publish(flow.render("report.md.j2", designed=designed))
    summary = flow.render("summary.md.j2", designed=designed, path=path)
    return Ending("completed", summary, flow.render("choices.md.j2", designed=designed))


def _scout(flow: Flow) -> None:
    """Fill in the surface. What the user gave stays; without a scout the designers go on alone."""
    task = flow.settle(
        Question("surface", "scout", lambda: flow.render("scout.md.j2"), schemas.SURFACE)
    )
    if not task.is_done:
        flow.tell(task.key, f"The code was not scouted ({templates.outcome(task)}).")
        return
    flow.fields["current_state"] = task.answer["currentState"]
    for field, name in (("constraints", "constraints"), ("key_files", "keyFiles")):
        flow.fields[field] = list(dict.fromkeys([*flow.fields[field], *task.answer[name]]))


def _synthesize(flow: Flow, designed: list[Json]) -> None:
    eligible = [option["key"] for option in designed if not option["barred"]]
    schema = schemas.synthesis(eligible, [option["key"] for option in designed])
    task = flow.settle(
        Question(
            "synthesis",
            "synthesis",
            lambda: flow.render("synthesis.md.j2", designed=designed, eligible=eligible),
            schema,
        )
    )
    # An answer may carry further keys, and a `recommended` that was not asked for is unchecked.
    answer = {name: value for name, value in task.answer.items() if name in schema["properties"]}
    recommended = answer.get("recommended")
    flow.fields.update(recommended=recommended, rationale=answer.get("rationale"))
    if recommended:
        flow.fields["steps"] = answer["steps"]
        flow.fields["grafts"] = [g for g in answer.get("grafts", []) if g["from"] != recommended]


def view(run: Run) -> Json:
    return {"options": tally.options(run)} if "designers" in run.state.input else {}


WORKFLOW = Workflow(
    skill="design-options",
    kind="dop",
    package=__package__,
    record=schemas.RECORD,
    record_file="run.json",
    report_file="report.md",
    steps=5,
    play=play,
    view=view,
)
