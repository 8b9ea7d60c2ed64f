"""Find the sub-projects of a repository, and what each step runs in them."""

from __future__ import annotations

import fnmatch
import functools
import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path

from maestro.checks.results import Step
from maestro.checks.sources import Sources, is_within, lineage, parent_of
from maestro.checks.toolchains import TOOLCHAINS, declared
from maestro.checks.toolchains.base import Skip, Unit
from maestro.checks.toolchains.declared import Planned
from maestro.core.config import Config

_NOT_OURS = frozenset(
    {
        *("vendor", "vendored", "_vendor", "third_party", "third-party", "bower_components"),
        *("fixture", "fixtures", "__fixtures__", "testdata", "test-data", "test_data", "fuzz"),
        *("example", "examples", "_examples", "sample", "samples", "template", "templates"),
        *("venv", "dist", "target"),
    }
)
_TEST_FOLDERS = frozenset({"test", "tests", "__tests__", "spec"})


class Layout:
    """The sub-projects and Makefiles of one repository."""

    def __init__(self, sources: Sources, config: Config, scratch: Path) -> None:
        self._sources = sources
        self._config = config
        self._scratch = scratch
        self._excluded: set[str] = set()
        self._patterns = [_tidy(pattern) for pattern in config["verify.exclude"]]
        is_checked = functools.cache(self._is_checked)
        self._names = [name for name in sources.names if is_checked(parent_of(name))]
        self.units = list(self._find_units())

    def plan(self, step: Step, coverage: bool) -> list[Planned]:
        """What `step` runs: the config's command, else Makefile targets and what is detected."""
        commands = declared.Commands(self._sources, self._scratch, self.units, step, coverage)
        setting = self._config["verify.commands"].get(step)
        if setting is False:
            skip = Skip("", "not_configured", f"verify.commands.{step} is false")
            return [Planned(declared.CONFIG, ".", skip)]
        if setting is not None:
            return [commands.from_config(setting)]
        planned, remaining = commands.from_makefiles()
        for unit in remaining:
            checks = unit.toolchain.checks(unit, step, coverage)
            planned += [Planned(unit.toolchain.NAME, unit.folder, check) for check in checks]
        return planned

    def _find_units(self) -> Iterator[Unit]:
        for toolchain in TOOLCHAINS:
            folders = sorted(set(toolchain.find(self._sources, self._names)))
            for folder in folders:
                if _is_test_data(folder, folders):
                    continue
                others = [
                    other
                    for other in sorted({*folders, *self._excluded})
                    if other != folder and is_within(other, folder)
                ]
                yield Unit(toolchain, self._sources, folder, self._scratch, others)

    def _is_checked(self, folder: str) -> bool:
        for above in reversed(list(lineage(folder))):
            if any(_matches(above, pattern) for pattern in self._patterns):
                self._excluded.add(above)
                return False
            name = posixpath.basename(above)
            if above != "." and (name.lower() in _NOT_OURS or name.startswith((".", "{{"))):
                return False
        return True


def _is_test_data(folder: str, folders: Sequence[str]) -> bool:
    """A project inside the tests of another is that one's input."""
    above = list(lineage(folder))[1:]
    return bool(_TEST_FOLDERS.intersection(map(posixpath.basename, above))) and any(
        other in above for other in folders
    )


def _matches(folder: str, pattern: str) -> bool:
    if folder == ".":
        return pattern == "."
    return any(fnmatch.fnmatchcase(folder, form) for form in (pattern, pattern.removeprefix("**/")))


def _tidy(pattern: str) -> str:
    """`./legacy/`, `legacy\\` and `legacy/**` all mean the folder `legacy`."""
    return posixpath.normpath(pattern.replace("\\", "/").strip().lstrip("/").removesuffix("/**"))
