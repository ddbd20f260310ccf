"""Trying a config out: a preview that stores nothing, and test postbacks that stay out of reports."""

from typing import Annotated
from urllib.parse import urlencode
from uuid import UUID, uuid4

from pydantic import Field, StringConstraints
from sqlmodel.ext.asyncio.session import AsyncSession

from core.conversions.assessing import assess
from core.conversions.verdicts import settle
from core.delivery.identity import identity_of
from core.postbacks.configs import POSTBACK_CONFIGS, MappingInput, PostbackConfigView
from core.postbacks.inspecting import Inspection, inspect, require_postback
from core.postbacks.intake import MAX_BODY_BYTES, MAX_QUERY_CHARACTERS, Intake, load_entry
from core.postbacks.mapping import Mapping, read_request
from core.postbacks.parameters import masked
from core.postbacks.presets import MappedField
from core.postbacks.records import new_postback_id
from core.resources.fields import Input, View
from core.stores import Stores
from core.stores.clickhouse import select
from models.base import utc_now
from models.conversions import Postback, RawRequest

_RECENT_CLICK = """
SELECT launch, row FROM tracking_events WHERE kind = 'click' AND at > now() - INTERVAL 7 DAY
    AND (empty({campaigns:Array(UUID)}) OR campaign_id IN {campaigns:Array(UUID)})
ORDER BY at DESC LIMIT 1
"""


class TrialRequest(Input):
    query: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_QUERY_CHARACTERS)] = Field(
        "", description="A query, or a whole URL. With no body either, one is made up for a recent click."
    )
    body: str = Field("", max_length=MAX_BODY_BYTES, description="A form or a JSON object.")


class PreviewRequest(TrialRequest):
    postback_id: UUID | None = Field(None, description="Read this stored request instead.")
    mapping: MappingInput = Field(MappingInput(), description="The fields given replace the config's.")


class TrialReceipt(View):
    id: UUID


async def preview(
    stores: Stores, session: AsyncSession, config_id: UUID, asked: PreviewRequest
) -> Inspection:
    """As if it were its conversion's only postback."""
    saved = await POSTBACK_CONFIGS.get(session, config_id)
    config = saved.model_copy(update=asked.mapping.model_dump(exclude_unset=True))
    if asked.postback_id:
        stored = await require_postback(stores, asked.postback_id)
        at, request = stored.at, stored.request
    else:
        at, request = utc_now(), masked(await _request(stores, config, asked), ())
    mapping = Mapping.of(config)
    reading = read_request(request, mapping)
    read = Postback(
        at=at, postback_id=new_postback_id(at), config_id=str(config_id), request=request, reading=reading
    )
    [postback] = await assess(stores, session, [read], {read.config_id: config})
    if postback.outcome == "counted":
        _, [postback] = settle(identity_of(stores.settings.identity_key), [postback])
    return Inspection(**await inspect(stores, session, postback, mapping))


async def send_test(
    stores: Stores, session: AsyncSession, config_id: UUID, asked: TrialRequest
) -> TrialReceipt:
    entry = await load_entry(session, str(config_id))
    id = await Intake(stores).accept_test(entry, await _request(stores, entry.config, asked))
    return TrialReceipt(id=UUID(id))


async def _request(stores: Stores, config: PostbackConfigView, asked: TrialRequest) -> RawRequest:
    query = (
        asked.query.partition("?")[2]
        if asked.query.startswith(("http:", "https:", "/", "?"))
        else asked.query
    )
    if not (query or asked.body):
        query = await _made_up_query(stores, config)
    return RawRequest("POST" if asked.body else "GET", query, body=asked.body)


async def _made_up_query(stores: Stores, config: PostbackConfigView) -> str:
    mapping = Mapping.of(config)
    clicks = await select(stores, tuple[int, int], _RECENT_CLICK, {"campaigns": config.campaign_ids})
    approvals = [word for word, status in mapping.statuses.items() if status == "approved"]
    values: dict[MappedField, str] = {
        "click_id": identity_of(stores.settings.identity_key).click_id(*clicks[0])
        if clicks
        else "no-click-yet",
        "external_id": f"test-{uuid4().hex[:8]}",
        "payout": "1.00",
        "currency": config.currency,
        "status": approvals[0] if approvals else "",
    }
    return urlencode(
        {names[0]: value for field, value in values.items() if (names := mapping.parameters.get(field))}
    )
