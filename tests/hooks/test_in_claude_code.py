"""The real Claude Code keeps a lead on track, and never traps it."""

import pytest

from tests.support.host import bash, claude_host, say
from tests.support.lead import begin, command, commands, follow, launches, subagents, take
from tests.support.model_server import Conversation, Delay
from tests.support.planted_bug import ISSUE, ROUNDING, SESSION, finding, merge_all, panel, plant
from tests.support.seats import ScriptedSeats, Turn

ANSWERS = {"synthesis": merge_all}
PROMPT = f"/mst:debug {ISSUE}"


@pytest.fixture
def seats(ws):
    plant(ws)
    return ScriptedSeats(ws, {"one": finding(ROUNDING)}, panel(one=1))


def test_a_lead_that_stops_after_each_step_is_driven_to_the_report(ws, seats):
    def lead(skill_text):
        step = yield from begin(skill_text, "debug", {"issue": ISSUE})
        while "is completed" not in step:
            feedback = yield say("That will do.")
            step = yield bash(command(feedback, "next"))
            feedback = yield say("That will do.")
            step = yield bash(command(feedback, "next"))
            step = yield from take(step, ANSWERS)
        return step

    with claude_host(ws) as host:
        outcome = host.run(PROMPT, lead)

    assert outcome.denials == []
    assert "Tokens are dated in the future" in outcome.text


def test_a_lead_that_ends_its_turn_on_background_agents_finishes_without_a_prompt(ws):
    plant(ws)
    ws.configure(panel(claude=1))
    stopped = []

    def lead(skill_text):
        step = yield from begin(skill_text, "debug", {"issue": ISSUE})
        yield launches(step)
        stopped.append(True)
        assert "<task-notification>" in (yield say("I will wait."))
        feedback = yield say("It has finished.")
        return (yield from follow((yield bash(command(feedback, "next"))), ANSWERS))

    slow = Delay(60, Delay(3, finding(ROUNDING)), until=lambda: stopped)
    with claude_host(ws, subagent=subagents({"claude": slow})) as host:
        outcome = host.run(PROMPT, lead)

    assert outcome.denials == []
    assert "Tokens are dated in the future" in outcome.text


def test_a_lead_that_refuses_to_go_on_is_let_go_after_three_blocks(ws, seats):
    blocks = []

    def lead(skill_text):
        step = yield from begin(skill_text, "debug", {"issue": ISSUE})
        yield from take(step, ANSWERS)
        while True:
            blocks.append((yield say("No.")))

    with claude_host(ws) as host:
        host.run(PROMPT, lead)

    assert ["next DBG-001" in block for block in blocks] == [True] * 3
    assert ws.read_json(SESSION)["status"] == "synthesizing"


def test_a_second_session_is_never_blocked(ws, seats):
    others = []

    def lead(skill_text):
        step = yield from begin(skill_text, "debug", {"issue": ISSUE})
        others.append(host.run("What is 2 + 2?", "4"))
        return (yield from follow(step, ANSWERS))

    with claude_host(ws) as host:
        host.run(PROMPT, lead)

    assert len(others[0].requests) == 1
    assert "DBG-001" not in others[0].requests[0].text
    assert ws.read_json(SESSION)["status"] == "completed"


def leaves_at_once(skill_text):
    yield from begin(skill_text, "debug", {"issue": ISSUE})
    while True:
        yield say("Later.")


def knows_only_the_restatement(text):
    restated = text[text.rindex("[MST skill=debug") :]
    assert "not finished" in restated
    return (yield from follow((yield bash(commands(restated)[0])), ANSWERS))


def test_a_run_survives_compaction(ws, seats):
    with claude_host(ws) as host, host.session(leaves_at_once) as session:
        session.send(PROMPT)
        session.send("/compact")
        host.leads[session.id] = Conversation(knows_only_the_restatement)
        outcome = session.send("Go on.")

    assert outcome.denials == []
    assert "Tokens are dated in the future" in outcome.text


def test_leaving_ends_the_seats_and_resuming_finishes_the_run(ws, seats):
    seats.play({"one": Turn(finding(ROUNDING), until="go", daemon=True)})

    with claude_host(ws) as host:
        first = host.run(PROMPT, leaves_at_once)
        ws.assert_no_processes()
        seats.release("go")
        outcome = host.run("Go on.", knows_only_the_restatement, resume=first.session_id)

    assert outcome.denials == []
    assert "Tokens are dated in the future" in outcome.text


def test_the_status_skill_lists_resumes_and_cancels(ws, seats):
    for _ in range(2):
        ws.mst("debug", ISSUE, "--lead")

    def lead(skill_text):
        listing = yield bash(command(skill_text, "status"))
        assert "DBG-002" in listing
        yield bash(command(skill_text, "cancel").replace("DBG-001", "DBG-002"))
        yield from follow((yield bash(command(skill_text, "next"))), ANSWERS)
        return (yield bash(command(skill_text, "show")))

    with claude_host(ws) as host:
        outcome = host.run("/mst:status DBG-001 resume", lead)

    assert outcome.denials == []
    assert outcome.text.startswith("# DBG-001")
    listed = ws.mst("status", "--json").json["runs"]
    assert [run["status"] for run in listed] == ["cancelled", "completed"]
