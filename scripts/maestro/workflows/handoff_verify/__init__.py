"""The checks grade, an agent repairs what is mechanical, and reviewers read the result."""

from maestro.runs.flow import Flow
from maestro.runs.workflow import Ending, Workflow, record_format


def play(flow: Flow) -> Ending:
    return Ending("failed", f"{flow.run.id} has no stages to play.", ok=False)


WORKFLOW = Workflow(
    skill="handoff-verify",
    kind="ver",
    package=__package__,
    record=record_format("handoff-verify run", {}),
    record_file="run.json",
    report_file="report.md",
    steps=4,
    play=play,
)
