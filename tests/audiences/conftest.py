from datetime import timedelta
from uuid import uuid4

import pytest

from ch_schema.rows import Subscriber
from core.audiences.filters import AudienceFilters
from core.audiences.selection import Selection
from core.stores import clickhouse
from models.base import utc_now


class Crowd:
    """Named subscribers, written straight into ClickHouse. With no endpoint, nothing can reach them."""

    def __init__(self, stores, scene):
        self.stores, self.scene, self.rows = stores, scene, {}

    async def add(self, **people):
        for name, traits in people.items():
            since = utc_now() - traits.pop("age", timedelta(hours=1))
            self.rows[name] = Subscriber(
                **{
                    "subscriber_id": str(uuid4()),
                    "source_id": self.scene.source["id"],
                    "publisher_id": self.scene.publisher["id"],
                    "vapid_key_id": self.scene.source["vapid_key_id"],
                    **dict.fromkeys(("endpoint", "origin", "provider"), ""),
                    **dict.fromkeys(("p256dh", "auth"), b""),
                    **dict.fromkeys(("subscribed_at", "renewed_at", "updated_at"), since),
                    **traits,
                }
            )
        await clickhouse.insert(self.stores, "subscribers_current", [self.rows[name] for name in people])

    async def selected(self, campaign_id=None, **filters):
        """The names of those of this crowd whom the filters select."""
        async with self.stores.session() as session:
            condition = await Selection(AudienceFilters(**filters), campaign_id).condition(session)
        sql = f"SELECT subscriber_id FROM subscribers_current FINAL WHERE {condition.sql}"
        ids = {id for (id,) in await clickhouse.select(self.stores, tuple[str], sql, condition.parameters)}
        return {name for name, row in self.rows.items() if row.subscriber_id in ids}


@pytest.fixture
def crowd(stores, scene):
    return Crowd(stores, scene)


@pytest.fixture
def segment(scene):
    async def save(name="Segment", **filters):
        return await scene.post("/segments", name=f"{name} {uuid4().hex[:8]}", filters=filters)

    return save
