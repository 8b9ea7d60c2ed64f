"""Folders that the user names. Unlike those in a config file, they may lie outside the project."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager
from pathlib import Path

from maestro.core import locks
from maestro.core.project import Project


class OutsideFolder(Project):
    """A folder that is in no project. Writes stay inside it, and it gets no state folder."""

    def lock(self, name: str, wait: float = locks.WAIT_SECONDS) -> AbstractContextManager[None]:
        return locks.locked(self.writable(self.root / f".{name}.lock"), wait)


def chosen(project: Project, name: str | Path) -> tuple[Project, Path]:
    """What to write through in the folder `name`, and its full path.

    A name in the project stays the project's to check, so a repository's link cannot lead it out.
    """
    spelled, real = Path(os.path.abspath(name)), Path(os.path.realpath(name))
    if spelled.is_relative_to(project.root):
        return project, spelled
    if project.holds(real):
        return project, real
    other = Project.find(real)
    return (other if other.state_dir.is_dir() else OutsideFolder(real)), real
