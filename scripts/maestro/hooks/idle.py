"""Tell, at next to no cost, that an event is none of our business.

This runs on every hook call, on any Python that can start the launcher, so it imports only `json`
and `os`, and never looks at more than a few paths.
"""

import json
import os

from maestro.core.root import DOCS_DIR, SESSIONS_DIR, STATE_DIR, find_root


def has_work(event: str, data: bytes) -> bool:
    """False when no handler could have anything to do."""
    try:
        payload = json.loads(data)
        return any(_concerns(event_name(event), payload, root) for root in roots(payload))
    except Exception:
        return False


def event_name(event: str) -> str:
    """`SubagentStop` and `subagent-stop` are both `subagentstop`."""
    return event.replace("-", "").replace("_", "").lower()


def roots(payload: "dict[str, object]") -> "list[str]":
    """The projects that an event may be about: a `cd` can take the session out of its own."""
    folders = (payload.get("cwd") or os.getcwd(), os.environ.get("CLAUDE_PROJECT_DIR"))
    return list(dict.fromkeys(find_root(str(folder)) for folder in folders if folder))


def _concerns(event: str, payload: "dict[str, object]", root: str) -> bool:
    state = os.path.join(root, STATE_DIR)
    if event == "posttoolusefailure":
        has_store = os.path.isdir(os.path.join(root, DOCS_DIR, "solutions"))
        return has_store or _is_configured(state, b"extra")
    if event == "subagentstop":
        return str(payload.get("agent_type")).startswith("mst:") and os.path.isdir(state)
    if os.path.exists(os.path.join(state, SESSIONS_DIR, f"{payload.get('session_id')}.json")):
        return True
    is_commit = event == "pretooluse" and "commit" in str(payload.get("tool_input"))
    return is_commit and _is_configured(state, b"gate")


def _is_configured(state: str, word: bytes) -> bool:
    """Whether a config file so much as mentions `word`."""
    home = os.path.expanduser("~")
    folders = (  # wherever platformdirs, which is too slow to ask, may put the user's file
        os.environ.get("XDG_CONFIG_HOME"),
        os.environ.get("LOCALAPPDATA"),
        os.path.join(home, ".config"),
        os.path.join(home, "Library", "Application Support"),
    )
    paths = [os.path.join(folder, "mst", "config.json") for folder in folders if folder]
    paths += [
        os.path.join(state, "config.json"),
        os.path.expanduser(os.environ.get("MST_CONFIG", "")),
    ]
    return any(word in _peek(path) for path in paths if os.path.isfile(path))


def _peek(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read(1 << 20).replace(b"\0", b"").lower()  # without NULs, UTF-16 reads too
