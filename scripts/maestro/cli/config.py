"""`config get`, `config set` and `config resolve`."""

from __future__ import annotations

import json
from typing import Any

import click

from maestro.blocks import configuring
from maestro.cli.output import Output, prints
from maestro.core import config
from maestro.core import schema as s
from maestro.core.documents import Json, dump_json
from maestro.core.errors import MstError, warn
from maestro.core.project import Project

_LAYER = s.choice((config.DEFAULT, config.USER, config.PROJECT))
_SETTING = s.record(
    {"key": s.text(), "value": {}},
    {"origin": s.nullable({**_LAYER, "description": "With --show-origin; null for --default."})},
)

_show_origin = click.option(
    "--show-origin", is_flag=True, help="Start each line with the layer that sets the value."
)


class KeyNotFoundError(MstError):
    exit_code = 1


@click.group("config")
def config_group() -> None:
    """Read and change settings."""


@config_group.command()
@click.argument("keys", metavar="KEY...", nargs=-1, required=True)
@click.option("--default", metavar="TEXT", help="Print this for a key that is not set.")
@_show_origin
@prints(s.either(_SETTING, s.array(_SETTING)))
def get(keys: tuple[str, ...], default: str | None, show_origin: bool) -> Output:
    """Print the value of each dotted KEY, one a line."""
    loaded = config.load(Project.find())
    entries, lines = [], []
    for key in keys:
        try:
            standard = configuring.spelled_in(loaded.merged, key)
            value, origin = loaded[standard], loaded.origin(standard)
        except KeyError:
            if default is None:
                raise KeyNotFoundError(f"key not found: {key}") from None
            value, origin = default, None
        entries.append({"key": key, "value": value, **({"origin": origin} if show_origin else {})})
        shown = _spell(value, one_line=len(keys) > 1)
        lines.append(f"{origin or 'unset'}\t{shown}\n" if show_origin else f"{shown}\n")
    return Output(entries if len(keys) > 1 else entries[0], "".join(lines))


@config_group.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("key")
@click.argument("value")
@click.option("--user", is_flag=True, help="Change your own file, not the project's.")
@prints(s.record({"key": s.text(), "value": {}, "layer": _LAYER, "path": s.text()}))
def set_value(key: str, value: str, user: bool) -> Output:
    """Set KEY to VALUE: JSON, or plain text. `null` removes it.

    Keys under `providers` always go to your own file.
    """
    project = Project.find()
    change = configuring.set_value(project, key, value, for_user=user)
    if user:
        _warn_if_overridden(project, change)
    path = project.relative(change.path)
    text = f"{change.key} = {json.dumps(change.value, ensure_ascii=False)} in {path}"
    return Output({**change._asdict(), "path": path}, text)


@config_group.command()
@_show_origin
@prints(s.record({"config": s.mapping({}), "origins": s.mapping(_LAYER), "path": s.text()}))
def resolve(show_origin: bool) -> Output:
    """Print all settings, merged, and save a copy as config.resolved.json."""
    project = Project.find()
    loaded = config.load(project)
    path = configuring.save_resolved(project, loaded.merged)
    # Not `Config.origin`: a name with a dot in it cannot be looked up by its dotted key.
    setters = {key: name for name, layer in loaded.layers.items() for key in _values(layer)}
    values = _values(loaded.merged)
    origins = {key: setters[key] for key in values}
    lines = (f"{origins[key]}\t{key}\t{_spell(v, one_line=True)}" for key, v in values.items())
    return Output(
        {"config": loaded.merged, "origins": origins, "path": project.relative(path)},
        "\n".join(lines) if show_origin else dump_json(loaded.merged),
    )


def _values(section: Json) -> Json:
    return dict(configuring.leaves(section))


def _spell(value: Any, *, one_line: bool) -> str:
    """Gran Maestro's spelling: bare strings, `True`, `None`, and JSON on one line."""
    needs_quotes = one_line and isinstance(value, str) and "\n" in value
    if isinstance(value, (dict, list)) or needs_quotes:
        return json.dumps(value, ensure_ascii=False)
    return str(value)


def _warn_if_overridden(project: Project, change: configuring.Change) -> None:
    try:
        origin = config.load(project, quiet=True).origin(change.key)
    except (KeyError, MstError):
        return
    if origin == config.PROJECT:
        warn(f"this project's config.json also sets `{change.key}`, and wins here")
