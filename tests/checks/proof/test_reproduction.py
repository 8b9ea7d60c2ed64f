"""Which failures count as a reproduction, with the real tools."""

from functools import partial

import pytest

from maestro.checks.proof.reproduction import NotReproducedError
from tests.support import toolchains

PYTEST = ("python", "-m", "pytest", "-q")
NEW = "tests/test_new.py"


@pytest.mark.parametrize(
    ("test", "argv", "reason"),
    [
        ("def test_it(): pass", (*PYTEST, NEW), "the command passed"),
        ("", ("no-such-runner",), "was not found"),
        ("", ("sh", "-c", "no-such-runner"), "not found"),
        ("", ("python", "absent.py"), "can't open file"),
        ("", ("make", "test"), "No rule to make target"),
        ("", ("npm", "test"), "enoent"),
        ("", (*PYTEST, "absent.py"), "not found"),
        ("def check(): assert 0", (*PYTEST, NEW), "nothing was tested"),
        ("def test_it(:", (*PYTEST, NEW), "syntax or compile error in tests/test_new.py"),
        ("def test_it(:", ("python", NEW), "syntax or compile error in tests/test_new.py"),
        ("import clac", (*PYTEST, NEW), "an import error"),
        ("import clac", ("python", "-m", "unittest", NEW), "an import error"),
        ("def test_it(): from calc import sub", (*PYTEST, NEW), "an import error"),
        ("def test_it(): assert add(1, 1)", (*PYTEST, NEW), "an undefined name"),
        ("def test_it(basket): pass", (*PYTEST, NEW), "fixture 'basket' not found"),
    ],
)
def test_a_mistake_is_no_reproduction(ws, bench, test, argv, reason):
    toolchains.python_project(ws)
    ws.write(NEW, f"{test}\n")

    with pytest.raises(NotReproducedError, match=reason):
        bench.record(*argv)


@pytest.mark.parametrize(
    ("code", "test", "report"),
    [
        ("import yamml\n", "import calc", "calc crashes on import"),
        ("def add(:\n", "import calc", "SyntaxError at start-up"),
        ("", "from calc import add", "ImportError: cannot import name 'add' from 'calc'"),
        ("", "from calc import add", "add를 임포트할 수 없습니다"),
    ],
)
def test_an_import_or_syntax_error_counts_only_as_the_reported_bug(ws, bench, code, test, report):
    toolchains.python_project(ws)
    healthy = ws.read("calc.py")
    ws.write("calc.py", code)
    ws.write(NEW, f"{test}\n\ndef test_it(): pass\n")

    with pytest.raises(NotReproducedError, match="not the reported bug"):
        bench.record(*PYTEST, NEW)
    assert bench.record(*PYTEST, NEW, report=report)["failures"] == 1

    ws.write("calc.py", healthy)
    assert bench.prove() == ""


@pytest.mark.parametrize(
    ("project", "file", "argv"),
    [
        (toolchains.go_project, "calc_test.go", ("go", "test", "./...")),
        (toolchains.rust_project, "src/lib.rs", ("cargo", "test")),
        (toolchains.node_project, "src/calc.test.js", ("npm", "test")),
        (partial(toolchains.node_project, runner="jest"), "src/calc.test.js", ("npm", "test")),
        (partial(toolchains.node_project, runner="vitest"), "src/calc.test.js", ("npm", "test")),
    ],
)
def test_a_test_that_does_not_compile_is_no_reproduction(ws, bench, project, file, argv):
    project(ws)
    toolchains.append(ws, file, "func fn (\n")

    with pytest.raises(NotReproducedError, match="syntax or compile error"):
        bench.record(*argv)


def test_a_missing_program_counts_only_as_the_reported_bug(ws, bench):
    ws.write("slug.sh", "echo AB | trr A-Z a-z\n")
    ws.write("tests/slug.sh", "sh slug.sh\n")

    with pytest.raises(NotReproducedError, match="could not run"):
        bench.record("sh", "tests/slug.sh")
    bench.record("sh", "tests/slug.sh", report="slug.sh: line 1: trr: command not found")

    toolchains.edit(ws, "slug.sh", "trr", "tr")
    assert bench.prove() == ""


def test_a_hang_counts_only_as_the_reported_bug(ws, bench):
    ws.configure({"timeouts": {"repro_ms": 200}})

    with pytest.raises(NotReproducedError, match="speaks of no hang"):
        bench.record("sleep", "60")
    assert bench.record("sleep", "60", report="export hangs")["exit_code"] is None


def test_a_crash_of_the_runner_is_a_real_failure(ws, bench):
    toolchains.python_project(ws)
    ws.write(NEW, "import os\n\ndef test_it(): os.kill(os.getpid(), 9)\n")

    assert bench.record(*PYTEST, NEW)["failures"] == 1


def test_a_stack_overflow_under_cargo_is_a_real_failure(ws, bench):
    toolchains.rust_project(ws)
    toolchains.edit(ws, "src/lib.rs", "a * 2", "double(a) + 1")
    bench.record("cargo", "test")
    toolchains.edit(ws, "src/lib.rs", "double(a) + 1", "a + a")

    assert bench.prove() == ""


def test_the_files_are_those_named_however_deep_but_not_output(ws, bench):
    ws.write("my app/run all.sh", "sh 검사.sh; sh tests/unit.sh; exit 1\n")
    ws.write("my app/검사.sh", "date +%N >out.txt\n")
    ws.write("my app/tests/unit.sh", "true\n")
    ws.write("my app/out.txt", "old")

    recorded = bench.record("sh", "run all.sh", "--log=out.txt", folder="my app")

    assert list(recorded["test_files"]) == ["my app/run all.sh", "my app/tests/unit.sh"]
    assert recorded["by_products"] == ["my app/out.txt"]
