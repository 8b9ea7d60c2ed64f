"""A comparison from a terminal, with the real Codex and Claude Code in some seats."""

from tests.support import clis
from tests.support.seats import ScriptedSeats
from tests.workflows.design.scenario import LABELS, PROBLEM, SURFACE, script, synthesis, verdict


def test_codex_judges_and_claude_recommends(ws):
    sheet = {label.upper(): verdict(4) for label in LABELS.values()}
    seats = {"designers": "one", "judges": "two", "risk": "codex"}
    settings = {"lead": {"provider": "claude"}, "design": {"seats": seats}}
    ScriptedSeats(ws, {"judge-*": sheet, **script()}, settings)
    ws.write("../brief.json", {"problem": PROBLEM, "quick": True, **SURFACE})

    with clis.codex(ws, sheet) as codex, clis.claude(ws, synthesis()) as claude:
        run = ws.mst("design", "--input", "../brief.json", "--json").json

    assert [option["total"] for option in run["options"]] == [12, 12, 12]
    assert run["recommended"] == "compat-first"
    assert "# Judge these designs for risk" in codex.requests[0].prompt
    assert any("# Recommend a design" in request.prompt for request in claude.requests)
    assert ws.git("status", "--porcelain") == ""
