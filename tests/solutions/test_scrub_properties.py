import json

from hypothesis import given, settings
from hypothesis import strategies as st

from maestro.solutions.scrub import Scrubber
from tests.solutions.fake_secrets import fill, samples, templates

scrubber = Scrubber()

PIECES = [
    *("password", "token", "API_KEY", "Cookie: ", "Authorization: ", "Bearer ", "--password "),
    *("/home/", "C:\\Users\\", "https://", ".internal", "10.0.0.1", "dana", "acme.io", "ssh "),
    *("<REDACTED>", "<USER_HOME>", "<HOSTNAME>", "<USERNAME>", "\x1b[31m", "\x1b", "비밀번호", "İ"),
    *"=:@/\\\"'` \n;,&<>()$~",
    fill("«token»").text,
]
private_texts = st.builds(
    lambda template, seed: fill(template, seed).text,
    st.sampled_from(templates("secrets") + templates("private")),
    st.integers(0, 1000),
)
mixtures = st.lists(st.sampled_from(PIECES) | private_texts | st.text(max_size=4), max_size=12)

TOKENS = [
    *("ghp_«token»", "github_pat_«token»_«token»", "sk-proj-«urlsafe»", "sk-ant-api03-«urlsafe»"),
    *("AKIA«capitals»", "AIza«urlsafe»", "xoxb-«digits»-«digits»-«token»", "sk_live_«token»"),
    *("npm_«token»", "pypi-«urlsafe»«urlsafe»", "eyJ«token».eyJ«token».«urlsafe»"),
]
WRAPPERS = [
    str,
    json.dumps,
    repr,
    lambda text: f"\x1b[31m{text}\x1b[0m",
    lambda text: f"api-1  | {text}\r\n",
    lambda text: f"`{text}`",
    lambda text: json.dumps({"log": f"failed\n{text}\n"}),
]


@settings(max_examples=400)
@given(mixtures.map("".join) | st.text(st.characters()))
def test_any_text_is_scrubbed_once_and_for_all(text):
    scrubbed = scrubber.scrub(text)
    assert scrubber.scrub(scrubbed) == scrubbed
    assert scrubber.leaks(scrubbed) == []


def test_scrubbed_samples_hold_no_leak():
    for sample in samples("secrets", each=1) + samples("private", each=1):
        assert scrubber.leaks(scrubber.scrub(sample.text)) == [], sample.template


@settings(max_examples=300)
@given(
    st.builds(fill, st.sampled_from(TOKENS), st.integers()),
    mixtures.map("".join),
    st.sampled_from(" \n\t=:\"'(/은"),
    st.sampled_from(WRAPPERS),
)
def test_a_vendors_token_is_removed_in_any_context(token, context, joint, wrap):
    text = wrap(f"{context} {joint}{token.text}{joint}{context}")
    assert token.is_removed_from(scrubber.scrub(text))


@settings(max_examples=300)
@given(
    st.sampled_from(["DB_PASSWORD={}", '"secret": "{}"', "--token {}", "mysql://app:{}@db/shop"]),
    st.builds(
        fill, st.sampled_from(["«password»", "«symbols»", "«hex»", "«base64»"]), st.integers()
    ),
    st.sampled_from(templates("harmless")),
    st.sampled_from(WRAPPERS),
)
def test_a_named_secret_is_removed_in_any_context(form, secret, context, wrap):
    text = wrap(f"{fill(context).text}\n{form.format(secret.text)} {fill(context).text}")
    assert secret.is_removed_from(scrubber.scrub(text))
