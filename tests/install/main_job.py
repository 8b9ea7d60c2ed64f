"""The main job from a terminal, as the proof that an install works."""

from tests.support import planted_bug
from tests.support.seats import ScriptedSeats

ISSUE = "로그인 sometimes returns 401"


def debug(user, *, root="", **options):
    """Run `debug` to its report, which must be in the project at `root`."""
    ws = user.ws
    script = {
        "one": planted_bug.finding(planted_bug.ROUNDING),
        "synthesis": planted_bug.synthesis("one#1"),
    }
    seats = ScriptedSeats(ws, script, planted_bug.panel(one=1))
    run = user.run("debug", ISSUE, "--json", **options).json
    assert run["status"] == "completed"
    [cause] = run["causes"]
    assert (cause["title"], cause["confidence"]) == ("Tokens are dated in the future", "single")
    assert ISSUE in seats.prompts("one")[-1]
    assert ISSUE in ws.read(ws.root / root / run["report"])
    ws.assert_no_processes()
    return run
