import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maestro.core import limits
from maestro.core import schema as s
from maestro.core.errors import InvalidDocumentError
from maestro.runs.answers import extract

SCHEMA = s.record({"level": s.choice(["P0", "P1"]), "note": s.text()})
ANSWER = {"level": "P0", "note": 'use {"a": 1} and ```'}
TEXT = json.dumps(ANSWER)


@pytest.mark.parametrize(
    "reply",
    [
        TEXT,
        f"Here it is:\n```json\n{TEXT}\n```\nAnything else?",
        f'{{"banner": 1}}\n{TEXT}\n{{"tokens": 5}}',
        f'{{"level": "P1", "note": "a draft"}} No, wait: {TEXT}',
        TEXT[:22] + TEXT,
        TEXT.replace("P0", "p0").replace("level", "Level"),
    ],
)
def test_the_answer_is_found_among_whatever_surrounds_it(reply):
    assert extract(reply, SCHEMA) == ANSWER


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("No idea.", "holds no JSON object"),
        (TEXT[:-1] + ",}", "line1:col"),
        ('{"level": "P7"}', "note: is missing"),
        ('{"a":' * 100_000, "nested deeper"),
        ("x" * (limits.ANSWER_BYTES + 1), "larger than the limit of 2 MiB"),
    ],
    ids=range(5),
)
def test_anything_else_is_refused_with_the_cause(reply, cause):
    with pytest.raises(InvalidDocumentError, match=cause):
        extract(reply, SCHEMA)


@given(st.integers(0, len(TEXT) - 1))
def test_a_cut_off_answer_is_never_accepted(length):
    with pytest.raises(InvalidDocumentError):
        extract(TEXT[:length], SCHEMA)


@given(st.text(), st.text())
def test_no_prose_hides_an_answer(before, after):
    assert extract(f"{before}\n{TEXT}\n{after}", SCHEMA) == ANSWER
