"""One rich design run, for the tests and benchmarks that need a run of every workflow."""

from maestro.workflows.design.lenses import labels
from maestro.workflows.design.schemas import JUDGES
from tests.support.host import claude_host
from tests.support.lead import begin, follow, subagents
from tests.support.planted_bug import INVENTED, RANGE_CHECK, ROUNDING, plant
from tests.support.seats import ScriptedSeats, Turn

PROBLEM = "fresh tokens are refused when the servers' clocks disagree"
RECORD = ".gran-maestro/design-options/DOP-001/run.json"
REPORT = ".gran-maestro/design-options/DOP-001/report.md"

SURFACE = {
    "constraints": ["Expired tokens must still be refused"],
    "currentState": "issue_token dates a token, and status_for refuses a negative age.",
    "keyFiles": ["auth.py"],
}
TITLES = {
    "minimal-change": "Drop the age check",
    "root-fix": "Put the expiry time in the token",
    "compat-first": "Tolerate a little skew",
}
LABELS = labels(PROBLEM, TITLES)
DEAL_BREAKER = "Expired tokens are accepted for ever."


def design(lens, title=None, **fields):
    title = title or TITLES[lens]
    return {
        "lens": lens,
        "title": title,
        "summary": f"{title}, so that a token from a faster clock passes.",
        "changes": [{"file": "auth.py", "what": "Change the comparison in status_for."}],
        "pros": ["Fresh tokens pass."],
        "cons": ["The clocks still disagree."],
        "evidence": [RANGE_CHECK],
        "stepBreakdown": ["Add a test with skewed clocks; it fails.", f"{title}; the test passes."],
        **fields,
    }


def verdict(score, *deal_breakers, solves=True, **fields):
    return {
        "score": score,
        "strengths": ["It touches one module."],
        "weaknesses": ["No test covers status_for yet."],
        "dealBreakers": list(deal_breakers),
        "solvesProblem": solves,
        "evidence": [ROUNDING],
        **fields,
    }


def synthesis(recommended="compat-first", **fields):
    return {
        "recommended": recommended,
        "rationale": "It keeps expiry, and no token has to be issued again.",
        "grafts": [{"from": "root-fix", "idea": "Read the clock in one place."}],
        "steps": ["Add a test with skewed clocks; it fails.", "Allow 5 s of skew; it passes."],
        **fields,
    }


def judged(lens, *verdicts):
    """The script for a design's three judges."""
    keys = (f"judge-{LABELS[lens]}-{judge}" for judge in JUDGES)
    return dict(zip(keys, verdicts, strict=True))


def script(*overrides):
    """Every seat's answer. The top total, that of minimal-change, has a deal-breaker."""
    answers = {
        "surface": SURFACE,
        **{f"design-{lens}": design(lens) for lens in TITLES},
        **judged("minimal-change", verdict(5), verdict(4, DEAL_BREAKER), verdict(5)),
        **judged("root-fix", verdict(2), verdict(4), verdict(2)),
        **judged("compat-first", verdict(4), verdict(4), verdict(5)),
        "synthesis": synthesis(),
    }
    for override in overrides:
        answers.update(override)
    return answers


def prepare(ws):
    plant(ws)
    slow = {"design-root-fix": Turn(design("root-fix", evidence=[ROUNDING, INVENTED]), sleep=0.3)}
    ScriptedSeats(ws, script(slow, judged("root-fix", verdict(3), verdict(4), Turn(exit=1))))
    return ["design", PROBLEM, "--constraint", "Nobody may be logged out"]


def lead_calls(ws):
    plant(ws)

    def lead(skill_text):
        step = yield from begin(skill_text, "design", {"problem": PROBLEM, **SURFACE})
        return (yield from follow(step, {"synthesis": synthesis()}))

    with claude_host(ws, subagent=subagents(script())) as host:
        outcome = host.run(f"/mst:design-options {PROBLEM}", lead)
    assert outcome.denials == []
    return len(outcome.calls)
