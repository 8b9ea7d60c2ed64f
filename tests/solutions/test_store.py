import json
import re

import pytest
import yaml

from maestro.core import config
from maestro.solutions import dates, entry, validate
from maestro.solutions.scrub import Scrubber
from maestro.solutions.store import confirm, has_same_cause, store
from tests.solutions.samples import BY_HAND, NO_YAML, fake_token, submission

INBOX = ".gran-maestro/tmp/solution.json"


def save(ws, distinct=False, **changes):
    return store(ws.project, config.load(ws.project), submission(**changes), distinct=distinct)


def head(ws, path):
    return yaml.safe_load(ws.read(path).split("---\n")[1])


def solutions(ws):
    return sorted((ws.root / "devflow-docs" / "solutions").rglob("*.md"))


def everything_on_disk(ws):
    paths = [*ws.root.rglob("*"), *ws.home.rglob("*")]
    return b"\n".join(bytes(p) + (p.read_bytes() if p.is_file() else b"") for p in paths)


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_a_solution_is_saved_as_markdown_and_logged(ws, dump):
    ws.write("pyproject.toml", '[project]\ndependencies = ["fastapi"]\n')

    verdict = ws.mst("solution", "store", "-", "--json", stdin=dump(submission())).json

    today = dates.today()
    path = f"devflow-docs/solutions/dependency/{today}-pyyaml-missing-requirements.md"
    assert verdict == {
        "saved_path": path,
        "verdict": "SAVE",
        "reason": "A new error",
        "similar_to": None,
    }
    assert head(ws, path) == {
        "title": "PyYAML was missing from the requirements, so the image never installed it",
        "error_signature": "ModuleNotFoundError: No module named 'yaml'",
        "category": "dependency",
        "project_type": "api",
        "stack": "python",
        "created": today,
        "last_validated": today,
    }
    text = ws.read(path)
    assert re.findall("^## (.*)", text, re.MULTILINE) == list(validate.SECTIONS)
    assert NO_YAML in text
    assert text.endswith("Regression test: tests/test_config.py::test_loads\n\nResult: 1 passed\n")
    assert re.fullmatch(
        rf"# DevFlow Audit Log\n\n\[\S+Z\] solution-store \| verdict=SAVE \| saved_path={path}\n",
        ws.read("devflow-docs/audit.md"),
    )


def test_nothing_private_is_left_anywhere(ws):
    private = f"{fake_token()} in /Users/miguelq/shop/app.py"
    fields = (*submission(), "title", "prevention")
    ws.write(INBOX, {**dict.fromkeys(fields, f"Bad {private}"), "failed_attempts": [private]})

    path = ws.mst("solution", "store", INBOX, "--json").json["saved_path"]

    assert "<REDACTED> in <USER_HOME>/shop/app.py" in ws.read(path)
    assert fake_token()[4:].lower().encode() not in everything_on_disk(ws).lower()
    assert b"miguelq" not in everything_on_disk(ws)


def test_a_pattern_of_the_project_reaches_the_file_name(ws):
    ws.configure({"solutions": {"scrub": {"patterns": ["blue-falcon"]}}})
    assert "blue-falcon" not in save(ws, title="Blue falcon importer stalls").saved_path


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        (
            {"root_cause": " ", "test_result": None},
            "Format: missing fields: root_cause, test_result",
        ),
        ({"stack": "java"}, "Invalid tag: stack=java"),
        ({"category": "../../x"}, "Invalid tag: category=../../x"),
        ({"tags": {"category": "other"}}, "Invalid tag: category=other"),
        ({"fix_summary": "", "stack": "java"}, "Format: missing fields: fix_summary"),
        ({"fix_summary": "word " * 220_000}, "Format: larger than 1 MiB"),
    ],
)
def test_a_reject_gives_its_reason_and_saves_nothing(ws, changes, reason):
    assert save(ws, **changes) == (None, "REJECT", reason, None)
    assert solutions(ws) == []
    assert f"verdict=REJECT | reason={reason}\n" in ws.read("devflow-docs/audit.md")


def test_a_rejected_input_stays_to_be_corrected_unless_it_is_private(ws):
    harmless = ws.write(INBOX, submission(stack="java"))
    ws.mst("solution", "store", INBOX, code=1)
    assert harmless.exists()

    ws.write(INBOX, submission(stack=fake_token()))
    assert "stack=<REDACTED>" in ws.mst("solution", "store", INBOX, code=1).out
    ws.write(INBOX, f'{{"root_cause": "{fake_token()}", broken')
    assert "was removed" in ws.mst("solution", "store", INBOX, code=2).err
    assert fake_token().encode() not in everything_on_disk(ws)


def test_input_that_is_no_mapping_is_wrong_usage(ws):
    assert "must hold" in ws.mst("solution", "store", "-", stdin="just words", code=2).err


@pytest.mark.parametrize(
    ("error", "manifest", "expected"),
    [
        ("error[E0382]: borrow of moved value: `a`", "Cargo.toml", ("build", "rust")),
        ("FAILED tests/test_a.py::test_b - assert 404 == 200", "go.mod", ("test", "python")),
        ("java.lang.NullPointerException: a\n\tat A.b(A.java:1)", "pom.xml", ("runtime", "other")),
        ("environment variable PORT is unset", "package.json", ("config", "node")),
    ],
)
def test_tags_are_inferred(ws, error, manifest, expected):
    ws.write(manifest, "")
    fields = head(ws, save(ws, error_message=error, root_cause="An oversight.").saved_path)
    assert (fields["category"], fields["stack"]) == expected


