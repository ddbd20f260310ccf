"""Subscribers with their credentials, in the columns that an import reads."""

from collections.abc import AsyncIterator
from typing import Any
from uuid import UUID

from core.audit.recording import record_audit
from core.resources.context import Context
from core.resources.csv_export import Batch
from core.resources.names import look_up
from core.stores import Stores
from core.subscribers.selection import SubscriberSelection, selection_condition
from core.subscribers.store import count_subscribers, scan_subscribers
from models.vapid_keys import VapidKey

_PLAIN = (
    *("status", "subscribed_at", "source_id", "country", "region", "city", "language", "timezone", "ip"),
    *("device", "platform", "browser", "channel", "subid", "token1", "token2", "token3", "token4", "token5"),
    *("traffic_click_id", "page_url", "referrer", "attributes"),
)
_SELECTED = {
    "id": "subscriber_id",
    "endpoint": "endpoint",
    # As browsers spell them.
    "p256dh": "translate(replaceAll(p256dh, '=', ''), '+/', '-_')",
    "auth": "translate(replaceAll(auth, '=', ''), '+/', '-_')",
    "vapid_public_key": "vapid_key_id",
} | {name: name for name in _PLAIN}

COLUMNS = list(_SELECTED)


async def export_subscribers(
    stores: Stores, context: Context, selection: SubscriberSelection
) -> AsyncIterator[Batch]:
    """The audit entry commits before the first byte is sent."""
    condition = selection_condition(stores, selection)
    # The search text may be an endpoint or an IP address, which the log would keep past an erasure.
    filters = selection.model_dump(mode="json", exclude_unset=True, exclude={"q"})
    noted = {**filters, "searched": bool(selection.q), "rows": await count_subscribers(stores, condition)}
    record_audit(context, "export", "subscriber", after=noted)

    async def batches() -> AsyncIterator[Batch]:
        async for page in scan_subscribers(stores, list[Any], ", ".join(_SELECTED.values()), condition):
            rows = [dict(zip(COLUMNS, values, strict=True)) for values in page]
            async with stores.session() as session:
                ids = map(UUID, {row["vapid_public_key"] for row in rows})
                found = await look_up(session, VapidKey, "id", "public_key", ids)
            keys = {str(id): public_key for id, public_key in found.items()}
            yield [row | {"vapid_public_key": keys.get(row["vapid_public_key"], "")} for row in rows]

    return batches()
