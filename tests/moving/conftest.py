import pytest

from tests.moving.mover import Mover


@pytest.fixture
async def mover(scene):
    return await Mover.create(scene)
