"""Real compilers, linters and test runners for a Workspace, and small projects to run them on.

Each `*_project(ws)` writes a healthy project with two passing tests, of `add` and `double`, puts
its tools on PATH, and commits nothing.
"""

import functools
import os
import shutil
import subprocess
from pathlib import Path

from tests.support.machine import REAL_ENVIRONMENT, REAL_HOME, TOOLS

ROOT = TOOLS / "toolchains"
PYTHON_VENV = ROOT / "python"
NODE_MODULES = ROOT / "node" / "node_modules"
_CACHES = ROOT / "caches"


def use_python(ws):
    """pytest, pytest-cov, ruff, mypy and pyright, as if installed for the whole machine."""
    ws.add_to_path(_installed(PYTHON_VENV / "bin"))
    ws.env["PYRIGHT_PYTHON_IGNORE_WARNINGS"] = "1"  # or it asks PyPI for a newer version


def use_node(ws, folder="."):
    """tsc, eslint, prettier, vitest, jest and mocha in `node_modules`; pnpm, yarn, bun on PATH."""
    modules = ws.root / folder / "node_modules"
    modules.mkdir(parents=True, exist_ok=True)
    for package in _installed(NODE_MODULES).iterdir():
        if package.name == ".bin" or not package.name.startswith("."):
            (modules / package.name).symlink_to(package)
    managers = ws.home / "package-managers"
    if not managers.exists():
        managers.mkdir()
        for name in ("pnpm", "yarn", "bun"):
            (managers / name).symlink_to(NODE_MODULES / ".bin" / name)
        ws.add_to_path(managers)


def use_go(ws):
    """go, gofmt and golangci-lint, with one build cache for all tests."""
    ws.add_to_path(_installed(ROOT / "go" / "bin"))
    ws.env.update(GOCACHE=str(_CACHES / "go"), GOPROXY="off")


def use_rust(ws):
    """cargo with clippy, rustfmt and llvm-cov."""
    llvm = _installed(ROOT / "llvm" / "bin")
    ws.add_to_path(llvm)
    ws.add_to_path(_rust_programs())
    ws.env.update(
        CARGO_NET_OFFLINE="true",
        LLVM_COV=str(llvm / "llvm-cov"),
        LLVM_PROFDATA=str(llvm / "llvm-profdata"),
    )


def python_project(ws, folder=".", pyproject=""):
    """`calc.py` and `tests/test_calc.py`. Give `pyproject` to configure ruff or mypy."""
    use_python(ws)
    ws.write(f"{folder}/pyproject.toml", f'[project]\nname = "calc"\nversion = "1"\n{pyproject}')
    ws.write(
        f"{folder}/calc.py",
        """\
        def add(a: int, b: int) -> int:
            return a + b


        def double(a: int) -> int:
            return a * 2
        """,
    )
    ws.write(
        f"{folder}/tests/test_calc.py",
        """\
        from calc import add, double


        def test_add():
            assert add(2, 3) == 5


        def test_double():
            assert double(4) == 8
        """,
    )


_NODE_TESTS = {
    "node": ("node --test", 'import { test } from "node:test";\n'),
    "vitest": ("vitest", 'import { test } from "vitest";\n'),
    "jest": ("jest", ""),
    "mocha": ("mocha src/*.test.js", "const test = it;\n"),
}


def node_project(ws, folder=".", runner="node", **scripts):
    """`src/calc.js` and `src/calc.test.js`, for node, vitest, jest (CommonJS) or mocha."""
    use_node(ws, folder)
    command, preamble = _NODE_TESTS[runner]
    source = (
        "function add(a, b) {\n  return a + b;\n}\n\nfunction double(a) {\n  return a * 2;\n}\n"
    )
    if runner == "jest":
        source += "\nmodule.exports = { add, double };\n"
        imports = (
            'const assert = require("assert");\nconst { add, double } = require("./calc.js");\n'
        )
    else:
        source = source.replace("function", "export function")
        imports = 'import assert from "assert";\nimport { add, double } from "./calc.js";\n'
    kind = "commonjs" if runner == "jest" else "module"
    manifest = {"name": "calc", "type": kind, "scripts": {"test": command, **scripts}}
    ws.write(f"{folder}/package.json", manifest)
    ws.write(f"{folder}/.gitignore", "node_modules\n")
    ws.write(f"{folder}/src/calc.js", source)
    ws.write(
        f"{folder}/src/calc.test.js",
        f'{imports}{preamble}\ntest("add", () => assert.equal(add(2, 3), 5));\n'
        'test("double", () => assert.equal(double(4), 8));\n',
    )


def go_project(ws, folder="."):
    """`calc.go` and `calc_test.go`."""
    use_go(ws)
    ws.write(f"{folder}/go.mod", "module example.com/calc\n\ngo 1.22\n")
    ws.write(
        f"{folder}/calc.go",
        "package calc\n\nfunc Add(a, b int) int {\n\treturn a + b\n}\n\n"
        "func Double(a int) int {\n\treturn a * 2\n}\n",
    )
    test = 'func Test{0}(t *testing.T) {{\n\tif got := {0}({1}); got != {2} {{\n\t\tt.Errorf("got %d", got)\n\t}}\n}}\n'  # noqa: E501
    tests = [test.format("Add", "2, 3", 5), test.format("Double", "4", 8)]
    ws.write(f"{folder}/calc_test.go", "\n".join(['package calc\n\nimport "testing"\n', *tests]))


def rust_project(ws, folder=".", name="calc"):
    """`src/lib.rs`, with its tests inside."""
    use_rust(ws)
    manifest = f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n'
    ws.write(f"{folder}/Cargo.toml", manifest)
    ws.write(
        f"{folder}/src/lib.rs",
        """\
        pub fn add(a: i32, b: i32) -> i32 {
            a + b
        }

        pub fn double(a: i32) -> i32 {
            a * 2
        }

        #[cfg(test)]
        mod tests {
            #[test]
            fn add() {
                assert_eq!(super::add(2, 3), 5);
            }

            #[test]
            fn double() {
                assert_eq!(super::double(4), 8);
            }
        }
        """,
    )


def edit(ws, name, old, new):
    """Replace text that must be there."""
    text = ws.read(name)
    assert old in text, f"{name} does not hold {old!r}"
    ws.write(name, text.replace(old, new).encode())


def append(ws, name, text):
    ws.write(name, (ws.read(name) + text).encode())


def _installed(path):
    assert path.exists(), f"{path} is missing: run tests/install/toolchains.sh, as tests/run does"
    return path


@functools.cache
def _rust_programs():
    """The toolchain's own folder, since rustup's proxies need the real HOME."""
    if (ROOT / "rust" / "bin").exists():
        return ROOT / "rust" / "bin"
    path = os.pathsep.join([REAL_ENVIRONMENT["PATH"], str(REAL_HOME / ".cargo" / "bin")])
    argv = [shutil.which("rustup", path=path), "which", "cargo"]
    found = subprocess.run(argv, env=REAL_ENVIRONMENT, check=True, capture_output=True, text=True)
    return Path(found.stdout.strip()).parent
