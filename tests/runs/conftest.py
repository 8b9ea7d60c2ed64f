"""The engine is tested through debug, with one seat that answers and one that is held back."""

import pytest

from tests.support.planted_bug import RANGE_CHECK, ROUNDING, finding, panel, plant, synthesis
from tests.support.seats import ScriptedSeats, Turn


@pytest.fixture
def seats(ws):
    plant(ws)
    script = {
        "one": finding(ROUNDING),
        "two": Turn(finding(RANGE_CHECK), until="go", daemon=True),
        "synthesis": synthesis("one#1"),
    }
    return ScriptedSeats(ws, script, panel(one=1, two=1))
