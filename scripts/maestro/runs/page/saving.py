"""Put a page where the user wants it."""

from __future__ import annotations

import os
from pathlib import Path

from maestro.core import files, limits
from maestro.core.errors import MstError
from maestro.runs.run import Run

_SUFFIXES = (".html", ".htm")
_MARK = b'<meta name="generator" content="mst">'


def save(run: Run, page: str, output: Path | None = None) -> Path:
    """Write `page` to the file or folder `output`, or to the run's folder. Returns its path."""
    name = f"{run.id}.html"
    path = Path(os.path.abspath(output)) if output else run.folder / name
    if output:
        path = path / name if os.path.isdir(path) else path
        _require_harmless(path)
    if path.is_relative_to(run.project.root):
        run.project.write(path, page)
    else:
        files.write_atomic(path, page)
    return path


def _require_harmless(path: Path) -> None:
    """A skill may run `show` without asking, so it must not be a way to replace any file."""
    if path.suffix.lower() not in _SUFFIXES:
        raise MstError(f"will not write {path}: the name of a page must end in .html")
    held = files.read_bytes(path, limits.RECORD_BYTES) if os.path.exists(path) else b""
    if held and _MARK not in held[: limits.KIB]:
        raise MstError(f"will not replace {path}: it is not a page that mst wrote")
