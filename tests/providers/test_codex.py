import json
import shutil
import socket

import pytest

from tests.support import clis
from tests.support.model_server import Cut, HttpError, ToolCall, Truncated

ANSWER = {"cause": "a race"}


def shell(command, **options):
    arguments = json.dumps({"cmd": command, **options})
    return ToolCall("exec", f"text(await tools.exec_command({arguments}))")


def test_it_reads_the_project_and_cannot_write_whatever_the_user_allows(ws, ask):
    settings = f"""
approvals_reviewer = "auto_review"
approval_policy = "on-request"
sandbox_mode = "workspace-write"
[projects."{ws.root}"]
trust_level = "trusted"
"""
    rule = 'prefix_rule(pattern=["touch"], decision="allow")\n'
    ws.write(ws.home / ".codex/rules/default.rules", rule)
    patch = json.dumps("*** Begin Patch\n*** Add File: patched.txt\n+text\n*** End Patch")

    def script(prompt):
        assert "# Sample" in (yield shell("cat README.md"))
        assert "Read-only file system" in (yield shell("echo text > redirected.txt"))
        assert "Read-only file system" in (yield shell("touch allowed.txt"))
        assert "rejected" in (yield ToolCall("exec", f"text(await tools.apply_patch({patch}))"))
        escalation = {"sandbox_permissions": "require_escalated", "justification": "To fix it."}
        assert "approval policy is Never" in (yield shell("mkdir escalated", **escalation))
        return ANSWER

    with clis.codex(ws, script, settings=settings):
        assert json.loads(ask("codex").text) == ANSWER
    assert sorted(path.name for path in ws.root.iterdir()) == [".git", ".gran-maestro", "README.md"]


def test_it_works_outside_git_and_is_sent_a_strict_schema(ws, ask):
    shutil.rmtree(ws.root / ".git")

    with clis.codex(ws, ANSWER) as server:
        assert ask("codex").status == "answered"

    schema = server.requests[0].body["text"]["format"]["schema"]
    assert schema["required"] == ["cause", "line", "rank"]
    assert schema["additionalProperties"] is False


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (HttpError(401), "logged out"),
        (HttpError(404), "unknown model"),
        (HttpError(429), "rate limited"),
        (HttpError(429, fields={"type": "usage_limit_reached"}), "quota used up"),
        (HttpError(500), "server error"),
        (Cut('{"cau'), "stream cut off"),
        (Truncated('{"cau'), "answer cut off at the output limit"),
        ("", "empty answer"),
    ],
)
def test_each_failure_has_its_reason(ws, ask, move, reason):
    with clis.codex(ws, move):
        reply = ask("codex")

    assert (reply.status, reply.text) == ("failed", "")
    assert reply.reason.startswith(reason)


def test_without_credentials_it_says_how_to_log_in(ws, ask):
    with clis.codex(ws, ANSWER):
        del ws.env["SCRIPTED_CODEX_KEY"]
        reply = ask("codex")

    assert reply.reason.startswith("logged out")
    assert "codex login" in reply.remedy


def test_a_prompt_past_its_limit_is_named_as_the_cause(ws, ask):
    with clis.codex(ws, ANSWER):
        assert ask("codex", "word " * 220_000).reason.startswith("prompt too long")


def test_a_stream_that_is_cut_once_gives_a_clean_answer(ws, ask):
    def script(prompt):
        yield Cut('{"cau')
        return ANSWER

    with clis.codex(ws, script, retries=1):
        assert json.loads(ask("codex").text) == ANSWER


def test_narration_before_a_tool_call_is_not_taken_for_the_answer(ws, ask):
    def script(prompt):
        yield [{"cause": "I will look first"}, shell("ls")]
        return []

    with clis.codex(ws, script):
        assert ask("codex").reason == "empty answer"


def test_it_does_not_wait_for_ever_for_the_network(ws, ask):
    settings = ws.home / ".codex/config.toml"

    with clis.codex(ws, ANSWER) as server, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        ws.write(settings, ws.read(settings).replace(server.url, url))
        assert ask("codex", timeout=60).reason.startswith("cannot reach the service")
