"""Apply the tools' own safe fixes, to the changed files only."""

from __future__ import annotations

from pathlib import Path

from maestro.core.config import Config
from maestro.core.project import Project


def apply_safe_fixes(
    project: Project, config: Config, changed_files: list[str], log_dir: Path
) -> None:
    """Let each configured linter and formatter mend `changed_files`."""
    raise NotImplementedError
