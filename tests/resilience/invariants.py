"""What must hold after any mishap."""

import json

from maestro.cli.main import mst
from maestro.cli.schema import leaves
from maestro.core.records import FORMATS


def assert_whole_files(ws):
    """Every stored record parses, and no team file is cut short. Only logs may end anywhere."""
    list(leaves(mst))  # loading every command defines every format
    for path in (ws.root / ".gran-maestro").rglob("*.json"):
        if path.name in FORMATS or path.parent.name in ("prompts", "sessions"):
            json.loads(path.read_bytes())
    for path in (ws.root / "devflow-docs").rglob("*.md"):
        assert path.read_text(encoding="utf-8").endswith("\n"), path


def outcome(scenario):
    """What a finished run came to, and how many lines it left in each team file."""
    ws, record = scenario.ws, scenario.record
    team_files = {
        path.relative_to(ws.root).as_posix(): len(path.read_bytes().splitlines())
        for path in (ws.root / "devflow-docs").rglob("*.md")
        if path.name != "audit.md"
    }
    attempts = [
        json.loads(path.read_bytes())["fix_attempts"]["total_attempts"]
        for path in ws.root.glob(".gran-maestro/debug/*/session.json")
    ]
    return {
        "status": record["status"],
        "tasks": {key: task["status"] for key, task in record["run"]["tasks"].items()},
        "team files": team_files,
        "attempts": attempts,
    }
