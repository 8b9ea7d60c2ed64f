"""How far each cause can be believed. The lead groups; only checked evidence counts."""

from __future__ import annotations

from maestro.core.documents import Json
from maestro.core.text import clip, one_line
from maestro.runs.citations import holds
from maestro.workflows.debug.panel import Panel

_TITLE_CHARS = 100


def weigh(causes: list[Json], panel: Panel) -> list[Json]:
    """The causes with their confidence, in the lead's order but with unverified ones last."""
    weighed = [_weigh(cause, panel) for cause in causes]
    return sorted(weighed, key=lambda cause: cause["confidence"] == "unverified")


def left_over(causes: list[Json], panel: Panel) -> dict[str, Json]:
    """The hypotheses that the lead put under no cause."""
    used = {name for cause in causes for name in cause["hypotheses"]}
    return {name: hypothesis for name, hypothesis in panel.hypotheses.items() if name not in used}


def unmerged(panel: Panel) -> Json:
    """What stands in for a synthesis that failed: each seat's best hypothesis, on its own."""
    causes = []
    for key, seat in panel.findings.items():
        statement = seat.answer["hypotheses"][0]["statement"]
        title = clip(one_line(statement), _TITLE_CHARS)
        causes.append(
            {"title": title, "explanation": statement, "hypotheses": [f"{key}#1"], "dissent": []}
        )
    return {"causes": causes, "fixes": [], "open_questions": []}


def _weigh(cause: Json, panel: Panel) -> Json:
    names = list(dict.fromkeys(cause["hypotheses"]))
    evidence = [
        {**piece, "seat": hypothesis["seat"]}
        for hypothesis in map(panel.hypotheses.__getitem__, names)
        for piece in hypothesis["evidence"]
    ]
    seats = list(dict.fromkeys(piece["seat"] for piece in evidence if holds(piece)))
    vendors = sorted({panel.findings[key].vendor or key for key in seats})
    return {
        "title": one_line(cause["title"]),
        "explanation": cause["explanation"],
        "confidence": ("unverified", "single", "corroborated")[min(len(seats), 2)],
        "hypotheses": names,
        "seats": seats,
        "vendors": vendors,
        "cross_vendor": len(vendors) > 1,
        "evidence": evidence,
        "dissent": cause["dissent"],
    }
