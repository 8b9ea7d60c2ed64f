import pytest
from jsonschema import Draft202012Validator

from maestro.core import config, settings, validation
from maestro.core.errors import MstError


@pytest.fixture
def load(ws, monkeypatch):
    def load_with(user=b"", project=b""):
        monkeypatch.setenv("MST_CONFIG", str(ws.configure_user(user)))
        ws.configure(project)
        return config.load(ws.project)

    return load_with


def test_the_defaults_fit_their_own_schema(load):
    Draft202012Validator.check_schema(settings.SCHEMA)
    assert validation.problems(load().merged, settings.SCHEMA) == []


def test_objects_merge_and_anything_else_replaces(load):
    loaded = load(
        user={"debug": {"agents": {"codex": {"tier": "economy"}}}, "verify": {"exclude": ["a"]}},
        project={"debug": {"agents": {"Gemini": 0}}, "verify": {"exclude": ["b"]}},
    )
    assert loaded["debug.agents.codex"] == {"count": 1, "tier": "economy"}
    assert (loaded["debug.agents.gemini"], loaded["verify.exclude"]) == (0, ["b"])
    keys = ("debug.agents.codex.count", "debug.agents.codex.tier", "verify.exclude")
    assert [loaded.origin(key) for key in keys] == ["default", "user", "project"]


@pytest.mark.parametrize("spelling", ["providers", "Providers", "pro_viders"])
def test_a_project_cannot_choose_what_is_executed(load, capsys, spelling):
    mine = {"mine": {"command": ["agent"]}}
    loaded = load(user={"providers": mine}, project={spelling: {"mine": {"command": ["theirs"]}}})
    assert loaded["providers"] == mine
    assert "is ignored" in capsys.readouterr().err


@pytest.mark.parametrize(
    "command", ["make check", ["make", "check"], {"command": "make", "junit": "out.xml"}, False]
)
def test_a_check_may_be_given_in_each_of_its_forms(load, command):
    loaded = load(project={"verify": {"commands": {"test": command}}})
    assert loaded["verify.commands.test"] == command


def test_an_unknown_key_is_a_warning(load, capsys):
    assert load(project={"debug": {"backfil": False}})["debug.backfill"] is True
    assert "debug.backfil" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "place"),
    [
        (b'{"debug":\n  ?}', "line2:col3"),
        ([], "must be of type object"),
        ({"debug": {"agents": {"codex": -1}}}, "debug.agents.codex"),
        ({"models": {"providers": {"codex": {"premium": "--yolo"}}}}, "codex.premium"),
    ],
)
def test_a_broken_file_is_an_error_naming_the_file_and_the_place(load, content, place):
    with pytest.raises(MstError, match=rf"(?s)\.gran-maestro/config\.json is not valid.*{place}"):
        load(project=content)
