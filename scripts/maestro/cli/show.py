"""`show`: a run's report."""

from __future__ import annotations

import click

from maestro import workflows
from maestro.cli import status
from maestro.cli.output import Output, prints
from maestro.runs import overview


@click.command()
@click.argument("run_id", metavar="ID")
@prints(overview.schema())
def show(run_id: str) -> Output:
    """Print a run's report, or where it stands if it has none yet."""
    run = workflows.engine(quiet=True).refresh(run_id)
    return Output(overview.document(run), run.report() or status.describe(run))
