"""The signs that no single pattern shows: each needs a file's two sides compared."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from maestro.checks.weakening.findings import Finding
from maestro.checks.weakening.languages import JAVASCRIPT, PYTHON, RUST
from maestro.checks.weakening.sources import Edit, Source

SNAPSHOT = re.compile(r"\.(snap|snapshot|ambr|golden)$|(^|/)__snapshots__/")

_MOCK = re.compile(r"""\b(?:vi|jest|mock)\.(?:mock|doMock|module)\(\s*['"`]([.@~][^'"`]*)""")
_FUNCTION = re.compile(r"\bdef +(\w+) *\(")
_FENCE = re.compile(r"//[/!] *```(.*)")
_NOT_RUN = re.compile(r"\b(ignore|no_run|compile_fail|should_panic|text)\b")


def findings(edits: Sequence[Edit]) -> Iterator[Finding]:
    for old, new in edits:
        if not old.text:
            yield from _nested_module(new, edits)
        elif SNAPSHOT.search(old.path):
            yield from _rewritten_snapshot(old, new)
        elif new.language is PYTHON:
            yield from _removed_annotations(old, new)
        elif new.language is JAVASCRIPT and new.is_for_tests:
            yield from _mocked_subject(old, new)
        elif new.language is RUST:
            yield from _idle_doctests(old, new)


def _nested_module(new: Source, edits: Sequence[Edit]) -> Iterator[Finding]:
    folder, name = posixpath.split(new.path)
    if folder and name == "go.mod":
        added = (
            edit.new.path for edit in edits if edit.old.path != edit.new.path or not edit.old.text
        )
        if not any(path.startswith(f"{folder}/") and path.endswith(".go") for path in added):
            yield Finding("config_loosened", new.path, 1, f"`./...` no longer reaches {folder}")


def _rewritten_snapshot(old: Source, new: Source) -> Iterator[Finding]:
    """Entries may be added before, between and after the old ones, but no old one may change."""
    offset = 0
    for entry in old.text.split("\n\n"):
        if entry.strip() not in new.text:
            kept = set(new.text.split("\n"))
            within = next((n for n, line in enumerate(entry.split("\n")) if line not in kept), 0)
            line = old.line_of(offset) + within
            yield Finding("snapshot_rewritten", old.path, line, f"was: {old.line(line)}")
            return
        offset += len(entry) + 2


def _removed_annotations(old: Source, new: Source) -> Iterator[Finding]:
    """A type checker passes over a function that has no annotations."""
    before, after = _signatures(old), _signatures(new)
    for name, signatures in after.items():
        if len(signatures) != len(before.get(name, ())):
            continue
        for (_, had), (offset, has) in zip(before[name], signatures, strict=True):
            if any(had.get(part) and not is_annotated for part, is_annotated in has.items()):
                yield Finding(
                    "suppression", new.path, new.line_of(offset), f"{name} lost annotations"
                )


def _signatures(source: Source) -> dict[str, list[tuple[int, dict[str, bool]]]]:
    """For each function, whether each parameter and its result are annotated."""
    found: dict[str, list[tuple[int, dict[str, bool]]]] = {}
    for match in _FUNCTION.finditer(source.code):
        end = source.closing(match.end() - 1)
        parameters, nested = source.code[match.end() : end - 1], 1
        while nested:
            parameters, nested = re.subn(r"[(\[{][^()\[\]{}]*[)\]}]", "", parameters)
        parts = {n: bool(c) for n, c in re.findall(r"(?:^|,)[\s*]*(\w+)\s*(:?)", parameters)}
        parts["->"] = source.code[end : end + 20].lstrip().startswith("->")
        found.setdefault(match[1], []).append((match.start(), parts))
    return found


def _mocked_subject(old: Source, new: Source) -> Iterator[Finding]:
    mocked = {_stem(path) for path in _MOCK.findall(old.uncommented)}
    for match in _MOCK.finditer(new.uncommented):
        is_code = not new.code[match.start()].isspace()
        if is_code and _stem(match[1]) == _stem(new.path) and _stem(match[1]) not in mocked:
            said = f"mocks {match[1]}, the module under test"
            yield Finding("check_loosened", new.path, new.line_of(match.start()), said)


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def _idle_doctests(old: Source, new: Source) -> Iterator[Finding]:
    (was_idle, was_run), (idle, run) = _doctests(old), _doctests(new)
    if len(run) < len(was_run):
        for code in idle.keys() - was_idle.keys():
            line = new.line_of(idle[code])
            yield Finding("test_switched_off", new.path, line, new.line(line))


def _doctests(source: Source) -> tuple[dict[str, int], dict[str, int]]:
    """The examples that are not run and those that are, each with where it opens."""
    fences = list(_FENCE.finditer(source.comments))
    idle: dict[str, int] = {}
    run: dict[str, int] = {}
    for opening, end in zip(fences[::2], fences[1::2], strict=False):
        code = source.text[opening.end() : end.start()]
        (idle if _NOT_RUN.search(opening[1]) else run)[code] = opening.start()
    return idle, run
