"""Launches as the admin lists them, and the writes that their workflow makes."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import get_args
from urllib.parse import quote
from uuid import UUID

from pydantic import Field
from sqlalchemy import update
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.errors import NotFound
from core.launches.live_state import LiveState
from core.launches.narrowings import narrowing_of
from core.launches.snapshot import drop_snapshots
from core.reports.query import ReportQuery
from core.reports.rollup import refresh_reports
from core.reports.running import run_report
from core.reports.vocabulary import Metrics
from core.resources.fields import Line, RecordView
from core.resources.listing import Expression, Filters, Listing, any_of, name_of
from core.stores import Stores
from core.stores.outages import is_outage
from models.base import utc_now
from models.campaigns import Campaign
from models.launch_status import ENDED_STATUSES, LaunchStatus
from models.launches import Launch
from models.workflows import Status, launch_workflow_id


class LaunchView(RecordView):
    number: int
    campaign_id: UUID
    campaign_name: str
    kind: str = Field(description="`broadcast`, or how the audience was narrowed.")
    routine: bool = Field(description="Of a kind that is launched many times a day.")
    status: LaunchStatus
    status_reason: str
    audience_total: int | None
    started_at: datetime | None
    finished_at: datetime | None


class LaunchDetail(LaunchView):
    temporal_url: str | None
    metrics: Metrics | None = Field(description="A few seconds behind. Null while ClickHouse is away.")


class LaunchFilters(Filters):
    status: list[LaunchStatus] = any_of()
    campaign_id: list[UUID] = any_of()
    kind: list[Line] = any_of()
    routine: list[bool] = Field([False], max_length=2, description="Give both values to list every launch.")


class Launches(Listing[LaunchView]):
    noun = "launch"
    model = Launch
    view = LaunchView
    filters = LaunchFilters
    searched = ("campaign_name", "number")

    def computed(self) -> Mapping[str, Expression]:
        return {"campaign_name": name_of(Campaign, Launch.campaign_id)}


LAUNCHES = Launches()


async def unended_launches(session: AsyncSession) -> list[LaunchView]:
    running = [status for status in get_args(LaunchStatus) if status not in ENDED_STATUSES]
    query = LAUNCHES.query(status=running, routine=[False, True], limit=500)
    return (await LAUNCHES.page(session, query)).items


async def find_launch(session: AsyncSession, reference: str) -> UUID:
    """By its number, its id or its workflow's id."""
    if re.fullmatch(r"#?[0-9]{1,9}", reference):
        if id := await session.scalar(select(Launch.id).where(Launch.number == int(reference.lstrip("#")))):
            return id
    else:
        with suppress(ValueError):
            return UUID(reference.removeprefix(launch_workflow_id("")))
    raise NotFound(f"There is no launch {reference}.")


async def describe_launch(stores: Stores, session: AsyncSession, id: UUID) -> LaunchDetail:
    view, settings = await LAUNCHES.get(session, id), stores.settings
    try:
        # Its share of a cost can lie up to a day before it.
        query = ReportQuery(
            launch_id=[id], timezone="UTC", first_day=view.created_at.date() - timedelta(days=2)
        )
        metrics = (await run_report(stores, session, query)).totals
    except Exception as error:
        if not is_outage(error):
            raise
        metrics = None
    page = f"namespaces/{quote(settings.temporal_namespace)}/workflows/{launch_workflow_id(id)}"
    link = f"{settings.temporal_web_url.rstrip('/')}/{page}" if settings.temporal_web_url else None
    return LaunchDetail(**view.model_dump(), temporal_url=link, metrics=metrics)


async def record_status(stores: Stores, id: UUID, status: Status) -> None:
    """An ended launch stays as it ended."""
    unended = update(Launch).where(col(Launch.id) == id, col(Launch.status).not_in(ENDED_STATUSES))
    finished_at = utc_now() if status.status in ENDED_STATUSES else None
    async with stores.postgres.begin() as connection:
        await connection.execute(
            unended.values(status=status.status, status_reason=status.reason, finished_at=finished_at)
        )


async def finish_launch(stores: Stores, id: UUID, number: int, status: Status) -> None:
    """The report is complete by the time the launch shows as ended."""
    async with stores.session() as session:
        launch = await session.get(Launch, id)
    if launch and launch.status not in ENDED_STATUSES and (narrowing := narrowing_of(launch)):
        await narrowing.launch_ended(stores, launch)
    await refresh_reports(stores)
    await record_status(stores, id, status)
    await LiveState(stores.redis, number).close()
    await drop_snapshots(stores, number)
