"""Short spellings for JSON Schemas. Each returns a plain, self-contained schema."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

Schema = dict[str, Any]


def string(description: str = "", **keywords: Any) -> Schema:
    """Any string."""
    return _node("string", description, keywords)


def text(description: str = "", **keywords: Any) -> Schema:
    """A string that says something."""
    return string(description, minLength=1, **keywords)


def integer(description: str = "", **keywords: Any) -> Schema:
    return _node("integer", description, keywords)


def number(description: str = "", **keywords: Any) -> Schema:
    return _node("number", description, keywords)


def boolean(description: str = "", **keywords: Any) -> Schema:
    return _node("boolean", description, keywords)


def choice(values: Iterable[str], description: str = "", **keywords: Any) -> Schema:
    """One of the given strings."""
    return string(description, enum=list(values), **keywords)


def array(items: Schema, description: str = "", **keywords: Any) -> Schema:
    return _node("array", description, {"items": items, **keywords})


def mapping(values: Schema, description: str = "", **keywords: Any) -> Schema:
    """An object with any keys, whose values all have one shape."""
    return _node("object", description, {"additionalProperties": values, **keywords})


def record(
    required: Mapping[str, Schema] | None = None,
    optional: Mapping[str, Schema] | None = None,
    description: str = "",
    **keywords: Any,
) -> Schema:
    """An object with named fields. Further keys are allowed unless a keyword forbids them."""
    required = required or {}
    fields = {"properties": {**required, **(optional or {})}, "required": list(required)}
    return _node("object", description, {**fields, **keywords})


def nullable(schema: Schema) -> Schema:
    """`schema`, or null."""
    if "null" in types(schema):
        return schema
    widened = {**schema, "type": [*types(schema), "null"]}
    if "enum" in schema:
        widened["enum"] = [*schema["enum"], None]
    return widened


def either(first: Schema, second: Schema) -> Schema:
    """One of two shapes of different types. `anyOf` would blur which keyword a value broke."""
    return {**second, **first, "type": [*types(first), *types(second)]}


def types(schema: Schema) -> list[str]:
    """The JSON types that a schema admits."""
    declared = schema.get("type", [])
    return [declared] if isinstance(declared, str) else list(declared)


def _node(kind: str, description: str, keywords: Mapping[str, Any]) -> Schema:
    return {"type": kind, **({"description": description} if description else {}), **keywords}
