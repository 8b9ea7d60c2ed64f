"""A seat's finding as it is shown, with its prose held to the limit."""

from __future__ import annotations

from maestro.core.documents import Json
from maestro.core.text import clip
from maestro.runs.flow import Flow
from maestro.runs.state import TaskState

_PROSE = ("symptom", "experiment", "result", "proposed_fix")


def write(flow: Flow, seat: TaskState) -> None:
    """Write `finding-KEY.md`, once."""

    def render() -> str:
        finding = shortened(seat.answer, flow.input["char_limit"])
        text = flow.render("finding.md.j2", seat=seat, finding=finding)
        return flow.write(f"finding-{seat.key}.md", text)

    flow.once(f"finding {seat.key}", render)


def shortened(finding: Json, limit: int) -> Json:
    """The finding with its longest passages cut until its prose fits. Evidence is never cut."""
    passages = [
        *(finding[name] for name in _PROSE),
        *(hypothesis["statement"] for hypothesis in finding["hypotheses"]),
        *finding["open_questions"],
    ]
    most = _fair_share([len(passage) for passage in passages], limit)
    return {
        **{name: clip(finding[name], most) for name in _PROSE},
        "hypotheses": [
            {**h, "statement": clip(h["statement"], most)} for h in finding["hypotheses"]
        ],
        "open_questions": [clip(question, most) for question in finding["open_questions"]],
    }


def _fair_share(lengths: list[int], limit: int) -> int:
    """The greatest length at which all passages together fit in `limit`."""
    left = limit
    for position, length in enumerate(sorted(lengths)):
        share = left // (len(lengths) - position)
        if length > share:
            return share
        left -= length
    return limit
