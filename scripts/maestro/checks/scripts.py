"""What the shell text of a declared command gives away before it is run."""

from __future__ import annotations

import re

_QUOTED = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*\"""")
_IDLE = re.compile(r"[-@+\s]*(?:(?:echo|printf|true|exit 0|:)(?:\s[^>]*)?|#.*)?")
_CHORE = re.compile(r"[-@+\s]*(?:echo|printf|rm|mkdir|cp|mv|find|kill|docker|grep|awk|cat)\b[^&]*")
_HIDES = re.compile(
    r"^[@+\s]*-|(?:\|\||;)\s*(?:true|:|exit 0|echo\b[^;&|]*)\s*$"
    r"|[^|]\|\s*(?:cat|tee|tail|head|grep|sed)\b[^;&]*$"
)
_INSTALLS = re.compile(
    r"\b(?:(?:pip3?|npm|pnpm|yarn|bun|poetry|pipenv|pdm|go|cargo|apt-get|brew) (?:install|add|get)"
    r"|npm ci|uv (?:sync|venv|build)|go mod tidy|-m (?:venv|build)|docker (?:build|push)"
    r"|pre-commit|tox|nox)\b"
)
_EDITS = re.compile(
    r"--(?:fix|write|apply)(?![\w-])|\b(?:gofmt|gofumpt|goimports)\b.* -w\b|\bgo fmt\b"
    r"|\b(?:black|isort|ruff format|cargo fmt|rustfmt)\b(?!.*--(?:check|diff))"
)
_NAME_FILTER = (
    r"\b(?:(?:jest|vitest|bun test)\b[^&|;\n]* (-t|--testNamePattern)"
    r"|mocha\b[^&|;\n]* (-g|-f|--f?grep)"
    r"|(?:node|tsx)\b[^&|;\n]* (--test-(?:name|skip)-pattern)"
    r"|go test\b(?![^&|;\n]* -(?:bench|fuzz))[^&|;\n]* (-run|-skip))[ =]"
)


def does_nothing(script: str) -> bool:
    """Whether it only prints and succeeds, as `echo "no tests yet"` does."""
    commands = re.split(r"&&|\|\||[;\n]", _QUOTED.sub("''", script))
    return all(_IDLE.fullmatch(command.rstrip()) for command in commands)


def hides_failure(script: str) -> bool:
    """Whether it succeeds whatever its tool says, as `jest || true` and `pytest | cat` do."""
    lines = _QUOTED.sub("''", script).split("\n")
    return "pipefail" not in script and any(
        _HIDES.search(line) and not _CHORE.fullmatch(line) for line in lines
    )


def may_lose_status(script: str) -> bool:
    """Whether some command in it could fail without its exit status showing that."""
    return hides_failure(script) or re.search("[;|]", _QUOTED.sub("", script)) is not None


def name_filter(script: str) -> str | None:
    """The option with which it picks tests by name, for runners whose reports do not say so."""
    found = re.search(_NAME_FILTER, _QUOTED.sub("''", script))
    return next(filter(None, found.groups())) if found else None


def installs(script: str) -> bool:
    return _INSTALLS.search(script) is not None


def edits(script: str) -> bool:
    """Whether it rewrites source files, as a linter with `--fix` does."""
    return _EDITS.search(script) is not None
