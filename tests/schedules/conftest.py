import pytest


@pytest.fixture
async def schedule(admin):
    """Gives campaigns schedules, and takes them away again so that none runs during a later test."""
    paths = set()

    async def save(campaign, enabled=True, **timing):
        paths.add(path := f"/campaigns/{campaign['id']}/schedule")
        answer = await admin.put(path, json={"enabled": enabled, "timing": {"timezone": "UTC", **timing}})
        assert answer.is_success, answer.text
        return answer.json()

    yield save
    for path in paths:
        await admin.delete(path)


@pytest.fixture
def runs(scene):
    async def read(campaign):
        return (await scene.get("/schedule-runs", campaign_id=campaign["id"], sort="due_at"))["items"]

    return read
