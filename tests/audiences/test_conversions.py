from datetime import timedelta
from uuid import uuid4

from msgspec.structs import replace

from core.stores import clickhouse
from core.subscribers.store import profile_of
from models.base import utc_now
from models.conversions import Conversion


async def test_past_conversions_count_only_while_approved_and_by_campaign_time_and_number(crowd):
    names = ("never", "once", "twice", "old", "elsewhere", "pending", "reversed", "void", "reattributed")
    await crowd.add(**{name: {} for name in names})
    ours, other = uuid4(), uuid4()

    def conversion(name, status="approved", campaign=ours, hours_ago=1):
        at, who = utc_now() - timedelta(hours=hours_ago), crowd.rows[name]
        ids = {"conversion_id": str(uuid4()), "config_id": str(uuid4()), "subscriber_id": who.subscriber_id}
        place = {"attribution": "click", "campaign_id": str(campaign), "profile": profile_of(who)}
        return Conversion(at=at, changed_at=at, status=status, version=1, **ids, **place)

    changing = [conversion(name) for name in ("reversed", "void", "reattributed")]
    rows = [
        *(conversion("once"), conversion("once", "rejected"), conversion("twice"), conversion("twice")),
        *(conversion("old", hours_ago=30), conversion("elsewhere", campaign=other)),
        *(conversion("pending", "pending"), *changing),
    ]
    changes = ({"status": "rejected"}, {"status": "void"}, {"campaign_id": str(other)})
    later = [replace(row, version=2, **change) for row, change in zip(changing, changes, strict=True)]
    for batch in (rows, later, rows):
        await clickhouse.insert(crowd.stores, "conversions", batch)

    for past, expected in [
        ({}, "once twice old elsewhere reattributed"),
        ({"within_hours": 24}, "once twice elsewhere reattributed"),
        ({"at_least": 2}, "twice"),
        ({"this_campaign": True}, "once twice old"),
        ({"campaign_ids": [other]}, "elsewhere reattributed"),
    ]:
        criteria, converted = {"history": [{"event": "converted", **past}]}, set(expected.split())
        assert await crowd.selected(ours, **criteria) == converted
        assert await crowd.selected(ours, exclude=criteria) == set(names) - converted
