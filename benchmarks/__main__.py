"""`python -m benchmarks [NAME...]` measures every figure and prints the table for the docs."""

from __future__ import annotations

import importlib
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main(names: list[str]) -> int:
    sys.path.insert(0, str(HERE.parent / "scripts"))
    known = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
    if unknown := set(names) - set(known):
        sys.exit(f"no benchmark named {', '.join(unknown)}; there are: {', '.join(known)}")
    print("| Figure | Measured | Target | Method |\n|---|---|---|---|")
    missed = 0
    for name in names or known:
        for figure in importlib.import_module(f"benchmarks.bench_{name}").measure():
            measured = figure.measured if figure.met else f"{figure.measured} **(missed)**"
            print(f"| {figure.name} | {measured} | {figure.target} | {figure.method} |", flush=True)
            missed += not figure.met
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
