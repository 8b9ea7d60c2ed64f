"""Find the solutions that fit pasted output or plain words, and none when none fits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from maestro.core.config import Config
from maestro.core.errors import MstError, warn
from maestro.core.project import Project
from maestro.core.text import clip, strip_ansi
from maestro.solutions import entry, index, ranking
from maestro.solutions.scrub import Scrubber
from maestro.solutions.signature import candidates

_SHOWN_CHARS = 2000
_NAMED_FILES = 10
_RECALL_SECONDS = 4
"""How long recall spends on the index. The host ends a hook after 15 seconds."""


class Match(NamedTuple):
    """A solution that fits. A score of 1 means the same error signature."""

    path: str
    title: str
    root_cause: str
    fix: str
    stale: bool
    score: float


def search(project: Project, config: Config, text: str, limit: int = 5) -> list[Match]:
    """The solutions that fit `text`, best first. Files that cannot be read are named on stderr."""

    def ask(known: index.Index) -> dict[str, float]:
        warn_of_unreadable(known.unreadable())
        return ranking.scores(known, _as_stored(config, text))

    scores = index.consult(project, config, ask) or {}
    best = sorted(scores.items(), key=lambda item: (-item[1], item[0].removesuffix(".md")))[:limit]
    return list(_matches(project, config, best))


def recognise(project: Project, config: Config, output: str) -> list[Match]:
    """The solutions whose very signature is in a command's output, and says enough to be sure."""

    def ask(known: index.Index) -> list[str]:
        order = {found: n for n, found in enumerate(candidates(_as_stored(config, output)))}
        held = [error for error in known.errors() if error.signature in order and not error.generic]
        return [
            error.path for error in sorted(held, key=lambda e: (order[e.signature], e.path[:-3]))
        ]

    paths = dict.fromkeys(index.consult(project, config, ask, _RECALL_SECONDS) or (), 1.0)
    return list(_matches(project, config, paths.items()))


def warn_of_unreadable(unreadable: list[tuple[str, str]]) -> None:
    """Name the files that were skipped, and say why."""
    for path, reason in unreadable[:_NAMED_FILES]:
        warn(f"skipped {path}: {reason}")
    if len(unreadable) > _NAMED_FILES:
        warn(
            f"skipped {len(unreadable) - _NAMED_FILES} more; `solution list --json` names them all"
        )


def _as_stored(config: Config, text: str) -> str:
    """Signatures are made from scrubbed text, so a question is scrubbed to meet them."""
    return Scrubber.from_config(config).scrub(strip_ansi(text))


def _matches(
    project: Project, config: Config, scored: Iterable[tuple[str, float]]
) -> Iterator[Match]:
    for path, score in scored:
        try:
            found = entry.read(project.root / path)
        except MstError:
            continue
        # A file written by hand has not been through the scrubber, and this goes into reports.
        scrub = Scrubber.from_config(config).scrub
        title, cause, fix = (
            clip(scrub(text), _SHOWN_CHARS) for text in (found.title, found.root_cause, found.fix)
        )
        yield Match(path, title, cause, fix, found.stale, round(score, 3))
