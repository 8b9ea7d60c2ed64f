"""Independent designs, judged apart and tallied by code."""

from maestro.runs.workflow import Ending, Workflow, record_format

WORKFLOW = Workflow(
    skill="design-options",
    kind="dop",
    package=__package__,
    record=record_format("design-options/run.json", {}),
    record_file="run.json",
    report_file="report.md",
    steps=1,
    play=lambda flow: Ending("failed", "This workflow has no stages yet.", ok=False),
)
