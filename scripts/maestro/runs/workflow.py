"""What the engine needs to know of a workflow."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from maestro.core import schema as s
from maestro.core.documents import Json
from maestro.core.records import Format
from maestro.runs import state

if TYPE_CHECKING:
    from maestro.runs.flow import Flow
    from maestro.runs.run import Run


@dataclass(frozen=True)
class Ending:
    """How a run ends: its last status, what the user is shown, and what can be done next."""

    status: str
    summary: str
    advice: str = ""
    ok: bool = True


@dataclass(frozen=True)
class Workflow:
    """One kind of run."""

    skill: str
    kind: str
    """The prefix of its ids, in lower case."""
    package: str
    """The package whose `templates` folder holds its prompts and reports."""
    record: Format
    record_file: str
    report_file: str
    steps: int
    play: Callable[[Flow], Ending]
    """From the answers so far to the ending; `Flow.wait` cuts it short until there is one."""
    view: Callable[[Run], Json] | None = None
    """Fields of the record that follow from the tasks, so that they hold after a cancel too."""
    on_cancel: Callable[[Run], None] | None = None
    """Called once a cancel has set the status, to leave an account of what was done."""
    has_open_items: Callable[[Run], bool] | None = None
    """Whether a run that is over still holds work for someone, so that it is not archived."""
    step_commands: tuple[str, ...] = ()
    """Its own commands that take just an id, and that its skill pre-approves as it does `next`."""
    can_retry: bool = True
    """Whether `next --retry` may ask a failed run's unanswered tasks again."""


def record_format(name: str, fields: Mapping[str, s.Schema]) -> Format:
    """The format of a workflow's record: the common fields, its own, and the engine's state."""
    common = {"id": s.text(), "status": s.text()}
    own = {"created_at": s.nullable(s.string()), **fields, "run": state.SCHEMA}
    return Format(name, s.record(common, own))
