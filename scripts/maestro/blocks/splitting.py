"""Many prompts in one file, each after a line `===SPLIT: NAME===`.

A line of a prompt that would read as such a marker is stored behind one more backslash, so any text
comes back as it went in.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from maestro.core.errors import InvalidDocumentError, Problem

COMBINED_FILE = "combined-prompts.txt"
NAME_BYTES = 255
NOT_IN_A_NAME = re.compile(r'[/\\:*?"<>|\x00-\x1f\ud800-\udfff]')

_MARKER = re.compile(r"=== ?SPLIT:(.*)===", re.IGNORECASE)


class Part(NamedTuple):
    """One prompt, and the name of the file that it goes to."""

    name: str
    text: str


def combine(parts: Iterable[Part]) -> str:
    """The text that `split` turns back into `parts`."""
    return "\n".join(f"===SPLIT: {name}===\n{_escape(text)}\n" for name, text in parts)


def split(text: str, source: str) -> list[Part]:
    """The prompts in a combined file, or an error that lists every name that cannot be used."""
    sections: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(text.split("\n"), start=1):
        if marker := _MARKER.fullmatch(line.strip()):
            sections.append((number, marker[1].strip(), []))
        elif sections:
            sections[-1][2].append(line[1:] if _resembles_marker(line) else line)
    if problems := name_problems((f"line {number}", name) for number, name, _ in sections):
        raise InvalidDocumentError(source, problems)
    return [Part(name, "\n".join(lines).strip("\n")) for _, name, lines in sections]


def name_problems(names: Iterable[tuple[str, str]]) -> list[Problem]:
    """For pairs of a place and a file name: the names that leave the folder or clash."""
    problems = []
    taken = {COMBINED_FILE: "the combined file"}
    for place, name in names:
        # macOS and Windows take names that differ only in case or composition for one file.
        identity = unicodedata.normalize("NFC", name).casefold()
        if NOT_IN_A_NAME.search(name) or not name.strip("."):
            problems.append(Problem(place, f"{name!r} is not a plain file name"))
        elif len(name.encode()) > NAME_BYTES:
            problems.append(Problem(place, f"gives a file name of over {NAME_BYTES} bytes"))
        elif identity in taken:
            problems.append(Problem(place, f"duplicate: {taken[identity]} is also {name}"))
        taken.setdefault(identity, place)
    return problems


def _escape(text: str) -> str:
    return "\n".join(f"\\{line}" if _resembles_marker(line) else line for line in text.split("\n"))


def _resembles_marker(line: str) -> bool:
    return bool(_MARKER.fullmatch(line.lstrip("\\").strip()))
