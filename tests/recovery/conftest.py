import pytest

from tests.postbacks.network import Network
from tests.recovery.past import Past
from tests.web.conftest import console, new_console  # noqa: F401


@pytest.fixture
async def network(scene, stores):
    return await Network.create(scene, stores)


@pytest.fixture
async def past(scene, stores):
    yield Past(scene, stores)
    # Keeps its made-up subscribers out of other tests' launches.
    await scene.admin.patch(f"/sources/{scene.source['id']}", json={"status": "archived"})
