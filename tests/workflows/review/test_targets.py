"""Files, folders, diffs and text as targets."""

import pytest

from maestro.core.errors import MstError
from maestro.workflows.review import targets
from tests.support.seats import ScriptedSeats
from tests.workflows.review.scenario import DESIGN, defect, quote, reading, synthesis

pytestmark = pytest.mark.usefixtures("design")

RUN = ".gran-maestro/reviews/REV-001"


@pytest.fixture
def resolve(ws, monkeypatch):
    monkeypatch.chdir(ws.root / "src")

    def resolved(*names, has_lead=False, **brief):
        return targets.resolve(ws.project, {"targets": names, **brief}, has_lead=has_lead)

    return resolved


def test_every_kind_reaches_the_seat_and_can_be_quoted(ws):
    ws.write(".gitignore", "private/\n")
    ws.commit()
    ws.write("private/notes.md", "Ignored by git, so Gemini cannot open it.\n")
    ws.write("src/new.py", "TIMEOUT_SECONDS = 0\n")
    ws.write("paper.pdf", b"%PDF-1.7 \xff\xfe")
    outside = ws.write(ws.home / "초안.md", "A draft from somewhere else.\n")
    quotes = [
        quote("Ignored by git, so Gemini", 1, "private/notes.md"),
        quote("A draft from somewhere else.", 1, f"{RUN}/target-4.md"),
        quote("+TIMEOUT_SECONDS = 0", 1, f"{RUN}/target-5.diff"),
        quote("세션을 Redis로 옮긴다", 1, f"{RUN}/target-6.txt"),
    ]
    answer = reading(defects=[defect(evidence=each) for each in quotes])
    seats = ScriptedSeats(ws, {"synthesis": synthesis(), "*": answer})
    index = (ws.root / ".git/index").read_bytes()
    named = ("../private/notes.md", "../docs", "paper.pdf", outside, "-", "--uncommitted")
    run = ws.mst(
        "review", *named, "--complexity=low", "--json", stdin="세션을 Redis로 옮긴다", cwd="src"
    ).json

    assert [t["kind"] for t in run["targets"]] == ["file", "folder", "file", "file", "diff", "text"]
    assert [each["standing"] for each in run["defects"]] == ["verified"] * 4
    (prompt,) = seats.prompts("pragmatic-builder")
    assert [each["quote"] for each in quotes if each["quote"] not in prompt] == []
    assert DESIGN in prompt
    assert "`paper.pdf`.\nIt is not shown here" in prompt
    assert (ws.root / ".git/index").read_bytes() == index


def test_a_range_a_branch_a_commit_and_the_index_give_their_own_change(ws, resolve):
    ws.git("switch", "--quiet", "--create", "topic")
    for name in ("one.py", "둘 two.py"):
        ws.write(name, "X = 1\n")
        ws.commit()
    ws.write("staged.py", "X = 1\n")
    ws.git("add", "staged.py")

    found = resolve("main..topic", "topic", "HEAD", "topic~1", staged=True)
    assert [(target.name, target.subjects) for target in found] == [
        ("main..topic", ["one.py", "둘 two.py"]),
        ("main...topic", ["one.py", "둘 two.py"]),
        ("commit HEAD", ["둘 two.py"]),
        ("commit topic~1", ["one.py"]),
        ("the staged change", ["staged.py"]),
    ]
    (pasted,) = resolve(text=found[2].content)
    assert (pasted.kind, pasted.subjects) == ("diff", ["둘 two.py"])


def test_spellings_of_one_target_are_one_target(resolve):
    assert [t.name for t in resolve(DESIGN, f"../{DESIGN}", DESIGN.replace("/", "\\"))] == [DESIGN]
    first, second = resolve("Use Redis, not the database.", "use redis not the database")
    assert targets.overlap(first.subjects, second.subjects)


@pytest.mark.parametrize(
    ("subjects", "expected"),
    [(["src"], True), (["."], True), (["src/a/b.py"], True), (["src/ab"], False), ([], False)],
)
def test_a_folder_is_the_same_target_as_what_is_in_it(subjects, expected):
    assert targets.overlap(["src/a"], subjects) is expected


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("docs/cache desing.md", "is no file, folder or git revision"),
        ("main..nowhere", "is no file, folder or git revision"),
        ("--stat", "is no file, folder or git revision"),
        ("HEAD..HEAD", "the diff is empty"),
        ("blank.md", "it is empty"),
        ("link.md", "is a link that leaves the project"),
        ("~/draft.md", "is outside the project"),
        (".git/config", "no part of the project"),
    ],
)
def test_what_cannot_be_reviewed_is_refused_with_the_cause(ws, resolve, name, message):
    ws.write("blank.md", "\n")
    (ws.root / "link.md").symlink_to(ws.write(ws.home / "draft.md", "A draft.\n"))
    with pytest.raises(MstError, match=message):
        resolve(name, has_lead=True)


def test_nothing_is_created_when_there_is_nothing_to_review(ws):
    assert "there is nothing to review" in ws.mst("review", code=2).err
    assert not (ws.root / ".gran-maestro").exists()
