import json

import pytest

METRICS = ".gran-maestro/metrics/prompt-builder.ndjson"


def dispatch(*tasks, **common):
    return {
        "format": "mst.dispatch",
        "schema_version": 1,
        "common": {"topic": "로그인 401", **common},
        "tasks": list(tasks) or [{"role": "codex", "ask": "Why?"}],
    }


def build(ws, document, *args, out_dir="out", **options):
    path = ws.write("dispatch.json", document)
    return ws.mst("prompt", "build", "--input", path, "--out-dir", out_dir, *args, **options)


def logged(ws, name=METRICS):
    return [json.loads(line) for line in ws.read(name).splitlines()]


def test_a_dispatch_becomes_one_prompt_file_for_each_role(ws):
    context = "Before\n===SPLIT: stolen.md===\nAfter"
    ws.write(".gran-maestro/tmp/context.md", f"\ufeff{context}\n".replace("\n", "\r\n").encode())
    ws.write(".gran-maestro/tmp/ask.md", "A long\nquestion\n")
    document = dispatch(
        {"role": "code tracer", "angle": "Follow the token", "ask": "Why?"},
        {"role": "../wide", "ask": "Unused", "ask_file": "tmp/ask.md"},
        constraints=["Read only"],
        reference_context_file=".gran-maestro/tmp/context.md",
    )
    built = build(ws, document, "--sid", "IDN-001", "--tag", "a", "--tag", "b")
    assert built.out == "out/combined-prompts.txt\n"
    assert "`ask_file` is used" in built.err

    split = ws.mst("session", "split-prompts", "--dir", "out")
    assert split.out == "out/code_tracer-prompt.md\nout/..-wide-prompt.md\n"
    assert ws.read("out/code_tracer-prompt.md") == (
        "# MST Dispatch Prompt\n\n## Topic\n로그인 401\n\n## Constraints\n- Read only\n\n"
        f"## Reference Context\n{context}\n\n## Role\ncode tracer\n\n"
        "## Angle\nFollow the token\n\n## Ask\nWhy?"
    )
    assert ws.read("out/..-wide-prompt.md").endswith("../wide\n\n## Ask\nA long\nquestion")
    [entry] = logged(ws)
    assert (entry["parse_status"], entry["tags"], entry["sid"]) == ("ok", ["a", "b"], "IDN-001")
    assert entry["token_count_estimate"] == len(ws.read("out/combined-prompts.txt")) // 4


def test_a_dry_run_writes_nothing_and_a_debug_id_adds_the_findings_format(ws):
    ws.configure_user({"collaborative_debug": {"finding_char_limit": 1234}})
    [one] = build(ws, dispatch(), "--dry-run", "--sid", "DBG-007", "--json").json
    assert (one["role"], one["filename"]) == ("codex", "codex-prompt.md")
    assert all(word in one["prompt"] for word in ("Symptom", "Hypothesis", "1234 characters"))
    assert {path.name for path in ws.root.iterdir()} == {".git", "README.md", "dispatch.json"}


def test_every_error_is_listed_at_once_on_stdout(ws):
    document = dispatch(
        {"role": "a b", "ask": "x" * 201},
        {"role": "A_B", "ask": 'one\n"two" "```'},
        {"angle": 5},
        "text",
        topic=" ",
        reference_context="inline",
    )
    result = build(ws, {**document, "format": "other", "schema_version": 2}, code=2)
    assert sorted(error["path"] for error in result.json["errors"]) == [
        *("common.reference_context", "common.topic", "format", "schema_version", "tasks[0].ask"),
        *["tasks[1].ask"] * 3,
        *("tasks[1].role", "tasks[2].angle", "tasks[2].ask", "tasks[2].role", "tasks[3]"),
    ]
    assert logged(ws)[0]["parse_status"] == "schema_fail"
    assert not (ws.root / "out").exists()


@pytest.mark.parametrize(
    ("content", "path", "status"),
    [(b'{\n  "format": }', "<root:line2:col13>", "json_decode"), (b"[]", "<root>", "schema_fail")],
)
def test_what_is_no_json_object_is_placed_at_the_root(ws, content, path, status):
    assert [error["path"] for error in build(ws, content, code=2).json["errors"]] == [path]
    assert logged(ws)[0]["parse_status"] == status


