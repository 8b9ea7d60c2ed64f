import itertools
import os
import threading
from unittest import mock

import pytest

from maestro.core import config, process
from maestro.core import schema as s
from maestro.providers import asking, registry
from maestro.providers.base import Call

SCHEMA = s.record(
    {"cause": s.text()},
    {"line": s.either(s.integer(minimum=1), s.text()), "rank": s.nullable(s.choice(["P0", "P1"]))},
)


@pytest.fixture
def ask(ws):
    """Ask a provider as a run does, in the workspace's environment. `ask.call` is the last call."""
    serial = itertools.count()

    def ask(name, prompt="Why?", *, model=None, timeout=120, stop=None, on_start=None, scratch=""):
        folder = ws.project.make_dir(ws.project.state_dir / (scratch or f"task-{next(serial)}"))
        prompt_file = ws.write(folder / "prompt.md", prompt.encode())
        schema_file = ws.write(folder / "schema.json", SCHEMA)
        raw = ws.project.make_dir(folder / "raw")
        ask.call = Call("seat-1", prompt_file, schema_file, ws.root, raw, model, timeout)
        with mock.patch.dict(os.environ, ws.env, clear=True):
            provider = registry.known(config.load(ws.project))[name]
            return asking.ask(
                provider, ask.call, stop=stop or threading.Event(), on_start=on_start or print
            )

    # The first program that a process runs also starts its reaper, which must not look like a leak.
    process.run(["git", "--version"], cwd=ws.root, timeout=60, stdout=ws.home / "git.log")
    return ask
