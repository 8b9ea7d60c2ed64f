"""Deadlines, cancelling, Ctrl-C and `kill -9`."""

import os
import signal

import psutil
import pytest

from tests.support.planted_bug import ISSUE, SESSION
from tests.support.workspace import wait_until


def statuses(ws):
    if not (ws.root / SESSION).exists():
        return {}
    return {key: seat["status"] for key, seat in ws.read_json(SESSION)["investigators"].items()}


def halfway(ws, seats):
    """A terminal run in which one seat is done and the other is working."""
    caller = ws.start("debug", ISSUE)
    wait_until(
        lambda: statuses(ws) == {"one": "done", "two": "in_progress"} and seats.prompts("two")
    )
    return caller


def finish(ws, seats):
    seats.release("go")
    assert ws.mst("next", "DBG-001", "--json").json["status"] == "completed"
    assert statuses(ws) == {"one": "done", "two": "done"}
    assert len(seats.prompts("one")) == 1
    ws.assert_no_processes()


def test_the_deadline_ends_a_whole_process_tree_even_if_the_caller_has_died(ws, seats):
    ws.configure({"collaborative_debug": {"merge_wait_ms": 6000}})
    caller = halfway(ws, seats)

    caller.kill()

    wait_until(lambda: ws.read_json(SESSION)["status"] == "completed")
    assert statuses(ws) == {"one": "done", "two": "timeout"}
    ws.assert_no_processes()


def test_cancel_ends_the_processes_and_the_waiting_caller(ws, seats):
    caller = halfway(ws, seats)

    assert ws.mst("cancel", "DBG-001", "--json").json["status"] == "cancelled"

    assert caller.wait() == 1
    assert statuses(ws) == {"one": "done", "two": "cancelled"}
    ws.assert_no_processes()
    assert "was cancelled" in ws.mst("next", "DBG-001", code=1).out


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_leaves_no_process_and_a_run_that_resumes(ws, seats, how):
    caller = halfway(ws, seats)

    caller.send_signal(how)

    assert b"next DBG-001" in caller.communicate()[1]
    assert caller.returncode == 130
    ws.assert_no_processes()
    assert ws.mst("status", "DBG-001", "--json").json["activity"] == "interrupted"
    finish(ws, seats)


def test_after_the_caller_is_killed_the_seats_work_on(ws, seats):
    halfway(ws, seats).kill()

    assert ws.mst("status", "DBG-001", "--json").json["activity"] == "running"
    finish(ws, seats)
    assert len(seats.prompts("two")) == 1


def test_after_the_supervisor_is_killed_nothing_runs_or_claims_to(ws, seats):
    halfway(ws, seats).kill()

    os.kill(ws.read_json(SESSION)["run"]["supervisor"]["pid"], signal.SIGKILL)

    ws.assert_no_processes()
    assert ws.mst("status", "--json").json["runs"][0]["activity"] == "interrupted"
    assert statuses(ws) == {"one": "done", "two": "pending"}
    finish(ws, seats)


def test_a_waiting_caller_replaces_a_killed_supervisor(ws, seats):
    caller = halfway(ws, seats)

    os.kill(ws.read_json(SESSION)["run"]["supervisor"]["pid"], signal.SIGKILL)
    wait_until(lambda: len(seats.prompts("two")) == 2)
    seats.release("go")

    assert caller.wait() == 0
    assert len(seats.prompts("one")) == 1


def test_seats_that_outlive_all_our_processes_are_ended_by_the_next_call(ws, seats):
    halfway(ws, seats).kill()
    supervisor = psutil.Process(ws.read_json(SESSION)["run"]["supervisor"]["pid"])
    reapers = [child for child in supervisor.children() if "reaper" in " ".join(child.cmdline())]
    assert reapers

    for process in (*reapers, supervisor):
        process.kill()

    assert ws.processes()
    ws.mst("status", "DBG-001")
    ws.assert_no_processes()


def test_a_reused_process_id_is_neither_believed_nor_killed(ws, seats):
    halfway(ws, seats).kill()
    session = ws.read_json(SESSION)
    os.kill(session["run"]["supervisor"]["pid"], signal.SIGKILL)
    session["run"]["supervisor"]["pid"] = os.getpid()
    ws.write(SESSION, session)

    assert ws.mst("status", "DBG-001", "--json").json["activity"] == "interrupted"
