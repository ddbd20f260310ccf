import pytest
from sqlmodel import col, select

from models.launch_status import ENDED_STATUSES
from models.launches import Launch
from tests.scene import OFFER, eventually


@pytest.fixture
def settled(stores):
    """Waits until the campaigns have no launch that is unfinished, and gives their launches."""

    async def read(ids):
        async with stores.session() as session:
            own = select(Launch).where(col(Launch.campaign_id).in_(ids)).order_by(Launch.number)
            return list(await session.exec(own))

    async def wait(*ids):
        return await eventually(
            lambda: read(ids), lambda launches: all(it.status in ENDED_STATUSES for it in launches), 120
        )

    return wait


@pytest.fixture
async def sequence(scene, settled):
    """Makes sequences for the scene's source, with their steps under `steps`, and stops them afterwards."""
    made = []

    async def make(*steps, **fields):
        fields = {"status": "active", "filters": {"source_ids": [scene.source["id"]]}, **fields}
        made.append(created := await scene.post("/sequences", name="Onboarding", **fields))
        created["steps"] = [
            await scene.post(
                "/sequence-steps", sequence_id=created["id"], title=f"Step {number}", target_url=OFFER, **own
            )
            for number, own in enumerate(steps, 1)
        ]
        created["campaigns"] = [step["campaign_id"] for step in created["steps"]]
        return created

    yield make
    for created in made:
        await scene.admin.patch(f"/sequences/{created['id']}", json={"status": "archived"})
        await settled(*created["campaigns"])
