"""What the real CLIs print with exit 0, and what a user with no Claude Code session gets."""

import json

import pytest

from tests.support import clis
from tests.support.model_server import Cut, HttpError, Truncated
from tests.support.planted_bug import ISSUE, ROUNDING, finding, merge_all, panel, synthesis
from tests.support.seats import ScriptedSeats

ANSWER = json.dumps(finding(ROUNDING))


def seat(ws, provider):
    settings = panel(settings={"debug": {"backfill": False}}, **{provider: 1})
    ScriptedSeats(ws, {"synthesis": synthesis(f"{provider}#1")}, settings)
    return ws.mst("debug", ISSUE, "--json", code=None).json["investigators"][provider]


def test_geminis_truncated_text_is_not_a_finding(ws):
    with clis.gemini(ws, Truncated(ANSWER[:-30])):
        assert seat(ws, "gemini")["status"] == "failed"


def test_a_fragment_that_gemini_glues_before_its_answer_does_no_harm(ws):
    moves = iter([Cut(ANSWER[:40])])
    with clis.gemini(ws, lambda _: next(moves, ANSWER)):
        assert seat(ws, "gemini")["status"] == "done"


def test_codexs_narration_is_not_a_finding(ws):
    with clis.codex(ws, "Let me look at auth.py."):
        assert seat(ws, "codex")["status"] == "failed"


@pytest.mark.parametrize("provider", ["codex", "gemini"])
def test_a_logged_out_cli_fails_with_the_reason_and_the_remedy(ws, provider):
    with getattr(clis, provider)(ws, HttpError(401, "bad key")):
        failed = seat(ws, provider)

    assert failed["status"] == "failed"
    assert failed["reason"]
    assert provider in failed["remedy"]


def test_from_a_terminal_claude_alone_fills_the_panel_and_merges(ws):
    def worker(request):
        return merge_all(request.prompt) if "Merge these" in request.prompt else finding(ROUNDING)

    with clis.claude(ws, worker) as server:
        result = ws.mst("debug", ISSUE, "--json").json

    assert result["causes"][0]["seats"] == ["claude", "claude-2"]
    assert "You find the cause of a bug" in server.requests[0].prompt
