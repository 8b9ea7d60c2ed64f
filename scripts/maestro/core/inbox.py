"""Input files. Those that the lead wrote under `.gran-maestro/tmp/` are removed once taken."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from maestro.core import files, limits
from maestro.core.documents import parse_json_or_yaml
from maestro.core.root import INBOX_DIR, STATE_DIR


def read_document(name: str) -> Any:
    """The JSON or YAML document in a FILE argument."""
    return parse_json_or_yaml(files.read_argument(name, limits.BRIEF_BYTES), files.describe(name))


def folder_of(name: str) -> Path | None:
    """The inbox that a FILE argument lies in, if it lies in one."""
    folder = Path(os.path.abspath(name)).parent
    is_inbox = Path(os.path.realpath(folder)).parts[-2:] == (STATE_DIR, INBOX_DIR)
    return folder if is_inbox and name != files.STDIN else None


def discard(name: str) -> None:
    """Remove a FILE argument that was taken, if it lies in an inbox. Other files are the user's."""
    if folder_of(name):
        with suppress(OSError):
            os.unlink(name)
