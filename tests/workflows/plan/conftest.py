import pytest

from tests.support.planted_bug import plant


@pytest.fixture(autouse=True)
def bug(ws):
    plant(ws)
