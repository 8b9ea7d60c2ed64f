"""Assertions and rows of test cases that a change removes or rewrites."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from maestro.checks.weakening.findings import Finding
from maestro.checks.weakening.inventory import Successors
from maestro.checks.weakening.languages import GO
from maestro.checks.weakening.sources import Edit, Source, TestBlock, Tokens
from maestro.core.text import one_line

_WORD = re.compile(r"[^\W\d]\w*")
_MEANINGFUL = re.compile(
    r"(?i:true|false|none|null|nil|undefined)|Some|Ok|Err|(Base)?Exception|is|in|not|and|or|any|all"
)
_LINE_END = re.compile(r"[(\[{]|[)\]};]|(?<![\\,&|=])\n(?![ \t]*\.\w)")
_CONDITION_END = re.compile(f"{_LINE_END.pattern}|,")
_ROW_END = re.compile(r"[(\[{]|[)\]},]")
_GO_FAILS = re.compile(r"\w+\.(Error|Fatal|Fail)\w*")
_COMPARISONS = 200_000


class _Assertion(NamedTuple):
    source: Source
    start: int
    end: int
    tokens: Tokens
    test: TestBlock | None

    @property
    def line(self) -> int:
        return self.source.line_of(self.start)

    @property
    def text(self) -> str:
        return one_line(self.source.uncommented[self.start : self.end])


def findings(edits: Sequence[Edit], kept: Successors) -> Iterator[Finding]:
    """Each assertion that no file has any more, even reformatted or with its names renamed."""
    old = [found for edit in edits for found in _assertions(edit.old)]
    new = [found for edit in edits for found in _assertions(edit.new)]
    # A test that is gone is reported as a whole.
    lost, fresh = _unmatched([a for a in old if a.test is None or a.test in kept], new, kept)
    if lost and len(lost) * len(fresh) <= _COMPARISONS:
        introduced = _words([edit.new for edit in edits], new) - _words([e.old for e in edits], old)
        for before in list(lost):
            same = next(
                (a for a in fresh if _says_the_same(before.tokens, a.tokens, introduced)), None
            )
            if same:
                lost.remove(before)
                fresh.remove(same)
    moved_to = {edit.old: edit.new for edit in edits}
    replacements = defaultdict(list)
    for after in fresh:
        replacements[after.test or after.source].append(after)
    for before in lost:
        if candidates := replacements[
            kept[before.test] if before.test else moved_to[before.source]
        ]:
            after = candidates.pop(0)
            said = f"`{before.text}` became `{after.text}`"
            yield Finding("assertion_changed", after.source.path, after.line, said)
        else:
            yield Finding("assertion_removed", before.source.path, before.line, before.text)


def _unmatched(
    old: list[_Assertion], new: list[_Assertion], kept: Successors
) -> tuple[list[_Assertion], list[_Assertion]]:
    """What each side alone has. Those that stayed in their test are paired off first."""
    places = {(a.source, a.start): a for a in new}
    waiting = defaultdict(list)
    for place, found in places.items():
        waiting[found.test, found.tokens].append(place)
    lost = []
    for found in old:
        if here := waiting[kept[found.test] if found.test else None, found.tokens]:
            del places[here.pop(0)]
        else:
            lost.append(found)
    # One helper may stand in for the same assertion in many tests.
    moved = {a.tokens for a in lost} & {a.tokens for a in places.values()}
    return [a for a in lost if a.tokens not in moved], [
        a for a in places.values() if a.tokens not in moved
    ]


def _assertions(source: Source) -> Iterator[_Assertion]:
    if source.language is None or not (source.is_for_tests or source.tests):
        return
    for start, end in (
        *_statements(source, source.language.assertion),
        *_rows(source, source.language.table),
    ):
        test = source.test_at(start)
        if (test or source.is_for_tests) and (tokens := source.tokens(start, end)):
            is_verdict = source.language is GO and _GO_FAILS.fullmatch(source.code, start, end)
            yield _Assertion(source, start, end, ("fail",) if is_verdict else tokens, test)


def _statements(source: Source, pattern: str) -> Iterator[tuple[int, int]]:
    end = 0
    for match in re.finditer(pattern, source.code, re.MULTILINE):
        start = match.end() - len(match[0].lstrip())
        if start < end:
            continue
        if source.language is GO and match[0] == "if":
            end = source.code.rfind("{", start, source.code.index("\n", start))
        elif source.language is GO and not match[0].endswith(("(", "=")):
            end = match.end()  # the words of a failure's message are free to change
        elif match[0].endswith("assert"):
            end = _end(source.code, start, _CONDITION_END)
        else:
            end = _end(source.code, start, _LINE_END)
        yield start, end


def _rows(source: Source, pattern: str) -> Iterator[tuple[int, int]]:
    for table in re.finditer(pattern, source.code):
        position, last = table.end(), source.closing(table.end() - 1) - 1
        while position < last:
            end = _end(source.code, position, _ROW_END)
            yield end - len(source.code[position:end].lstrip()), end
            position = end + 1


def _end(code: str, start: int, signs: re.Pattern[str]) -> int:
    """The first of the signs that ends something and lies outside any bracket opened since."""
    depth = 0
    for sign in signs.finditer(code, start):
        if sign[0] in "([{":
            depth += 1
        elif not depth:
            return sign.start()
        elif sign[0] in ")]}":
            depth -= 1
    return len(code)


def _words(sources: Sequence[Source], assertions: Sequence[_Assertion]) -> Counter[str]:
    """How often each name is used outside assertions."""
    everywhere = Counter(w for s in sources if s.language for w in _WORD.findall(s.code))
    inside = Counter(w for a in assertions for w in _WORD.findall(a.source.code[a.start : a.end]))
    return everywhere - inside


def _says_the_same(before: Tokens, after: Tokens, introduced: Counter[str]) -> bool:
    """Whether only a failure message, a module prefix or names that the change renamed differ."""
    if len(before) == len(after):
        return all(
            a == b or (introduced[b] and _WORD.fullmatch(a) and not _MEANINGFUL.fullmatch(b))
            for a, b in zip(before, after, strict=True)
        )
    short, long = sorted((before, after), key=len)
    rest = long[len(short) :]
    if long[: len(short)] == short and rest[-1][0] == '"' and rest[:-1] in ((), ("f",)):
        return True
    return _unqualified(before) == _unqualified(after)


def _unqualified(tokens: Tokens) -> str:
    return re.sub(
        r"(?<![.\w])(?<!\. )[^\W\d]\w* (?:\.|: :) (?=[^\W\d])(?!to[A-Z]|not )", "", " ".join(tokens)
    )
