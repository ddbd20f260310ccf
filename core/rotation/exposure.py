"""What a page of subscribers has been shown of a campaign, read in one query."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from core.audiences.sql import Condition
from core.campaigns.creatives import CreativeView
from core.campaigns.resource import CampaignView
from core.rotation.selection import STAMP_BITS, Flags, History, Numbers
from core.stores import Stores, clickhouse

# The hint picks granules, and the join picks rows.
_OF_PEOPLE = """
FROM (
    SELECT * FROM creative_exposures
    WHERE campaign_id = {{campaign:UUID}} AND kind IN {{kinds:Array(String)}}
        AND indexHint((shard, subscriber_id) IN (SELECT shard, subscriber_id FROM ({people})))
) AS exposure
JOIN ({people}) AS person ON exposure.subscriber_id = person.subscriber_id
"""
_SETTINGS = "SETTINGS max_threads = 1, query_plan_join_swap_table = 0, join_algorithm = 'hash'"
_KEYS = "toUInt32(row), reinterpretAsUInt64(creative_id)"
_LATEST = f"SELECT {_KEYS}, latest {_OF_PEOPLE} {_SETTINGS}"
# A record that was stored twice, or presumed and then reported, has the same lower bits.
_COUNTS = f"""
SELECT {_KEYS}, uniqExact(stamp % {2**STAMP_BITS} AS push), uniqExactIf(push, stamp >= {{{{today:UInt64}}}})
{_OF_PEOPLE} ARRAY JOIN stamps AS stamp GROUP BY row, creative_id {_SETTINGS}
"""
_BY_IDS = """
SELECT toUInt64(number - 1) AS row, toUInt8(cityHash64(id) % 256) AS shard, id AS subscriber_id
FROM system.one ARRAY JOIN {ids:Array(UUID)} AS id, arrayEnumerate({ids:Array(UUID)}) AS number
"""
_FINISHED = "finished"

Records = NDArray[np.void]


class _Finished(Struct, array_like=True, gc=False):
    campaign_id: str
    kind: str
    subscriber_id: str
    latest: int


@dataclass(frozen=True)
class People:
    """`query` selects `row`, `shard` and `subscriber_id`. Of its rows, `rows` are wanted, in that order."""

    query: Condition
    rows: Numbers

    @classmethod
    def of_ids(cls, ids: Sequence[str]) -> "People":
        return cls(Condition(_BY_IDS, {"ids": list(ids)}), np.arange(len(ids)))


class Exposures:
    def __init__(self, stores: Stores, campaign: CampaignView, offered: Sequence[CreativeView]) -> None:
        self._stores, self._campaign, self._offered = stores, campaign, offered
        # Finished cycles are stored under the nil creative, which comes last here.
        ids = [*(creative.id for creative in offered), UUID(int=0)]
        self._keys = np.array([id.int >> 64 for id in ids], np.uint64)

    async def history(self, people: People) -> History:
        found = await self._read(_LATEST, people, ["latest"], [self._campaign.rotation.exposure, _FINISHED])
        latest = self._spread(people, found, "latest")
        return History(latest[:, :-1], latest[:, -1])

    async def under_caps(self, people: People, day_start: int) -> Flags:
        kinds = [self._campaign.rotation.exposure]
        found = await self._read(_COUNTS, people, ["total", "daily"], kinds, today=day_start << STAMP_BITS)
        under = np.ones((len(people.rows), len(self._offered)), bool)
        for period in ("total", "daily"):
            caps = np.array([getattr(it, f"{period}_cap_per_subscription") for it in self._offered])
            under &= (caps == 0) | (self._spread(people, found, period)[:, :-1] < caps)
        return under

    async def finish_cycles(self, stamps: Mapping[str, int]) -> None:
        """True whether or not the next push goes out, so it needs no undoing."""
        campaign = str(self._campaign.id)
        rows = [_Finished(campaign, _FINISHED, *pair) for pair in stamps.items()]
        await clickhouse.insert(self._stores, "creative_exposures", rows)

    async def _read(
        self, sql: str, people: People, values: list[str], kinds: Sequence[str], **more: Any
    ) -> Records:
        parameters = people.query.parameters | {"campaign": self._campaign.id, "kinds": kinds, **more}
        client = await self._stores.clickhouse()
        body = await client.raw_query(sql.format(people=people.query.sql), parameters, fmt="RowBinary")
        columns = [("row", "<u4"), ("creative", "<u8"), *((name, "<i8") for name in values)]
        return np.frombuffer(body, np.dtype(columns))

    def _spread(self, people: People, found: Records, value: str) -> Numbers:
        """Rows that have not been merged yet come more than once, and the greatest value stands."""
        (rows, wanted), (columns, known) = (
            _find(people.rows, found["row"]),
            _find(self._keys, found["creative"]),
        )
        table = np.zeros((len(people.rows), len(self._keys)), np.int64)
        kept = wanted & known
        np.maximum.at(table.reshape(-1), (rows * len(self._keys) + columns)[kept], found[value][kept])
        return table


def _find(keys: NDArray[Any], sought: NDArray[Any]) -> tuple[Numbers, Flags]:
    order = np.argsort(keys)
    places = order[np.minimum(np.searchsorted(keys[order], sought), len(keys) - 1)]
    return places, keys[places] == sought
