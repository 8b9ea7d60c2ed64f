"""`~/.claude/user-profile.json`: how the user likes things explained."""

from __future__ import annotations

import functools
from pathlib import Path

from maestro.core import files, limits, validation
from maestro.core import schema as s
from maestro.core.documents import parse_json
from maestro.core.errors import MstError, warn
from maestro.core.text import as_data, clip, one_line

_WORDS = s.either(s.string(), s.array(s.string()))
SCHEMA = s.record(
    optional={
        "communication_style": _WORDS,
        "role": _WORDS,
        "experience_level": s.either(_WORDS, s.number()),
        "domain_knowledge": _WORDS,
    }
)
_FIELD_CHARS = 300


def guidance() -> str:
    """What the lead should know of the user. Nothing without a profile; absent fields stay so."""
    return _guidance(Path.home() / ".claude" / "user-profile.json")


@functools.cache
def _guidance(path: Path) -> str:
    if not path.exists():
        return ""
    try:
        document = parse_json(files.read_text(path, limits.SETTINGS_BYTES), str(path))
        profile = validation.validated(document, SCHEMA, str(path))
    except MstError as error:
        warn(f"the user profile is ignored: {one_line(str(error))}")
        return ""
    lines = [
        f"{name}: {_words(profile[name])}" for name in SCHEMA["properties"] if profile.get(name)
    ]
    if not lines:
        return ""
    shown = as_data("\n".join(lines), "The user's profile", 5 * _FIELD_CHARS)
    return f"{shown}\nExplain and ask to suit it. Where its lines pull apart, the style wins."


def _words(value: object) -> str:
    return clip(one_line(", ".join(value) if isinstance(value, list) else str(value)), _FIELD_CHARS)
