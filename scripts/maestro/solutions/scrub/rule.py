"""What a rule is, and what it finds.

Every pattern must run in linear time. So each starts at a literal or, by a look-behind, at the
start of a run, and a repetition that can fail is bounded. Patterns are compiled on first use.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

REDACTED = "<REDACTED>"
USER_HOME = "<USER_HOME>"
USERNAME = "<USERNAME>"
HOSTNAME = "<HOSTNAME>"
EMAIL = "<EMAIL>"
PLACEHOLDER = "|".join((REDACTED, USER_HOME, USERNAME, HOSTNAME, EMAIL))

START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=\\u[0-9a-f]{4})|(?<=%[23][0-9A-F])|(?<=\dm))"
"""The start of a word, also right after an escape such as `\\n`, `%3D` or `\\e[1m`."""


class Finding(NamedTuple):
    """A stretch of private text, and what takes its place."""

    start: int
    end: int
    kind: str
    placeholder: str = REDACTED


class Rule(NamedTuple):
    """A pattern whose group `it`, or else whole match, is private."""

    kind: str
    pattern: str
    placeholder: str = REDACTED
    hints: tuple[str, ...] = ()
    """Lower-case text. The pattern is tried only on lines that hold one, or with none, on all."""
    when: Callable[[re.Match[str]], bool] | None = None

    def find(self, text: str, lowered: str) -> Iterator[Finding]:
        for stretch in lines_with(self.hints, lowered) if self.hints else [(0, len(text))]:
            for match in re.compile(self.pattern).finditer(text, *stretch):
                start, end = match.span("it" if "it" in match.re.groupindex else 0)
                if start < end and (self.when is None or self.when(match)):
                    yield Finding(start, end, self.kind, self.placeholder)


def lower(text: str) -> str:
    """Lower case, with every character in its place: only `İ` would become two."""
    return text.replace("İ", "I").lower()


def lines_with(hints: Iterable[str], lowered: str) -> list[tuple[int, int]]:
    """The start and end of each line that holds a hint, in order."""
    found = set()
    for hint in hints:
        at = lowered.find(hint)
        while at >= 0:
            end = lowered.find("\n", at) + 1 or len(lowered)
            found.add((lowered.rfind("\n", 0, at) + 1, end))
            at = lowered.find(hint, end)
    return sorted(found)


def before(match: re.Match[str], width: int = 60) -> str:
    """What stands in front of a match on its line."""
    return match.string[max(match.start() - width, 0) : match.start()].rpartition("\n")[2]


def words(text: str) -> frozenset[str]:
    """A vocabulary, from words with white space between them."""
    return frozenset(text.split())
