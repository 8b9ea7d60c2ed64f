"""Whether reviews are teaching anything: the share of preventable findings should fall."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Sequence

from maestro.core import schema as s
from maestro.core.documents import Json
from maestro.runs.engine import Engine
from maestro.workflows.review import findings, tracking
from maestro.workflows.review.depths import DEPTHS
from maestro.workflows.review.table import CRITICAL, STATUSES

FEWEST_REVIEWS = 3
TREND_REVIEWS = 10

_LEVEL_SLOPE = 0.005
"""A change of less than half a point for each review is no change."""
_KINDS = ("possibilities", "risks", "tensions")
_RATIO = s.nullable(s.number("Preventable findings, of those whose origin was judged."))
_TOTALS = ("reviews", *_KINDS, CRITICAL, *STATUSES)

SCHEMA = s.record(
    {
        "reviews": s.array(
            s.record({"id": s.text(), "complexity": s.text(), "preventable_ratio": _RATIO}),
            "Oldest first.",
        ),
        "trend": s.nullable(
            s.choice(
                ("falling", "flat", "rising"),
                f"Of the latest {TREND_REVIEWS} ratios; null with fewer than {FEWEST_REVIEWS}.",
            )
        ),
        "depths": s.mapping(
            s.record({**{name: s.integer() for name in _TOTALS}, "preventable_ratio": _RATIO}),
            f"Totals for each depth that was used; empty before {FEWEST_REVIEWS} reviews.",
        ),
    }
)


def measure(engine: Engine) -> Json:
    listed = []
    totals: dict[str, Counter[str]] = {name: Counter() for name in DEPTHS}
    for run, items in tracking.reviews(engine):
        if "counts" in run.fields and run.fields.get("complexity") in totals:
            listed.append(
                {name: run.fields.get(name) for name in ("id", "complexity", "preventable_ratio")}
            )
            total = totals[run.fields["complexity"]]
            total.update(run.fields["counts"], reviews=1)
            total.update(item[column] for item in items for column in ("priority", "status"))
    ratios = [r["preventable_ratio"] for r in listed if r["preventable_ratio"] is not None]
    depths = {name: _results(total) for name, total in totals.items() if total}
    return {
        "reviews": listed,
        "trend": trend(ratios[-TREND_REVIEWS:]),
        "depths": depths if len(listed) >= FEWEST_REVIEWS else {},
    }


def trend(ratios: Sequence[float]) -> str | None:
    """The direction of the line that fits the ratios best."""
    if len(ratios) < FEWEST_REVIEWS:
        return None
    slope = statistics.linear_regression(range(len(ratios)), ratios).slope
    return "flat" if abs(slope) < _LEVEL_SLOPE else "falling" if slope < 0 else "rising"


def _results(total: Counter[str]) -> Json:
    ratio = findings.ratio(total[findings.PREVENTABLE], total[findings.EMERGENT])
    return {**{name: total[name] for name in _TOTALS}, "preventable_ratio": ratio}