def test_the_same_error_is_a_duplicate_in_any_category(ws):
    first = save(ws, category="Build").saved_path
    again = "api-1  | \x1b[31mModuleNotFoundError\x1b[0m: No module named 'yaml'"

    verdict = save(ws, error_message=again, category="test")

    assert (verdict.verdict, verdict.saved_path, verdict.similar_to) == ("DUPLICATE", None, first)
    assert len(solutions(ws)) == 1


def test_a_duplicate_points_at_the_entry_with_its_cause(ws):
    other = {"root_cause": "The service ran outside its virtual environment."}
    first = save(ws).saved_path
    second = save(ws, distinct=True, **other)
    assert (second.verdict, second.similar_to) == ("SAVE", first)

    reworded = {"root_cause": "The service was running outside of the virtual environment"}
    assert save(ws, **reworded).similar_to == second.saved_path
    settings = config.load(ws.project)
    assert has_same_cause(ws.project, settings, second.saved_path, submission(**reworded))
    assert not has_same_cause(ws.project, settings, first, submission(**reworded))


def test_a_look_alike_is_saved_and_linked_and_a_stranger_is_not_linked(ws):
    first = save(ws).saved_path
    assert save(ws, error_message=NO_YAML.replace("yaml", "click"))[1::2] == ("SAVE", first)
    assert save(ws, error_message="panic: close of nil channel")[1::2] == ("SAVE", None)


def test_a_generic_error_is_told_apart_by_its_cause(ws):
    causes = ["The parser freed its buffer twice.", "Recursion overflowed the stack."]
    verdicts = [save(ws, error_message="Segmentation fault", root_cause=c) for c in causes * 2]
    assert [v.verdict for v in verdicts] == ["SAVE", "SAVE", "DUPLICATE", "DUPLICATE"]


def test_stores_at_once_overwrite_nothing_and_save_an_error_once(ws):
    for n in range(6):
        ws.write(f"{n}.json", submission(error_message=f"KeyError: 'field_{'abcaaa'[n]}'"))

    running = [ws.start("solution", "store", f"{n}.json", "--json") for n in range(6)]
    verdicts = [json.loads(process.communicate()[0])["verdict"] for process in running]

    assert sorted(verdicts) == ["DUPLICATE"] * 3 + ["SAVE"] * 3
    assert len({entry.read(path).signature for path in solutions(ws)}) == 3
    assert ws.read("devflow-docs/audit.md").count("solution-store") == 6


@pytest.mark.parametrize(
    "text",
    [
        'bad value: "x" # [a] {b} \\ password=',
        'login failed with password="hunter2secret"',
        "---\n## Solution\n```\nunclosed",
        "결제 모듈이 초기화되지 않았습니다",
        "null",
        "a\x00b \ud800 \u2028 c\rd",
        "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic",
    ],
)
def test_any_text_gives_strict_yaml_and_a_valid_file(ws, text):
    path = save(ws, title=text, error_message=text, root_cause=text).saved_path

    assert re.fullmatch(r".*/\d{4}-\d\d-\d\d(-[a-z][a-z0-9]+){2,4}\.md", path)
    assert head(ws, path)["title"] == entry.read(ws.root / path).title
    assert entry.read(ws.root / path).fix == "Add pyyaml to requirements.txt."
    assert validate.rejection(ws.read(path), Scrubber()) is None


def test_of_a_long_log_the_part_with_the_error_is_kept(ws):
    noise = "Collecting wheels\n" * 5000
    text = ws.read(save(ws, error_message=f"{noise}{NO_YAML}\n{noise}").saved_path)
    assert NO_YAML in text
    assert len(text) < 20_000


def test_failed_attempts_are_noted_apart_from_the_fix(ws):
    saved = entry.read(ws.root / save(ws, failed_attempts=["Pin pip", "Rebuild"]).saved_path)
    assert saved.failed_attempts == "- Pin pip\n- Rebuild"
    assert saved.fix == "Add pyyaml to requirements.txt."


def test_an_audit_log_that_cannot_be_written_loses_no_verdict(ws, capsys):
    (ws.root / "devflow-docs" / "audit.md").mkdir(parents=True)
    assert save(ws).verdict == "SAVE"
    assert "audit log was not updated" in capsys.readouterr().err


def test_a_link_does_not_lead_a_solution_out_of_the_project(ws, tmp_path):
    (tmp_path / "outside").mkdir()
    (ws.root / "devflow-docs").symlink_to(tmp_path / "outside")
    result = ws.mst("solution", "store", "-", stdin=json.dumps(submission()), code=2)
    assert "outside the project" in result.err
    assert list((tmp_path / "outside").iterdir()) == []


def test_confirming_changes_the_date_and_no_other_byte(ws):
    typed = ("\ufeff" + BY_HAND.replace("\n", "\r\n")).encode()
    path = ws.write("devflow-docs/solutions/test/totals.md", typed)
    assert entry.read(path).stale

    today = confirm(ws.project, config.load(ws.project), path)

    assert path.read_bytes() == typed.replace(
        b"ted: 2020-04-28\r\n-", f"ted: {today}\r\n-".encode()
    )
    assert not entry.read(path).stale
