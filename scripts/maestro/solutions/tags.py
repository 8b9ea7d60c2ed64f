"""A solution's three tags: their values, and how each is inferred when it is not given."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from maestro.core import files, limits
from maestro.core.errors import MstError

OTHER = "other"
VALUES = {
    "category": ("build", "test", "runtime", "config", "dependency"),
    "project_type": ("plugin", "web", "api", "cli", OTHER),
    "stack": ("python", "node", "go", "rust", "markdown", OTHER),
}

_CATEGORY_SIGNS = {
    "dependency": r"no module named|cannot find (module|package) ['\"][^./]|module_not_found"
    r"|no matching distribution|could not (resolve dependenc|find (a version|gem|artifact))"
    r"|eresolve|peer dep|go\.sum|no required module|cannot load such file|classnotfound"
    r"|noclassdeffound|failed to select a version|resolutionimpossible|version conflict"
    r"|not installed|lock ?file|requirements\.txt",
    "build": r"error ts\d|error\[e\d|could not compile|compilation (error|failed|failure)"
    r"|undefined reference|ld returned|:\d+(:\d+)?: (fatal )?error|\.go:\d+:\d+: |build failed"
    r"|failed to (build|compile|solve)|make(\[\d+\])?: \*\*\*|syntaxerror|cannot find symbol",
    "config": r"environment variable|\benv var|\.env\b|\b(mis)?config(ur\w+)?\b|missing script"
    r"|improperlyconfigured|\bsettings?\b",
    "test": r"\bassert|\bfixture|^failed |--- fail|\bexpect\(|\bflaky|snapshot|\bmock",
}
_STACK_SIGNS = {
    "python": r"traceback \(most recent|\.py\b|\bpytest\b|\bpip\b|no module named",
    "rust": r"\.rs\b|\bcargo\b|error\[e\d{4}\]",
    "go": r"\.go\b|\bgoroutine\b|\bgo\.(mod|sum)\b",
    "node": r"\.[cm]?[jt]sx?\b|\b(npm|pnpm|yarn)\b|node_modules|node:internal|error ts\d",
    OTHER: r"\.(java|kt|scala|rb|php|cs|swift|c|cc|cpp)[:(]|\bjava\.lang\.",
    "markdown": r"\.md\b|markdownlint",
}
_MANIFESTS = {
    "pyproject.toml": "python",
    "requirements.txt": "python",
    "setup.py": "python",
    "go.mod": "go",
    "Cargo.toml": "rust",
    "package.json": "node",
    "pom.xml": OTHER,
    "build.gradle": OTHER,
    "build.gradle.kts": OTHER,
    "Gemfile": OTHER,
}
_PROJECT_SIGNS = {
    "web": r"\b(react|vue|svelte|angular|nuxt|astro|django|rails)\b|\"next\"",
    "api": r"\b(fastapi|flask|express|fastify|nestjs|koa|gin-gonic|axum|actix|spring-boot|grpc)\b",
    "cli": r"\"bin\"|\[project\.scripts\]|console_scripts|\b(click|typer|clap|cobra|commander)\b",
}


def infer(root: Path, error: str, cause: str) -> dict[str, str]:
    """Each tag, from what the error and its cause say and else from the project's files."""
    manifests = [name for name in _MANIFESTS if (root / name).is_file()]
    is_plugin = (root / ".claude-plugin").is_dir() or (root / "plugin.json").is_file()
    by_files = _MANIFESTS[manifests[0]] if manifests else "markdown" if is_plugin else OTHER
    kind = "plugin" if is_plugin else _first(_PROJECT_SIGNS, _contents(root, manifests))
    return {
        "category": _first(_CATEGORY_SIGNS, error, cause) or "runtime",
        "project_type": kind or OTHER,
        "stack": _first(_STACK_SIGNS, error, cause) or by_files,
    }


def standard(value: str) -> str:
    """A tag as it was typed, in lower case and without a comment after it."""
    return ", ".join(value.partition(" #")[0].strip().lower().splitlines())


def _first(signs: Mapping[str, str], *texts: str) -> str | None:
    found = (
        value
        for text in texts
        for value, pattern in signs.items()
        if re.search(pattern, text.lower(), re.MULTILINE)
    )
    return next(found, None)


def _contents(root: Path, names: list[str]) -> str:
    texts = []
    for name in names:
        with suppress(MstError):
            texts.append(files.read_text(root / name, limits.SETTINGS_BYTES, errors="replace"))
    return "\n".join(texts)
