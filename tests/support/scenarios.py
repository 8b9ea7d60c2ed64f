"""A rich run of each workflow, from `tests/workflows/*/scenario.py`."""

import importlib
import json

from maestro import workflows
from maestro.core import ids

NAMES = list(workflows.PACKAGES.values())


class Scenario:
    """A workspace in which one command takes a run of the workflow `name` to its end."""

    def __init__(self, ws, name):
        self.ws = ws
        self.first_command = importlib.import_module(f"tests.workflows.{name}.scenario").prepare(ws)
        kind = next(kind for kind, package in workflows.PACKAGES.items() if package == name)
        self._kind = kind
        self._record_file = workflows.load(kind).record_file

    @property
    def record_path(self):
        """The record of the newest run; None until there is one."""
        paths = ids.folder(self.ws.project, self._kind).glob(f"*/{self._record_file}")
        return max(paths, default=None)

    @property
    def record(self):
        path = self.record_path
        return json.loads(path.read_bytes()) if path else {"run": {"tasks": {}, "outcome": None}}

    @property
    def command(self):
        """What a user would type to start the run, or to go on with it."""
        path = self.record_path
        names_the_run = path and path.parent.name in self.first_command
        return ["next", path.parent.name] if path and not names_the_run else self.first_command

    def finished_tasks(self):
        tasks = self.record["run"]["tasks"]
        return {key: task for key, task in tasks.items() if task["status"] == "done"}
