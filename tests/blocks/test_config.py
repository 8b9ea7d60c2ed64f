import json
from pathlib import Path

import pytest

from maestro.blocks import configuring

GRAN_MAESTRO = Path(__file__).parent / "fixtures" / "gran-maestro-config.json"
PROJECT_FILE = ".gran-maestro/config.json"


def test_get_prints_one_value_a_line_in_gran_maestros_spelling(ws):
    ws.configure({"verify": {"base": "개발"}, "mine": {"none": None, "empty": "", "two": "a\nb"}})
    keys = ["debug.backfill", "verify.base", "mine.none", "mine.empty", "debug.agents.codex"]
    printed = ws.mst("config", "get", *keys, "mine.two").out
    assert printed == 'True\n개발\nNone\n\n{"count": 1}\n"a\\nb"\n'


def test_json_is_an_object_for_one_key_and_an_array_for_several(ws):
    one = {"key": "debug.backfill", "value": True}
    assert ws.mst("config", "get", "debug.backfill", "--json").json == one
    both = ws.mst("config", "get", "debug.backfill", "no.such", "--default", "7", "--json").json
    assert both == [one, {"key": "no.such", "value": "7"}]
    assert not ws.project.state_dir.exists()


def test_a_missing_key_exits_1_and_prints_no_value(ws):
    result = ws.mst("config", "get", "debug.backfill", "no.such", code=1)
    assert (result.out, result.err) == ("", "Error: key not found: no.such\n")


def test_each_value_shows_its_layer(ws):
    ws.configure_user({"lead": {"provider": "codex"}, "debug": {"backfill": True}})
    ws.configure({"debug": {"backfill": False}})
    keys = ["hooks.continuation", "lead.provider", "debug.backfill"]
    printed = ws.mst("config", "get", *keys, "--show-origin").out
    assert printed == "default\tTrue\nuser\tcodex\nproject\tFalse\n"
    origins = ws.mst("config", "resolve", "--json").json["origins"]
    assert [origins[key] for key in keys] == ["default", "user", "project"]
    assert "user\tlead.provider\tcodex\n" in ws.mst("config", "resolve", "--show-origin").out


def test_the_resolved_file_holds_no_provider_and_hides_no_later_edit(ws):
    ws.configure_user({"providers": {"mine": {"command": ["x"], "env": {"KEY": "hush"}}}})
    assert json.loads(ws.mst("config", "resolve").out)["debug"]["backfill"] is True
    assert ws.read_json(".gran-maestro/config.resolved.json")["debug"]["backfill"] is True
    assert "hush" not in ws.read(".gran-maestro/config.resolved.json")
    ws.configure({"debug": {"backfill": False}})
    assert ws.mst("config", "get", "debug.backfill").out == "False\n"


def test_a_gran_maestro_config_loads_and_survives_a_change(ws):
    ws.configure(GRAN_MAESTRO.read_bytes())
    keys = ["debug.agents.claude", "debug.agents.agy.count", "workflow.default_agent"]
    result = ws.mst("config", "get", *keys)
    assert result.out == "1\n1\ngemini-dev\n"
    assert result.err.count("Warning") == 1

    ws.mst("config", "set", "debug.agents.claude.tier", "premium")
    expected = {"schema_version": 1, **json.loads(GRAN_MAESTRO.read_bytes())}
    expected["debug"]["agents"]["claude"] = {"count": 1, "tier": "premium"}
    assert ws.read_json(PROJECT_FILE) == expected


@pytest.mark.parametrize(
    ("key", "typed", "stored"),
    [
        ("debug.backfill", "False", False),
        ("Debug.Back-fill", "no", False),
        ("debug.agents.codex", "2", 2),
        ("debug.agents.codex", '{"count": 2}', {"count": 2}),
        ("verify.base", "1.10", "1.10"),
        ("verify.base", '"main"', "main"),
        ("verify.commands.lint", "false", False),
        ("verify.commands.lint", "true", "true"),
        ("verify.commands.test", "[ -f a ] && make", "[ -f a ] && make"),
        ("verify.commands.test", '["make", "check"]', ["make", "check"]),
        ("verify.exclude", "vendor/*", ["vendor/*"]),
        ("models.providers.claude.premium", "null", None),
        ("my_skill.rounds", "3", 3),
    ],
)
def test_a_value_is_read_as_what_its_setting_takes(ws, key, typed, stored):
    change = configuring.set_value(ws.project, key, typed, for_user=False)
    value = ws.read_json(PROJECT_FILE)
    for part in change.key.split("."):
        value = value[part]
    assert json.dumps(value) == json.dumps(stored)


def test_set_changes_a_key_in_the_spelling_that_the_file_has_and_null_removes_it(ws):
    ws.configure({"Debug": {"BackFill": "maybe"}, "verify": {"base": "main"}})
    ws.mst("config", "set", "debug.backfill", "false")
    ws.mst("config", "set", "verify.base", "null")
    expected = {"schema_version": 1, "Debug": {"BackFill": False}, "verify": {}}
    assert ws.read_json(PROJECT_FILE) == expected


@pytest.mark.parametrize(
    ("key", "typed", "reason"),
    [
        ("timeouts.task_ms", "-5", "less than the minimum"),
        ("debug.agents", "{codex: 1}", "line1:col2"),
        ("debug..agents", "1", "is not a key"),
        ("debug.backfill.deeper", "1", "must be of type boolean"),
    ],
)
def test_a_refused_value_creates_nothing(ws, key, typed, reason):
    assert reason in ws.mst("config", "set", key, typed, code=2).err
    assert not ws.project.state_dir.exists()


def test_a_broken_file_is_not_overwritten(ws):
    path = ws.configure(b'{"debug": ')
    assert "line1" in ws.mst("config", "set", "debug.backfill", "false", code=2).err
    assert path.read_bytes() == b'{"debug": '


def test_providers_go_only_to_the_users_file_and_through_its_link(ws):
    link = ws.configure_user({})
    link.symlink_to(link.rename(ws.home / "dotfiles.json"))
    done = ws.mst("config", "set", "Providers.mine.command", '["agent", "-r"]', "--json").json
    assert done["layer"] == "user"
    assert link.is_symlink()
    assert json.loads(link.read_bytes())["providers"] == {"mine": {"command": ["agent", "-r"]}}
    assert not ws.project.state_dir.exists()


def test_letter_case_matters_only_in_the_names_of_variables(ws):
    ws.configure_user({"providers": {"mine": {"command": ["x"], "env": {"NO_PROXY": "a"}}}})
    ws.mst("config", "set", "providers.Mine.env.no_proxy", "b")
    assert (
        ws.mst("config", "get", "providers.Mine.Env").out == '{"NO_PROXY": "a", "no_proxy": "b"}\n'
    )


def test_set_says_when_it_has_no_effect(ws):
    assert "means nothing" in ws.mst("config", "set", "debug.backfil", "false").err
    ws.configure({"debug": {"backfill": False}})
    assert "wins here" in ws.mst("config", "set", "--user", "debug.backfill", "true").err


def test_simultaneous_changes_are_all_kept(ws):
    started = [ws.start("config", "set", f"debug.agents.p{n}", n) for n in range(4)]
    for process in started:
        process.communicate()
    assert ws.read_json(PROJECT_FILE)["debug"]["agents"] == {f"p{n}": n for n in range(4)}
