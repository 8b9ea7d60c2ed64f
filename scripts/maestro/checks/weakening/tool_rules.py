"""The settings of linters, type checkers and test runners that weaken them. All of it is data."""

from __future__ import annotations

from typing import Literal, NamedTuple


class Setting(NamedTuple):
    """A key, and the edit of its value that checks less.

    `grows` and `shrinks` are for lists; `limits` is a list that shrinks, or is set where nothing
    was left out before. `is` and `was` compare with `value`. `falls` is for numbers.
    """

    key: str
    when: Literal["grows", "shrinks", "limits", "is", "was", "falls"]
    value: str = ""


class Tool(NamedTuple):
    """Where a tool is configured. In a file with `[sections]`, only those that fit count."""

    files: str
    sections: str
    settings: tuple[Setting, ...]


_ON, _OFF = "(?i:true|1|yes)", "(?i:false|0|no)"
_SHARED = r"pyproject\.toml|setup\.cfg|tox\.ini"
_THRESHOLD = Setting("lines|branches|functions|statements", "falls")

TOOLS = (
    Tool(
        rf"{_SHARED}|\.?pytest\.(ini|toml)",
        r"(tool[.:])?pytest.*",
        (
            Setting(
                "addopts",
                "is",
                r"(?s:.*)(?<![\w-])(-[km]|--(deselect|ignore[\w-]*|co|collect-only|lf|last-failed"
                r"|no-cov|runxfail|setup-(only|plan)|snapshot-update))\b(?s:.*)",
            ),
            Setting("testpaths|python_(files|classes|functions)", "limits"),
            Setting("norecursedirs", "grows"),
            Setting("xfail_strict", "was", _ON),
            Setting("--cov-fail-under", "falls"),
        ),
    ),
    Tool(
        rf"{_SHARED}|\.coveragerc",
        r"(tool\.)?coverage.*|run|report",
        (
            Setting("omit|exclude_lines|exclude_also", "grows"),
            Setting("source|include", "shrinks"),
            Setting("fail_under", "falls"),
        ),
    ),
    Tool(
        rf"{_SHARED}|\.?mypy\.ini",
        r"(tool\.)?mypy.*",
        (
            Setting(r"ignore_errors|ignore_missing_imports|allow_\w+", "is", _ON),
            Setting(r"strict\w*|disallow_\w+|check_untyped_defs|warn_\w+", "was", _ON),
            Setting("follow_imports", "is", "skip"),
            Setting("exclude|disable_error_code", "grows"),
            Setting("files|packages|modules", "limits"),
        ),
    ),
    Tool(
        r"pyproject\.toml|pyrightconfig\.json",
        r"tool\.(based)?pyright.*",
        (
            Setting("exclude|ignore", "grows"),
            Setting("include", "limits"),
            Setting(r"report\w+|typeCheckingMode", "is", "false|none|off"),
            Setting("typeCheckingMode", "was", "strict"),
        ),
    ),
    Tool(
        rf"{_SHARED}|\.?ruff\.toml|\.flake8",
        r"tool\.ruff.*|flake8|lint.*|(extend-)?per-file-ignores",
        (
            Setting("(extend[-_])?(ignore|exclude|per[-_]file[-_]ignores)", "grows"),
            Setting("(extend[-_])?select", "shrinks"),
            Setting("include", "limits"),
        ),
    ),
    Tool(
        rf"{_SHARED}|\.?ruff\.toml",
        r"(tool\.ruff\.)?(lint\.)?(extend-)?per-file-ignores",
        (Setting(r"[\w*./{},-]+", "grows"),),
    ),
    Tool(
        r"[jt]sconfig[\w.-]*\.json",
        "",
        (
            Setting(r"strict\w*|noImplicit\w+", "is", _OFF),
            Setting(r"strict\w*|no(Implicit|Unused|Unchecked|Fallthrough)\w+|checkJs", "was", _ON),
            Setting("noCheck", "is", _ON),
            Setting("exclude", "grows"),
            Setting("include|files", "limits"),
            Setting("references", "shrinks"),
        ),
    ),
    Tool(
        r"eslint\.config\.\w+|\.eslintrc(\.\w+)?|biome\.jsonc?|\.oxlintrc\.json",
        "",
        (
            Setting(r"[\w@/-]+", "is", r"\[?\s*['\"]?off\b(?s:.*)"),
            Setting(r"[\w@/]+-[\w/-]+|eqeqeq|semi|quotes|curly", "is", "0"),
            Setting(r"[\w@/-]+", "was", r"\[?\s*['\"]?error\b(?s:.*)"),
            Setting("ignores?|ignorePatterns|globalIgnores", "grows"),
            Setting("files|extends", "shrinks"),
        ),
    ),
    Tool(
        r"(jest|vitest|vite)\.(config|workspace)\.\w+|package\.json|\.(nyc|c8|mocha)rc[\w.]*",
        "",
        (
            Setting(
                "passWithNoTests|dangerouslyIgnoreUnhandledErrors|allowOnly|update", "is", "true"
            ),
            Setting("(test|coverage|module)PathIgnorePatterns|testNamePattern", "grows"),
            Setting("testMatch|testRegex|roots", "limits"),
            Setting("collectCoverageFrom", "shrinks"),
            _THRESHOLD,
        ),
    ),
    Tool(
        r"(vitest|vite)\.(config|workspace)\.\w+",
        "",
        (Setting("exclude", "grows"), Setting("include", "limits")),
    ),
    Tool(
        r"\.golangci\.(ya?ml|toml|json)",
        ".*",
        (
            Setting(
                r"disable|exclude[\w-]*|skip-(dirs|files)|paths?|text|new-from-[\w-]+", "grows"
            ),
            Setting("enable", "shrinks"),
            Setting("issues-exit-code|tests", "is", _OFF),
            Setting("disable-all|new|default", "is", "true|none"),
        ),
    ),
    Tool(
        r"Cargo\.toml",
        r"lib|bin|test|package|workspace",
        (
            Setting("test|doctest|autotests|harness", "is", "false"),
            Setting("default-members", "limits"),
            Setting("members", "shrinks"),
        ),
    ),
    Tool(r"Cargo\.toml", "workspace", (Setting("exclude", "grows"),)),
    Tool(
        r"Cargo\.toml",
        r"(workspace\.)?lints.*",
        (
            Setting(r"[\w-]+", "is", r"(\{.*level *= *\")?allow\b.*"),
            Setting(r"[\w-]+", "was", r"(\{.*level *= *\")?(deny|forbid)\b.*|true"),
        ),
    ),
    Tool(
        r"\.cargo/config(\.toml)?",
        ".*",
        (Setting("rustflags", "is", r"(?s:.*)(--cap-lints|-A)(?s:.*)"), Setting("runner", "grows")),
    ),
    Tool(r"\.?codecov\.ya?ml", "", (Setting("target", "falls"), Setting("ignore", "grows"))),
    Tool(
        r"\.pre-commit-config\.ya?ml",
        "",
        (Setting("id", "shrinks"), Setting("exclude", "grows")),
    ),
)

HARMLESS = (
    r"(\*\*/|\./|\^|/|<rootDir>/)*"
    r"(node_modules|dist|build|out|coverage|target|vendor|\.?venv|\.(git|tox|nox|next|eggs)|__pycache__)"
    r"[/*$]*"
)
"""Folders that hold nothing of the project's own, so that leaving them out weakens nothing."""
