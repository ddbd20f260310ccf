"""Launching the steps that somebody is due. It may be called at any time, twice at once, or cut short."""

from datetime import datetime, timedelta
from uuid import UUID

import structlog
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.delivery.catalog import load_campaign
from core.errors import Conflict, Invalid
from core.launches.routine import Hold, find_hold, own_audience, start_turn
from core.schedules.recurring import Recurring
from core.sequences.due import StepTurn, steps_of
from core.sequences.resource import SEQUENCES
from core.sequences.windows import is_prompt, window_of
from core.stores import Stores, clickhouse, topics
from core.stores.offsets import wait_until_written
from core.subscribers.store import count_subscribers
from models.base import utc_now
from models.sequences import Sequence, SequenceStep
from models.timing import TIMING_WORKFLOW

log = structlog.get_logger(__name__)

_PROMPTLY, _ROUTINELY = timedelta(seconds=30), timedelta(minutes=5)
# How long a look at the subscribers stands if nothing is seen to change. Each ends just before a run.
_STANDS_SECONDS = {"age": 270, "inactivity": 1770}

_NEWCOMERS = """
SELECT count(), toUnixTimestamp64Micro(max(at)) FROM subscriber_events
WHERE kind = 'subscribed' AND at >= {since:Date} AND at <= fromUnixTimestamp64Micro({until:Int64})
    AND (empty({sources:Array(UUID)}) OR profile.source_id IN {sources:Array(UUID)})
"""


async def recurring_steps(session: AsyncSession) -> list[Recurring]:
    steps = await session.exec(select(SequenceStep).join(Sequence).where(Sequence.status == "active"))
    return [
        Recurring(TIMING_WORKFLOW, *((_PROMPTLY, "prompt-steps") if prompt else (_ROUTINELY, "steps")))
        for prompt in set(map(is_prompt, steps))
    ]


async def send_due_steps(stores: Stores, *, only_prompt: bool = False) -> None:
    async with stores.session() as session:
        active = select(Sequence).where(Sequence.status == "active").order_by(col(Sequence.created_at))
        sequences = [(it, await steps_of(session, it.id)) for it in (await session.exec(active)).all()]
    for sequence, steps in sequences:
        await _run(stores, sequence, [step for step in steps if is_prompt(step) or not only_prompt])


async def holds_of(stores: Stores, session: AsyncSession, sequence_id: UUID) -> list[Hold]:
    await SEQUENCES.get(session, sequence_id)
    steps = await steps_of(session, sequence_id)
    holds = [
        await find_hold(stores, session, await load_campaign(session, str(it.campaign_id))) for it in steps
    ]
    return list(filter(None, holds))


async def _run(stores: Stores, sequence: Sequence, steps: list[SequenceStep]) -> None:
    now = utc_now()
    marks = [await _mark(stores, sequence, step, now) for step in steps]
    seen = await stores.redis.mget([_key(step) for step in steps]) if steps else []
    changed = [at for at, mark in enumerate(marks) if mark and mark.encode() != seen[at]]
    if not changed:
        return
    # The writer stores a subscription's event before the subscriber.
    await wait_until_written(stores, topics.SUBSCRIBER_CHANGES)
    # Earlier steps are looked at too, so that none is overtaken.
    for step, mark in zip(steps[: changed[-1] + 1], marks, strict=False):
        try:
            if mark and await _send(stores, step, now):
                await stores.redis.set(_key(step), mark, ex=_STANDS_SECONDS[step.trigger])
        # One step's trouble must not stop the other sequences.
        except (Conflict, Invalid) as refusal:
            log.warning("step_not_launched", step=str(step.id), reason=refusal.message)


async def _mark(stores: Stores, sequence: Sequence, step: SequenceStep, now: datetime) -> str:
    """Changes when somebody new may be due, however late they were written. Empty if nobody can be."""
    window = window_of(step, sequence.switched, now)
    if window.until <= window.since:
        return ""
    edits = f"{sequence.updated_at} {step.updated_at}"
    if not is_prompt(step):
        return edits
    parameters = {
        "since": window.since.date(),
        "until": round(window.until.timestamp() * 1e6),
        "sources": sequence.filters.get("source_ids", []),
    }
    [(count, latest)] = await clickhouse.select(stores, tuple[int, int], _NEWCOMERS, parameters)
    return f"{edits} {count} {latest}" if count and latest > window.since.timestamp() * 1e6 else ""


async def _send(stores: Stores, step: SequenceStep, now: datetime) -> bool:
    """False if the step is held, and has to be looked at again."""
    async with stores.session() as session:
        entry = await load_campaign(session, str(step.campaign_id))
        if await find_hold(stores, session, entry):
            return False
        campaign = entry.campaign
        turn = StepTurn(at=now, spread_seconds=campaign.spread_seconds)
        due = await own_audience(session, campaign) & await turn.reachable(stores, session, campaign)
    if await count_subscribers(stores, due):
        await start_turn(stores, campaign.id, turn)
    return True


def _key(step: SequenceStep) -> str:
    return f"step:{step.id}:seen"
