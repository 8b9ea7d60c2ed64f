"""Which part of a file is a test, which steers the tests, and which is the code under test."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection
from pathlib import Path

from maestro.checks import change
from maestro.checks.sources import Sources
from maestro.checks.weakening import sources
from maestro.checks.weakening.comparisons import SNAPSHOT
from maestro.checks.weakening.languages import PYTHON, RUST
from maestro.checks.weakening.sources import Edit, Source
from maestro.core import files, limits
from maestro.core.errors import MstError
from maestro.core.project import Project

_NAMED_AS_A_TEST = re.compile(
    r"(^|/)tests?([._-][^/]*)?$|[._-](tests?|spec)\.\w+$|[a-z]Tests?\.\w+$|\.bats$"
)
_RUNNER_SETTINGS = re.compile(
    r"(^|/)(\.?pytest\.(ini|toml)|(jest|vitest|playwright|karma|ava)\.(config|conf|workspace)\.\w+"
    r"|\.mocharc\.\w+|\.rspec|phpunit\.xml[.\w]*|\.npmrc|nextest\.toml"
    # Python loads these ahead of the test, or in place of its runner.
    r"|(site|user)customize\.py|(pytest|unittest)(\.py|/__(init|main)__\.py))$"
)
_SHARED_SETTINGS = {
    r"pyproject\.toml|setup\.cfg|tox\.ini": r"^\[(?:tool[.:])?pytest\b.*(?:\n(?!\[).*)*",
    r"package\.json": r'"(?:pre|post)?test(?::[^"]*)?"\s*:\s*"(?:\\.|[^"\\])*"',
}
_SETTINGS_BLOCKS = {
    r"package\.json": r'"(?:jest|mocha|ava)"\s*:\s*(?=\{)',
    r"vite\.config\.\w+": r"\btest\s*:\s*(?=\{)",
}
_TEST_MODULE = re.compile(r"#\[cfg\(test\)\]\s*mod +\w+\s*(?=\{)")
_RUST_EXAMPLE = re.compile(r"//[/!] *```.*(?:\n\s*//[/!](?! *```).*)+")
_PYTHON_EXAMPLE = re.compile(r">>> .*(?:\n(?!\s*(?:\"\"\"|'''))[ \t]*\S.*)*")
_PYTHON_TEST = re.compile(
    r"^(?:@.*\n(?:[ \t)].*\n)*)*(?:(?:async )?def test|class Test|class \w+\([\w.]*TestCase\b)"
    r".*(?:\n+[ \t)].*)*",
    re.MULTILINE,
)
_ASSERTS = re.compile(r"\bassert|\.raises\(")
_PROGRAM = re.compile(r"\.(py|[cm]?[jt]sx?|go|rs|rb|php|java|kt|cs|swift|c|cc|cpp|(ba)?sh)$")
_PROSE = re.compile(r"\.(md|rst|adoc)$|(^|/)\.git(ignore|attributes)$")
_CACHE = re.compile(r"(^|/)(\.\w+_cache|\.hypothesis|[^/]+\.egg-info)/|(^|/)\.coverage$|\.pyc$")


def belongs_to_tests(path: str) -> bool:
    """Whether all of a file is there for the tests, going by its name."""
    patterns = (_NAMED_AS_A_TEST, _RUNNER_SETTINGS, SNAPSHOT)
    is_named_so = Source(path, "").is_for_tests or any(p.search(path) for p in patterns)
    return is_named_so and not path.startswith("../")


def holds_tests(project: Project, path: str) -> bool:
    return belongs_to_tests(path) or bool(_inline_tests(Source(path, _read(project.root / path))))


def digest(project: Project, path: str, *, whole: bool = False) -> str | None:
    """The hash of a test's file, or of just the tests in a file of code. None if it is gone."""
    if not (project.root / path).is_file():
        return None
    source = Source(path, _read(project.root / path))
    inline = "" if whole or belongs_to_tests(path) else _inline_tests(source)
    return hash_of(inline or source.text)


