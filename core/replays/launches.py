"""The jobs that push. Each starts a launch, so claims, caps, pausing and reports all work as ever."""

from datetime import timedelta
from uuid import UUID

from pydantic import Field
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.selection import freeze_segments
from core.auth.permissions import Permission
from core.best_time.checks import require_broadcasting
from core.campaigns.resource import CAMPAIGNS
from core.delivery.catalog import load_campaign
from core.errors import Conflict, Invalid
from core.launches.control import command_launch
from core.launches.narrowings import narrowing_of
from core.launches.resource import LAUNCHES
from core.launches.snapshot import campaign_condition
from core.launches.starting import require_sendable, start_launch
from core.replays.narrowings import Rebuilt, Requeued, Sequel
from core.replays.replay import Replay, ReplayPreview, Step
from core.resources.context import Context
from core.stores import Stores, clickhouse
from core.subscribers.store import count_subscribers
from core.system.settings import read_settings
from models.base import utc_now
from models.launch_status import BUSY_STATUSES, ENDED_STATUSES
from models.launches import BROADCAST, Launch
from models.replays import ReplayJob

# Well within the shortest retention: without a launch's results, nobody could tell who has had it.
MAX_AGE = timedelta(days=28)

_OUTCOMES = """
SELECT outcome, count() FROM push_attempts FINAL WHERE launch = {launch:UInt32} AND outcome != 'retry'
GROUP BY outcome
"""
_MIN_WAIT_SECONDS, _MAX_WAIT_SECONDS = 0.5, 10


class LaunchReplay(Replay):
    permission = Permission.LAUNCHES_OPERATE

    launch_id: UUID

    async def narrowing(self, session: AsyncSession, earlier: Launch) -> Sequel:
        raise NotImplementedError

    def describe(self, label: str, count: int, outcomes: dict[str, int]) -> ReplayPreview:
        raise NotImplementedError

    async def preview(self, stores: Stores, session: AsyncSession) -> ReplayPreview:
        earlier = await self._replayable(session)
        narrowing = await self.narrowing(session, earlier)
        entry = await load_campaign(session, str(earlier.campaign_id))
        require_broadcasting(entry.campaign.sequence_id, entry.campaign.best_time)
        require_sendable(entry)
        draft = Launch(
            campaign_id=earlier.campaign_id,
            filters=entry.campaign.filters.model_dump(mode="json", exclude_defaults=True),
            segments=await freeze_segments(session, entry.campaign.filters),
            zones=earlier.zones,
            kind=narrowing.kind,
            narrowing=narrowing.model_dump(mode="json"),
        )
        condition = await campaign_condition(session, draft, entry, await read_settings(session))
        count = await count_subscribers(stores, condition & narrowing.as_stored(draft))
        label = f"#{earlier.number} {entry.campaign.name}"
        return self.describe(label, count, await _outcomes(stores, earlier.number))

    async def begin(self, stores: Stores, context: Context, job: ReplayJob) -> None:
        if not job.total:
            return
        session = context.session
        # Under this lock no other launch of the campaign can start between the check and ours.
        await CAMPAIGNS.lock(context, [(await LAUNCHES.get(session, self.launch_id)).campaign_id])
        earlier = await self._replayable(session)
        narrowing = await self.narrowing(session, earlier)
        job.launch_id = await start_launch(
            stores, context, earlier.campaign_id, zones=earlier.zones, narrowing=narrowing
        )

    async def advance(self, stores: Stores, job: ReplayJob) -> Step:
        if job.launch_id is None:
            return Step(0, ending="completed", reason="There was nobody to push to.")
        async with stores.session() as session:
            launch = await LAUNCHES.get(session, job.launch_id)
        done = sum((await _outcomes(stores, launch.number)).values())
        step = Step(done, total=launch.audience_total, reason=launch.status_reason)
        match launch.status:
            case "completed" | "cancelled" | "failed":
                step.ending = launch.status
            case _:
                age = (utc_now() - job.updated_at).total_seconds()
                step.wait = min(max(age / 4, _MIN_WAIT_SECONDS), _MAX_WAIT_SECONDS)
        return step

    async def stop(self, stores: Stores, context: Context, job: ReplayJob) -> None:
        if (
            job.launch_id
            and (await LAUNCHES.get(context.session, job.launch_id)).status not in ENDED_STATUSES
        ):
            await command_launch(stores, context, job.launch_id, "cancel")

    async def wind_up(self, stores: Stores, job: ReplayJob) -> Step:
        return await self.advance(stores, job)

    async def _replayable(self, session: AsyncSession) -> Launch:
        earlier = await session.get(Launch, self.launch_id)
        if earlier is None:
            raise Invalid(LAUNCHES.not_found(self.launch_id).message, field="launch_id")
        if earlier.routine:
            raise _refusal("The campaign tries these pushes again by itself, so they could go twice.")
        if earlier.status not in ENDED_STATUSES:
            raise _refusal(f"This launch is {earlier.status}. Let it finish, or cancel it.", "launch_running")
        if utc_now() - _lineage(earlier).since > MAX_AGE:
            raise _refusal(f"This push was first launched more than {MAX_AGE.days} days ago.")
        others = select(Launch).filter_by(campaign_id=earlier.campaign_id, routine=False)
        if busy := await session.scalar(others.where(col(Launch.status).in_(BUSY_STATUSES)).limit(1)):
            message = f"Launch #{busy.number} of this campaign is {busy.status}. Let it finish, or cancel it."
            raise _refusal(message, "launch_running")
        return earlier


