import pytest

from maestro.blocks import waiting


def test_finished_files_are_ready_even_with_no_time_to_wait_or_named_twice(ws):
    ws.write("out/a.md", "A")
    ws.write("b.md", "B")
    printed = ws.mst("wait-files", "out/a.md", "b.md", "./b.md", "--timeout", "0").out
    assert printed == "[1/2] a.md 완료\n[2/2] b.md 완료\nALL_READY\n"


def test_missing_and_empty_files_time_out_after_the_configured_wait(ws):
    ws.configure({"timeouts": {"wait_files_ms": 200}})
    ws.write("a.md", "A")
    ws.write("empty.md", "")
    assert ws.mst("wait-files", "a.md", "empty.md", "gone", code=1).out.endswith("TIMEOUT (1/3)\n")


def test_each_file_is_announced_as_it_arrives(ws):
    ws.write("a.md", "A")
    with ws.start("wait-files", "b.md", "a.md") as process:
        assert process.stdout.readline().decode() == "[1/2] a.md 완료\n"
        ws.write("b.md", "B")
        assert process.stdout.read().decode() == "[2/2] b.md 완료\nALL_READY\n"


def test_a_file_that_grows_again_is_not_ready_until_it_stops(tmp_path, monkeypatch):
    early, late = tmp_path / "early", tmp_path / "late"
    early.write_bytes(b"x")
    ticks = []

    def sleep(_seconds):
        ticks.append(None)
        if len(ticks) == 10:
            late.write_bytes(b"x")
        if 10 <= len(ticks) <= 30:
            early.write_bytes(b"x" * len(ticks))

    clock = type("Clock", (), {"sleep": sleep, "monotonic": lambda: len(ticks)})
    monkeypatch.setattr(waiting, "time", clock)
    watched = waiting.wait(
        [early, late], timeout=99, settle=5, for_exit_code=False, on_finish=lambda *_: None
    )
    assert [file.status for file in watched] == ["ready", "ready"]
    assert len(ticks) == 35


def test_exit_code_waits_for_the_last_line_and_reports_failures(ws):
    ws.write("good.log", b"Found it\r\nEXIT_CODE:0\r\n")
    ws.write("bad.log", "codex: not foundEXIT_CODE:127\n")
    ws.write("windows.log", ("x" * 300 + "\r\nEXIT_CODE:0\r\n").encode("utf-16"))
    ws.write("busy.log", "EXIT_CODE:0\nwas only quoted")
    names = ["good.log", "bad.log", "windows.log"]
    printed = ws.mst("wait-files", "--exit-code", *names, code=1).out
    assert "bad.log FAILED (exit 127)\n" in printed
    assert printed.endswith("FAILED (2/3)\n")

    result = ws.mst(
        "wait-files", "--exit-code", *names, "busy.log", "--timeout=0", "--json", code=1
    )
    assert result.json["status"] == "TIMEOUT"
    assert [tuple(file.values()) for file in result.json["files"]] == [
        ("good.log", "ready", 0),
        ("bad.log", "failed", 127),
        ("windows.log", "ready", 0),
        ("busy.log", "waiting", None),
    ]


@pytest.mark.parametrize(
    ("args", "reason"),
    [(["a", "--timeout", "nan"], "number of seconds"), (["."], "not a file"), ([], "FILE")],
)
def test_what_could_never_end_is_refused(ws, args, reason):
    assert reason in ws.mst("wait-files", *args, code=2).err