def hash_of(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogateescape")).hexdigest()


def edits(project: Project, before: str, after: str, by_products: Collection[str]) -> list[Edit]:
    """What somebody changed between two snapshots, as opposed to what running things left."""
    found = sources.edits(project, change.between(project, before, after))
    return [e for e in found if e.new.path not in by_products and not _CACHE.search(e.new.path)]


def added(project: Project, before: str, after: str) -> list[str]:
    """The files that somebody wrote between two snapshots, documents aside."""
    new = (edit.new for edit in edits(project, before, after, ()) if not edit.old.text)
    return [source.path for source in new if source.text and not _PROSE.search(source.path)]


def alters_a_test(edit: Edit) -> bool:
    """Whether tests that were there are now different. A new file of tests alters none."""
    if belongs_to_tests(edit.old.path):
        return bool(edit.old.tests)
    return _inline_tests(edit.old) not in ("", _inline_tests(edit.new))


def alters_the_harness(edit: Edit) -> bool:
    """Whether fixtures, helpers, snapshots or a runner's settings are now different."""
    if _PROSE.search(edit.new.path) and not SNAPSHOT.search(edit.new.path) and not edit.old.text:
        return False
    if any(belongs_to_tests(side.path) for side in edit):
        return not any(side.tests and side.is_discovered for side in edit)
    return _runner_settings(edit.old) != _runner_settings(edit.new)


def alters_the_code(project: Project, edit: Edit) -> bool:
    """Whether the code under test is now different, in more than comments and blank lines."""
    if belongs_to_tests(edit.new.path):
        return False
    if _PROSE.search(edit.new.path):
        return _is_read_by_a_program(project, edit.new.path)
    if edit.old.path != edit.new.path or edit.old.text == edit.new.text:
        return True  # moved, made executable, or new and empty
    return _code(edit.old) != _code(edit.new)


def _is_read_by_a_program(project: Project, document: str) -> bool:
    """A template or a prompt is code. A string gives its name, or `*.md` in a folder of its own."""
    folder, _, name = document.rpartition("/")
    by_name = rf"""(?<![\w.-]){re.escape(name)}["'`]"""
    by_pattern = rf"""["'`*}}]{re.escape(Path(name).suffix or name)}["'`]"""
    holder = folder.rpartition("/")[2]
    known = Sources(project)
    return any(
        re.search(by_name, text) or (holder and holder in text and re.search(by_pattern, text))
        for text in map(known.text, filter(_PROGRAM.search, known.names))
    )


def _read(path: Path) -> str:
    """Any bytes as text, with the line ends that git may have converted made alike."""
    try:
        data = files.read_bytes(path, limits.SOURCE_BYTES)
    except MstError:
        return f"unreadable, of {path.stat().st_size} bytes" if path.exists() else ""
    return data.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")


def _inline_tests(source: Source) -> str:
    if source.language not in (PYTHON, RUST):
        return ""
    example = _PYTHON_EXAMPLE if source.language is PYTHON else _RUST_EXAMPLE
    blocks = (source.text[start:end] for start, end in _test_spans(source))
    return "\n".join([*blocks, *example.findall(source.text)])


def _test_spans(source: Source) -> list[tuple[int, int]]:
    if source.language is PYTHON:  # `test_connection` may be code, but then it asserts nothing
        return [m.span() for m in _PYTHON_TEST.finditer(source.code) if _ASSERTS.search(m[0])]
    if source.language is not RUST:
        return []
    modules = [(m.start(), source.closing(m.end())) for m in _TEST_MODULE.finditer(source.code)]
    loose = (t for t in source.tests if not any(start <= t.head < end for start, end in modules))
    return sorted([*modules, *((source.text.rfind("#[", 0, t.head), t.end) for t in loose)])


def _runner_settings(source: Source) -> list[str]:
    name, text = source.path.rpartition("/")[2], source.text
    found = []
    for names, pattern in _SHARED_SETTINGS.items():
        if re.fullmatch(names, name):
            found += re.findall(pattern, text, re.MULTILINE)
    for names, pattern in _SETTINGS_BLOCKS.items():
        if re.fullmatch(names, name):
            found += [
                text[m.end() : sources.closing(text, m.end())] for m in re.finditer(pattern, text)
            ]
    return ["".join(setting.split()) for setting in found]


def _code(source: Source) -> list[str]:
    text = source.uncommented
    for start, end in reversed(_test_spans(source)):
        text = text[:start] + text[end:]
    # These look like comments, but the system or the compiler acts on them.
    directives = re.findall(r"\A#!.*|^//go:.*", source.text, re.MULTILINE)
    return [*directives, *(line.rstrip() for line in text.split("\n") if line.strip())]
