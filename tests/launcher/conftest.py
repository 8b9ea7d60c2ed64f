import shutil

import pytest

from tests.support.machine import SCRIPT


@pytest.fixture
def plugin(ws):
    """Copy the program with some modules replaced, and return the copy's `mst.py`."""

    def copy(modules):
        folder = ws.home / "plugin"
        shutil.copytree(SCRIPT.parent, folder, ignore=shutil.ignore_patterns("__pycache__"))
        for name, source in modules.items():
            ws.write(folder / "maestro" / name, source)
        return folder / SCRIPT.name

    return copy
