"""Taking up a run that failed, was cancelled or was paused."""

import json

import pytest

from maestro import workflows
from maestro.runs import driver
from tests.support.planted_bug import ISSUE, ROUNDING, SESSION, finding, panel, plant, synthesis
from tests.support.seats import ScriptedSeats, Turn

FOLDER = ".gran-maestro/debug/DBG-001"
FOUND = finding(ROUNDING)


@pytest.fixture(autouse=True)
def bug(ws):
    plant(ws)


def test_a_seat_that_answers_on_a_retry_is_not_shown_as_taken_over(ws):
    seats = ScriptedSeats(ws, {"*": "Welcome!"}, panel(two=1))
    ws.mst("debug", ISSUE, code=1)
    seats.play({"two": FOUND, "synthesis": synthesis("two#1")})

    assert "taken over" not in ws.mst("next", "DBG-001", "--retry").out

    assert list(ws.read_json(SESSION)["investigators"]) == ["two"]
    assert "Welcome!" in ws.read(f"{FOLDER}/raw/two/reply-1.txt")
    assert "hypotheses" in ws.read(f"{FOLDER}/raw/two/reply-3.txt")


def at_synthesis_with_a_stand_in(ws, *flags):
    """Seat `two` has failed, and `claude` has answered for it. Asked again, `two` would answer."""
    seats = ScriptedSeats(ws, {"two": [Turn(exit=1), FOUND]}, panel(two=1))
    ws.mst("debug", ISSUE, "--lead", *flags)
    ws.mst("next", "DBG-001")
    event = {
        "cwd": str(ws.root),
        "agent_type": "mst:investigator",
        "agent_transcript_path": str(ws.write(ws.home / "t", "DBG-001/prompts/claude-prompt.md")),
        "last_assistant_message": json.dumps(FOUND),
    }
    ws.mst("hook", "SubagentStop", stdin=json.dumps(event))
    return seats


def merge(ws, *hypotheses):
    answer = json.dumps(synthesis(*hypotheses))
    return ws.mst("answer", "DBG-001", "synthesis", "-", stdin=answer).out


def test_a_retry_keeps_the_finding_of_a_stand_in(ws):
    at_synthesis_with_a_stand_in(ws)
    ws.mst("cancel", "DBG-001")

    ws.mst("next", "DBG-001", "--retry")

    summary = merge(ws, "two#1", "claude#1")
    assert "corroborated by two, claude" in summary
    assert "missing" not in summary
    assert "taken over" not in summary


def test_a_retry_after_the_report_investigates_nothing_again(ws):
    seats = at_synthesis_with_a_stand_in(ws, "--then", "fix")
    merge(ws, "claude#1")
    report = ws.read(f"{FOLDER}/debug-report.md")
    assert ws.mst("cancel", "DBG-001", "--json").json["status"] == "cancelled"

    assert "mst:request" in ws.mst("next", "DBG-001", "--retry").out

    assert len(seats.prompts("two")) == 1
    assert ws.read(f"{FOLDER}/debug-report.md") == report


def test_a_retried_run_tells_its_parent_when_it_ends_again(ws):
    at_synthesis_with_a_stand_in(ws)
    merge(ws, "claude#1")
    ws.mst("plan", "--from-debug", "DBG-001", "--lead")
    ws.mst("cancel", "PLN-001")
    ws.mst("next", "PLN-001", "--retry", "--wait", "0")
    assert not ws.read_json(SESSION)["run"]["returned"]

    for key in ("points", "points", "plan", "plan"):
        ws.mst("answer", "PLN-001", key, "-", stdin="not JSON", code=None)

    assert ws.read_json(SESSION)["run"]["returned"]


def test_the_time_of_agents_does_not_run_while_their_run_is_paused(ws):
    ws.configure(panel(claude=1))
    ws.mst("debug", ISSUE, "--lead")
    engine = workflows.engine(ws.project)
    engine.pause("DBG-001", session_ended=True)

    step = driver.drive(engine, "DBG-001")  # a `next` that was still waiting

    assert "was interrupted" in step.text
    assert step.run.state.tasks["claude"].deadline is None
    assert "--no-lead" in ws.mst("status", "DBG-001").out
