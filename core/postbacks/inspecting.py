"""One postback in full: as it came, as it was read, its conversion, and the trace back to its source."""

from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from msgspec.structs import asdict
from pydantic import Field
from sqlmodel.ext.asyncio.session import AsyncSession

from core.conversions.fold import fold
from core.conversions.store import find_links, find_postbacks
from core.currencies.amounts import Money
from core.delivery.identity import identity_of
from core.errors import NotFound
from core.postbacks.configs import POSTBACK_CONFIGS
from core.postbacks.inbox import PostbackView, describe_postbacks
from core.postbacks.mapping import Mapping
from core.postbacks.parameters import readable_pairs
from core.postbacks.presets import MappedField
from core.postbacks.records import microseconds_of
from core.resources.fields import View
from core.resources.names import look_up
from core.stores import Stores
from core.stores.clickhouse import select
from models.conversions import NO_ID, ConversionStatus, Postback
from models.launches import Launch

_HISTORY_SHOWN = 20
_SENT_AT = """
SELECT at FROM push_attempts WHERE launch = {launch:UInt32} AND row = {row:UInt64} AND NOT presumed
ORDER BY attempt DESC LIMIT 1
"""


class RequestView(View):
    method: str
    query: str
    content_type: str
    body: str
    address: str


class Parameter(View):
    name: str
    value: str
    fields: list[MappedField] = Field(description="What the config's present mapping reads from it.")


class Trace(View):
    subscribed_at: datetime | None
    subid: str
    country: str
    launch_id: UUID | None
    launch_number: int | None
    delivery_id: UUID | None
    sent_at: datetime | None
    clicked_at: datetime | None


class ConversionView(View):
    at: datetime = Field(description="Of its first postback. Reports count it then.")
    status: ConversionStatus
    amount: Money | None
    currency: str
    value: Money


class Inspection(PostbackView):
    request: RequestView
    parameters: list[Parameter]
    trace: Trace


class PostbackDetail(Inspection):
    conversion: ConversionView | None
    history: list[PostbackView] = Field(
        description="The conversion's first and latest postbacks, oldest first."
    )


async def require_postback(stores: Stores, id: UUID) -> Postback:
    # An id that is not ours could stand for a time beyond any calendar.
    found = await find_postbacks(stores, [str(id)]) if microseconds_of(str(id)) < 2**53 else {}
    if not found:
        raise NotFound(f"There is no postback with the id {id}, or it is not stored yet.")
    return found[str(id)]


async def describe_postback(stores: Stores, session: AsyncSession, id: UUID) -> PostbackDetail:
    postback = await require_postback(stores, id)
    config = await POSTBACK_CONFIGS.get(session, UUID(postback.config_id))
    links = await find_links(stores, {postback.conversion_id} - {NO_ID})
    linked = await find_postbacks(stores, [link.postback_id for link in links])
    members = [it for _, it in sorted(linked.items()) if it.conversion_id == postback.conversion_id]
    shown = members[:1] + members[1:][-_HISTORY_SHOWN:]
    return PostbackDetail(
        **await inspect(stores, session, postback, Mapping.of(config)),
        conversion=ConversionView.model_validate(fold(members)[0]) if members else None,
        history=[PostbackView(**row) for row in await describe_postbacks(session, shown)],
    )


async def inspect(
    stores: Stores, session: AsyncSession, postback: Postback, mapping: Mapping
) -> dict[str, Any]:
    """The fields of `Inspection`."""
    [row] = await describe_postbacks(session, [postback])
    pairs = readable_pairs(postback.request)
    read = {field: mapping.parameter_for(field, pairs) for field in mapping.parameters}
    parameters = [
        Parameter(name=name, value=value, fields=[field for field in read if read[field] == name])
        for name, value in pairs
    ]
    trace = await _trace(stores, session, postback)
    return row | {"request": asdict(postback.request), "parameters": parameters, "trace": trace}


async def _trace(stores: Stores, session: AsyncSession, postback: Postback) -> Trace:
    launch, row, profile = postback.launch, postback.row, postback.profile
    pushed = postback.attribution in ("click", "delivery")
    sent = await select(stores, tuple[datetime], _SENT_AT, {"launch": launch, "row": row}) if pushed else []
    return Trace(
        subscribed_at=datetime.fromtimestamp(profile.subscribed_at, UTC) if profile.subscribed_at else None,
        subid=profile.subid,
        country=profile.country,
        launch_id=(await look_up(session, Launch, "number", "id", [launch])).get(launch),
        launch_number=launch or None,
        delivery_id=identity_of(stores.settings.identity_key).delivery_id(launch, row) if pushed else None,
        sent_at=sent[0][0] if sent else None,
        clicked_at=postback.clicked_at,
    )
