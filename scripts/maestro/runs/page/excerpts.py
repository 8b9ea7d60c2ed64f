"""The lines around a quote, as the file has them now."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from maestro.core import files, limits
from maestro.core.documents import Json
from maestro.core.errors import MstError
from maestro.runs import citations
from maestro.runs.page.scrubbing import Cleaner
from maestro.runs.run import Run

_CONTEXT_LINES = 3


class Line(NamedTuple):
    number: int
    text: str
    is_quoted: bool


@dataclass(frozen=True)
class Excerpt:
    """The quote in its place; or no lines, and for evidence that once held, what became of it."""

    lines: list[Line] = field(default_factory=list)
    change: str = ""


def of(evidence: Json, run: Run, cleaner: Cleaner) -> Excerpt:
    """Lines only for a quote that still stands where it was found: elsewhere, it may be a twin."""
    if not citations.holds(evidence):
        return Excerpt()
    now = citations.check_all(evidence, run.project, _own_files(evidence["file"], run))
    if now["check"] == citations.MOVED:
        return Excerpt(
            change=f"The file has changed since. This text is now at line {now['line']}."
        )
    if now["check"] == citations.UNVERIFIED:
        return Excerpt(change=f"This held when it was cited, but no longer: {now['note']}.")
    try:
        text = files.read_text(
            run.project.root / now["file"], limits.SOURCE_BYTES, errors="replace"
        )
        quoted = citations.quoted_lines(now, run.project)
        shown = range(quoted.start - _CONTEXT_LINES, quoted.stop + _CONTEXT_LINES)
        lines = cleaner.lines(text, shown)
    except (MstError, LookupError):
        return Excerpt(change="This held when it was cited. The file cannot be shown now.")
    return Excerpt([Line(number, line, number in quoted) for number, line in lines.items()])


def _own_files(name: str, run: Run) -> list[Path]:
    """The cited file, if it is one that the run keeps, such as a diff under review."""
    if "\0" in name:
        return []
    path = Path(os.path.realpath(run.project.root / name))
    return [path] if path.is_relative_to(run.folder) else []
