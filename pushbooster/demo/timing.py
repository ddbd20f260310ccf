"""A sequence and a best-time campaign, with two weeks of history. Both go on live afterwards.

The history has one launch a day for each step or group, where the product would have made many.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, time, timedelta
from itertools import pairwise
from typing import Any

from sqlalchemy import update
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.sql import Condition
from core.best_time.plan import HourTurn, note_tailored, plan_of
from core.best_time.profiles import compute_profiles
from core.campaigns.creatives import CREATIVES, CreativeCreate
from core.campaigns.resource import CAMPAIGNS, CampaignCreate
from core.caps.clock import utc_offset
from core.delivery.catalog import load_campaign
from core.launches.turns import Turn
from core.resources.context import Context
from core.sequences.due import StepTurn
from core.sequences.resource import SEQUENCES, SequenceCreate
from core.sequences.steps import STEPS, SequenceStepCreate
from core.stores import Stores, clickhouse
from core.subscribers.zones import offset_parameters, offset_sql
from models.campaigns import Campaign
from models.launches import Launch
from models.sequences import Sequence as SequenceRow
from pushbooster.demo.past_launches import PastLaunch, TimedPush
from pushbooster.demo.past_subscribers import PastSubscriber
from pushbooster.demo.records import Progress
from pushbooster.demo.samples import BEST_TIME_CREATIVE, SEQUENCE_CREATIVES

_DAYS, _HOUR, _DAY = 14, 3600, 86_400
_SEQUENCE_SOURCES = ("tagesblick", "daily-ledger")
_WAITS = {"hello": 0, "day-1": _DAY, "day-3": 3 * _DAY, "win-back": 7 * _DAY}
_BEST_TIME, _BEST_TIME_SOURCE = "dinner", "pantry-notes"
_TARGET = "https://offers.example/{}?click_id={{click_id}}"
# Or somebody whose hour the first profiles move would get a second push today.
_TURNS = f"""
INSERT INTO turns (campaign_id, day, subscriber_id, launch, at, daily, until)
SELECT campaign_id, toDate(intDiv(toUnixTimestamp(at) + {offset_sql("profile.timezone")}, 86400)),
    subscriber_id, launch, at, true, toDateTime(4294967295)
