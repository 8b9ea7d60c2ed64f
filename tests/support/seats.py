"""Configured-command providers with scripted answers, for running workflows from a terminal.

    seats = ScriptedSeats(ws, {"one": FINDING, "two": ["not JSON", FINDING], "j*": Turn(exit=1)})
    ws.mst("debug", "login fails")
    assert "login fails" in seats.prompts("one")[0]

The script maps a glob of task keys to an answer, a `Turn`, or a list of them for successive calls.
The providers `one`, `two` and `three` all play it, and `one` also does Claude's tasks.
"""

import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path

from maestro.core.config import merge

PROVIDERS = ("one", "two", "three")


@dataclass
class Turn:
    reply: object = ""
    sleep: float = 0
    until: str = ""
    """Wait for `ScriptedSeats.release` with this word."""
    exit: int = 0
    write: dict = field(default_factory=dict)
    daemon: bool = False
    """Leave a process behind, in a session of its own."""


class ScriptedSeats:
    def __init__(self, ws, script, settings=None):
        self._ws = ws
        self._folder = ws.home / "seats"
        self.play(script)
        program = Path(__file__).with_name("scripted_seat.py")
        command = [sys.executable, "-IS", str(program), str(self._folder)]
        providers = {name: {"command": command} for name in PROVIDERS}
        ws.configure_user(
            merge({"providers": providers, "lead": {"provider": "one"}}, settings or {})
        )

    def play(self, script):
        """Replace the script."""
        turns = {
            pattern: [
                asdict(turn if isinstance(turn, Turn) else Turn(turn))
                for turn in (entry if isinstance(entry, list) else [entry])
            ]
            for pattern, entry in script.items()
        }
        self._ws.write(self._folder / "script.json", turns)

    def release(self, word):
        (self._folder / word).touch()

    def prompts(self, key):
        """What each call for a task, or for a glob of tasks, was given on standard input."""
        paths = sorted(self._folder.glob(f"{key}@*.md"))
        return [path.read_bytes().decode() for path in paths]
