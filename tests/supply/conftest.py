from uuid import uuid4

import pytest

from tests.outgoing.conftest import off_limits, viewer  # noqa: F401
from tests.supply.partners import Partner
from tests.web.conftest import console, new_console  # noqa: F401


@pytest.fixture
async def partner(receiver_port):
    async with Partner(receiver_port).serving() as serving:
        yield serving


@pytest.fixture
async def new_provider(scene, partner, system_settings):
    """Makes configs for the partner's `/items`. They are archived afterwards, which ends their Schedules."""
    await system_settings(min_sync_interval=1)
    made = []

    async def make(path="/items", endpoint=None, **fields):
        endpoint = {"url": partner.url + path, "requests_per_minute": 60_000, **(endpoint or {})}
        fields = {"name": f"Provider {uuid4().hex[:8]}", "endpoint_config": endpoint, **fields}
        made.append(await scene.post("/creative-provider-configs", **fields))
        return made[-1]

    yield make
    for config in made:
        await scene.admin.patch(f"/creative-provider-configs/{config['id']}", json={"status": "archived"})


@pytest.fixture
def new_dsp(scene, partner):
    async def make(path, handler, endpoint=None, **fields):
        partner.routes[path.partition("?")[0]] = handler
        endpoint = {"url": partner.url + path, **(endpoint or {})}
        return await scene.post(
            "/dsp-configs", name=f"DSP {uuid4().hex[:8]}", endpoint_config=endpoint, **fields
        )

    return make
