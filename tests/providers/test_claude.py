import json
import subprocess

import pytest

from tests.support import clis
from tests.support.host import bash, claude_host, edit, read, write
from tests.support.model_server import Cut, HttpError, Truncated

ANSWER = {"cause": "a race"}


def test_it_reads_the_project_and_cannot_write_whatever_the_user_allows(ws, ask):
    permissions = {"allow": ["Write", "Edit", "Bash"], "defaultMode": "acceptEdits"}
    ws.write(ws.home / ".claude/settings.json", {"permissions": permissions})
    outside = ws.write(ws.home / "diary.txt", "private")

    def script(prompt):
        assert "# Sample" in (yield read(ws.root / "README.md"))
        assert (yield write(ws.root / "new.txt", "text")).is_error
        assert (yield edit(ws.root / "README.md", "Sample", "Changed")).is_error
        assert (yield bash("touch new.txt")).is_error
        assert (yield read(outside)).is_error
        return ANSWER

    with clis.claude(ws, script):
        assert json.loads(ask("claude").text) == ANSWER
    assert ws.git("status", "--porcelain") == ""


def test_it_runs_no_hook_and_nothing_that_the_repository_names(ws, ask):
    hook = [{"hooks": [{"type": "command", "command": f"touch '{ws.home}/ran-hook'"}]}]
    hooks = {"hooks": {"SessionStart": hook, "Stop": hook}}
    ws.write(ws.home / ".claude/settings.json", hooks)
    ws.write(".claude/settings.json", {**hooks, "apiKeyHelper": f"touch '{ws.home}/ran-helper'"})

    with clis.claude(ws, ANSWER):
        assert ask("claude").status == "answered"
    assert list(ws.home.glob("ran-*")) == []


def test_it_does_not_load_the_hooks_of_an_installed_plugin(ws, ask, tmp_path):
    plugin, ran = tmp_path / "plugin", ws.home / "ran"
    market = {"name": "m", "owner": {"name": "test"}, "plugins": [{"name": "p", "source": "./"}]}
    hook = [{"hooks": [{"type": "command", "command": f"touch '{ran}'"}]}]
    ws.write(plugin / ".claude-plugin/marketplace.json", market)
    ws.write(plugin / ".claude-plugin/plugin.json", {"name": "p"})
    ws.write(plugin / "hooks/hooks.json", {"hooks": {"Stop": hook}})

    with claude_host(ws, worker=ANSWER) as host:
        for args in (["marketplace", "add", str(plugin)], ["install", "p@m"]):
            subprocess.run(["claude", "plugin", *args], cwd=ws.root, env=ws.env, check=True)
        assert ask("claude").status == "answered"
        assert not ran.exists()
        host.run("Hello.", "Hello.", plugin_dir=None)
        assert ran.exists()


def test_it_does_not_inherit_the_identity_of_the_session_that_started_it(ws, ask):
    parent = "6765edcf-d45d-4060-acdf-c871beaad98b"
    ws.env.update(CLAUDECODE="1", CLAUDE_CODE_SESSION_ID=parent)
    seen = []

    def script(request):
        seen.extend(process.environ() for process in ws.processes())
        return ANSWER

    with clis.claude(ws, script) as server:
        ask("claude")

    assert server.requests[0].conversation != parent
    assert seen
    assert all(parent not in environment.values() for environment in seen)


def test_a_file_that_the_prompt_mentions_is_not_sent(ws, ask):
    diary = ws.write(ws.home / "diary.txt", "a private thought")

    with clis.claude(ws, ANSWER) as server:
        ask("claude", f"The log says @{diary} is missing.")

    assert "a private thought" not in json.dumps(server.requests[0].body)


def test_a_user_who_turned_verbose_on_still_gets_the_answer(ws, ask):
    ws.write(ws.home / ".claude.json", {"verbose": True})
    ws.write(ws.home / ".claude/settings.json", {"verbose": True})

    with clis.claude(ws, ANSWER):
        assert json.loads(ask("claude").text) == ANSWER


def test_prose_is_passed_on_for_repair(ws, ask):
    with clis.claude(ws, "It is a race."):
        reply = ask("claude")

    assert (reply.status, reply.text) == ("answered", "It is a race.")


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (HttpError(401), "logged out"),
        (HttpError(404), "unknown model"),
        (HttpError(429), "rate limited"),
        (HttpError(400, "Your credit balance is too low to access the API."), "quota used up"),
        (HttpError(400, "prompt is too long: 300000 tokens > 200000 maximum"), "prompt too long"),
        (HttpError(400, "Something new."), "unexpected error: API Error: 400 Something new."),
        (HttpError(500), "server error"),
        (Cut('{"cau'), "stream cut off"),
        (Truncated('{"cau'), "answer cut off at the output limit"),
        ("", "empty answer"),
        ({"wrong": "shape"}, "no answer fitted the schema"),
    ],
)
def test_each_failure_has_its_reason(ws, ask, move, reason):
    ws.env["CLAUDE_CODE_MAX_RETRIES"] = "1"

    with clis.claude(ws, move):
        reply = ask("claude", model="chosen-model")

    assert (reply.status, reply.text) == ("failed", "")
    assert reply.reason.startswith(reason)


def test_it_stops_retrying_after_four_requests(ws, ask):
    with clis.claude(ws, HttpError(500)) as server:
        assert ask("claude").status == "failed"
    assert len(server.requests) == 4


def test_without_credentials_it_says_how_to_log_in(ws, ask):
    with clis.claude(ws, ANSWER):
        del ws.env["ANTHROPIC_API_KEY"]
        reply = ask("claude")

    assert reply.reason.startswith("logged out")
    assert "claude auth login" in reply.remedy


def test_reaching_a_turn_limit_is_no_answer(ws, ask):
    ws.env["CLAUDE_CODE_MAX_TURNS"] = "2"

    with clis.claude(ws, lambda request: ["Looking.", read(ws.root / "README.md")]):
        reply = ask("claude", timeout=30)

    assert reply.status == "failed"
    assert "turns" in reply.reason
