"""A plan whose impact is checked against the code."""

from maestro.runs.workflow import Ending, Workflow, record_format

WORKFLOW = Workflow(
    skill="plan",
    kind="pln",
    package=__package__,
    record=record_format("plan.json", {}),
    record_file="plan.json",
    report_file="plan.md",
    steps=1,
    play=lambda flow: Ending("failed", "This workflow has no stages yet.", ok=False),
)
