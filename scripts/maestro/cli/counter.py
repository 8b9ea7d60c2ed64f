"""`counter next`."""

from __future__ import annotations

import click

from maestro.blocks import folders
from maestro.cli.output import Output, prints
from maestro.core import ids
from maestro.core import schema as s
from maestro.core.project import Project


@click.group()
def counter() -> None:
    """Hand out ids such as DBG-001."""


@counter.command("next")
@click.option(
    "--type",
    "kind",
    type=click.Choice(list(ids.FOLDERS), case_sensitive=False),
    default="req",
    show_default=True,
    help="The kind of id.",
)
@click.option(
    "--dir", "folder", type=click.Path(file_okay=False), help="Keep the counter in this folder."
)
@prints(s.record({"id": s.text()}))
def next_id(kind: str, folder: str | None) -> Output:
    """Print an id that was never handed out before."""
    project = Project.find()
    owner, home = folders.chosen(project, folder) if folder else (project, None)
    allocated = ids.allocate(owner, kind, home)
    return Output({"id": allocated}, allocated)
