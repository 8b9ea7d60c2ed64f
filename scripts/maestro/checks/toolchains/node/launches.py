"""What the probes left in a folder of reports: one subfolder for each tool that was started."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from maestro.checks.readers.reading import load_report


@dataclass(frozen=True)
class Launch:
    """One start of a tool. `report` and `exit_code` are None if it never got that far."""

    tool: str
    report: Any
    exit_code: int | None
    lingered: bool


def launches(reports: Path) -> Iterator[Launch]:
    for folder in sorted(reports.glob("*-*/")):
        yield Launch(
            folder.name.partition("-")[0],
            load_report(folder / "report.json"),
            load_report(folder / "exit-code"),
            (folder / "lingered").exists(),
        )
