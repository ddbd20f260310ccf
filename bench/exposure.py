"""A campaign's past for `bench launch`, and the check that the launch respected it.

With history, every subscriber has finished one cycle of all the creatives, and has had from one to all
of them in a second. The rows are written as the product's views would have left them.
"""

import time
from dataclasses import dataclass
from uuid import UUID

from core.campaigns.resource import CAMPAIGNS
from core.delivery.catalog import load_campaign
from core.resources.context import Context
from core.rotation.selection import STAMP_BITS
from core.rotation.settings import SelectionMode
from core.stores import Stores, clickhouse
from pushbooster.stack.errors import StackError

_DAY = 86_400
_HAD = "(1 + cityHash64(subscriber_id, 1) % length({creatives:Array(UUID)}))"
# The creative's place in the subscriber's own order.
_TURN = """(indexOf({creatives:Array(UUID)}, creative_id) + cityHash64(subscriber_id, 2) % 1000)
    % length({creatives:Array(UUID)})"""
_AUDIENCE = "(SELECT subscriber_id FROM subscribers_current WHERE source_id = {source:UUID})"
_SENT = f"""
INSERT INTO creative_exposures (campaign_id, kind, subscriber_id, creative_id, latest, stamps)
WITH {_TURN} AS turn, turn + 1 + bitShiftLeft({{second_began:UInt64}} - {_DAY} + turn, {STAMP_BITS}) AS first,
    turn + 1001 + bitShiftLeft({{second_began:UInt64}} + turn, {STAMP_BITS}) AS second
SELECT {{campaign:UUID}}, 'sent', subscriber_id, creative_id,
    if(turn < {_HAD}, second, first), if(turn < {_HAD}, [first, second], [first])
FROM {_AUDIENCE} ARRAY JOIN {{creatives:Array(UUID)}} AS creative_id
"""
_FINISHED = f"""
INSERT INTO creative_exposures (campaign_id, kind, subscriber_id, latest)
SELECT {{campaign:UUID}}, 'finished', subscriber_id, bitShiftLeft({{second_began:UInt64}}, {STAMP_BITS})
FROM {_AUDIENCE}
"""
_REPEATS = f"""
SELECT count() FROM push_attempts
WHERE campaign_id = {{campaign:UUID}} AND {_TURN} < {_HAD} AND {_HAD} < length({{creatives:Array(UUID)}})
"""


@dataclass(frozen=True)
class Rotation:
    creatives: int
    history: bool
    mode: SelectionMode

    async def prepare(self, stores: Stores, campaign_id: str) -> None:
        async with stores.session() as session, session.begin():
            context = Context(session, stores.settings)
            [campaign] = await CAMPAIGNS.lock(context, [UUID(campaign_id)])
            await CAMPAIGNS.change(context, campaign, {"creative_selection_mode": self.mode})
        if self.history:
            parameters = await _parameters(stores, campaign_id) | {"second_began": int(time.time()) - _DAY}
            for sql in (_SENT, _FINISHED):
                await clickhouse.execute(stores, sql, parameters)

    async def require_no_repeats(self, stores: Stores, campaign_id: str) -> None:
        if self.history and self.mode != "fixed":
            parameters = await _parameters(stores, campaign_id)
            [(repeats,)] = await clickhouse.select(stores, tuple[int], _REPEATS, parameters)
            if repeats:
                raise StackError(
                    f"{repeats} subscribers got a creative again before their cycle was complete."
                )


async def _parameters(stores: Stores, campaign_id: str) -> dict[str, object]:
    async with stores.session() as session:
        entry = await load_campaign(session, campaign_id)
    [source] = entry.campaign.filters.source_ids
    return {"campaign": campaign_id, "source": source, "creatives": list(entry.creatives)}
