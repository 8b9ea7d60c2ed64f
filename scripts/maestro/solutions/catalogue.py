"""The solution files read directly, to list, show and check them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from maestro.core import files, limits
from maestro.core.config import Config
from maestro.core.errors import MstError
from maestro.core.project import Project
from maestro.solutions import entry, folders, validate
from maestro.solutions.entry import Entry
from maestro.solutions.scrub import Scrubber


def read_all(
    project: Project, config: Config
) -> tuple[list[tuple[str, Entry]], list[tuple[str, str]]]:
    """Each solution with its path, newest first; and each file that holds none, with the reason."""
    entries, unreadable = [], []
    for path in sorted(folders.scan(project, config)):
        try:
            entries.append((path, entry.read(project.root / path)))
        except MstError as error:
            unreadable.append((path, str(error)))
    entries.sort(key=lambda item: item[1].created or date.min, reverse=True)
    return entries, unreadable


def read_scrubbed(project: Project, config: Config, path: str) -> tuple[str, Entry]:
    """One solution's text and what it says, without any secret that a person typed into it."""
    text = files.read_text(project.root / path, limits.NOTE_BYTES)
    clean = Scrubber.from_config(config).scrub(text)
    try:
        return clean, entry.parse(clean)
    except MstError as error:
        raise MstError(f"cannot show {path}: {error}") from error


def rejections(project: Project, config: Config, places: Sequence[Path]) -> dict[str, str | None]:
    """Why each file in these places, or else in the project's own folder, is refused; or None."""
    scrubber = Scrubber.from_config(config)
    reasons: dict[str, str | None] = {}
    for path in _files(project, places):
        try:
            if path == files.STDIN:
                text = files.read_argument(path, limits.NOTE_BYTES)
            else:
                text = files.read_text(project.root / path, limits.NOTE_BYTES)
            reasons[path] = validate.rejection(text, scrubber, Path(path).name)
        except MstError as error:
            reasons[path] = f"Format: {error}"
    return reasons


def _files(project: Project, places: Sequence[Path]) -> Iterator[str]:
    for place in places or [folders.own(project)]:
        real = Path(os.path.realpath(place)) if places else place
        if str(place) == files.STDIN:
            yield files.STDIN
        elif real.is_dir():
            yield from sorted(path for path, _ in folders.walk(project, real))
        elif places:
            yield project.relative(real)
