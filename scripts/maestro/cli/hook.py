"""`hook`: the plugin's launcher handles this itself; an installed package gets here."""

from __future__ import annotations

import sys

import click

from maestro.core import limits
from maestro.hooks import dispatch, idle


@click.command(context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
@click.argument("event", default="")
def hook(event: str) -> None:
    """Handle a Claude Code event, given as JSON on standard input. It always exits 0."""
    data = sys.stdin.buffer.read(limits.HOOK_INPUT_BYTES + 1)
    if idle.has_work(event, data):
        dispatch.handle(event, data)
