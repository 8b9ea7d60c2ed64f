"""`timestamp now`."""

from __future__ import annotations

import click

from maestro.cli.output import Output, prints
from maestro.core import clock
from maestro.core import schema as s


@click.group()
def timestamp() -> None:
    """Tell the time as mst stores it."""


@timestamp.command()
@prints(s.record({"timestamp": s.text()}))
def now() -> Output:
    """Print the time in UTC, like 2026-03-26T07:02:22.000Z."""
    moment = clock.now()
    return Output({"timestamp": moment}, moment)
