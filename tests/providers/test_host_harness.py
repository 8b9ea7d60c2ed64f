"""The harness that end-to-end tests stand on, against the real Claude Code."""

import shutil

import pytest

from tests.support.host import agent, bash, claude_host, read, say, skill, write


@pytest.fixture
def plugin(ws, tmp_path):
    folder = tmp_path / "probe"
    ws.write(folder / ".claude-plugin/plugin.json", {"name": "probe"})
    for name, grants in {"outer": "Bash(touch *), Skill(probe:inner)", "inner": "Read"}.items():
        front = f"---\ndescription: The {name} one\nallowed-tools: {grants}\n---\n"
        ws.write(folder / f"skills/{name}/SKILL.md", f"{front}Body of {name}: $ARGUMENTS\n")
    ws.write(
        folder / "agents/reader.md",
        "---\nname: reader\ndescription: Reads\ntools: Read\n---\nPERSONA",
    )
    return folder


def test_a_lead_sees_skills_and_results_and_its_denials_are_listed(ws, plugin):
    def lead(prompt):
        assert "Body of outer: 로그인" in prompt
        assert not (yield bash("touch granted")).is_error
        assert "Body of inner: deeper" in (yield skill("probe:inner", "deeper"))
        assert (yield write(ws.root / "refused", "text")).is_error
        return "The end."

    with claude_host(ws) as host:
        outcome = host.run("/probe:outer 로그인", lead, plugin_dir=plugin)

    assert (outcome.text, outcome.lead_finished) == ("The end.", True)
    assert [(call.name, call.result.is_error) for call in outcome.calls] == [
        ("Bash", False),
        ("Skill", False),
        ("Write", True),
    ]
    assert [denial["tool_name"] for denial in outcome.denials] == ["Write"]
    assert shutil.which("codex", path=ws.env["PATH"]) is None


def test_each_background_subagent_has_its_own_conversation(ws, plugin):
    def lead(prompt):
        launched = yield [agent("probe:reader", "seat-one"), agent("probe:reader", "seat-two")]
        heard = launched[0].context
        while not ("seat-one saw Sample" in heard and "seat-two saw Sample" in heard):
            heard += yield say("Waiting.")

    def subagent(prompt):
        source = yield read(ws.root / "README.md")
        assert "# Sample" in source
        return f"{'seat-one' if 'seat-one' in prompt else 'seat-two'} saw Sample"

    with claude_host(ws, subagent=subagent) as host:
        outcome = host.run("Go.", lead, plugin_dir=plugin)

    assert outcome.lead_finished
    assert [call.name for call in outcome.calls] == ["Agent", "Agent"]
    assert all("PERSONA" in request.system for request in host.requests("subagent"))


def test_a_lead_resumes_with_the_feedback_of_a_stop_hook(ws, plugin):
    command = "[ -e stopped ] || { touch stopped; echo 'Not yet' >&2; exit 2; }"
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}
    ws.write(plugin / "hooks/hooks.json", {"hooks": hooks})

    def lead(prompt):
        assert "Not yet" in (yield say("Stopping."))

    with claude_host(ws) as host:
        assert host.run("Go.", lead, plugin_dir=plugin).lead_finished


def test_a_session_can_be_compacted_and_resumed_in_a_subfolder(ws):
    ws.write("src/app.py", "")

    def lead(prompt):
        assert (yield bash("pwd")).endswith("/src")
        assert "second message" in (yield say("One."))
        assert "third message" in (yield say("Two."))
        return "Three."

    with claude_host(ws) as host:
        with host.session(lead, cwd="src", plugin_dir=None) as session:
            session.send("first message")
            session.send("/compact")
            outcome = session.send("second message")
        resumed = host.run("third message", resume=session.id, cwd="src", plugin_dir=None)

    assert "first message" not in outcome.requests[-1].text
    assert (outcome.text, resumed.text) == ("Two.", "Three.")


def test_a_nested_worker_is_told_from_the_lead(ws):
    ws.write("schema.sh", """echo Hi | claude -p --json-schema '{"type": "object"}'""")

    def lead(prompt):
        return (yield bash("sh schema.sh"))

    with claude_host(ws, worker={"cause": "race"}) as host:
        outcome = host.run("Go.", lead, plugin_dir=None, allowed_tools=["Bash(sh *)"])

    assert '"cause":"race"' in outcome.text


def test_a_failed_assertion_in_a_script_fails_the_test(ws):
    def lead(prompt):
        assert (yield bash("echo one")) == "two", "the script's own message"

    with pytest.raises(AssertionError, match="the script's own message"), claude_host(ws) as host:
        host.run("Go.", lead, plugin_dir=None)
