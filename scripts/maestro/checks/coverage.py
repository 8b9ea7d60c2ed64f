"""Sum up what the tests covered, in all and of the change."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from maestro.checks.readers import lcov
from maestro.checks.results import FileCoverage, StepResult
from maestro.checks.sources import Sources, is_within
from maestro.checks.toolchains import TOOLCHAINS
from maestro.core import schema as s
from maestro.core.documents import Json
from maestro.core.project import Project


@dataclass(frozen=True)
class Gap:
    """A source file with lines that no test ran."""

    file: str
    percent: float
    changed_lines: tuple[int, ...]
    functions: tuple[str, ...]

    SCHEMA: ClassVar[s.Schema] = s.record(
        {
            "file": s.string(),
            "percent": s.number("Of its lines, those that ran."),
            "changed_lines": s.array(s.integer(), "The changed lines that did not run."),
            "functions": s.array(s.string(), "The functions that no test entered."),
        }
    )

    def to_json(self) -> Json:
        lists = {"changed_lines": list(self.changed_lines), "functions": list(self.functions)}
        return {**vars(self), **lists}


@dataclass(frozen=True)
class Coverage:
    """Line coverage without the test files. A percentage of no lines is None."""

    lines: int = 0
    covered_lines: int = 0
    changed_lines: int = 0
    covered_changed_lines: int = 0
    uncovered: tuple[Gap, ...] = ()
    unmeasured: tuple[str, ...] = ()

    SCHEMA: ClassVar[s.Schema] = s.record(
        {
            "percent": s.nullable(s.number("Of all executable lines, those that ran.")),
            "lines": s.integer(),
            "covered_lines": s.integer(),
            "changed_percent": s.nullable(s.number("The same for the changed lines.")),
            "changed_lines": s.integer(),
            "covered_changed_lines": s.integer(),
            "uncovered": s.array(Gap.SCHEMA, "Changed files first, then the least covered."),
            "unmeasured": s.array(s.string(), "Each test step without coverage, and why."),
        }
    )

    @property
    def percent(self) -> float | None:
        return _percent(self.covered_lines, self.lines)

    @property
    def changed_percent(self) -> float | None:
        return _percent(self.covered_changed_lines, self.changed_lines)

    def to_json(self) -> Json:
        return {
            **{key: getattr(self, key) for key in self.SCHEMA["properties"]},
            "uncovered": [gap.to_json() for gap in self.uncovered],
            "unmeasured": list(self.unmeasured),
        }


def summarise(
    project: Project, steps: Sequence[StepResult], changed_lines: Mapping[str, Collection[int]]
) -> Coverage:
    """The coverage that the test steps measured."""
    tests = [step for step in steps if step.step == "test"]
    measured = lcov.merge(entry for step in tests for entry in (step.coverage or {}).items())
    unmeasured = [step for step in tests if step.coverage is None]
    if measured:
        unmeasured = [step for step in unmeasured if step.outcome != "not_configured"]
        absent = [name for name in changed_lines if name not in measured]
        measured |= _never_loaded(Sources(project), absent, unmeasured)
    files = {name: file for name, file in measured.items() if file.hits and not _is_test(name)}
    changed = {name: set(changed_lines.get(name, ())) & set(files[name].hits) for name in files}
    gaps = [_gap(name, file, changed[name]) for name, file in files.items()]
    changed_count = sum(map(len, changed.values()))
    return Coverage(
        lines=sum(len(file.hits) for file in files.values()),
        covered_lines=sum(map(_covered, files.values())),
        changed_lines=changed_count,
        covered_changed_lines=changed_count - sum(len(gap.changed_lines) for gap in gaps),
        uncovered=tuple(
            sorted(
                (gap for gap in gaps if gap.percent < 100 or gap.functions),
                key=lambda gap: (not gap.changed_lines, gap.percent, gap.file),
            )
        ),
        unmeasured=tuple(
            f"{step.name}: {step.coverage_reason or step.reason}" for step in unmeasured
        )
        or (("the reports cover test files only",) if measured and not files else ()),
    )


def _never_loaded(
    sources: Sources, names: Sequence[str], unmeasured: Sequence[StepResult]
) -> dict[str, FileCoverage]:
    """Reports leave out a file that no test imports, which must not make it cost nothing."""
    return {
        name: FileCoverage(dict.fromkeys(toolchain.code_lines(sources.text(name)), 0))
        for toolchain in TOOLCHAINS
        for name in names
        if name.endswith(toolchain.SUFFIXES)
        and not any(
            step.toolchain == toolchain.NAME
            and step.outcome != "checked_nothing"
            and is_within(name, step.folder)
            for step in unmeasured
        )
    }


def _is_test(name: str) -> bool:
    return any(
        name.endswith(tools.SUFFIXES) and tools.TEST_FILES.search(name) for tools in TOOLCHAINS
    )


def _covered(file: FileCoverage) -> int:
    return sum(count > 0 for count in file.hits.values())


def _gap(name: str, file: FileCoverage, changed: Collection[int]) -> Gap:
    return Gap(
        name,
        _percent(_covered(file), len(file.hits)) or 0.0,
        tuple(sorted(line for line in changed if not file.hits[line])),
        tuple(
            function.name
            for function in file.functions
            if not (function.covered or function.name.startswith("(anonymous"))
        ),
    )


def _percent(part: int, whole: int) -> float | None:
    # Rounding down keeps 79.99 under a target of 80.
    return 1000 * part // whole / 10 if whole else None
