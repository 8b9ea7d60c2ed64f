"""Wait for files that other programs are writing."""

from __future__ import annotations

import os
import re
import stat
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from maestro.core import files
from maestro.core.errors import MstError

SETTLE_SECONDS = 0.1
READY, FAILED, WAITING = STATUSES = ("ready", "failed", "waiting")

_POLL_SECONDS = 0.01
_TAIL_BYTES = 256
# Output that lacks a last newline leaves `echo EXIT_CODE:$?` in the middle of a line.
_EXIT_LINE = re.compile(r"EXIT_CODE:[ \t]*(-?[0-9]+)\s*\Z")


@dataclass
class Watched:
    """One file, as it was when last looked at."""

    path: Path
    status: str = WAITING
    exit_code: int | None = None
    version: tuple[int, int] | None = None
    unchanged_since: float = 0.0


def wait(
    names: Sequence[str],
    *,
    timeout: float,
    settle: float,
    for_exit_code: bool,
    on_finish: Callable[[Watched, int, int], None],
) -> list[Watched]:
    """Wait until all the files are finished at one moment, or `timeout` passes.

    `on_finish` gets each file the first time that it is, with its rank and the number of files.
    Even with no time to wait, files are watched for `settle` seconds: one look shows no growth.
    """
    watched = [Watched(Path(name)) for name in dict.fromkeys(map(os.path.abspath, names))]
    announced: set[Path] = set()
    started = now = time.monotonic()
    while True:
        for file in watched:
            _look(file, now, settle, for_exit_code)
            if file.status != WAITING and file.path not in announced:
                announced.add(file.path)
                on_finish(file, len(announced), len(watched))
        if all(file.status != WAITING for file in watched) or now - started >= max(timeout, settle):
            return watched
        time.sleep(_POLL_SECONDS)
        now = time.monotonic()


def _look(file: Watched, now: float, settle: float, for_exit_code: bool) -> None:
    version = _version(file.path)
    if version != file.version:
        file.status, file.exit_code = WAITING, None
        file.version, file.unchanged_since = version, now
    if file.status != WAITING or version is None or now - file.unchanged_since < settle:
        return
    if not for_exit_code:
        file.status = READY
    # Windows PowerShell appends UTF-16, and a tail has no mark to tell that by.
    elif line := _EXIT_LINE.search(files.read_tail(file.path, _TAIL_BYTES).replace("\0", "")):
        file.exit_code = int(line[1])
        file.status = FAILED if file.exit_code else READY


def _version(path: Path) -> tuple[int, int] | None:
    """What any write to a file changes; None while it is missing or empty."""
    try:
        details = path.stat()
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(details.st_mode):
        raise MstError(f"cannot wait for {path}: it is not a file")
    return (details.st_size, details.st_mtime_ns) if details.st_size else None
