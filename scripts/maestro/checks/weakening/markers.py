"""Apply each language's rules: skips, suppressions and loosened checks that a change brings in."""

from __future__ import annotations

import difflib
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from maestro.checks.weakening.findings import Finding
from maestro.checks.weakening.inventory import Successors
from maestro.checks.weakening.languages import Rule
from maestro.checks.weakening.sources import Edit, Source, TestBlock
from maestro.core.text import one_line

_ALIKE = 0.6
_NEAR_LINES = 2
_COMPARISONS = 20_000


class _Hit(NamedTuple):
    rule: Rule
    edit: Edit
    line: int
    marker: str
    context: str
    test: TestBlock | None
    """On either side, the test as it is after the change."""

    @property
    def subject(self) -> Hashable:
        """A suppression may travel with its code. A skip that moves to another test is new."""
        return self.rule, self.marker, None if self.rule.kind == "suppression" else self.test


def findings(edits: Sequence[Edit], kept: Successors) -> Iterator[Finding]:
    """The markers that are new, not merely moved, and those that must stay and did not."""
    old_tests = set(kept.values())
    before = [hit for edit in edits for hit in _hits(edit, edit.old, kept)]
    after = [hit for edit in edits for hit in _hits(edit, edit.new, {})]
    likenesses: tuple[Callable[[_Hit], Hashable], ...] = (
        lambda hit: (hit.subject, hit.edit, hit.test, hit.context),
        lambda hit: (hit.subject, hit.context),
        lambda hit: (hit.subject, hit.test or id(hit)),
    )
    for likeness in likenesses:
        before, after = _cancel(before, after, likeness)
    if len(before) * len(after) <= _COMPARISONS:
        for hit in list(after):
            if earlier := next((other for other in before if _is_edited(other, hit)), None):
                before.remove(earlier)
                after.remove(hit)
    for hit in after:
        if not hit.rule.is_lost and _is_in_scope(hit, old_tests):
            source = hit.edit.new
            yield Finding(hit.rule.kind, source.path, hit.line, source.line(hit.line))
    for hit in before:
        if hit.rule.is_lost and _is_in_scope(hit, old_tests):
            source = hit.edit.old
            yield Finding(hit.rule.kind, source.path, hit.line, f"removed: {source.line(hit.line)}")


def _hits(edit: Edit, source: Source, kept: Successors) -> Iterator[_Hit]:
    for rule in source.language.rules if source.language and source.text else ():
        if rule.scope != "anywhere" and not (source.is_for_tests or source.tests):
            continue
        view = source.code if rule.within == "code" else source.comments
        for match in re.finditer(rule.pattern, view, re.MULTILINE):
            line = source.line_of(match.end() - len(match[0].lstrip()))
            context = source.line(line)
            if context.startswith(("#", "/", "@")):  # it speaks of the next line
                context += source.line(line + 1)
            test = source.test_at(match.start())
            marker = "".join(match[0].split())
            yield _Hit(rule, edit, line, marker, one_line(context), test and kept.get(test, test))


def _cancel(
    before: list[_Hit], after: list[_Hit], likeness: Callable[[_Hit], Hashable]
) -> tuple[list[_Hit], list[_Hit]]:
    waiting = defaultdict(list)
    for hit in before:
        waiting[likeness(hit)].append(hit)
    unmatched = []
    for hit in after:
        if same := waiting[likeness(hit)]:
            same.pop(0)
        else:
            unmatched.append(hit)
    return [hit for hits in waiting.values() for hit in hits], unmatched


def _is_edited(old: _Hit, new: _Hit) -> bool:
    """Whether both are one marker, on a line that was otherwise edited."""
    is_narrower = old.rule == new.rule and _suppresses_less(old.marker, new.marker)
    if old.subject != new.subject and not is_narrower:
        return False
    if old.edit == new.edit and abs(old.line - new.line) <= _NEAR_LINES:
        return True
    one, other = (hit.context.replace(" ", "").replace(hit.marker, "")[:300] for hit in (old, new))
    return difflib.SequenceMatcher(None, one, other).ratio() >= _ALIKE


def _suppresses_less(old: str, new: str) -> bool:
    """Whether a blanket marker now names its codes, or a list of codes has lost some."""
    if new.startswith((f"{old}[", f"{old}:")):
        return True
    had, has = (re.findall(r"[\w/@-]+", marker) for marker in (old, new))
    return "," in old and set(has) <= set(had) and has[-1] in had[-1 - old.count(",") :]


def _is_in_scope(hit: _Hit, old_tests: set[TestBlock]) -> bool:
    match hit.rule.scope:
        case "tests":
            return hit.edit.new.is_for_tests or hit.test is not None
        case "old_files":
            return hit.edit.new.is_for_tests and bool(hit.edit.old.text)
        case "old_tests":
            return hit.test in old_tests
    return True
