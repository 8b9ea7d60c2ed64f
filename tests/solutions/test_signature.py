import pytest

from maestro.core import limits
from maestro.core.errors import MstError
from maestro.solutions.signature import (
    MAX_CANDIDATES,
    MAX_LENGTH,
    candidates,
    error_part,
    is_generic,
    signature,
)
from tests.solutions import error_samples
from tests.solutions.fake_secrets import fill


@pytest.mark.parametrize("name", error_samples.SETS)
def test_recurrences_share_a_signature_and_different_errors_do_not(name):
    assert error_samples.share_matched(name, signature) >= 0.9
    assert error_samples.merged(name, signature) == {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'Traceback (most recent call last):\n  File "/srv/a.py", line 3, in <module>\n'
            "    import yaml\nModuleNotFoundError: No module named 'yaml'",
            "ModuleNotFoundError: No module named 'yaml'",
        ),
        (
            "a.c:3:1: warning: unused x\na.c:9:5: error: ‘N’ undeclared\nmake: *** [all] Error 1",
            "'N' undeclared",
        ),
        (
            "java.lang.IllegalStateException: no start\n\tat A.main(A.java:3)\n"
            "Caused by: java.io.IOException: Broken pipe\n\t... 3 more",
            "java.io.IOException: Broken pipe",
        ),
        (
            "KeyError: 'k'\n\nDuring handling of the above exception, another exception occurred:"
            "\n\nRuntimeError: settings are not loaded",
            "RuntimeError: settings are not loaded",
        ),
        (
            "A.java:4: error: cannot find symbol\n  Cart c;\n  ^\n  symbol:   class Cart\n1 error",
            "cannot find symbol class Cart",
        ),
        (
            '{"level":"error","msg":"query failed","error":"read tcp 10.0.0.4:41000: i/o timeout"}',
            "read tcp <host>: i/o timeout",
        ),
        (
            r"OSError: cannot open 'C:\Users\Dana Kim\shop\a.db' (pid 412) after 3.5s",
            "OSError: cannot open 'a.db' (pid <n>) after <n>",
        ),
        ("The button stays grey after saving", "The button stays grey after saving"),
        (" \n", ""),
    ],
)
def test_the_signature_is_the_real_error_line(text, expected):
    assert signature(text) == expected


@pytest.mark.parametrize(
    ("form", "one", "other"),
    [
        ("HTTPError: {}: request refused", 401, 403),
        ("Error: Command failed with exit code {}", 127, 137),
        ("Error: connect ECONNREFUSED 127.0.0.1:{}", 5432, 6379),
        ("Error: the upload step returned {}", 22, 28),
        ("error: Expected {} arguments, but got 1", 2, 3),
        ("Error: request failed status={} bytes=0", 502, 503),
        ("error: the plugin needs Java {} or newer", 17, 21),
        ("ORA-{}", "00942", "01017"),
        ("process exited with code {}", "0xC0000005", "0xC0000135"),
        ("AssertionError: {} != 1500", 1200, 1300),
        ("Error: Cannot find module './{}/index.js'", "cart", "user"),
        ("Error: require() of ES Module /app/node_modules/{}/index.js", "chalk", "got"),
        ("cat: /etc/{}/config: No such file or directory", "ssh", "nginx"),
        ("ImportError: undefined symbol: _ZN2at4_ops4{}4callEv", "view", "copy"),
        ("ValueError: " + "a long story " * 20 + "{}" + " goes on" * 30, "here", "there"),
    ],
)
def test_look_alikes_stay_apart(form, one, other):
    assert signature(form.format(one)) != signature(form.format(other))


def test_a_generic_error_takes_key_words_from_the_root_cause():
    signed = signature("Error: exit code 1", "The lockfile was stale after a rebase.")
    assert signed == "exit code 1 [cause: lockfile rebase stale]"
    assert error_part(signed) == signature(signed) == "exit code 1"
    assert is_generic(signed)
    assert signed == signature("exit code 1", "A rebase; the stale lockfile")
    assert signed != signature("exit code 1", "The disk was full.")


def test_a_telling_error_ignores_the_root_cause():
    assert signature("KeyError: 'id'", "The row has no id.") == "KeyError: 'id'"


@pytest.mark.parametrize(
    "text", ["", "Error", "Build failed", "Segmentation fault (core dumped)", "오류가 발생했습니다"]
)
def test_what_any_failure_could_say_is_generic(text):
    assert is_generic(signature(text))


def test_a_signature_holds_no_secret():
    secret = fill("«token»")
    signed = signature(f"Error: token={secret.text}", f"ghp_{secret.text} was revoked")
    assert secret.is_removed_from(signed)


def test_candidates_are_every_error_with_the_main_one_first():
    output = (
        "ERROR: could not warm the cache\n"
        "E       KeyError: 'sku'\n"
        "E       assert 404 == 200\n"
        "FAILED tests/test_a.py::test_a - KeyError: 'sku'\n"
    )
    assert candidates(output) == [
        "KeyError: 'sku'",
        "assert 404 == 200",
        "could not warm the cache",
    ]


def test_candidates_are_bounded_and_reach_the_end_of_a_long_output():
    errors = "".join(f"KeyError: '{'k' * count}'\n" for count in range(1, 50))
    found = candidates("working\n" * 30_000 + errors)
    assert (found[0], len(found)) == ("KeyError: 'k'", MAX_CANDIDATES)


def test_a_long_message_is_shortened():
    assert len(signature("ValueError: " + "word " * 1000)) <= MAX_LENGTH


def test_text_past_the_limit_is_refused():
    with pytest.raises(MstError, match="larger than the limit"):
        signature("x" * (limits.LOG_BYTES + 1))
