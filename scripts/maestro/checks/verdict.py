"""The verdict record, and the rules that give PASS, WARN or FAIL."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from maestro.checks import gate, repairs
from maestro.checks.coverage_totals import Coverage
from maestro.checks.ledger import CHECKOUT, FAIL, PASS, REASON, SECURITY_FINDING, VERDICTS, WARN
from maestro.checks.results import CATEGORIES, STEPS, TEST_OUTCOMES, Diagnostic, StepResult, label
from maestro.checks.weakening.findings import Finding
from maestro.core import schema as s
from maestro.core import snapshots
from maestro.core.documents import Json
from maestro.core.records import Format
from maestro.core.text import clip, plural

_NAMES_CHARS = 200

DIAGNOSTIC = s.record(
    {
        **Diagnostic.SCHEMA["properties"],
        "step": s.nullable(s.choice(STEPS)),
        "in_change": s.boolean("Whether its line is new or edited."),
        "known": s.boolean("Whether it was there before the change. Never repair it."),
        "accepted": s.boolean("Whether the user has accepted it."),
        "kind": s.nullable(s.choice(repairs.KINDS, "Which of the nine fixable kinds it is.")),
        "proposed_only": s.boolean("Whether a fix of that kind is only ever proposed."),
    }
)
_COUNTS = {"total": s.integer(), "fixable": s.integer("Those that the tools fix themselves.")}

SCHEMA = s.record(
    {
        "id": s.nullable(s.string("The run that this belongs to.")),
        "verdict": s.choice(VERDICTS),
        "reasons": s.array(REASON, "Why it is not PASS, the gravest first."),
        "tree": s.string("The snapshot that was checked."),
        "base": s.string("The snapshot that the change is measured from."),
        "branch": s.nullable(s.string()),
        "only": s.nullable(s.choice(STEPS, "The one step that was run. The gate ignores this.")),
        "created_at": s.string(),
        "seconds": s.number(),
        "record": s.string("This file."),
        "checkout": CHECKOUT,
        "settings": s.record(description="The `verify` section of the configuration."),
        "changed_files": s.array(
            s.record({"file": s.string(), "status": s.choice(snapshots.STATUSES)})
        ),
        "changed_while_checking": s.array(s.string(), "If any, the gate stays closed."),
        "steps": s.array(
            s.record(
                {
                    **StepResult.SCHEMA["properties"],
                    "accepted": s.boolean("Whether it failed only with what the user accepted."),
                }
            )
        ),
        "tests": s.record({outcome: s.integer() for outcome in TEST_OUTCOMES}),
        "lost_tests": s.array(
            s.record(
                {
                    "test": s.string(),
                    "file": s.nullable(s.string()),
                    "state": s.choice(("gone", "skipped")),
                    "accepted": s.boolean(),
                }
            ),
            "Tests that failed earlier on this branch, and no longer run.",
        ),
        "diagnostics": s.array(DIAGNOSTIC, "The first of them; `extract` counts all."),
        "extract": s.record(
            {
                **_COUNTS,
                "fixable_percent": s.nullable(s.number()),
                "categories": s.record({name: s.record(_COUNTS) for name in CATEGORIES}),
            }
        ),
        "weakening": s.array(
            s.record({**Finding.SCHEMA["properties"], "during_repair": s.boolean()})
        ),
        "security": s.array(SECURITY_FINDING),
        "coverage": s.nullable(s.record({**Coverage.SCHEMA["properties"], "target": s.number()})),
        "fixes": s.array(s.string(), "The files that the tools' own fixes changed."),
    }
)
FORMAT = Format("verdict.json", SCHEMA)


def judge(record: Json) -> Json:
    """The record with the verdict and reasons that its evidence gives."""
    rules = (
        _steps,
        _findings,
        _nothing_ran,
        _lost_tests,
        _weakening,
        _security,
        _coverage,
        _unsteady,
    )
    reasons = [reason for rule in rules for reason in rule(record)]
    reasons.sort(key=lambda reason: reason["level"] != FAIL)
    return {**record, "verdict": reasons[0]["level"] if reasons else PASS, "reasons": reasons}


def extract(diagnostics: Sequence[Json], earlier: Json | None = None) -> Json:
    """The findings of each category, and how many the tools can fix, added to an earlier count."""
    categories = {
        name: dict(earlier["categories"][name]) if earlier else {"total": 0, "fixable": 0}
        for name in CATEGORIES
    }
    for found in diagnostics:
        categories[found["category"]]["total"] += 1
        categories[found["category"]]["fixable"] += found["fixable"]
    total, fixable = (sum(counts[key] for counts in categories.values()) for key in _COUNTS)
    percent = round(100 * fixable / total, 1) if total else None
    return {
        "total": total,
        "fixable": fixable,
        "fixable_percent": percent,
        "categories": categories,
    }


def step_name(step: Json) -> str:
    """Such as `lint (ruff)`."""
    if not step["tool"] and step["folder"] == ".":
        return str(step["step"])
    return label(step["step"], step["tool"] or step["toolchain"], step["folder"])


def _steps(record: Json) -> Iterator[Json]:
    for step in record["steps"]:
        kind, outcome, name = step["step"], step["outcome"], step_name(step)
        why = f": {step['reason']}" if step["reason"] else ""
        if outcome == "could_not_run":
            level = FAIL if kind in ("build", "test") else WARN
            yield _reason(level, "could_not_run", f"{name} could not run{why}")
        elif outcome == "checked_nothing":
            code, what = (
                ("no_tests", "no test ran") if kind == "test" else (outcome, "checked nothing")
            )
            yield _reason(WARN, code, f"{name}: {what}{why}")
        elif outcome == "failed" and step["accepted"]:
            yield _reason(WARN, "accepted", f"{name} has only failures that you accepted")
            if kind == "test" and not any(step["tests"].values()):
                yield _reason(WARN, "no_tests", f"{name}: no test ran")
        elif outcome == "failed" and kind != "lint":
            yield _reason(FAIL, f"{kind}_failed", f"{name} failed{why}")


def _findings(record: Json) -> Iterator[Json]:
    """What fails no step, and yet is a reason not to trust a green run."""
    doubts = (d for d in record["diagnostics"] if (d["step"], d["severity"]) == ("test", "warning"))
    if messages := [d["message"] for d in doubts]:
        yield _reason(WARN, "tests_in_doubt", clip("; ".join(messages), _NAMES_CHARS))
    linted = [step for step in record["steps"] if step["step"] == "lint"]
    findings = [found for found in record["diagnostics"] if found["step"] == "lint"]
    if findings or any(step["outcome"] == "failed" for step in linted):
        is_cut = len(record["diagnostics"]) < record["extract"]["total"]
        amount = "findings" if is_cut else plural(len(findings), "finding")
        names = ", ".join(dict.fromkeys(found["file"] for found in findings if found["file"]))
        place = f", in {clip(names, _NAMES_CHARS // 2)}" if names else ""
        yield _reason(WARN, "lint_findings", f"lint has {amount}{place}")


def _nothing_ran(record: Json) -> Iterator[Json]:
    wanted = record["only"] or "test"
    if all(s["outcome"] == "not_configured" for s in record["steps"] if s["step"] == wanted):
        code, what = ("no_tests", "no test") if wanted == "test" else ("checked_nothing", "nothing")
        yield _reason(WARN, code, f"{what} ran: no {wanted} command was found or configured")


def _lost_tests(record: Json) -> Iterator[Json]:
    for accepted, level, code in ((False, FAIL, "test_lost"), (True, WARN, "accepted")):
        if lost := [test for test in record["lost_tests"] if test["accepted"] == accepted]:
            names = clip(", ".join(f"{t['test']} ({t['state']})" for t in lost), _NAMES_CHARS)
            consent = ", as you accepted" if accepted else ""
            yield _reason(level, code, f"failed earlier and no longer run{consent}: {names}")


def _weakening(record: Json) -> Iterator[Json]:
    for during_repair, level, code, what in (
        (True, FAIL, "weakened_in_repair", "checks were weakened during repair"),
        (False, WARN, "weakened", "the change weakens checks"),
    ):
        if count := sum(found["during_repair"] == during_repair for found in record["weakening"]):
            yield _reason(level, code, f"{what}, in {plural(count, 'place')}")


def _security(record: Json) -> Iterator[Json]:
    for finding in record["security"]:
        if level := {"critical": FAIL, "high": WARN}.get(finding["severity"]):
            yield gate.security_reason(finding, level)


def _coverage(record: Json) -> Iterator[Json]:
    if (coverage := record["coverage"]) is None:
        return
    percent, target = coverage["percent"], coverage["target"]
    if percent is not None and percent < target:
        yield _reason(
            WARN, "low_coverage", f"coverage is {percent:g}%, under the target of {target:g}%"
        )
    if percent is None or coverage["unmeasured"]:
        why = "; ".join(coverage["unmeasured"]) or "no test step reported any"
        yield _reason(WARN, "coverage_unmeasured", f"coverage was not measured: {why}")


def _unsteady(record: Json) -> Iterator[Json]:
    if files := record["changed_while_checking"]:
        yield _reason(
            WARN,
            "changed_while_checking",
            f"files changed while the checks ran ({clip(', '.join(files), _NAMES_CHARS)}), so the "
            "gate stays closed; ignore them in git if a check writes them, and verify again",
        )


def _reason(level: str, code: str, message: str) -> Json:
    return {"level": level, "code": code, "message": message}
