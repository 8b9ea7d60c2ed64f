"""Check commands that a change narrows: in package scripts, Makefiles, tox, CI and git hooks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from maestro.checks.weakening.findings import Finding
from maestro.checks.weakening.sources import Edit, Source, closing

_MAKEFILE = re.compile(r"(?i)(^|/)((gnu)?makefile|\.?justfile|[^/]+\.mk)$")
_PIPELINE = re.compile(
    r"(^|/)(\.github/workflows/[^/]+|\.circleci/[^/]+|\.husky/[^/]+|\.githooks/[^/]+|\.ci/[^/]+"
    r"|\.gitlab-ci\.yml|azure-pipelines\.yml|\.travis\.yml|Jenkinsfile|Taskfile\.ya?ml|tox\.ini"
    r"|[^/]*(test|check|lint|verify|\bci)[^/]*\.(sh|bash))$"
)
_STEP_NAME = r"(tests?|check|lint|build|verify|type-?check|check-types|types?|tsc|ci|all)"
_CHECKER = re.compile(
    r"(?<![\w./@-])(?:[\w./]*bin/|\./)?"
    r"(pytest|unittest|tox|nox|mypy|pyright|ruff(?: check| format)?|flake8|pylint"
    r"|tsc|eslint|biome|vitest|jest|mocha|node(?= .*--test\b)|go (?:test|vet|build)|golangci-lint"
    r"|cargo (?:test|nextest|clippy|build|check)|ctest|(?:mvn|gradlew?) (?:test|verify|check)"
    rf"|(?:make|just|(?:npm|pnpm|yarn|bun)(?: run)?) {_STEP_NAME}[\w:-]*)(?=\s|$)"
)
_INSTALLS = re.compile(r"\b(install|add|sync)\b|^\s*(- )?(name|uses|id|key):|^\s*(echo|printf)\b")
_ESCAPE = re.compile(
    r"\|\| *(?:true\b|:(?!\S)|exit 0\b|echo\b[^;&]*$)|; *(?:true|exit 0)\b|^\s*exit 0\b|\bset \+e\b"
    r"|--no-verify\b|\bHUSKY=0|^\.IGNORE\b"
    r"|\b(?:continue-on-error|allow_failure|continueOnError|ignore_errors?|ignore_outcome)"
    r" *[:=] *(?i:true)"
    r"|\bif: *(?:\$\{\{ *)?false\b"
)
_FILTER = re.compile(
    r"-[kmtgu]|-k\S+|-(?:test\.)?(?:run|skip|short)|-vet=off|-A|--(?:deselect|ignore[\w-]*|exclude[\w-]*"
    r"|extend-(?:ignore|exclude)|select|lf|last-failed|co|collect-only|grep|skip|filter|lib|bins?|doc"
    r"|no-run|package|only-?[cC]hanged|changed|shard|test(?:Name|Path)\w+|test-(?:name|skip)-pattern"
    r"|test-only|pass(?:WithNoTests|-with-no-tests)|if-present|update(?:Snapshot)?|snapshot-update"
    r"|exit-zero|issues-exit-code|cap-lints|disable[\w-]*|no-strict[\w-]*|noCheck|new-from-rev"
    r"|dangerously\w+|no-error-on-unmatched-pattern)"
)
_STRICTNESS = re.compile(r"--(?:strict|workspace|all|max-warnings|cov-fail-under)|-D\w*|-race")
_TAKES_A_VALUE = re.compile(
    r"-[ncoprjW]|-(?:timeout|count|coverprofile|tags)|--(?:config|junit-?xml|reporter|cov[\w-]*"
    r"|max-warnings|tb|durations|maxfail|ext|project|output[\w-]*|format|features|target|timeout|color)"
)
_SAYS_NOTHING = ("run", "check", "discover", ".", "./...", "--", "warnings")


class Line(NamedTuple):
    """One line of shell, and the script or target that it belongs to."""

    number: int
    text: str
    unit: str = ""


class _Call(NamedTuple):
    line: Line
    program: str
    filters: frozenset[str]
    targets: frozenset[str]
    demands: frozenset[str]
    is_heeded: bool


def findings(edits: Sequence[Edit]) -> Iterator[Finding]:
    for old, new in edits:
        for line, message in narrowings(_lines(old), _lines(new)):
            yield Finding("command_narrowed", new.path, line, message)


def narrowings(old: Sequence[Line], new: Sequence[Line]) -> Iterator[tuple[int, str]]:
    """Each place where the new commands check less than the old, and how."""
    had = {(line.unit, escape) for line in old for escape in _ESCAPE.findall(line.text)}
    known = {line.unit for line in old}
    reported = set()
    for line in new:
        counts = line.unit in known or re.fullmatch(_STEP_NAME, line.unit)
        if counts and any((line.unit, escape) not in had for escape in _ESCAPE.findall(line.text)):
            reported.add(line.number)
            yield line.number, f"a failure no longer counts: {line.text}"
    before, after = _calls(old), _calls(new)
    for call in before:
        if (found := _what_became_of(call, after, new, known)) and found[0] not in reported:
            reported.add(found[0])
            yield found
    # A step that is newly declared replaces the detected command, which ran everything.
    for call in after:
        is_declared = call.line.unit not in known and re.fullmatch(_STEP_NAME, call.line.unit)
        is_moved = any(_covers(call, earlier) for earlier in before)
        is_narrow = call.filters or not call.is_heeded
        if is_declared and is_narrow and not is_moved and call.line.number not in reported:
            yield call.line.number, f"checks only a part: {call.line.text}"


def _what_became_of(
    call: _Call, after: Sequence[_Call], new: Sequence[Line], known: set[str]
) -> tuple[int, str] | None:
    unit = call.line.unit
    here = [line for line in new if line.unit == unit]
    # A step may be handed to a script or target that this one calls, or that is its new name.
    reach = {unit, *(word for line in here for word in re.findall(r"[\w:.-]+", line.text))}
    if not here:
        reach |= {line.unit for line in new} - known
    heirs = [other for other in after if other.program == call.program and other.line.unit in reach]
    if any(_covers(other, call) for other in heirs):
        return None
    if heirs:
        return heirs[0].line.number, f"`{call.line.text}` became `{heirs[0].line.text}`"
    number = here[0].number if unit and here else call.line.number
    return number, f"{unit or 'it'} no longer runs {call.program}"


def _covers(new: _Call, old: _Call) -> bool:
    """Whether `new` checks at least what `old` did."""
    reaches = not new.targets or (
        bool(old.targets)
        and all(any(f"{t}/".startswith(f"{wide}/") for wide in new.targets) for t in old.targets)
    )
    return (
        new.program == old.program
        and reaches
        and new.filters <= old.filters
        and new.demands >= old.demands
        and new.is_heeded >= old.is_heeded
    )


def _calls(lines: Sequence[Line]) -> list[_Call]:
    calls = []
    for line in lines:
        parts = re.split(r"(&&|\|\||[;|])", line.text)
        for part, then in zip(parts[::2], [*parts[1::2], ""], strict=True):
            is_heeded = not re.match(r"\s*@?-\S", part) and (
                then in ("", "&&") or "pipefail" in line.text
            )
            if call := _call(line, part.strip().lstrip("@-+ "), is_heeded):
                calls.append(call)
    return calls


def _call(line: Line, command: str, is_heeded: bool) -> _Call | None:
    checker = _CHECKER.search(command)
    if _INSTALLS.search(command[: checker.start()] if checker else command):
        return None
    if checker:
        program, rest = (
            re.sub(r"^(npm|pnpm|yarn|bun)( run)?", "npm run", checker[1]),
            command[checker.end() :],
        )
        assigned = re.findall(r"\b(?:PYTEST_ADDOPTS|GOFLAGS|RUSTFLAGS)=['\"]?(\S+)", command)
    elif re.match("test|check", line.unit) and (
        own := re.match(r"(?:\S+ +)?(\S*[./]\w+)(?!\S)", command)
    ):
        if re.match(r"(cd|rm|mkdir|cp|mv|cat|tee|touch|source|export|\.)\s|\w+=", command):
            return None
        program, rest, assigned = own[1].removeprefix("./"), command[own.end() :], []
    else:
        return None
    words = [*assigned, *re.findall(r"""(?:"[^"]*"|'[^']*'|\S)+""", re.split(r"\d?[<>]", rest)[0])]
    filters, targets, demands = set(), set(), set()
    for previous, word, following in zip(["", *words], words, [*words[1:], ""], strict=False):
        flag = word.partition("=")[0]
        if _FILTER.fullmatch(flag) or _FILTER.fullmatch(word):
            filters.add(word if "=" in word or following.startswith("-") else f"{word} {following}")
        elif _STRICTNESS.fullmatch(flag):
            demands.add(word)
        elif not (re.search(r"^-|[$*{]", word) or word in _SAYS_NOTHING or _is_option(previous)):
            targets.add(word.strip("'\"").removeprefix("./").removesuffix("/...").rstrip("/"))
    return _Call(
        line, program, frozenset(filters), frozenset(targets), frozenset(demands), is_heeded
    )


