import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maestro.solutions.scrub import Scrubber
from maestro.solutions.signature import MAX_LENGTH, candidates, signature
from tests.solutions import error_samples
from tests.solutions.fake_secrets import samples

scrub = Scrubber().scrub
ERRORS = [recurrences[0] for recurrences in error_samples.groups("tools").values()]
WORDS = sorted({word for text in ERRORS[::5] for word in text.split()})

prefixes = st.one_of(
    st.datetimes().map(lambda time: f"{time.isoformat()}Z "),
    st.times().map(lambda time: f"[{time:%H:%M:%S}] "),
    st.integers(1, 99).map(lambda number: f"worker-{number}  | "),
    st.floats(0, 999).map(lambda seconds: f"#7 {abs(seconds):.3f} "),
    st.just("\x1b[1;31m"),
)


@settings(max_examples=300)
@given(st.text(st.characters()) | st.lists(st.sampled_from([*WORDS, *"\n" * 50])).map(" ".join))
def test_any_text_gives_one_short_line(text):
    signed = signature(text)
    assert len(signed) <= MAX_LENGTH
    assert signed.splitlines() == candidates(text)[:1]


@settings(max_examples=300)
@given(st.sampled_from(ERRORS), st.lists(prefixes, max_size=2), st.sampled_from(["\n", "\r\n"]))
def test_log_prefixes_colour_and_line_ends_do_not_matter(text, prefix, line_end):
    logged = line_end.join("".join(prefix) + line for line in text.split("\n"))
    assert signature("\ufeff" + logged) == signature(text)


@given(
    st.sampled_from(["/srv/app", "/home/dana/shop", r"C:\Users\Dana Kim\shop", "/Users/지호/가게"]),
    st.integers(1, 99_999),
    st.integers(30_000, 65_535),
    st.uuids(),
    st.integers(2**32, 2**48),
)
def test_places_and_ids_do_not_matter(folder, line, port, order, address):
    text = (
        f"{folder}/cart.c:{line}:7: error: order {order} at {address:#x} from 127.0.0.1:{port} "
        f"is missing in '{folder}/data/orders.csv'"
    )
    assert signature(text) == "order <id> at <addr> from <host> is missing in 'orders.csv'"


@pytest.mark.parametrize("name", error_samples.SETS)
def test_scrubbing_first_changes_no_signature(name):
    for text in error_samples.texts(name):
        assert signature(scrub(text)) == signature(text)


def test_scrubbing_first_changes_no_signature_of_a_private_message():
    for sample in samples("secrets", each=1) + samples("private", each=1):
        text = f"ValueError: {sample.text}"
        assert signature(scrub(text)) == signature(text), sample.template
