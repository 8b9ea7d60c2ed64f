"""`archive`: pack old runs away, or bring one back."""

from __future__ import annotations

import click

from maestro import workflows
from maestro.cli.output import Output, prints
from maestro.core import ids
from maestro.core import schema as s
from maestro.core.errors import MstError
from maestro.core.text import plural
from maestro.runs import archive as archives

_IDS = s.array(s.text())
_SCHEMA = s.record(
    {
        "archived": _IDS,
        "restored": _IDS,
        "kept": s.mapping(s.text(), "Old runs that stay, and why."),
    }
)


@click.command()
@click.option(
    "--older-than",
    "days",
    type=click.FloatRange(min=0),
    default=30,
    show_default=True,
    metavar="DAYS",
    help="Pack the runs that nothing has touched for this long.",
)
@click.option("--dry-run", is_flag=True, help="Only say what would be packed.")
@click.option("--restore", metavar="ID", help="Unpack this run instead.")
@prints(_SCHEMA)
def archive(days: float, dry_run: bool, restore: str | None) -> Output:
    """Pack old runs away. Open runs and reviews with open items stay, and no id is freed."""
    engine = workflows.engine(quiet=True)
    if restore:
        if (parsed := ids.parse(restore)) is None or dry_run:
            raise MstError("--restore takes an id such as DBG-001, and no --dry-run")
        folder = archives.restore(engine.project, ids.spell(*parsed))
        document = {"archived": [], "restored": [folder.name], "kept": {}}
        return Output(document, f"Restored {engine.project.relative(folder)}.")

    surveyed = archives.survey(engine, days)
    kept = {run_id: reason for run_id, reason in surveyed.items() if reason}
    packed = [run_id for run_id in surveyed if run_id not in kept]
    for run_id in () if dry_run else packed:
        archives.pack(engine.project, run_id)
    verb = "Would archive" if dry_run else "Archived"
    lines = [f"{verb} {plural(len(packed), 'run')}{': ' if packed else ''}{', '.join(packed)}."]
    lines += [f"Kept {run_id}: {reason}." for run_id, reason in kept.items()]
    return Output({"archived": packed, "restored": [], "kept": kept}, "\n".join(lines))
