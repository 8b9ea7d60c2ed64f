"""Look through a change for everything that weakens its checks."""

from __future__ import annotations

from collections.abc import Sequence

from maestro.checks.weakening import (
    assertions,
    commands,
    comparisons,
    inventory,
    markers,
    tool_configs,
)
from maestro.checks.weakening.findings import Finding
from maestro.checks.weakening.sources import Edit


def scan(edits: Sequence[Edit]) -> list[Finding]:
    """The findings in order of file and line, one of a kind for each line."""
    kept = inventory.successors(edits)
    found = [
        *inventory.findings(edits, kept),
        *assertions.findings(edits, kept),
        *markers.findings(edits, kept),
        *comparisons.findings(edits),
        *commands.findings(edits),
        *tool_configs.findings(edits),
    ]
    by_place = {(each.file, each.line, each.kind): each for each in reversed(found)}
    return [by_place[place] for place in sorted(by_place)]
