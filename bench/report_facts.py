"""A month of a busy installation, written straight into the stores.

Twenty sources have 250 subids each, in forty countries, with three tokens. Twelve campaigns of three
creatives take turns every two hours, and each subscriber gets two pushes a day. Costs are stated by source,
subid and day.
"""

import asyncio
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from core.costs.rows import CostRow
from core.costs.stating import state_costs
from core.reports.facts import FACTS
from core.resources.context import Context
from core.stores import Stores
from core.stores.clickhouse import execute, select
from pushbooster.admin_client import AdminClient

DAYS = 30
ZONE = "Asia/Kolkata"

_SOURCES, _SUBIDS, _CAMPAIGNS, _CREATIVES = 20, 250, 12, 3
_EVENTS_PER_SUBSCRIBER = 69
_COUNTRIES = (
    "IN US BR ID DE MX TH PH VN TR FR IT ES PL GB NG ZA EG PK BD "
    "AR CO PE CL MY RO CZ HU NL SE CA AU JP KR UA GR PT MA KE SA"
)
_RATES = (("revenue_share", "30"), ("per_click", "0.01"), ("per_thousand_impressions", "0.05"))
# Subscribers lie in the order of their launches, so that no insert has to sort.
_IN_TURN = "PARTITION BY tuple() ORDER BY cityHash64(subscriber_id) % 6"
_ONE_PART = "SETTINGS max_threads = 1, min_insert_block_size_rows = '8M', min_insert_block_size_bytes = '2G'"


def _skewed(salt: int, count: int) -> str:
    """From 1 to `count`, the first ones far more often."""
    return f"toUInt32(pow(cityHash64(number, {salt}) % 1000000 / 1e6, 2.5) * {count}) + 1"


# Half of the subscribers came in the month before.
_PEOPLE = f"""
INSERT INTO bench_people (at, kind, subscriber_id, profile)
WITH {_skewed(1, _SOURCES)} AS source, {_skewed(2, 6)} AS model,
    toUInt32({{now:UInt32}} - 1 - intDiv(number * {2 * DAYS * 86_400}, {{people:UInt64}})) AS joined
SELECT joined, 'subscribed', generateUUIDv4(), (
    {{sources:Array(UUID)}}[source], {{publishers:Array(UUID)}}[source],
    ['news', 'video', 'games', 'dating'][{_skewed(3, 4)}],
    toString(1000000 + source * 1000 + {_skewed(4, _SUBIDS)}), {_COUNTRIES.split()}[{_skewed(5, 40)}], 'en',
    ['mobile', 'desktop', 'mobile', 'desktop', 'desktop', 'tablet'][model],
    ['android', 'windows', 'android', 'windows', 'macos', 'android'][model],
    ['chrome', 'chrome', 'firefox', 'edge', 'safari', 'chrome'][model],
    ['fcm', 'fcm', 'mozilla', 'wns', 'apple', 'fcm'][model], 'UTC', joined,
    concat('ad-', source, '-', {_skewed(6, 5)}), concat('banner-', source, '-', {_skewed(7, 20)}),
    toString({_skewed(8, 8)} / 1000), '', ''
) FROM numbers({{people:UInt64}})
"""
_SENDS = "FROM bench_people WHERE at < sent_at"
_OF_SEND = f"""
WITH cityHash64(subscriber_id) AS person, person % 6 + {{half:UInt32}} * 6 AS campaign,
    1000000 + {{day:UInt32}} * {_CAMPAIGNS} + campaign AS launch_number,
    cityHash64(person, launch_number) AS luck,
    {{now:UInt32}} - ({DAYS} - {{day:UInt32}}) * 86400 AS day_start,
    toDateTime(day_start + campaign * 7200 + person % 300) AS sent_at,
    {{campaigns:Array(UUID)}}[campaign + 1] AS campaign_id,
    {{creatives:Array(UUID)}}[campaign * {_CREATIVES} + intDiv(luck, 1000) % {_CREATIVES} + 1] AS creative_id
"""
_IDS = "campaign_id, creative_id, subscriber_id, profile"
_OF_A_DAY = (
    f"""INSERT INTO push_attempts (launch, row, attempt, at, outcome, reason, status, {_IDS}) {_OF_SEND}
    SELECT launch_number, _part_offset, 1, sent_at, if(luck % 1000 < 990, 'success', 'fail'),
        if(luck % 1000 < 990, '', 'rejected'), if(luck % 1000 < 990, 201, 403),
        {_IDS} {_SENDS} {_ONE_PART}""",
    # A device shows a push when it is next online: after an hour, on average.
    f"""INSERT INTO tracking_events (launch, row, kind, at, {_IDS}) {_OF_SEND},
        sent_at + toUInt32(-3600 * log((intDiv(luck, 10000) % 10000 + 1) / 10001)) AS shown_at
    SELECT launch_number, _part_offset,
        arrayJoin(if(luck % 1000 < 9, ['click', 'impression'], ['impression'])), shown_at, {_IDS}
    {_SENDS} AND luck % 1000 < 450 AND shown_at < {{now:UInt32}} {_ONE_PART}""",
)
_OF_THE_MONTH = (
    f"""INSERT INTO subscriber_events (subscriber_id, kind, at, profile)
    SELECT subscriber_id, event.1, event.2, profile FROM bench_people
    ARRAY JOIN [
        ('subscribed', at), ('unsubscribed', at + toUInt32(cityHash64(subscriber_id) % 17280000))
    ] AS event
    WHERE event.2 < toDateTime({{now:UInt32}}) {_ONE_PART}""",
    f"""INSERT INTO funnel_events (visit_id, step, at, profile)
    SELECT generateUUIDv4(), step, at, profile FROM bench_people
    ARRAY JOIN ['visit', 'visit', 'visit', 'prompt_shown', 'accepted'] AS step
    WHERE at >= toDateTime({{now:UInt32}} - {DAYS * 86_400}) {_ONE_PART}""",
    f"""INSERT INTO conversions
        (at, conversion_id, config_id, status, value, attribution, launch, clicked_at, {_IDS})
    WITH cityHash64(launch, row) AS luck, at + toUInt32(luck % 7200) AS converted_at
    SELECT converted_at, generateUUIDv4(), {{configs:Array(UUID)}}[launch % 3 + 1],
        if(luck % 7 = 0, 'pending', 'approved'), toDecimal64(luck % 397 + 20, 6) / 100,
        'click', launch, at, {_IDS}
    FROM tracking_events
    WHERE kind = 'click' AND luck % 10 = 0 AND converted_at < toDateTime({{now:UInt32}})""",
    f"""INSERT INTO postbacks (at, postback_id, config_id, conversion_id, outcome, launch, {_IDS})
    SELECT at, generateUUIDv4(), config_id, conversion_id, 'counted', launch, {_IDS} FROM conversions""",
)
_SPEND = f"""
SELECT profile.source_id, toDate(at, '{ZONE}') AS day, profile.subid, count() FROM bench_people
WHERE at >= toDateTime({{now:UInt32}} - {DAYS * 86_400}) GROUP BY ALL
"""


