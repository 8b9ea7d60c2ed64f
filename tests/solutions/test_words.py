import pytest

from maestro.solutions import words


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The caches expired", "caching expires"),
        ("retries of the migration", "retry migrating"),
        ("db_session", "session, DB"),
        ("로그인토큰이 만료됩니다", "login token expired"),
        ("재고를 복구했습니다", "재고가 복구되지 않음"),
        ("키가 없어요", "keys"),
    ],
)
def test_key_words_ignore_endings_order_and_language(one, other):
    assert words.keywords(one) == words.keywords(other) != set()


def test_overlap_and_likeness_run_from_nothing_to_everything():
    assert words.overlap("Validate input early", "early input validation") == 1
    assert words.overlap("Validate input early", "Close every socket") == 0
    assert words.likeness("No module named 'yaml'", "no module named toml") > 0.7
    assert words.likeness("No module named 'yaml'", "disk is full") < 0.4


def test_sentences_with_the_same_key_words_may_say_the_opposite():
    assert words.say_the_same("Always run the migrations first.", "run migration first")
    assert not words.say_the_same("Run migrations first", "Never run migrations first")
    assert not words.say_the_same("Use tabs, not spaces", "Use spaces, not tabs")
