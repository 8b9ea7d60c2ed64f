"""A failing test that turned green although only tests, fixtures, snapshots or config changed."""

from __future__ import annotations

import re
from collections.abc import Mapping

from maestro.checks import change
from maestro.checks.weakening import sources
from maestro.checks.weakening.comparisons import SNAPSHOT
from maestro.checks.weakening.findings import Finding
from maestro.checks.weakening.languages import RUST
from maestro.checks.weakening.sources import Edit, Source
from maestro.checks.weakening.tool_rules import TOOLS
from maestro.core import git
from maestro.core.documents import Json
from maestro.core.project import Project

_PROSE = re.compile(r"\.(md|rst|adoc)$|(^|/)\.gitignore$")
_CONFIG = "(.*/)?({})".format("|".join(["(?i:makefile)", *(tool.files for tool in TOOLS)]))
_INLINE_TESTS = re.compile(r"#\[cfg\(test\)\]\s*mod +\w+\s*(?=\{)")
_WORD = re.compile(r"\w+")
_RETURN_TYPE = re.compile(r"(?<=\)) *-> *[^:\n]+(?=:)")


def made_green(project: Project, mended: Mapping[str, Json], tree: str) -> list[Finding]:
    """A finding for each earlier `tree` since which tests were mended with no edit to the code."""
    names: dict[str, list[str]] = {}
    for name, entry in mended.items():
        names.setdefault(entry["tree"], []).append(name)
    found = []
    for before, tests in names.items():
        try:
            since = change.between(project, before, tree)
            edits = sources.edits(project, since)
        except git.GitError:  # git has since collected objects that the snapshot relied on
            continue
        if any(map(_edits_the_product, edits)):
            continue
        if edit := next(filter(_edits_a_check, edits), None):
            line = min(since.lines.get(edit.new.path) or [1])
            said = f"only tests or their settings changed, and these now pass: {', '.join(tests)}"
            found.append(Finding("green_without_a_fix", edit.new.path, line, said))
    return found


def _is_part_of_the_checks(source: Source) -> bool:
    return source.is_for_tests or bool(
        SNAPSHOT.search(source.path) or re.fullmatch(_CONFIG, source.path)
    )


def _edits_the_product(edit: Edit) -> bool:
    if _is_part_of_the_checks(edit.new) or _PROSE.search(edit.new.path):
        return False
    if edit.old.path != edit.new.path or edit.old.text == edit.new.text:
        return True  # moved, made executable, or a new and empty `__init__.py`
    return _product_lines(edit.old) != _product_lines(edit.new)


def _product_lines(source: Source) -> list[str]:
    text = source.uncommented
    if source.language is RUST and (tests := _INLINE_TESTS.search(source.code)):
        text = text[: tests.start()] + text[source.closing(tests.end()) :]
    return [line.rstrip() for line in text.split("\n") if line.strip()]


def _edits_a_check(edit: Edit) -> bool:
    """An honest repair may put right a test's missing imports, result types and layout."""
    if not (_is_part_of_the_checks(edit.new) or edit.old.tests):
        return False
    if (language := edit.new.language) is None:
        return edit.old.text != edit.new.text
    imports = re.compile(language.imports, re.MULTILINE)
    old, new = (
        sources.tokens(_RETURN_TYPE.sub("", imports.sub("", side.uncommented))) for side in edit
    )
    imported = set(_WORD.findall(" ".join(imports.findall(edit.old.uncommented))))
    gained = (set(_WORD.findall(line)) - imported for line in imports.findall(edit.new.uncommented))
    # An import that brings no name that was missing puts something else behind a known one.
    return old != new or any(words and words.isdisjoint(new) for words in gained)
