import pytest

from maestro.core import schema as s
from maestro.core.errors import InvalidDocumentError
from maestro.core.validation import conform, validated

SCHEMA = s.record(
    {"root_cause": s.text(), "level": s.choice(["very_high", "low"])},
    {
        "line": s.integer(minimum=1),
        "sure": s.boolean(),
        "tags": s.array(s.text(), maxItems=2),
        "owner": s.nullable(s.text()),
        "steps": s.array(s.record({"name": s.text()}, additionalProperties=False)),
    },
)


def test_unambiguous_variations_are_put_right():
    typed = {"Root Cause": "007", "LEVEL": "Very-High", "line": " 12.0", "sure": "Yes", "tags": "a"}
    assert validated({**typed, "owner": None, "steps": None, "Other": "1"}, SCHEMA, "file") == {
        "root_cause": "007",
        "level": "very_high",
        "line": 12,
        "sure": True,
        "tags": ["a"],
        "owner": None,
        "Other": "1",
    }


def test_another_spelling_never_displaces_the_exact_one():
    both = {"line": 1, "Line": 2}
    assert conform(both, SCHEMA) == both


def test_every_problem_is_listed_with_its_path():
    document = {
        "root_cause": "  ",
        "line": "1,5",
        "sure": 1,
        "tags": ["a", "b", "c"],
        "steps": [{"name": "a"}, {"nme": "b"}],
    }
    with pytest.raises(InvalidDocumentError) as caught:
        validated(document, SCHEMA, "file")
    assert dict(caught.value.problems) == {
        "root_cause": "must not be empty",
        "level": "is missing",
        "line": 'must be of type integer, not "1,5"',
        "sure": "must be of type boolean, not 1",
        "tags": "may have at most 2 items, not 3",
        "steps[1].name": "is missing",
        "steps[1].nme": "is not a known field (known: name)",
    }


def test_a_huge_wrong_value_is_not_repeated_in_full():
    with pytest.raises(InvalidDocumentError) as caught:
        validated({"root_cause": "x", "level": "y" * 100_000}, SCHEMA, "file")
    assert len(str(caught.value)) < 200
