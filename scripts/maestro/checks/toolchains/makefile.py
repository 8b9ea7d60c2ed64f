"""Read a Makefile well enough to know which targets it has and what they would run."""

from __future__ import annotations

import re
from collections import defaultdict

NAMES = ("GNUmakefile", "makefile", "Makefile")

_RULE = re.compile(r"([^\s:=#][^:=#]*?)\s*::?(?![:=])([^;#=]*)(?:;(.*)|#.*)?")
_ASSIGNMENT = re.compile(r"(?:export |override )?\s*([\w.-]+)\s*[:?+]*=\s*(.*)")
_VARIABLE = re.compile(r"\$[({]([\w.-]+)[)}]")
_SUB_MAKE = re.compile(r"(?:\bmake|\$[({]MAKE[)}])((?: +[\w.-]+)+)")
_EXPANSIONS = 3
_RECIPE_CHARS = 100_000


class Makefile:
    """The rules that are written out in one file; included and computed ones are not seen."""

    def __init__(self, text: str) -> None:
        self._needs: defaultdict[str, list[str]] = defaultdict(list)
        self._recipes: defaultdict[str, list[str]] = defaultdict(list)
        self._variables: dict[str, str] = {}
        targets: list[str] = []
        for line in text.replace("\\\n", " ").split("\n"):
            if line.startswith("\t"):
                for target in targets:
                    self._recipes[target].append(line.strip())
            elif assignment := _ASSIGNMENT.fullmatch(line):
                self._variables.setdefault(assignment[1], assignment[2])
            elif rule := _RULE.fullmatch(line):
                targets = rule[1].split()
                for target in targets:
                    self._needs[target] += self._expand(rule[2]).split()
                    self._recipes[target] += [rule[3].strip()] if rule[3] else []

    def __contains__(self, target: str) -> bool:
        return target in self._needs

    def script(self, target: str) -> str:
        """The recipe of `target`, with those of all that it depends on or calls."""
        lines: list[str] = []
        queue = [target]
        for name in queue:
            recipe = self._recipes.get(name, [])
            called = [
                word for words in _SUB_MAKE.findall("\n".join(recipe)) for word in words.split()
            ]
            further = dict.fromkeys([*self._needs.get(name, []), *called])
            queue += [other for other in further if other not in queue]
            # What makes a file that has no rule here is unknown, so its name stands in for that.
            lines += recipe if name in self else [name]
        return self._expand("\n".join(lines))

    def _expand(self, text: str) -> str:
        for _ in range(_EXPANSIONS):
            text = _VARIABLE.sub(
                lambda use: self._variables.get(use[1], use[0])[:1000], text[:_RECIPE_CHARS]
            )
        return text
