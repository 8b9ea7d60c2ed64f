"""What the benchmarks share. Each `bench_*.py` has a `measure()` that yields figures."""

from __future__ import annotations

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.workspace import Workspace


@dataclass(frozen=True)
class Figure:
    """One measured figure, with its target and how it was measured."""

    name: str
    measured: str
    target: str
    met: bool
    method: str


@contextmanager
def workspace(*, git: bool = True) -> Iterator[Workspace]:
    """A throwaway project with a throwaway HOME."""
    with tempfile.TemporaryDirectory(prefix="mst-bench-") as folder:
        home = Path(folder, "home")
        home.mkdir()
        space = Workspace(Path(folder, "project"), home)
        if git:
            space.git("init", "--quiet", "--initial-branch=main")
        try:
            yield space
        finally:
            space.end_processes()


def medians(*actions: Callable[[], object], rounds: int = 15) -> list[float]:
    """The median seconds of each action, after one warm-up. They take turns, to share any noise."""
    samples: list[list[float]] = [[] for _ in actions]
    for _ in range(rounds + 1):
        for action, times in zip(actions, samples, strict=True):
            started = time.perf_counter()
            action()
            times.append(time.perf_counter() - started)
    return [statistics.median(times[1:]) for times in samples]
