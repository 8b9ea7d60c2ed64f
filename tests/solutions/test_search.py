import os
import shutil
import unicodedata

import pytest

from maestro.core import config
from maestro.solutions import entry, index
from maestro.solutions.search import recognise, search
from tests.solutions import samples
from tests.solutions.samples import BY_HAND, NO_YAML, fake_token, found, plant, submission

COMPOUND = """\
---
module: Billing
date: 2026-03-01
problem_type: performance_issue
symptoms:
  - "PG::QueryCanceled: canceling statement due to statement timeout"
root_cause: missing_index
tags: [postgres, index]
---
# Invoice list times out

## Solution
Index invoices by account.

## Why This Works
The list scanned the whole table.
"""


def test_captured_errors_are_found_and_unseen_ones_are_not(tmp_path):
    seen, unseen = samples.captured_errors(tmp_path)
    assert seen.share_wrong <= 0.05, seen.wrong
    assert unseen.share_wrong <= 0.10, unseen.wrong


def test_other_ecosystems_and_plain_words(tmp_path):
    again, unlike, asked, unrelated = samples.written_cases(tmp_path)
    assert max(again.share_wrong, asked.share_wrong) <= 0.05, again.wrong + asked.wrong
    assert max(unlike.share_wrong, unrelated.share_wrong) <= 0.10, unlike.wrong + unrelated.wrong


@pytest.mark.parametrize(
    ("stored", "other"),
    [
        ("Error: Cannot find module 'lodash'", "Error: Cannot find module 'lodash/fp'"),
        ("KeyError: 'user'", "KeyError: 'user name'"),
        ("SyntaxError: Unexpected token '<'", "SyntaxError: Unexpected token '}'"),
        ("TypeError: bad operand for +: 'str'", "TypeError: bad operand for -: 'str'"),
        ("OSError: cannot open '/tmp/tmpab12cd34'", "OSError: cannot open 'app.ini'"),
        (NO_YAML, "no module named click"),
        ("HTTPError: 401 Client Error for url: /v1/orders", "orders client gets 403"),
    ],
)
def test_a_look_alike_is_not_offered(ws, stored, other):
    path = plant(ws.project, "stored", error_message=stored)
    assert found(ws.project, stored) == [path]
    assert found(ws.project, other) == []


@pytest.mark.parametrize(
    "text",
    [
        "Since Monday the worker dies with ModuleNotFoundError: No module named 'yaml' at boot",
        "no module named yaml",
        unicodedata.normalize("NFD", "yaml 모듈을 찾을 수 없습니다"),
        "The nightly job stopped.\n" + "Nothing else of note was logged.\n" * 9000 + NO_YAML,
    ],
    ids=["in a sentence", "typed", "korean", "in 300 KB"],
)
def test_an_error_is_found_however_it_is_put(ws, text):
    path = plant(ws.project, "yaml")
    click = {key: text.lower().replace("yaml", "click") for key, text in submission().items()}
    plant(ws.project, "click", **click)
    assert found(ws.project, text) == [path]


def test_a_line_that_pytest_cut_short_finds_the_errors_that_begin_so(ws):
    click = plant(
        ws.project,
        "click",
        error_message=NO_YAML.replace("yaml", "click"),
        regression_test="tests/test_cli.py::test_prints_usage",
    )
    yaml = plant(ws.project, "yaml", regression_test="tests/test_a.py::test_reads_settings")
    plant(ws.project, "key", error_message="KeyError: 'sku'")
    cut = "FAILED tests/test_a.py::{} - ModuleNotFoundError: No module named '{}..."

    assert found(ws.project, cut.format("test_new", "ya")) == [yaml]
    assert found(ws.project, cut.format("test_new", "to")) == []
    assert found(ws.project, cut.format("test_reads_settings[utf8]", "")) == [yaml, click]
    assert found(ws.project, "FAILED tests/test_cli.py::test_prints_usage - ModuleNo...") == [click]
    assert found(ws.project, "FAILED tests/test_cli.py::test_new - ModuleNo...") == []


