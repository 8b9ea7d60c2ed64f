"""Plans made from a debug report or a design."""

import pytest

from tests.support.planted_bug import SESSION
from tests.support.seats import ScriptedSeats, Turn
from tests.workflows.debug import scenario as debugging
from tests.workflows.design import scenario as designing
from tests.workflows.plan.scenario import POINTS, REPORT, TEXT, plan

PLANNING = {"points": POINTS, "plan": plan()}


def test_a_plan_from_debug_has_its_report_and_is_no_fix_attempt(ws):
    ws.mst(*debugging.prepare(ws))
    ws.write(".gran-maestro/debug/DBG-001/architect-review.md", "One clock should own time.")
    seats = ScriptedSeats(ws, PLANNING)

    run = ws.mst("plan", "--from-debug", "dbg-1", TEXT, "--json").json

    assert run["linked_debug"] == "DBG-001"
    for prompt in (*seats.prompts("points"), *seats.prompts("plan")):
        assert "Tokens are dated in the future" in prompt
        assert "One clock should own time." in prompt
        assert TEXT in prompt
    link = ws.read(REPORT).split("](")[1].split(")")[0]
    assert ((ws.root / REPORT).parent / link).read_text(encoding="utf-8").startswith("# DBG-001")
    debug = ws.read_json(SESSION)
    assert (debug["run"]["children"], debug["fix_attempts"]["total_attempts"]) == (["PLN-001"], 0)


def test_a_plan_from_design_takes_the_decision_or_else_the_recommendation(ws):
    seats = ScriptedSeats(ws, designing.script(PLANNING))
    ws.mst("design", designing.PROBLEM)

    recommended = ws.mst("plan", "--from-design", "DOP-001", "--json").json
    ws.mst("decide", "DOP-001", "minimal-change", "--reason", "It ships today", "--no-save")
    decided = ws.mst("plan", "DOP-001", "--json").json

    assert recommended["design_option"] == {"key": "compat-first", "decided": False}
    for text in (recommended["step"]["text"], ws.read(REPORT)):
        assert "No decision is recorded in DOP-001, so this plans its recommended option" in text
    assert decided["design_option"] == {"key": "minimal-change", "decided": True}
    first, second = seats.prompts("plan")
    assert "Idea to graft: Read the clock in one place." in first
    assert "Constraint: Expired tokens must still be refused" in first
    assert designing.DEAL_BREAKER in second
    assert "It ships today" in second
    assert "Allow 5 s of skew" not in second


def test_a_design_with_no_recommendation_needs_a_decision_first(ws):
    ScriptedSeats(ws, designing.script({"synthesis": Turn(exit=1)}))
    ws.mst("design", designing.PROBLEM)

    assert "decide DOP-001 KEY" in ws.mst("plan", "--from-design", "DOP-001", code=2).err


@pytest.mark.parametrize(
    ("args", "error"),
    [
        ([" "], "there is nothing to plan"),
        (["--from-debug", "DBG-009"], "there is no run DBG-009"),
        (["--from-design", "DBG-001"], "is not the id of a run such as DOP-001"),
        (["--from-debug", "DBG-001", "--from-design", "DOP-001"], "not both"),
    ],
)
def test_without_a_source_nothing_is_made(ws, args, error):
    assert error in ws.mst("plan", *args, code=2).err
    assert not (ws.root / ".gran-maestro").exists()


def test_a_missing_debug_report_is_a_warning_when_there_is_text_to_go_by(ws):
    result = ws.mst("plan", "--lead", "--from-debug", "DBG-009", TEXT, "--json")

    assert "--from-debug is ignored" in result.err
    assert result.json["linked_debug"] is None
