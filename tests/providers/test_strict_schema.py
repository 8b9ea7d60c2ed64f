import pytest

from maestro.core import schema as s
from maestro.core import validation
from maestro.providers.strict_schema import convert

SCHEMA = s.record(
    {"items": s.array(s.record({"quote": s.text()}, {"line": s.integer(minimum=1)}), maxItems=3)},
    {
        "rank": s.choice(["P0"], "How urgent.", default="P0"),
        "seat": s.either(s.text(), s.record({"provider": s.text()})),
    },
)


def closed(**fields):
    return s.record(fields, additionalProperties=False)


def test_every_object_is_closed_and_optional_fields_become_nullable():
    line = {"type": ["integer", "null"], "minimum": 1}

    assert convert(SCHEMA) == closed(
        items=s.array(closed(quote=s.string(), line=line), maxItems=3),
        rank={"type": ["string", "null"], "enum": ["P0", None], "description": "How urgent."},
        seat={"anyOf": [s.string(), closed(provider=s.string()), {"type": "null"}]},
    )


def test_an_answer_full_of_nulls_fits_both_forms():
    answer = {"items": [{"quote": "x", "line": None}], "rank": None, "seat": None}

    assert validation.problems(answer, convert(SCHEMA)) == []
    assert validation.validated(answer, SCHEMA, "answer") == {"items": [{"quote": "x"}]}


@pytest.mark.parametrize("field", [s.mapping(s.integer()), s.record(), {}, {"type": "array"}])
def test_free_keys_and_untyped_values_have_no_strict_form(field):
    assert convert(s.record({"field": field})) is None
    assert convert(s.record(optional={"field": field})) is None