async def create_records(admin: AdminClient, now: datetime) -> dict[str, list[str]]:
    publishers = [(await admin.post("publishers", name=f"Publisher {n}"))["id"] for n in range(5)]
    since = str(now.date() - timedelta(days=2 * DAYS))
    for publisher, (model, amount) in zip(publishers, _RATES, strict=False):
        await admin.post(
            "payout-rates", publisher_id=publisher, model=model, amount=amount, effective_from=since
        )
    owners = [publishers[n % len(publishers)] for n in range(_SOURCES)]
    sources = [
        await admin.post("sources", name=f"Source {n}", publisher_id=it) for n, it in enumerate(owners)
    ]
    campaigns = [await admin.post("campaigns", name=f"Campaign {n}") for n in range(_CAMPAIGNS)]
    creatives = [
        await admin.post(
            "creatives", campaign_id=it["id"], title=f"Offer {n}", target_url="https://offers.example/"
        )
        for it in campaigns
        for n in range(_CREATIVES)
    ]
    configs = [await admin.post("postback-configs", name=f"Network {n}", preset="keitaro") for n in range(3)]
    records = {"sources": sources, "campaigns": campaigns, "creatives": creatives, "configs": configs}
    return {"publishers": owners, **{name: [it["id"] for it in some] for name, some in records.items()}}


async def seed_facts(stores: Stores, ids: dict[str, list[str]], now: datetime, events: int) -> int:
    """Returns how many there are."""
    given = {**ids, "now": int(now.timestamp()), "people": events // _EVENTS_PER_SUBSCRIBER + 1}
    await execute(stores, f"CREATE TABLE bench_people AS subscriber_events ENGINE = MergeTree {_IN_TURN}", {})
    await execute(stores, f"{_PEOPLE} {_ONE_PART}", given)
    for table in ("push_attempts", "tracking_events"):
        # Each insert is one part that overlaps no other, so merging them would gain nothing.
        await execute(stores, f"SYSTEM STOP MERGES {table}", {})

    async def work(statements: Iterator[tuple[str, dict[str, Any]]]) -> None:
        for sql, own in statements:
            await execute(stores, sql, given | own)

    daily = ((sql, {"day": day, "half": half}) for day in range(DAYS) for half in (0, 1) for sql in _OF_A_DAY)
    await asyncio.gather(work(daily), work(daily))
    await work((sql, {}) for sql in _OF_THE_MONTH)
    tables = [*(facts.table for facts in FACTS), "conversions"]
    counts = [await select(stores, tuple[int], f"SELECT count() FROM {table}", {}) for table in tables]
    return sum(count for [(count,)] in counts)


async def seed_costs(stores: Stores, now: datetime) -> int:
    """Returns how many rows they have."""
    gained = await select(stores, tuple[UUID, date, str, int], _SPEND, {"now": int(now.timestamp())})
    rows = [
        CostRow("", source, day, ZONE, subid, "", None, "USD", count * Decimal("0.07") + Decimal("0.01"))
        for source, day, subid, count in gained
    ]
    async with stores.session() as session, session.begin():
        await state_costs(Context(session, stores.settings), "A month", "entry", rows)
    return len(rows)
