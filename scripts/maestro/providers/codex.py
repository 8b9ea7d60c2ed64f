"""OpenAI's Codex CLI, in its read-only sandbox."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path
from typing import Any

from maestro.core import files, limits, process
from maestro.core.documents import dump_json
from maestro.providers import failures, printed, strict_schema
from maestro.providers.base import Call, Health, Launch, Reply, Runner, Transcript, environment

_FLAGS = (
    "exec",
    *("--sandbox", "read-only"),
    *("-c", "approval_policy=never"),  # or an automatic reviewer could approve a write
    "--ignore-rules",  # or a command that the user once allowed would run unsandboxed
    *("-c", "features.unbounded_connection_retries=false"),  # or, offline, it waits for ever
    "--skip-git-repo-check",
    "--ephemeral",
    *("--color", "never"),
    "--json",
)
_TOOL_ITEMS = ("command_execution", "file_change", "mcp_tool_call", "web_search")

_NO_SANDBOX = failures.Failure(
    "its sandbox does not start, so it cannot read the project",
    "Allow unprivileged user namespaces, which containers and Ubuntu 24.04 may forbid. "
    "`codex sandbox -- true` shows when it works.",
)


class Codex:
    name = "codex"
    vendor = "OpenAI"
    install_hint = "Install it with `npm install -g @openai/codex`."
    login_hint = "Run `codex login`, or set the key that its config.toml names."

    def is_installed(self, root: Path) -> bool:
        return process.locate(self.name, root) is not None

    def prepare(self, call: Call) -> Launch:
        argv = [self.name, *_FLAGS, "--cd", str(call.root)]
        if call.model:
            argv += ["--model", call.model]
        if schema := strict_schema.convert(call.read_schema()):
            schema_file = call.scratch / "strict-schema.json"
            files.write_atomic(schema_file, dump_json(schema))
            argv += ["--output-schema", str(schema_file)]
        return Launch([*argv, "-"], environment(), call.prompt_file)

    def interpret(self, transcript: Transcript) -> Reply:
        events = printed.documents(transcript.stdout)
        # Plain `error` events also occur in runs that recover.
        endings = {printed.text_at(event, "type"): event for event in events}
        if "turn.failed" in endings:
            message = printed.text_at(endings["turn.failed"], "error.message")
            return failures.from_message(self, message)
        if transcript.exit_code or "turn.completed" not in endings:
            return failures.from_output(self, transcript)
        usage = endings["turn.completed"].get("usage")
        tokens = printed.tokens([usage], ["input_tokens"], ["output_tokens"])
        return Reply("answered", _final_message(events), tokens=tokens)

    def examine(self, call: Call, run: Runner) -> Health:
        launch = self.prepare(call)

        def codex(*args: str) -> Transcript:
            return run(Launch([self.name, *args], launch.env))

        version = printed.version(codex("--version").stdout)
        usage = codex(*launch.argv[1:], "--help")
        if usage.exit_code != 0:
            return failures.unfit(self, version, usage)
        status = codex("login", "status")
        if status.exit_code != 0 and "Not logged in" not in status.stderr:
            return Health(version, True, trouble=failures.from_output(self, status))
        logged_in = None if _has_other_credentials() else status.exit_code == 0
        sandbox = codex("sandbox", "--", sys.executable, "-c", "pass")
        complaint = sandbox.stderr.strip().rpartition("\n")[2]
        trouble = failures.failed(self, _NO_SANDBOX, complaint) if sandbox.exit_code else None
        return Health(version, True, logged_in, trouble)


def _final_message(events: list[Any]) -> str:
    """The last message, unless a tool ran after it: then it was only narration."""
    message = ""
    for event in events:
        kind = printed.text_at(event, "item.type")
        if kind == "agent_message":
            message = printed.text_at(event, "item.text")
        elif kind in _TOOL_ITEMS and event.get("type") == "item.started":
            message = ""
    return message


def _has_other_credentials() -> bool:
    """Whether Codex uses a key or a service that `codex login status` knows nothing of."""
    home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
    settings = files.read_tail(home / "config.toml", limits.SETTINGS_BYTES)
    other_service = re.search(
        r"""^\s*model_provider\s*=\s*["'](?!openai["'])""", settings, re.MULTILINE
    )
    return bool(other_service or os.environ.get("CODEX_API_KEY"))
