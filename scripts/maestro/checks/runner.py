"""Run the checks of every sub-project, step by step."""

from __future__ import annotations

import threading
from collections.abc import Callable
from pathlib import Path

from maestro.checks.results import StepResult
from maestro.core.config import Config
from maestro.core.project import Project

Progress = Callable[[str, str, float | None, float | None], None]


def run_steps(
    project: Project,
    config: Config,
    log_dir: Path,
    *,
    only: str | None = None,
    coverage: bool = False,
    on_progress: Progress | None = None,
    stop: threading.Event | None = None,
) -> list[StepResult]:
    """Build, type-check, lint and test. Each step that is run has at least one result."""
    raise NotImplementedError
