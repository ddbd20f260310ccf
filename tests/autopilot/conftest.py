import pytest

from tests.autopilot.pilot import Pilot
from tests.outgoing.conftest import off_limits, viewer  # noqa: F401
from tests.outgoing.receiver import Receiver
from tests.web.conftest import console, new_console  # noqa: F401


@pytest.fixture
async def receiver(receiver_port):
    """Stands for Telegram too, whose address in the test stack is `/telegram` on this port."""
    async with Receiver(receiver_port, "").serving() as serving:
        yield serving


@pytest.fixture
async def pilot(scene, stores):
    made = Pilot(scene, stores)
    yield made
    for path in reversed(made.leftovers):
        await scene.admin.delete(path)
