"""Change one setting in a config file, and leave the rest as its owner wrote it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from maestro.blocks.folders import OutsideFolder
from maestro.core import config, settings, validation
from maestro.core.documents import Json, parse_json
from maestro.core.errors import InvalidDocumentError, MstError, warn
from maestro.core.project import Project
from maestro.core.records import Format
from maestro.core.schema import Schema, types

CONFIG = Format("config.json", settings.SCHEMA)
RESOLVED = Format("config.resolved.json", settings.SCHEMA)


class Change(NamedTuple):
    """A setting as it was stored."""

    key: str
    value: Any
    layer: str
    path: Path


def set_value(project: Project, key: str, typed: str, *, for_user: bool) -> Change:
    """Store what was typed for `key`. `null` removes the key, unless null is one of its values."""
    parts, field = _describe(key)
    value = _interpret(typed, field or {})
    layer = config.USER if for_user or parts[0] == config.USER_ONLY else config.PROJECT
    owner, path = project, config.paths(project)[layer]
    if layer == config.USER:
        path = Path(os.path.realpath(path))  # it may be a link into the user's dotfiles
        owner = OutsideFolder(path.parent)

    def edited() -> Json:
        document = config.read_file(path) if path.exists() else {}
        if isinstance(document, dict):
            _put(document, parts, value, remove=value is None and "null" not in types(field or {}))
        config.checked(document if layer == config.USER else _without_providers(document), path)
        return dict(document)

    edited()  # a refused value must not leave even a lock file behind
    with owner.lock("config"):
        CONFIG.write(owner, path, edited())
    if field is None and value is not None:
        warn(f"`{key}` is stored, but means nothing to mst")
    return Change(".".join(parts), value, layer, path)


def save_resolved(project: Project, merged: Json) -> Path:
    """Save the merged settings for skills that read them from a file. mst never reads it back."""
    path = project.state_dir / RESOLVED.name
    RESOLVED.write(project, path, _without_providers(merged))  # their `env` may hold keys
    return path


def spelled_in(document: Any, key: str) -> str:
    """`key` as `document` spells it, as far as it has that key."""
    parts = []
    for part in key.split("."):
        section = document if isinstance(document, dict) else {}
        parts.append(validation.spelled_as(part, section))
        document = section.get(parts[-1])
    return ".".join(parts)


def leaves(section: Json, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Every value that is not itself a section, with its dotted key."""
    for name, value in section.items():
        if isinstance(value, dict) and value:
            yield from leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _describe(key: str) -> tuple[list[str], Schema | None]:
    """The parts of a key, and the schema of its value; None for a key that mst does not know."""
    parts = []
    field: Schema | None = settings.SCHEMA
    for part in key.split("."):
        if not part.strip():
            raise MstError(f"{key!r} is not a key; write one like debug.backfill")
        section = field or {}
        parts.append(name := validation.spelled_as(part, section.get("properties", {})))
        field = section.get("properties", {}).get(name, section.get("additionalProperties"))
    return parts, field


def _interpret(typed: str, field: Schema) -> Any:
    """JSON where the setting can take that; otherwise the text itself."""
    takes_text = not field or "string" in types(field)
    try:
        value = parse_json(typed, "the value")
    except InvalidDocumentError:
        if not takes_text and typed.lstrip().startswith(("{", "[")):
            raise
        # `config get` prints booleans as Python does.
        value = {"True": True, "False": False}.get(typed, typed)
    if takes_text and isinstance(value, (bool, int, float)) and validation.problems(value, field):
        value = typed  # a branch named 1.10, a command named `true`
    return validation.conform(value, field)


def _put(section: Json, parts: list[str], value: Any, *, remove: bool) -> None:
    *parents, last = parts
    for part in parents:
        name = validation.spelled_as(part, section)
        inner = section.get(name)
        if inner is None and remove:
            return
        if inner is None:
            section[name] = {}
        elif parents[:-1] == ["debug", "agents"] and not isinstance(inner, dict):
            section[name] = {"count": inner}
        elif not isinstance(inner, dict):
            raise MstError(f"cannot set {'.'.join(parts)}: `{name}` holds a value; set all of it")
        section = section[name]
    # `http_proxy` and `HTTP_PROXY` are two variables.
    name = last if parents[-1:] == ["env"] else validation.spelled_as(last, section)
    if remove:
        section.pop(name, None)
    else:
        section[name] = value


def _without_providers(document: Any) -> Any:
    if not isinstance(document, dict):
        return document
    ignored = validation.spelled_as(config.USER_ONLY, document)
    return {name: value for name, value in document.items() if name != ignored}