FROM push_attempts WHERE campaign_id = {{campaign:UUID}} AND at > now() - INTERVAL 2 DAY
"""

Batches = Iterator[tuple[str, Turn, list[TimedPush]]]


async def ensure_timing_records(context: Context, progress: Progress) -> None:
    """As drafts, so that nothing is sent before the history is there."""
    if _BEST_TIME in progress.campaign_ids:
        return
    sources = [progress.source_ids[key] for key in _SEQUENCE_SOURCES]
    fields: dict[str, Any] = {"name": "New readers", "filters": {"source_ids": sources}}
    sequence = await SEQUENCES.create(context, SequenceCreate(**fields, exit_on_conversion=False))
    for key, creative in SEQUENCE_CREATIVES.items():
        step = SequenceStepCreate(
            sequence_id=sequence.id,
            name=f"New readers: {key.replace('-', ' ')}",
            trigger="inactivity" if key == "win-back" else "age",
            after_seconds=_WAITS[key],
            title=creative.title,
            body=creative.body,
            target_url=_TARGET.format(key),
        )
        progress.campaign_ids[key] = (await STEPS.create(context, step)).campaign_id
    fields = {
        "name": "Dinner ideas, at the best time",
        "description": "It used to go out at nine in the morning, as its control group still does.",
        "filters": {"source_ids": [progress.source_ids[_BEST_TIME_SOURCE]]},
        "best_time": {"control_percent": 20, "control_hour": 9, "explore_percent": 15},
    }
    id = progress.campaign_ids[_BEST_TIME] = (await CAMPAIGNS.create(context, CampaignCreate(**fields))).id
    title, body = BEST_TIME_CREATIVE.title, BEST_TIME_CREATIVE.body
    await CREATIVES.create(
        context, CreativeCreate(campaign_id=id, title=title, body=body, target_url=_TARGET.format(_BEST_TIME))
    )
    own = col(Campaign.id).in_([progress.campaign_ids[key] for key in (*_WAITS, _BEST_TIME)])
    await context.session.exec(update(Campaign).where(own).values(created_at=_began(progress)))
    await progress.save(context.session)


async def add_timed_pushes(stores: Stores, progress: Progress, subscribers: Sequence[PastSubscriber]) -> None:
    """Call it once the subscribers and their other pushes are stored."""
    played = []
    async with stores.session() as session, session.begin():
        entries = {
            key: await load_campaign(session, str(progress.campaign_ids[key]))
            for key in (*_WAITS, _BEST_TIME)
        }
        batches = [
            *_steps(progress, subscribers, await _clicks(stores)),
            *await _best_times(stores, session, progress, subscribers),
        ]
        for key, turn, pushes in batches:
            launch = await _launch(session, progress, key, turn)
            played.append(past := PastLaunch(launch, key, entries[key], progress.history_ends))
            past.play_timed(pushes)
            if isinstance(turn, HourTurn) and turn.group == "best":
                await note_tailored(stores, launch.number)
    await clickhouse.insert(stores, "push_attempts", [it for past in played for it in past.attempts])
    await clickhouse.insert(stores, "tracking_events", [it for past in played for it in past.events])
    parameters = {"campaign": progress.campaign_ids[_BEST_TIME], **offset_parameters(progress.history_ends)}
    await clickhouse.execute(stores, _TURNS, parameters)
    await compute_profiles(stores, progress.history_ends)


async def switch_timing_on(context: Context, progress: Progress) -> None:
    await CAMPAIGNS.set_status(context, [progress.campaign_ids[_BEST_TIME]], "active")
    id = (await CAMPAIGNS.get(context.session, progress.campaign_ids["hello"])).sequence_id
    on = {"status": "active", "switched": [_began(progress).timestamp()]}
    await context.session.exec(update(SequenceRow).filter_by(id=id).values(on))


def _began(progress: Progress) -> datetime:
    return progress.history_ends - timedelta(days=_DAYS)


async def _clicks(stores: Stores) -> dict[str, list[int]]:
    sql = """
        SELECT subscriber_id, arraySort(groupArray(toUnixTimestamp(at))) FROM tracking_events
        WHERE kind = 'click' GROUP BY subscriber_id
    """
    return dict(await clickhouse.select(stores, tuple[str, list[int]], sql, {}))


def _steps(
    progress: Progress, subscribers: Sequence[PastSubscriber], clicks: dict[str, list[int]]
) -> Batches:
    began, ends = _began(progress).timestamp(), progress.history_ends.timestamp()
    by_day: dict[tuple[int, str], list[TimedPush]] = defaultdict(list)
    for it in subscribers:
        if it.person.source.key not in _SEQUENCE_SOURCES:
            continue
        joined = it.profile.subscribed_at
        for key, wait in _WAITS.items():
            starts = [joined] if joined > began else []
            if key == "win-back":
                moments = pairwise([joined, *clicks.get(it.row.subscriber_id, []), int(ends)])
                starts = [last for last, later in moments if later - last > wait and last + wait > began]
            if starts and (at := starts[0] + wait + 20) < ends:
                by_day[at // _DAY, key].append(TimedPush(it, at))
    for (day, key), pushes in sorted(by_day.items()):
        yield key, StepTurn(at=datetime.fromtimestamp(day * _DAY, UTC)), pushes


async def _best_times(
    stores: Stores, session: AsyncSession, progress: Progress, subscribers: Sequence[PastSubscriber]
) -> list[tuple[str, Turn, list[TimedPush]]]:
    """At the hours that the product plans."""
    campaign = await CAMPAIGNS.get(session, progress.campaign_ids[_BEST_TIME])
    by_id = {it.row.subscriber_id: it for it in subscribers}
    among = Condition("source_id = {source:UUID}", {"source": progress.source_ids[_BEST_TIME_SOURCE]})
    batches: list[tuple[str, Turn, list[TimedPush]]] = []
    for days in range(_DAYS + 1):
        midnight = datetime.combine(_began(progress).date() + timedelta(days=days), time(), UTC)
        start = int(midnight.timestamp())
        plan = await plan_of(stores, campaign, "UTC", midnight + timedelta(hours=12), among)
        sql = f"SELECT subscriber_id, `group`, hour FROM ({plan.sql}) ORDER BY subscriber_id"
        groups: dict[Any, list[TimedPush]] = defaultdict(list)
        for id, group, hour in await clickhouse.select(stores, tuple[str, str, int], sql, plan.parameters):
            at = start + hour * _HOUR - utc_offset(by_id[id].row.timezone, start)
            # The hour that is running is left to the product.
            if by_id[id].profile.subscribed_at < at <= progress.history_ends.timestamp() - _HOUR:
                # People think of dinner as it comes near.
                groups[group].append(TimedPush(by_id[id], at, mood=1.25 - 0.04 * abs(hour - 18)))
        batches += [(_BEST_TIME, HourTurn(at=midnight, group=group), own) for group, own in groups.items()]
    return batches


async def _launch(session: AsyncSession, progress: Progress, key: str, turn: Turn) -> Launch:
    """The same row again if an earlier load was broken off."""
    narrowing = turn.model_dump(mode="json")
    name = f"demo {key} {turn.at.date()} {narrowing.get('group', '')}"
    launch = await session.scalar(select(Launch).where(Launch.idempotency_key == name)) or Launch(
        campaign_id=progress.campaign_ids[key],
        status="completed",
        kind=turn.kind,
        narrowing=narrowing,
        routine=True,
        idempotency_key=name,
        created_at=turn.at,
        started_at=turn.at,
    )
    session.add(launch)
    await session.flush()
    return launch
