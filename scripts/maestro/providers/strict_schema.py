"""Spell an answer schema in the subset that OpenAI's strict mode accepts.

There every object lists all its keys as required and allows no others, so an optional field
becomes one that may be null. Keywords outside the subset are dropped: the answer is held to the
original schema afterwards.
"""

from __future__ import annotations

from maestro.core.schema import Schema, nullable, types

_NUMERIC = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_KEPT = {"integer": _NUMERIC, "number": _NUMERIC, "array": ("minItems", "maxItems")}


class _InexpressibleError(Exception):
    """Strict mode would forbid answers that the schema allows."""


def convert(schema: Schema) -> Schema | None:
    """The strict form; None for a schema with untyped values or free keys, which has none."""
    try:
        return _strict(schema) if types(schema) == ["object"] else None
    except _InexpressibleError:
        return None


def _strict(schema: Schema) -> Schema:
    kinds = [kind for kind in types(schema) if kind != "null"]
    if not kinds:
        raise _InexpressibleError
    shapes = [_shape(kind, schema) for kind in kinds]
    admits_null = "null" in types(schema)
    if len(shapes) == 1:
        strict = nullable(shapes[0]) if admits_null else shapes[0]
    else:
        strict = {"anyOf": [*shapes, {"type": "null"}] if admits_null else shapes}
    if "description" in schema:
        strict["description"] = schema["description"]
    return strict


def _shape(kind: str, schema: Schema) -> Schema:
    shape = {"type": kind, **{k: schema[k] for k in _KEPT.get(kind, ()) if k in schema}}
    if kind == "object":
        shape.update(_closed(schema))
    elif kind == "array":
        shape["items"] = _strict(schema.get("items", {}))
    elif "enum" in schema:
        shape["enum"] = [value for value in schema["enum"] if value is not None]
    return shape


def _closed(schema: Schema) -> Schema:
    if not schema.get("properties") or schema.get("additionalProperties"):
        raise _InexpressibleError
    fields = {}
    for name, field in schema["properties"].items():
        is_optional = name not in schema.get("required", ())
        fields[name] = _strict(nullable(field) if is_optional else field)
    return {"properties": fields, "required": list(fields), "additionalProperties": False}
