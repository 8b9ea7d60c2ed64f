"""Scrub what goes on a page. A text is scrubbed whole, since a part of a secret is hard to spot."""

from __future__ import annotations

import functools
import re

from maestro.core.text import strip_ansi
from maestro.solutions.scrub import Scrubber
from maestro.solutions.scrub.rule import REDACTED

# Control characters, and those that turn the text after them around.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Cleaner:
    """Makes text fit to be shown. It does not escape it: the templates do."""

    def __init__(self, scrubber: Scrubber) -> None:
        self._scrub = functools.cache(scrubber.scrub)

    def text(self, text: str) -> str:
        return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", strip_ansi(self._scrub(text)))

    def lines(self, text: str, numbers: range) -> dict[int, str]:
        """Those lines of a file, by the numbers that they have in it.

        A secret that spans lines becomes one placeholder, so the scrubbed file cannot be counted
        through. Each line is scrubbed alone instead, and is kept only if the file, scrubbed whole,
        has that line too.
        """
        harmless = set(self.text(text).split("\n"))
        lines = text.removesuffix("\n").split("\n")
        alone = {n: self.text(lines[n - 1]) for n in numbers if 1 <= n <= len(lines)}
        return {n: line if line in harmless or not line else REDACTED for n, line in alone.items()}
