"""`plan`: ordered steps and their impact, before any code changes."""

from __future__ import annotations

import click

from maestro import workflows
from maestro.cli import driving
from maestro.cli.output import Output, prints
from maestro.runs import overview
from maestro.workflows import plan as workflow


@click.command()
@click.argument("text", required=False)
@click.option("--from-debug", metavar="ID", help="Plan the fix for a debug run.")
@click.option(
    "--from-design",
    metavar="ID",
    help="Plan a design run's decided option, or else its recommended one.",
)
@click.option("--defaults", is_flag=True, help="Ask nothing: assume each open point's default.")
@driving.start_options
@prints(overview.schema(workflow.WORKFLOW))
def plan(
    text: str | None, lead: bool, input_file: str | None, wait: float | None, **flags: object
) -> Output:
    """Write a plan: its goal, steps with their checks, and its impact. No code is changed.

    TEXT says what to plan, or adds to a run's findings. `-` reads it from standard input.
    """
    brief = driving.read_brief(input_file, workflow.BRIEF, text=text, **flags)
    engine = workflows.engine()
    run_id = workflow.start(engine, brief, driving.caller(lead, input_file))
    return driving.begin(engine, run_id, input_file, wait)