def _is_option(word: str) -> bool:
    return bool(_TAKES_A_VALUE.fullmatch(word) or _FILTER.fullmatch(word))


def _lines(source: Source) -> list[Line]:
    if source.path.rpartition("/")[2] == "package.json":
        lines = _scripts(source)
    elif _MAKEFILE.search(source.path):
        lines = _recipes(source.text)
    else:
        return list(_logical_lines(source.text)) if _PIPELINE.search(source.path) else []
    is_check = re.compile(
        rf"\.IGNORE|.*(?<![a-z]){_STEP_NAME}(?![a-z])|(pre|post)?(test|unit|integration)"
    )
    return [line for line in lines if is_check.match(line.unit) or _CHECKER.search(line.text)]


def _scripts(source: Source) -> Iterator[Line]:
    if block := re.search(r'"scripts"\s*:\s*\{', source.text):
        entry = re.compile(r'"([^"\n]+)"\s*:\s*"((?:\\.|[^"\\])*)"')
        for match in entry.finditer(source.text, block.end(), closing(source.text, block.start())):
            if "no test specified" not in match[2]:
                yield Line(source.line_of(match.start()), match[2].replace('\\"', '"'), match[1])


def _recipes(text: str) -> Iterator[Line]:
    values: dict[str, str] = {"MAKE": "make"}
    lines = list(_logical_lines(text, strip=False))
    for line in lines:
        if assigned := re.match(r"(?:export +)?(\w+) *([:?+]?)= *(.*)", line.text):
            name, how, value = assigned.groups()
            values[name] = f"{values.get(name, '')} {value}" if how == "+" else value
    unit = ""
    for number, written, _ in lines:
        expanded = re.sub(r"\$[({](\w+)[)}]", lambda match: values.get(match[1], match[0]), written)
        if written[0].isspace():
            yield Line(number, expanded.strip(), unit)
        elif rule := re.match(r"([\w./-]+)[^:=]*:(?!=)([^;]*);?(.*)", expanded):
            unit = rule[1]
            if unit == ".IGNORE":
                yield Line(number, unit, "all")
            elif not unit.startswith("."):
                yield from (Line(number, f"make {name}", unit) for name in rule[2].split())
                yield Line(number, rule[3].strip(), unit)


def _logical_lines(text: str, *, strip: bool = True) -> Iterator[Line]:
    number = 1
    for written in re.split(r"(?<!\\)\n", text):
        joined = re.sub(r"(^|\s)#.*", "", written.replace("\\\n", " "))
        if joined.strip():
            yield Line(number, joined.strip() if strip else joined)
        number += written.count("\n") + 1
