"""`design`: compare independent designs. `decide`: record which one the user chose."""

from __future__ import annotations

import click

from maestro import workflows
from maestro.cli import driving
from maestro.cli.output import Output, prints
from maestro.core import inbox
from maestro.core import schema as s
from maestro.runs import overview
from maestro.workflows import design as workflow
from maestro.workflows.design.schemas import DECISION, DECISION_BRIEF


@click.command()
@click.argument("problem", required=False)
@click.option(
    "--option",
    "options",
    metavar="TEXT",
    multiple=True,
    help="A candidate of your own. These become the designs.",
)
@click.option(
    "--constraint",
    "constraints",
    metavar="TEXT",
    multiple=True,
    help="Something that every design must respect.",
)
@click.option("--quick", is_flag=True, help="Have each judge score all designs: 7 agents, not 13.")
@click.option("--defaults", is_flag=True, help="Have a lead ask nothing after the report.")
@driving.start_options
@prints(overview.schema(workflow.WORKFLOW))
def design(
    problem: str | None, lead: bool, input_file: str | None, wait: float | None, **flags: object
) -> Output:
    """Have designs made independently, judged, and compared. No code is changed.

    PROBLEM is its text, or `-` to read that from standard input.
    """
    brief = driving.read_brief(input_file, workflow.BRIEF, problem=problem, **flags)
    engine = workflows.engine()
    run_id = workflow.start(engine, brief, driving.caller(lead, input_file))
    return driving.begin(engine, run_id, input_file, wait)


@click.command()
@click.argument("run_id", metavar="ID")
@click.argument("key")
@click.option("--reason", metavar="TEXT", help="Why you chose it.")
@click.option("--input", "input_file", metavar="FILE", help="JSON or YAML with the `reason`.")
@click.option("--save/--no-save", default=True, help="Save a record in devflow-docs/decisions/.")
@prints(s.record({"id": s.text(), **DECISION["properties"]}))
def decide(run_id: str, key: str, reason: str | None, input_file: str | None, save: bool) -> Output:
    """Record which option of a design run you chose. It need not be the recommended one."""
    brief = driving.read_brief(input_file, DECISION_BRIEF, reason=reason)
    run, text = workflow.decide(workflows.engine(), run_id, key, brief.get("reason"), save=save)
    if input_file:
        inbox.discard(input_file)
    return Output({"id": run.id, **run.fields["decision"]}, text)