class RequeueReplay(LaunchReplay):
    kind = "requeue"

    include_unknown: bool = Field(False, description="Also the pushes that may have arrived.")

    async def narrowing(self, session: AsyncSession, earlier: Launch) -> Sequel:
        return Requeued(**_lineage(earlier).model_dump(), include_unknown=self.include_unknown)

    def describe(self, label: str, count: int, outcomes: dict[str, int]) -> ReplayPreview:
        unknown, notes = outcomes.get("unknown", 0), []
        if unknown and not self.include_unknown:
            notes.append(f"Left out because the push may have arrived: {unknown:,}.")
        if (barred := outcomes.get("fail", 0) + unknown * self.include_unknown - count) > 0:
            notes.append(
                "Left out because they got it after all, have been tried since, or are no longer in the"
                f" audience: {barred:,}."
            )
        which = "failed and unknown" if self.include_unknown else "failed"
        return ReplayPreview(summary=f"Requeue {label} ({which})", count=count, notes=notes)


class AudienceReplay(LaunchReplay):
    kind = "audience"

    async def narrowing(self, session: AsyncSession, earlier: Launch) -> Sequel:
        lineage = _lineage(earlier)
        if await session.scalar(select(Launch.kind).filter_by(number=lineage.launches[0])) != BROADCAST:
            raise _refusal("This launch went to chosen recipients, so it has no audience to select again.")
        return Rebuilt(**lineage.model_dump())

    def describe(self, label: str, count: int, outcomes: dict[str, int]) -> ReplayPreview:
        tried = sum(outcomes.values()) - outcomes.get("skipped", 0)
        notes = [f"Left out because this launch has tried them: {tried:,}."] if tried else []
        return ReplayPreview(summary=f"New audience for {label}", count=count, notes=notes)


def _lineage(earlier: Launch) -> Sequel:
    if isinstance(own := narrowing_of(earlier), Sequel):
        return Sequel(launches=[*own.launches, earlier.number], since=own.since)
    return Sequel(launches=[earlier.number], since=earlier.created_at)


async def _outcomes(stores: Stores, number: int) -> dict[str, int]:
    return dict(await clickhouse.select(stores, tuple[str, int], _OUTCOMES, {"launch": number}))


def _refusal(message: str, code: str = "not_replayable") -> Conflict:
    return Conflict(message, code=code, field="launch_id")