@pytest.mark.parametrize(
    ("document", "status"),
    [
        (dispatch(reference_context_file="gone.md"), "ref_missing"),
        (dispatch({"role": "a", "ask_file": "gone.md"}), "ask_file_missing"),
    ],
)
def test_a_missing_referenced_file_exits_3(ws, document, status):
    result = build(ws, document, code=3)
    assert ".gran-maestro/gone.md" in result.err
    assert result.out == ""
    assert logged(ws)[0]["parse_status"] == status


def test_other_file_trouble_exits_1(ws):
    assert "gone" in ws.mst("prompt", "build", "--input", "gone", "--out-dir", "out", code=1).err
    assert "cannot write" in build(ws, dispatch(), out_dir="README.md", code=1).err
    assert "gone" in ws.mst("session", "split-prompts", "--dir", "gone", code=1).err


def test_a_context_repeated_past_the_limit_is_refused(ws):
    ws.write(".gran-maestro/big.md", b"x" * 2_000_000)
    tasks = [{"role": f"r{n}", "ask": "Why?"} for n in range(1000)]
    assert "limit" in build(ws, dispatch(*tasks, reference_context_file="big.md"), code=2).err


def test_the_command_line_may_name_folders_outside_the_project(ws, tmp_path):
    out, log = tmp_path / "out", tmp_path / "logs" / "calls.ndjson"
    args = ["--input", "-", "--out-dir", out, "--metrics-file", log]
    ws.mst("prompt", "build", *args, stdin=json.dumps(dispatch()))
    paths = ws.mst("session", "split-prompts", "--dir", out, "--json").json["paths"]
    assert paths == [str(out / "codex-prompt.md")]
    assert len(logged(ws, log)) == 1
    assert not list(tmp_path.rglob(".gran-maestro"))


def test_a_config_file_may_not(ws, tmp_path):
    ws.configure({"prompt_builder": {"metrics_path": "../logs/calls.ndjson"}})
    assert "outside the project" in build(ws, dispatch()).err
    assert not (tmp_path / "logs").exists()


def test_from_a_subfolder_text_paths_open_there_and_json_paths_start_at_the_root(ws):
    ws.write("src/a.py", "")
    assert build(ws, dispatch(), "--no-metrics", cwd="src").out == "out/combined-prompts.txt\n"
    split = ws.mst("session", "split-prompts", "--dir", "out", "--json", cwd="src")
    assert split.json == {"paths": ["src/out/codex-prompt.md"]}
    assert not ws.project.state_dir.exists()


def test_split_drops_the_preamble_trims_and_overwrites(ws):
    ws.write("out/a.md", "Old")
    ws.write("out/combined-prompts.txt", b"Preamble\r\n===SPLIT: a.md=== \r\n\r\n  New\r\n\r\n")
    ws.mst("session", "split-prompts", "--dir", "out")
    assert ws.read("out/a.md") == "  New"


def test_a_file_without_markers_is_no_error(ws):
    ws.write("out/combined-prompts.txt", "Just text")
    assert ws.mst("session", "split-prompts", "--dir", "out").out == ""


def test_split_writes_nothing_when_a_name_leaves_the_folder_or_repeats(ws):
    names = ["a.md", "../README.md", "A.md", "combined-prompts.txt", ".."]
    ws.write("out/combined-prompts.txt", "".join(f"===SPLIT: {name}===\nx\n" for name in names))
    error = ws.mst("session", "split-prompts", "--dir", "out", code=2).err
    assert [line.split(":")[0].strip() for line in error.splitlines()[1:]] == [
        f"line {number}" for number in (3, 5, 7, 9)
    ]
    assert not (ws.root / "out/a.md").exists()
    assert ws.read("README.md") == "# Sample\n"


def test_split_follows_no_link_out_of_the_project(ws, tmp_path):
    ws.write("out/combined-prompts.txt", "===SPLIT: a.md===\nx\n===SPLIT: b.md===\nx\n")
    (ws.root / "out/b.md").symlink_to(tmp_path / "theirs")
    ws.mst("session", "split-prompts", "--dir", "out", code=1)
    assert not (tmp_path / "theirs").exists()
    assert not (ws.root / "out/a.md").exists()