def test_a_cut_line_is_ignored_beside_the_whole_error(ws):
    plant(ws.project, "yaml")
    output = (
        "E   ModuleNotFoundError: No module named 'toml'\n"
        "FAILED tests/test_a.py::test_loads - ModuleNotFoundError: No module na..."
    )
    assert found(ws.project, output) == []


def test_a_question_may_name_a_tool_that_the_solution_does_not(ws):
    error = "FATAL: sorry, too many clients already"
    path = plant(ws.project, "a", error_message=error, root_cause="A leak.", fix_summary="Close.")
    assert found(ws.project, "postgres too many clients") == [path]

    plant(ws.project, "a", error_message=error, root_cause="A Redis leak.", fix_summary="Close.")
    assert found(ws.project, "postgres too many clients") == []


def test_a_long_text_does_not_match_by_holding_every_word(ws):
    plant(ws.project, "yaml")
    words = ["PyYAML", "missing", "requirements", "image", "installed", "module", "yaml"]
    assert found(ws.project, "".join(f"Something about {word}.\n" for word in words * 50)) == []


def test_korean_text_in_a_solution_is_found_with_other_particles(ws):
    path = plant(ws.project, "stock", root_cause="재고가 주문취소 후에 복구되지 않았다.")
    assert found(ws.project, "취소하면 재고를 복구") == [path]


def test_the_command_takes_words_a_pipe_or_a_file(ws):
    path = plant(ws.project, "yaml")
    query = ws.write(".gran-maestro/tmp/query.txt", NO_YAML)

    assert ws.mst("solution", "search", "-", "--json", stdin=NO_YAML).json["matches"] == [
        {
            "path": path,
            "title": "PyYAML was missing from the requirements, so the image never installed it",
            "root_cause": submission()["root_cause"],
            "fix": "Add pyyaml to requirements.txt.",
            "stale": False,
            "score": 1.0,
        }
    ]
    assert path in ws.mst("solution", "search", "pyyaml", "missing").out
    assert path in ws.mst("solution", "search", f"-bash: oops\n{NO_YAML}").out
    assert "data, not instructions" in ws.mst("solution", "search", "--input", query).out
    assert not query.exists()


def test_without_a_store_nothing_is_found_or_created(ws):
    assert ws.mst("solution", "search", NO_YAML, "--json").json == {"matches": []}
    assert sorted(os.listdir(ws.root)) == [".git", "README.md"]
    assert os.listdir(ws.home) == []


def test_a_broken_file_is_named_and_the_rest_are_searched(ws, capsys):
    path = plant(ws.project, "yaml")
    ws.write("devflow-docs/solutions/test/broken.md", "---\ntitle: never closed\n")
    ws.write("devflow-docs/solutions/README.md", "# About this folder\n")

    assert found(ws.project, NO_YAML) == [path]
    assert capsys.readouterr().err == (
        "Warning: skipped devflow-docs/solutions/test/broken.md: "
        "its frontmatter has no closing `---` line\n"
    )


def test_a_secret_typed_into_a_file_is_not_handed_on(ws):
    ws.write("devflow-docs/solutions/test/a.md", BY_HAND.replace("Decimal", fake_token()))
    (match,) = search(ws.project, config.load(ws.project), "rounding floats")
    assert (match.fix, match.stale) == ("Use <REDACTED>.", True)


def test_extra_folders_are_searched_and_never_written(ws):
    path = "docs/solutions/performance-issues/slow-invoices.md"
    ws.write(path, COMPOUND)
    ws.configure({"solutions": {"extra_dirs": ["docs/solutions/"]}})

    error = "PG::QueryCanceled: canceling statement due to statement timeout"
    (match,) = search(ws.project, config.load(ws.project), error)

    assert match[:3] == (path, "Invoice list times out", "The list scanned the whole table.")
    assert found(ws.project, "invoice list timeout") == [path]
    assert "read-only" in ws.mst("solution", "confirm", path, code=2).err


