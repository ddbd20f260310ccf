import pytest

from tests.reports.world import World


@pytest.fixture
def world(stores, scene):
    return World(stores, scene)
