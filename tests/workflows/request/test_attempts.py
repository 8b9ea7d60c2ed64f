"""Requests as the attempts of a debug run."""

import pytest

from tests.support.planted_bug import ISSUE, ROUNDING
from tests.support.seats import Turn
from tests.support.workspace import wait_until
from tests.workflows.request import scenario
from tests.workflows.request.scenario import change, red

SESSION = ".gran-maestro/debug/DBG-001/session.json"
REVIEW = {
    "diagnosis": "Two clocks of different precision are compared.",
    "evidence": [ROUNDING],
    "why_attempts_failed": ["REQ-001 still rounded."],
    "wrong_assumptions": [],
    "proposal": "Keep one kind of time.",
    "steps": ["Store the float."],
    "risks": [],
}


@pytest.fixture
def seats(ws):
    seats = scenario.set_up(ws, **{"architect-*": REVIEW})
    ws.mst("debug", ISSUE)
    return seats


def test_three_failures_call_the_architect_once_with_what_each_tried(ws, seats):
    ws.mst("request", "--from-debug", "DBG-001")
    red(ws)
    change(ws, "round(issued + 1)")
    ws.mst("prove", "REQ-001", code=1)
    change(ws, "round(issued)")
    ws.mst("request", "REQ-001", "--give-up", "--note", "Later is no better.", code=1)

    ws.mst("request", "--from-debug", "DBG-001")
    change(ws, "round(issued + 2)")
    ws.mst("cancel", "REQ-002")

    ws.mst("request", "--from-debug", "DBG-001", "--lead")
    fix_step = red(ws, "REQ-003").out
    ws.mst("next", "REQ-003", "--no-lead")
    third = ws.mst("request", "REQ-003", "--give-up", code=1)

    ws.mst("request", "--from-debug", "DBG-001", "--lead")
    after_review = red(ws, "REQ-004").out
    ws.mst("cancel", "REQ-004")

    [prompt] = seats.prompts("architect-*")
    for tried in ("issued + 1", "Later is no better.", "issued + 2"):
        assert tried in prompt
        assert tried in fix_step
    assert "Tokens are dated in the future" in fix_step
    assert REVIEW["diagnosis"] in third.out
    assert REVIEW["diagnosis"] in after_review
    totals = ws.read_json(SESSION)["fix_attempts"]
    assert (totals["total_attempts"], totals["consecutive_failures"]) == (4, 4)
    assert totals["architect_escalation"]["status"] == "completed"


def test_a_terminal_shows_what_earlier_attempts_tried(ws, seats):
    ws.mst("request", "--from-debug", "DBG-001")
    change(ws, "round(issued + 1)")
    ws.mst("request", "REQ-001", "--give-up", "--note", "Later is no better.", code=1)
    change(ws, "round(issued)")
    ws.mst("request", "--from-debug", "DBG-001")

    fix_step = red(ws, "REQ-002").out

    for known in ("Tokens are dated in the future", "issued + 1", "Later is no better."):
        assert known in fix_step


def test_a_killed_request_resumes_and_counts_once(ws, seats):
    hold, held = ws.home / "hold", ws.home / "held"
    script = (
        f"grep -q 'int(' auth.py || exit 1; touch {held}; while [ -e {hold} ]; do sleep .1; done"
    )
    ws.mst("request", "--from-debug", "DBG-001")
    ws.mst("repro", "REQ-001", "--test", "README.md", "--", "sh", "-c", script)
    change(ws)
    hold.touch()
    with ws.start("prove", "REQ-001"):
        wait_until(held.exists)
        ws.end_processes()
    hold.unlink()

    assert ws.mst("next", "REQ-001", "--json").json["status"] == "done"
    assert "nothing was run" in ws.mst("prove", "REQ-001").err
    ws.mst("debug", "DBG-001")
    totals = ws.read_json(SESSION)["fix_attempts"]
    assert (totals["total_attempts"], totals["last_result"]) == (1, "success")
    ws.assert_no_processes()


def test_a_folder_from_gran_maestro_is_fixed_from_its_report(ws):
    ws.write(SESSION, {"id": "DBG-001", "issue": "로그인 실패", "status": "completed"})
    ws.write(".gran-maestro/debug/DBG-001/debug-report.md", "\ufeff# 보고서\r\n원인: 반올림\r\n")

    assert "원인: 반올림" in ws.mst("request", "--from-debug", "DBG-001", "--lead").out
    assert "원인: 반올림" in ws.mst("repro", "REQ-001", "--", "false").out
    ws.mst("cancel", "REQ-001")

    assert ws.read_json(SESSION)["fix_attempts"]["last_request_id"] == "REQ-001"


def test_a_plan_outranks_the_flag_and_its_debug_run_counts_the_attempt(ws, seats):
    plan = {"id": "PLN-001", "title": "One clock", "status": "active", "linked_debug": "DBG-001"}
    ws.write(".gran-maestro/plans/PLN-001/plan.json", plan)
    ws.write(".gran-maestro/plans/PLN-001/plan.md", "1. Store the float.\n")

    args = ("--plan", "PLN-001", "--from-debug", "DBG-009", "--lead", "--json")
    started = ws.mst("request", *args).json
    ws.mst("cancel", "REQ-001")

    assert (started["source_plan"], started["linked_debug"]) == ("PLN-001", "DBG-001")
    assert "Store the float." in started["step"]["text"]
    assert "return_to=debug/4" in started["step"]["marker"]
    assert ws.read_json(SESSION)["fix_attempts"]["total_attempts"] == 1


def test_an_architect_that_failed_is_called_again_after_three_more_failures(ws, seats):
    seats.play({"architect-3": Turn(exit=1), "architect-6": REVIEW})
    statuses = []

    for number in range(1, 7):
        ws.mst("request", "--from-debug", "DBG-001")
        ws.mst("request", f"REQ-{number}", "--give-up", code=1)
        statuses.append(ws.read_json(SESSION)["fix_attempts"]["architect_escalation"]["status"])

    assert statuses == [*["pending"] * 2, *["failed"] * 3, "completed"]
    report = ws.mst("show", "DBG-001").out
    assert report.count("## Architect Escalation") == 1
    assert REVIEW["diagnosis"] in report
    assert REVIEW["proposal"] in ws.read(".gran-maestro/debug/DBG-001/architect-review.md")
