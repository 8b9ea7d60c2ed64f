"""`show`: a run's report, as text or as a web page."""

from __future__ import annotations

from pathlib import Path

import click

from maestro import workflows
from maestro.cli import status
from maestro.cli.output import Output, prints
from maestro.core import files
from maestro.core import schema as s
from maestro.runs import overview

_RUN = overview.schema()
_PAGE = s.text("With `--html`: the path of the page.")


@click.command()
@click.argument("run_id", metavar="ID")
@click.option("--html", is_flag=True, help="Write a scrubbed page to share, and print its path.")
@click.option(
    "--output",
    type=click.Path(allow_dash=True),
    metavar="FILE",
    help="Where the page goes, instead of ID.html in the run's folder.",
)
@prints({**_RUN, "properties": {**_RUN["properties"], "page": _PAGE}})
def show(run_id: str, html: bool, output: str | None) -> Output:
    """Print a run's report, or where it stands if it has none yet."""
    if output is not None and not html:
        raise click.UsageError("--output needs --html")
    if output == files.STDIN and click.get_current_context().params["as_json"]:
        raise click.UsageError("--json and `--output -` cannot both have standard output")
    engine = workflows.engine(quiet=True)
    run = engine.refresh(run_id)
    if not html:
        return Output(overview.document(run), run.report() or status.describe(run))

    from maestro.runs import page

    text = page.render(run, engine.config)
    if output == files.STDIN:
        return Output(None, text)
    path = run.project.relative(page.save(run, text, Path(output) if output else None))
    return Output({**overview.document(run), "page": path}, path)