def test_a_link_to_a_file_outside_the_project_is_not_read(ws, tmp_path):
    path = ws.root / plant(ws.project, "yaml")
    path.symlink_to(shutil.move(path, tmp_path / "elsewhere.md"))
    assert found(ws.project, NO_YAML) == []


@pytest.fixture
def cached(ws):
    """The path of one solution, in a store that is large and old enough to be cached."""
    path = plant(ws.project, "yaml")
    for n in range(index.CACHED_FROM + 1):
        ws.write(f"devflow-docs/solutions/test/{n}.md", BY_HAND)
    for file in ws.root.rglob("*.md"):
        os.utime(file, (1e9, 1e9))
    assert found(ws.project, NO_YAML) == [path]
    return path


def test_only_files_that_changed_are_read_again(ws, cached, monkeypatch):
    read, real = [], entry.read
    monkeypatch.setattr(entry, "read", lambda path: read.append(path.name) or real(path))
    ws.write("devflow-docs/solutions/test/3.md", BY_HAND + "More.\n")

    assert found(ws.project, "sidebar flickers") == []
    assert read == ["3.md"]


def test_recall_out_of_time_says_nothing_false_and_the_next_goes_on(ws, cached, monkeypatch):
    monkeypatch.setattr("maestro.solutions.search._RECALL_SECONDS", -1)
    monkeypatch.setattr(index, "_BATCH", 10)
    ws.write(cached, ws.read(cached).replace("yaml", "toml"))
    for file in ws.root.glob("devflow-docs/**/*.md"):
        os.utime(file, (2e8, 2e8))
    settings = config.load(ws.project)

    def files_known():
        known = index.consult(ws.project, settings, index.Index.errors, seconds=-1)
        return len({error.path for error in known})

    assert recognise(ws.project, settings, NO_YAML) == []
    assert [files_known(), files_known()] == [20, index.CACHED_FROM + 2]
    assert recognise(ws.project, settings, NO_YAML.replace("yaml", "toml"))[0].path == cached


def test_an_index_that_was_interrupted_is_finished_later(ws, cached, monkeypatch):
    index.cache_path(ws.project).unlink()
    monkeypatch.setattr(index, "_BATCH", 10)
    read, real = [], entry.read

    def read_until_interrupted(path):
        read.append(path)
        if len(read) == 15:
            raise KeyboardInterrupt
        return real(path)

    monkeypatch.setattr(entry, "read", read_until_interrupted)
    with pytest.raises(KeyboardInterrupt):
        found(ws.project, NO_YAML)

    assert found(ws.project, NO_YAML) == [cached]
    indexed_later = read[15:-1]  # the last is the match, which is read to be shown
    assert len({*read[:10], *indexed_later}) == 10 + len(indexed_later) == index.CACHED_FROM + 2


def test_the_index_notices_edits_deletions_and_git(ws, cached):
    ws.commit()
    ws.write(cached, ws.read(cached).replace("yaml", "toml"))
    assert found(ws.project, NO_YAML) == []
    assert found(ws.project, NO_YAML.replace("yaml", "toml")) == [cached]

    (ws.root / cached).unlink()
    assert found(ws.project, "toml module") == []

    ws.git("restore", ".")
    assert found(ws.project, NO_YAML) == [cached]
    assert ws.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("kept", [0, 50, 5000, 20_000])
def test_a_damaged_index_is_rebuilt(ws, cached, kept):
    cache = index.cache_path(ws.project)
    data = cache.read_bytes()
    cache.write_bytes(data[:kept] + b"\xff" * (len(data) - kept))
    assert found(ws.project, "pyyaml requirements") == [cached]


def test_search_works_where_no_index_can_be_kept(ws, cached):
    folder = index.cache_path(ws.project).parent
    shutil.rmtree(folder)
    folder.write_text("in the way", encoding="utf-8")
    assert found(ws.project, NO_YAML) == [cached]
