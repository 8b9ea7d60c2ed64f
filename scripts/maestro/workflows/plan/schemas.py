"""What plan takes in, asks for and stores."""

from __future__ import annotations

from collections.abc import Iterable

from maestro.core import schema as s
from maestro.runs.citations import CHECKED_EVIDENCE, EVIDENCE
from maestro.runs.workflow import record_format

_MOST_POINTS = 4
_MOST_ALTERNATIVES = 3
"""AskUserQuestion takes four questions at once, each with four choices."""

BRIEF = s.record(
    optional={
        "text": s.string("What to plan, in the user's words."),
        "from_debug": s.text("The id of a debug run whose fix is to be planned."),
        "from_design": s.text("The id of a design run whose chosen option is to be planned."),
        "defaults": s.boolean("Ask nothing: take the default of each open point."),
    },
    additionalProperties=False,
)

_POINT = {
    "question": s.text("One question that the user can answer without reading code."),
    "why": s.text("How the plan differs with the answer."),
    "default": s.text("The answer to assume if nobody gives one: the easiest to undo."),
    "alternatives": s.array(
        s.text(), "The other sensible answers.", minItems=1, maxItems=_MOST_ALTERNATIVES
    ),
}
OPEN_POINTS = s.record(
    {
        "open_points": s.array(
            s.record(_POINT), "Weightiest first. Empty if nothing is open.", maxItems=_MOST_POINTS
        )
    }
)


def answers(point_ids: Iterable[str]) -> s.Schema:
    answer = s.nullable(s.string("What the user said. Null if they did not say."))
    return s.record(dict.fromkeys(point_ids, answer))


_STEP = s.record(
    {
        "action": s.text("What to change, concretely enough to act on."),
        "files": s.array(s.text(), "The paths that it touches, from the project root."),
        "check": s.text("How to tell that it worked: what to run or look at, and the result."),
    }
)


def _impact(evidence: s.Schema, file_extras: dict[str, s.Schema]) -> s.Schema:
    cited = s.array(evidence, "The lines as they stand now. Empty for what does not exist yet.")
    file = {
        "file": s.text("Its path from the project root."),
        "change": s.choice(("add", "modify", "delete")),
        "what": s.text("What changes in it."),
        "evidence": cited,
    }

    def affected(name: str) -> s.Schema:
        effect = s.text("What the change means for it, even if that is nothing.")
        return s.record({"name": s.text(name), "effect": effect, "evidence": cited})

    risk = {"risk": s.text("What could break, and for whom."), "mitigation": s.text()}
    return s.record(
        {
            "files": s.array(
                s.record(file, file_extras, additionalProperties=False),
                "Every file that the steps touch.",
            ),
            "callers": s.array(affected("The calling code."), "Whatever uses the changed code."),
            "tests": s.array(affected("The test."), "Those that cover it now, and those to add."),
            "risks": s.array(s.record(risk)),
            "rollback": s.text("How to undo the change, and what cannot be undone."),
        }
    )


PLAN = s.record(
    {
        "title": s.text("The change, in one short line."),
        "goal": s.text("What will be true afterwards that is not true now."),
        "steps": s.array(_STEP, "In the order to do them.", minItems=1),
        "impact": _impact(EVIDENCE, {}),
    }
)

_TEXT = s.nullable(s.string())
_SETTLED_POINT = s.record(
    {
        **_POINT,
        "answer": s.string(),
        "assumed": s.boolean("The answer is the default, which the user has not confirmed."),
    }
)

RECORD = record_format(
    "plan.json",
    {
        "title": s.string(),
        "text": s.string("What the user asked for."),
        "linked_debug": _TEXT,
        "linked_design": _TEXT,
        "design_option": s.nullable(
            s.record(
                {
                    "key": s.string(),
                    "decided": s.boolean("False where it is only the recommended one."),
                }
            )
        ),
        "linked_requests": s.array(s.string(), "The requests made from it, oldest first."),
        "open_points": s.array(_SETTLED_POINT),
        "goal": _TEXT,
        "steps": s.array(_STEP),
        "impact": s.nullable(
            _impact(CHECKED_EVIDENCE, {"note": s.string("How the project contradicts this entry.")})
        ),
    },
)
