import asyncio

import pytest

from tests.scene import catalog_refresh
from tests.web.conftest import console, new_console, tag  # noqa: F401


@pytest.fixture
async def no_daily_cap(system_settings):
    await system_settings(subscriber_daily_cap=0)


@pytest.fixture
async def listed(scene):
    """Adds to the compliance rules or the suppressions for one test."""
    note = scene.source["id"]

    async def add(path, kind, *values, **scope):
        answer = await scene.post(f"/{path}/bulk", kind=kind, values=values, note=note, **scope)
        await catalog_refresh()
        return answer

    yield add
    for path in ("/compliance-rules", "/suppressions"):
        entries = (await scene.get(path, q=note, limit=500))["items"]
        await asyncio.gather(*(scene.admin.delete(f"{path}/{entry['id']}") for entry in entries))
