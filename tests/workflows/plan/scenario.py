"""One rich plan, for the tests and benchmarks that need a run of every workflow."""

from tests.support.host import claude_host
from tests.support.lead import begin, follow
from tests.support.planted_bug import RANGE_CHECK, ROUNDING, plant
from tests.support.seats import ScriptedSeats

TEXT = "stop dating tokens in the future"
RECORD = ".gran-maestro/plans/PLN-001/plan.json"
REPORT = ".gran-maestro/plans/PLN-001/plan.md"

POINTS = {
    "open_points": [
        {
            "question": "Should tokens that are already issued stay valid?",
            "why": "Refusing them logs everyone out.",
            "default": "They stay valid",
            "alternatives": ["Refuse them"],
        },
        {
            "question": "Should a little clock skew be tolerated?",
            "why": "It adds a step, and loosens the check.",
            "default": "No tolerance",
            "alternatives": ["Tolerate five seconds"],
        },
    ]
}


def plan(**impact):
    test_file = "tests/test_auth.py"
    return {
        "title": "Round the issue time down",
        "goal": "A token is accepted from the moment that it is issued.",
        "steps": [
            {
                "action": "Add a test that uses a token issued at 10.6 s at once.",
                "files": [test_file],
                "check": "`pytest tests/test_auth.py` fails with 401.",
            },
            {
                "action": "Use int() instead of round().",
                "files": ["auth.py"],
                "check": "The new test passes.",
            },
        ],
        "impact": {
            "files": [
                {"file": "auth.py", "change": "modify", "what": "int()", "evidence": [ROUNDING]},
                {"file": test_file, "change": "add", "what": "The new test.", "evidence": []},
            ],
            "callers": [
                {
                    "name": "status_for",
                    "effect": "It no longer sees a negative age.",
                    "evidence": [{**RANGE_CHECK, "line": 2}],
                }
            ],
            "tests": [{"name": "test_fresh_token", "effect": "New.", "evidence": []}],
            "risks": [{"risk": "Tokens expire up to 1 s sooner.", "mitigation": "None needed."}],
            "rollback": "Revert the commit; no data changes.",
            **impact,
        },
    }


def prepare(ws):
    plant(ws)
    ScriptedSeats(ws, {"points": POINTS, "plan": plan()})
    return ["plan", TEXT]


def lead_calls(ws):
    plant(ws)

    def lead(skill_text):
        step = yield from begin(skill_text, "plan", {"text": TEXT})
        answers = {"points": POINTS, "answers": {"q1": "Refuse them", "q2": None}, "plan": plan()}
        return (yield from follow(step, answers))

    with claude_host(ws) as host:
        outcome = host.run(f"/mst:plan {TEXT}", lead)
    assert outcome.denials == []
    return len(outcome.calls)
