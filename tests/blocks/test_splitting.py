from pathlib import PurePosixPath, PureWindowsPath

from hypothesis import given
from hypothesis import strategies as st

from maestro.blocks import dispatch
from maestro.blocks.splitting import Part, combine, split
from maestro.core.errors import InvalidDocumentError

MARKER_LIKE = st.builds(
    "{}===SPLIT:{}==={}".format,
    st.text("\\ \t", max_size=3),
    st.text("./\\ :=aA", max_size=6) | st.text(max_size=6),
    st.sampled_from(["", " ", "\r", "x"]),
)
TEXTS = st.lists(MARKER_LIKE | st.text(max_size=10), max_size=6).map("\n".join)


@given(st.lists(TEXTS, max_size=4))
def test_any_prompts_come_back_as_they_went_in(texts):
    parts = [Part(f"{index}.md", text.strip("\n")) for index, text in enumerate(texts)]
    assert split(combine(parts), "file") == parts


@given(MARKER_LIKE | st.text(max_size=40))
def test_any_role_gives_a_name_that_split_accepts(role):
    part = Part(dispatch.file_name(role), "Why?")
    assert split(combine([part]), "file") == [part]


@given(TEXTS)
def test_any_file_is_refused_or_splits_into_distinct_plain_names(text):
    try:
        names = [part.name for part in split(text, "file")]
    except InvalidDocumentError:
        return
    assert len({name.casefold() for name in names}) == len(names)
    for name in names:
        assert PurePosixPath(name).name == PureWindowsPath(name).name == name != ".."
