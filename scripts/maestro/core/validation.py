"""Hold a document to its schema: forgive other spellings, then report everything that is wrong."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from maestro.core.documents import ROOT
from maestro.core.errors import InvalidDocumentError, Problem
from maestro.core.schema import Schema, types
from maestro.core.text import clip

if TYPE_CHECKING:
    from jsonschema import ValidationError

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"[-+]?[0-9]{1,18}(\.[0-9]{1,18})?")
_SHOWN_CHARS = 60


def validated(document: Any, schema: Schema, source: str) -> Any:
    """The conformed document, or an error that lists all its problems."""
    document = conform(document, schema)
    if found := problems(document, schema):
        raise InvalidDocumentError(source, found)
    return document


def conform(value: Any, schema: Schema) -> Any:
    """`value` with its unambiguous variations put right.

    Keys and choices may differ in letter case and in `-`, `_` or spaces; numbers and booleans may
    be quoted; a lone string may stand for a list of one; an optional field may be null.
    """
    if isinstance(value, dict):
        return _conform_object(value, schema)
    if isinstance(value, list):
        return [conform(item, schema.get("items", {})) for item in value]
    if isinstance(value, str):
        return _conform_string(value, schema)
    if isinstance(value, float) and value.is_integer() and "integer" in types(schema):
        return int(value)
    return value


def problems(document: Any, schema: Schema) -> list[Problem]:
    """Every way in which `document` breaks `schema`."""
    from jsonschema import Draft202012Validator  # slow to import, and most commands never need it

    errors = Draft202012Validator(schema).iter_errors(document)
    return list(dict.fromkeys(problem for error in errors for problem in _explain(error)))


def spelled_as(word: str, known: Iterable[Any]) -> str:
    """The known name that `word` is a spelling of; else `word`."""
    names = [name for name in known if isinstance(name, str)]
    if word in names:
        return word
    return next((name for name in names if _bare(name) == _bare(word)), word)


def _bare(name: str) -> str:
    return re.sub(r"[-_\s]", "", name).casefold()


def _conform_object(value: dict[str, Any], schema: Schema) -> dict[str, Any]:
    fields = schema.get("properties", {})
    others = schema.get("additionalProperties")
    result = {}
    for key, item in value.items():
        name = spelled_as(key, fields)
        if name in value:
            name = key
        field = fields.get(name, others if isinstance(others, dict) else {})
        is_optional = name in fields and name not in schema.get("required", ())
        if not (item is None and is_optional and "null" not in types(field)):
            result[name] = conform(item, field)
    return result


def _conform_string(value: str, schema: Schema) -> Any:
    admitted = types(schema)
    word = value.strip()
    if "enum" in schema and "string" in admitted:
        return spelled_as(value, schema["enum"])
    if "string" in admitted:
        return value if word or not schema.get("minLength") else word
    if "boolean" in admitted:
        return _BOOLEANS.get(word.lower(), value)
    if {"integer", "number"} & set(admitted) and _NUMBER.fullmatch(word):
        return conform(float(word), schema) if "." in word else int(word)
    if "array" in admitted and "string" in types(schema.get("items", {})):
        return [conform(value, schema["items"])] if word else []
    return value


def _explain(error: ValidationError) -> Iterator[Problem]:
    path = list(error.absolute_path)
    rule: Any = error.validator_value
    value: Any = error.instance
    schema: Any = error.schema
    if error.validator == "required":
        yield from (Problem(_dotted([*path, k]), "is missing") for k in rule if k not in value)
    elif error.validator == "additionalProperties":
        known = schema.get("properties", {})
        reason = f"is not a known field (known: {', '.join(known)})"
        yield from (Problem(_dotted([*path, k]), reason) for k in value if k not in known)
    else:
        yield Problem(_dotted(path), _reason(error, rule, value, schema))


def _reason(error: ValidationError, rule: Any, value: Any, schema: Schema) -> str:
    shown = clip(json.dumps(value, ensure_ascii=False), _SHOWN_CHARS)
    match error.validator:
        case "type":
            return f"must be of type {' or '.join(types(schema))}, not {shown}"
        case "enum":
            return f"must be one of {', '.join(map(json.dumps, rule))}, not {shown}"
        case "minLength" | "minItems" if rule == 1:
            return "must not be empty"
        case "minItems":
            return f"needs at least {rule} items, not {len(value)}"
        case "maxItems" | "maxLength":
            unit = "characters" if isinstance(value, str) else "items"
            return f"may have at most {rule} {unit}, not {len(value)}"
        case "pattern" if "title" in schema:
            return f"must be {schema['title']}, not {shown}"
        case _:
            return clip(error.message, 4 * _SHOWN_CHARS)


def _dotted(path: Iterable[str | int]) -> str:
    parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)
    return "".join(parts).removeprefix(".") or ROOT
