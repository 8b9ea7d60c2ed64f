"""The nine kinds of error that a repair may take on, and how the tools word each."""

from __future__ import annotations

import re
from typing import NamedTuple

from maestro.checks.results import Diagnostic

AUTO_FIXABLE = "auto_fixable_lint"


class _Kind(NamedTuple):
    name: str
    codes: str
    wording: str


# The first that fits counts.
_KINDS = (
    _Kind(
        "snapshot_update",
        "",
        r"(?i:snapshot\b.{0,200}(mismatch|not match|not written))|to\w*Snapshot\(",
    ),
    _Kind(
        "missing_import",
        "F821|name-defined|reportUndefinedVariable|TS2304|TS2552|TS2503|no-undef|E0412|E0425",
        r"NameError: name|ReferenceError: \S+ is not defined|^undefined: \w+$"
        r"|(Cannot find module|Could not resolve|Failed to resolve import) ['\"]\."
        r"|use of undeclared type|cannot find macro",
    ),
    _Kind(
        "missing_dependency",
        "import-not-found|import-untyped|reportMissingImports|reportMissingModuleSource"
        "|TS2307|TS7016|E0463",
        r"No module named|Cannot find (module|package)|Could not resolve|Failed to resolve import"
        r"|no required module provides|missing go\.sum entry|(undeclared|unlinked) crate",
    ),
    _Kind(
        "unused_import",
        "F401|reportUnusedImport|TS6133|TS6192|unused_imports|no-unused-imports",
        r"is defined but never used|imported (as \w+ )?and not used",
    ),
    _Kind(
        "missing_return_type",
        r"ANN20\d|TS7010|explicit-function-return-type|explicit-module-boundary-types",
        r"[Mm]issing (a )?return type",
    ),
    _Kind(
        "missing_enum_case",
        "E0004|exhaustive|exhaustive-match|reportMatchNotExhaustive|switch-exhaustiveness-check",
        r"to (parameter of )?type 'never'|\"assert_never\"|missing cases in switch",
    ),
    _Kind(
        "formatting",
        r"format\w*|unformatted|prettier|gofmt|gofumpt|goimports|rustfmt|black|W29\d|W391",
        r"(?i:not (properly )?formatted|would (be )?reformat)",
    ),
    _Kind(
        "type_mismatch",
        "arg-type|assignment|return-value|list-item|dict-item|reportArgumentType"
        "|reportAssignmentType|reportReturnType|TS2322|TS2345|E0308",
        r"is not assignable to|^cannot use .+ as .+ value in|mismatched types",
    ),
)
_FAILED_ASSERTION = re.compile(r"Assertion|^assert ")

KINDS = (*(kind.name for kind in _KINDS), AUTO_FIXABLE)
PROPOSED_ONLY = ("missing_dependency", "snapshot_update")
"""Installing a package or rewriting a snapshot is for the user to decide."""


def kind_of(diagnostic: Diagnostic) -> str | None:
    """Which of the nine kinds a finding is; None for what is left to the user."""
    if diagnostic.category == "SECURITY":
        return None
    code = re.split("/|::", diagnostic.code or "?")[-1]
    message = diagnostic.message[:2000]
    # A failed assertion may quote any of these words without being that error.
    kinds = _KINDS[:1] if _FAILED_ASSERTION.search(f"{message} {code}") else _KINDS
    for kind in kinds:
        if re.fullmatch(kind.codes, code) or re.search(kind.wording, message):
            return kind.name
    return AUTO_FIXABLE if diagnostic.fixable else None
