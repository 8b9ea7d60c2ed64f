import pytest

from maestro.core import config
from maestro.core.errors import MstError
from maestro.solutions import dates, lessons
from maestro.solutions.scrub import Scrubber
from tests.solutions.samples import fake_token

LESSON = "Run migrations before the tests."
FORGE = """\
# Lessons Learned

- Never push to main

## 7. 캐시 - performance-pattern
- **날짜**: 2026-01-02
- **교훈**: 배포 후에는 캐시를 비운다
"""


def entry(number=1, marks="##"):
    return f"{marks} {number}. {LESSON[:-1]}\n\n- Date: {dates.today()}\n- Lesson: {LESSON}\n"


def add(ws, text=LESSON):
    lesson = lessons.compose({"lesson": text}, None, Scrubber())
    return lessons.add(ws.project, config.load(ws.project), lesson)


def test_a_lesson_is_shown_first_and_written_once(ws):
    shown = ws.mst("learn", LESSON, "--json").json
    assert (shown["status"], shown["entry"]) == ("preview", entry())
    assert ws.git("status", "--porcelain", "--ignored") == ""

    assert ws.mst("learn", LESSON, "--write", "--json").json["status"] == "added"
    again = ws.mst(
        "learn", "-", "--write", "--json", stdin="always run the migrations before tests"
    )

    assert again.json["status"] == "duplicate"
    assert ws.read("CLAUDE.md") == f"# Lessons Learned\n\n{entry()}"
    assert ws.mst("learn", "--list").out == f"- {LESSON}\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Shop", f"# Shop\n\n# Lessons Learned\n\n{entry()}"),
        ("# Lessons Learned\n# Style\n", f"# Lessons Learned\n\n{entry()}\n# Style\n"),
        (f"{FORGE}\n\n# Style\nTabs", f"{FORGE}\n{entry(8)}\n\n# Style\nTabs"),
        (
            "## lessons learned\n\n## Style\n",
            f"## lessons learned\n\n{entry(1, '###')}\n## Style\n",
        ),
        (
            "```\n# Lessons Learned\n```\n",
            f"```\n# Lessons Learned\n```\n\n# Lessons Learned\n\n{entry()}",
        ),
    ],
)
def test_the_rest_of_the_file_is_untouched(ws, before, after):
    def typed(text):
        return f"\ufeffSee /home/danaq/notes\n\n{text}".replace("\n", "\r\n").encode()

    path = ws.write("CLAUDE.md", typed(before))
    add(ws)
    assert path.read_bytes() == typed(after)


def test_lessons_written_by_hand_or_by_claude_forge_are_not_repeated(ws):
    ws.write(".claude/CLAUDE.md", FORGE)
    assert add(ws, "never push to main.").known_as == "Never push to main"
    assert add(ws, "배포 후에는 캐시를 비운다.").known_as == "캐시"
    assert add(ws, "Push to main").known_as is None
    assert not (ws.root / "CLAUDE.md").exists()


def test_a_claude_md_that_links_to_agents_md_stays_a_link(ws):
    (ws.root / "CLAUDE.md").symlink_to(ws.write("AGENTS.md", "# Shop\n").name)
    add(ws)
    assert (ws.root / "CLAUDE.md").is_symlink()
    assert LESSON in ws.read("AGENTS.md")


def test_a_private_input_is_scrubbed_at_the_preview_and_gone_once_written(ws):
    given = {"lesson": f"Rotate {fake_token()}\n# monthly", "tag": "Security pattern"}
    path = ws.write(".gran-maestro/tmp/lesson.json", given)

    shown = ws.mst("learn", "--input", path, "--json").json["entry"]
    assert fake_token() not in shown + ws.read(path)
    ws.mst("learn", "--input", path, "--write")

    assert shown.startswith("## 1. Rotate <REDACTED> # monthly - security-pattern\n")
    assert ws.read("CLAUDE.md").endswith(shown)
    assert not path.exists()


@pytest.mark.parametrize(("text", "cause"), [(" ", "empty"), ("word " * 500, "at most 2,000")])
def test_an_unusable_lesson_is_refused(ws, text, cause):
    with pytest.raises(MstError, match=cause):
        add(ws, text)


def test_the_last_failed_verification_becomes_a_lesson_once(ws):
    assert "no verification has failed" in ws.mst("learn", "--from-error", code=2).err
    ws.write("pyproject.toml", "[tool.pytest.ini_options]\n")
    ws.write("test_shop.py", "def test_region():\n    assert {}['region']\n")
    ws.mst("verify", "--only", "test", code=1)

    added = ws.mst("learn", "--from-error", "--write", "--json").json
    again = ws.mst("learn", "Give regions a default", "--from-error", "--write", "--json").json

    assert added["entry"].startswith("## 1. Failure in test (pytest) - error-pattern\n")
    assert "- Error: `KeyError: 'region'`\n" in ws.read("CLAUDE.md")
    assert again["status"] == "duplicate"
