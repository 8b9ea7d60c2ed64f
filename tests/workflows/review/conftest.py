import pytest

from tests.workflows.review.scenario import plant


@pytest.fixture
def design(ws):
    """A project with a cache design in it."""
    plant(ws)
