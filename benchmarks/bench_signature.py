"""How often recurrences share a signature, and whether different errors ever do."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks.harness import Figure
from maestro.solutions.signature import signature
from tests.solutions import error_samples


def measure() -> Iterator[Figure]:
    for name in error_samples.SETS:
        count = len(error_samples.groups(name))
        method = f"{count} model-labelled errors that the rules were developed with"
        share = error_samples.share_matched(name, signature)
        baseline = error_samples.share_matched(name, _last_line)
        yield Figure(
            f"Recurrences that share a signature (errors-{name})",
            f"{share:.1%} (last line alone: {baseline:.0%})",
            "at least 90%",
            share >= 0.9,
            method,
        )
        merged = len(error_samples.merged(name, signature))
        title = f"Signatures shared by different errors (errors-{name})"
        yield Figure(title, str(merged), "0", merged == 0, method)


def _last_line(text: str) -> str:
    return text.strip().splitlines()[-1]
