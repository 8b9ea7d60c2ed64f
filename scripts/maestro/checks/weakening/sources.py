"""A file on one side of a change, read deeply enough to tell code, comments and tests apart."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from maestro.checks.change import Change
from maestro.checks.weakening.languages import LANGUAGES, RUST, Language
from maestro.core import files, snapshots
from maestro.core.project import Project

Tokens = tuple[str, ...]

_NOT_THE_PROJECTS = re.compile(
    r"(^|/)(node_modules|vendor|third_party|\.?venv|site-packages|__pycache__)/|^(dist|target)/|\.min\.js$"
)
_TEST_SUPPORT = re.compile(
    r"(^|/)(tests?|specs?|e2e|testdata|fixtures|__(tests|mocks|snapshots|fixtures)__)/"
    r"|(^|/)(conftest\.py|tests?\.rs|setupTests\.\w+|(jest|vitest)\.setup\.\w+)$"
)
_TOKEN = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+|[^\s(),;]""")
_BRACKET = re.compile(r"[(\[{]|[)\]}]")
_TITLE = re.compile(r"""\s*(['"`])((?:\\.|(?!\1)[^\\])*)""")


@dataclass(frozen=True, eq=False)
class TestBlock:
    """One test in its source. `name` is its `title` after that of its class, if it has one."""

    name: str
    title: str
    head: int
    start: int
    end: int
    body: Tokens


class Source:
    """Its views of the text all have the same length, so one offset serves for each."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.language = next((each for each in LANGUAGES if path.endswith(each.suffixes)), None)
        self.is_discovered = bool(self.language and re.search(self.language.test_file, path))
        self.is_for_tests = self.is_discovered or bool(_TEST_SUPPORT.search(path))

    @cached_property
    def code(self) -> str:
        """The text with comments blanked, and of each string only its opening quote."""
        return self._view(comments=False, strings=False)

    @cached_property
    def uncommented(self) -> str:
        return self._view(comments=False, strings=True)

    @cached_property
    def comments(self) -> str:
        """The text with everything but its comments blanked."""
        parts, position = [], 0
        for match in self._literals:
            if match["comment"]:
                parts += [_blank(self.text[position : match.start()]), match[0]]
                position = match.end()
        return "".join([*parts, _blank(self.text[position:])])

    @cached_property
    def tests(self) -> list[TestBlock]:
        if self.language is None or not (self.is_for_tests or self.language is RUST):
            return []
        return list(self._find_tests(self.language))

    def test_at(self, offset: int) -> TestBlock | None:
        """The test that an offset lies in, its decorators included."""
        index = bisect.bisect_right(self.tests, offset, key=lambda test: test.start) - 1
        return self.tests[index] if index >= 0 and offset < self.tests[index].end else None

    def line_of(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset)

    def line(self, number: int) -> str:
        return self._lines[number - 1].strip() if number <= len(self._lines) else ""

    def tokens(self, start: int = 0, end: int | None = None) -> Tokens:
        return tokens(self.uncommented[start:end])

    def closing(self, opening: int) -> int:
        """The offset after the bracket that closes the first one at or after `opening`."""
        return closing(self.code, opening)

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    @cached_property
    def _literals(self) -> list[re.Match[str]]:
        if self.language is None:
            return []
        pattern = f"(?P<comment>{self.language.comment})|{self.language.string}"
        return list(re.finditer(pattern, self.text, re.DOTALL))

    def _view(self, *, comments: bool, strings: bool) -> str:
        parts, position = [], 0
        for match in self._literals:
            if not (comments if match["comment"] else strings):
                start = match.start() + (not match["comment"])
                parts += [self.text[position:start], _blank(self.text[start : match.end()])]
                position = match.end()
        return "".join([*parts, self.text[position:]])

    def _find_tests(self, language: Language) -> Iterator[TestBlock]:
        previous_end = 0
        for match in re.finditer(language.test, self.code, re.MULTILINE):
            if match.start() < previous_end:
                continue
            if "name" in match.re.groupindex:
                head, title, body = (
                    match.start("name"),
                    match["name"],
                    self.closing(match.end() - 1),
                )
                end = self._dedent(match, body) if language.is_indented else self.closing(body)
            elif named := _TITLE.match(self.text, match.end()):
                head, title, body = match.start(), named[2], named.end() + 1
                end = self.closing(match.end() - 1)
            else:
                continue
            owner = self._class_of(match) if language.is_indented else ""
            if owner is not None:
                start = max(previous_end, self.text.rfind("\n\n", 0, match.start()))
                yield TestBlock(owner + title, title, head, start, end, self.tokens(body, end))
                previous_end = end

    def _dedent(self, head: re.Match[str], body: int) -> int:
        depth = len(head[0]) - len(head[0].lstrip())
        found = re.compile(rf"\n[ \t]{{0,{depth}}}[^\s)\]}}]").search(self.code, body)
        return found.start() if found else len(self.code)

    def _class_of(self, head: re.Match[str]) -> str | None:
        """`TestX.` for a method, and None where no runner would collect the class."""
        depth = len(head[0]) - len(head[0].lstrip())
        index = bisect.bisect(self._classes, head.start(), key=lambda found: found.start())
        outer = (found for found in reversed(self._classes[:index]) if len(found[1]) < depth)
        if (owner := next(outer, None)) is None:
            return ""
        return f"{owner[2]}." if owner[2].startswith("Test") or owner[3] else None

    @cached_property
    def _classes(self) -> list[re.Match[str]]:
        return list(
            re.finditer(r"^([ \t]*)class +(\w+) *(\(\s*(?!object\b)\w)?", self.code, re.MULTILINE)
        )


class Edit(NamedTuple):
    """One changed file. The side where it does not exist is empty."""

    old: Source
    new: Source


def edits(project: Project, change: Change) -> list[Edit]:
    """Both sides of each changed file of the project's own. A binary one reads as a digest."""
    changed = [file for file in change.files if not _NOT_THE_PROJECTS.search(file.path)]
    wanted = [
        side for f in changed for side in ((change.before, f.old_path), (change.after, f.path))
    ]
    contents = snapshots.read_many(project, wanted)
    return [
        Edit(Source(file.old_path, _text(old)), Source(file.path, _text(new)))
        for file, old, new in zip(changed, contents[::2], contents[1::2], strict=True)
        # A file too large to read is not thereby emptied.
        if new is not None or file.status == snapshots.DELETED
    ]


def tokens(text: str) -> Tokens:
    """The words and signs of a text, less all that a formatter may change."""
    return tuple(
        '"' + re.sub(r"""\\(['"])""", r"\1", token[1:-1]) if token[0] in "'\"" else token
        for token in _TOKEN.findall(text)
    )


def closing(text: str, opening: int) -> int:
    """The offset after the bracket that closes the first one at or after `opening`."""
    depth = 0
    for bracket in _BRACKET.finditer(text, opening):
        depth += 1 if bracket[0] in "([{" else -1
        if depth <= 0:
            return bracket.end()
    return len(text)


def _text(content: bytes | None) -> str:
    text = files.decode(content or b"", "", errors="replace")
    return f"binary {len(text)} {hash(text)}" if "\0" in text else text


def _blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))
