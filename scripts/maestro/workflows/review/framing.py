"""Frame a review: its depth, criteria and domain, and what is known there already."""

from __future__ import annotations

from maestro.core.documents import Json
from maestro.runs import templates
from maestro.runs.flow import Flow
from maestro.runs.tasks import Question
from maestro.workflows.review import depths, dispositions, knowledge, material, schemas, tracking
from maestro.workflows.review.depths import DEPTHS, Depth


def frame(flow: Flow) -> Depth:
    """Settle the frame, put it in the record, and tell the user."""
    given = flow.input
    choice = _given(given) if given["complexity"] else _chosen(flow)
    fitting = dispositions.PAPER if choice["complexity"] == depths.PAPER else dispositions.DEFAULT
    disposition = choice.get("disposition", fitting)
    if disposition not in given["sets"]:  # the user named one, and only that was loaded
        (disposition,) = given["sets"]
    domain = _domain(given, choice, disposition)
    flow.fields.update(
        complexity=choice["complexity"],
        reason=choice["reason"],
        disposition=disposition,
        domain=domain,
        learnings=knowledge.applying(given["learnings"], domain, disposition),
        gates=knowledge.applying(given["gates"], domain, disposition),
        carried=tracking.carried(given["earlier"], domain),
    )
    depth = DEPTHS[choice["complexity"]]
    flow.once("framed", lambda: flow.tell("frame", flow.render("frame.md.j2", depth=depth).strip()))
    return depth


def _given(given: Json) -> Json:
    flag = "--full" if given["full"] else "--complexity"
    return {"complexity": given["complexity"], "reason": f"Set with {flag}."}


def _chosen(flow: Flow) -> Json:
    given = flow.input

    def prompt() -> str:
        named = [name for entry in given["learnings"] + given["gates"] for name in entry["domains"]]
        return flow.render(
            "depth.md.j2",
            targets=material.show(flow, material.GLIMPSE_CHARS),
            depths={name: DEPTHS[name] for name in given["complexities"]},
            sets={name: dispositions.gist(text) for name, text in given["sets"].items()},
            domains=sorted({*named, *(r["domain"] for r in given["earlier"] if r["domain"])}),
        )

    schema = schemas.depth(given["complexities"], given["sets"])
    task = flow.settle(Question("depth", "depth", prompt, schema))
    reason = f"The usual depth, since none was chosen ({templates.outcome(task)})."
    return task.answer if task.is_done else {"complexity": depths.USUAL, "reason": reason}


def _domain(given: Json, choice: Json, disposition: str) -> str | None:
    """As named; else that of this target's last review; else the set's name, if it has a field."""
    earlier = [review["domain"] for review in given["earlier"] if review["is_same_target"]]
    field = None if disposition == dispositions.DEFAULT else disposition
    names = (given["domain"], choice.get("domain"), *earlier[-1:], field)
    return next(filter(None, (knowledge.domain_name(name or "") for name in names)), None)
