"""A request on the planted bug: its test, its fix, and the ways to drive it."""

from tests.support import toolchains
from tests.support.host import bash, claude_host, edit, read, write
from tests.support.lead import begin, command, follow
from tests.support.planted_bug import AUTH, ISSUE, ROUNDING, finding, panel, plant, synthesis
from tests.support.seats import ScriptedSeats

TEST_FILE = "tests/test_auth.py"
TEST = """\
from auth import issue_token, status_for


def test_a_fresh_token_is_accepted():
    token = issue_token("ann", now=10.6)
    assert status_for(token, now=10.7) == 200, "a token was refused straight after login"
"""
COMMAND = ("python", "-m", "pytest", "-q", TEST_FILE)
FIX = ("round(issued)", "int(issued)")
WORDING = {
    "title": "Tokens are dated in the future",
    "root_cause": "round() moves the issue time up, so a fresh token has a negative age.",
    "fix_summary": "Round the issue time down with int().",
}
PROMPTED = ["Bash(python3 * repro *)", "Edit(auth.py)", "Edit(tests/**)"]
"""What a user is asked about, and agrees to."""


def set_up(ws, **script):
    toolchains.use_python(ws)
    ws.write("pyproject.toml", '[project]\nname = "auth"\nversion = "1"\n')
    ws.write(
        "tests/test_expiry.py",
        """\
        from auth import issue_token, status_for


        def test_an_old_token_is_refused():
            assert status_for(issue_token("ann", now=0), now=4000) == 401
        """,
    )
    plant(ws)
    answers = {"one": finding(ROUNDING), "synthesis": synthesis("one#1"), "wording": WORDING}
    return ScriptedSeats(ws, {**answers, **script}, panel(one=1))


def red(ws, run_id="REQ-001"):
    ws.write(TEST_FILE, TEST)
    return ws.mst("repro", run_id, "--", *COMMAND)


def change(ws, new=FIX[1]):
    ws.write("auth.py", AUTH.replace(FIX[0], new))


def prepare(ws):
    """Debug, an attempt that was given up, and a second one that is ready to be proven."""
    attempts = {"REQ-001": "Rounded to a tenth, which still rounds up."}
    set_up(ws, wording={**WORDING, "failed_attempts": attempts})
    ws.mst("debug", ISSUE)
    ws.mst("request", "--from-debug", "DBG-001")
    change(ws, "round(issued, 1)")
    ws.mst("request", "REQ-001", "--give-up", "--note", "A tenth still rounds up.", code=1)
    change(ws, FIX[0])
    ws.mst("request", "--from-debug", "DBG-001")
    red(ws, "REQ-002")
    change(ws)
    return ["prove", "REQ-002"]


def fixing(ws, skill_text, brief):
    """A lead's moves from the skill's text to the request's last step, which is returned."""
    step = yield from begin(skill_text, "request", brief)
    yield read(ws.root / "auth.py")
    yield write(ws.root / TEST_FILE, TEST)
    step = yield bash(command(step, "repro").replace("COMMAND", " ".join(COMMAND)))
    yield edit(ws.root / "auth.py", *FIX)
    step = yield bash(command(step, "prove"))
    return (yield from follow(step, {"wording": WORDING}))


def lead_calls(ws):
    set_up(ws)

    def lead(skill_text):
        return (yield from fixing(ws, skill_text, {"request": ISSUE}))

    with claude_host(ws) as host:
        outcome = host.run(f"/mst:request {ISSUE}", lead, allowed_tools=PROMPTED)
    assert outcome.denials == []
    assert "REQ-001 is done" in outcome.text
    return len(outcome.calls)
