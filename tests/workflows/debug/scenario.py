"""One rich debug run, for the tests and benchmarks that need a run of every workflow."""

from tests.support.host import claude_host
from tests.support.lead import begin, follow, subagents
from tests.support.planted_bug import (
    INVENTED,
    ISSUE,
    RANGE_CHECK,
    ROUNDING,
    finding,
    merge_all,
    panel,
    plant,
    synthesis,
)
from tests.support.seats import ScriptedSeats, Turn


def prepare(ws):
    plant(ws)
    guess = [{"statement": "Expired tokens are refused too early.", "evidence": [INVENTED]}]
    merged = synthesis("one#1", "two#1", open_questions=["Do the servers' clocks agree?"])
    merged["causes"][0]["dissent"] = [{"seat": "three", "objection": "It blames expiry instead."}]
    early = {"title": "Tokens expire early", "explanation": guess[0]["statement"], "dissent": []}
    merged["causes"].append({**early, "hypotheses": ["three#1"]})
    script = {
        "one": Turn(finding(ROUNDING), sleep=0.1),
        "two": Turn(finding({**RANGE_CHECK, "line": 2}), sleep=0.3),
        "three": Turn(finding(hypotheses=guess), sleep=0.2),
        "synthesis": merged,
    }
    ScriptedSeats(ws, script, panel(one=1, two=1, three=1))
    return ["debug", ISSUE]


def lead_calls(ws):
    plant(ws)

    def lead(skill_text):
        step = yield from begin(skill_text, "debug", {"issue": ISSUE})
        return (yield from follow(step, {"synthesis": merge_all}))

    with claude_host(ws, subagent=subagents({"*": finding(ROUNDING)})) as host:
        return len(host.run(f"/mst:debug {ISSUE}", lead).calls)
