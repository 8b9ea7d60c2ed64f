"""One sign that a check was weakened."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, Literal, get_args

from maestro.core import schema as s
from maestro.core.documents import Json
from maestro.core.text import clip, one_line

Kind = Literal[
    "test_switched_off",
    "test_removed",
    "assertion_removed",
    "assertion_changed",
    "check_loosened",
    "snapshot_rewritten",
    "suppression",
    "command_narrowed",
    "config_loosened",
    "verifier_config",
    "green_without_a_fix",
]


@dataclass(frozen=True)
class Finding:
    kind: Kind
    file: str
    line: int
    message: str

    SCHEMA: ClassVar[s.Schema] = s.record(
        {
            "kind": s.choice(get_args(Kind)),
            "file": s.string(),
            "line": s.integer("For something removed, the line that it was on.", minimum=1),
            "message": s.string(),
        }
    )

    def to_json(self) -> Json:
        return {**vars(self), "message": clip(one_line(self.message), 200)}
