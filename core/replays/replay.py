"""What every kind of replay job has to say and do."""

from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar, Self

from pydantic import Field, model_validator
from sqlmodel.ext.asyncio.session import AsyncSession

from core.auth.permissions import Permission
from core.resources.context import Context
from core.resources.fields import Input, Timestamp, View
from core.stores import Stores
from models.base import utc_now
from models.replays import ReplayJob, ReplayKind, ReplayStatus


class ReplayPreview(View):
    summary: str
    count: int = Field(description="Of subscribers, postbacks or days, as things stand now.")
    notes: list[str] = Field([], description="What is left out, and why.")


@dataclass
class Step:
    """With an `ending` the job is over. Otherwise it goes on from `cursor`, after `wait` seconds."""

    done: int
    cursor: str = ""
    ending: ReplayStatus | None = None
    reason: str = ""
    total: int | None = None
    wait: float = 0


class Replay(Input):
    """The fields are the job's parameters. A subclass is listed in `jobs.KINDS`."""

    kind: ClassVar[ReplayKind]
    permission: ClassVar[Permission]

    async def preview(self, stores: Stores, session: AsyncSession) -> ReplayPreview:
        """Raises if the job could not start."""
        raise NotImplementedError

    async def begin(self, stores: Stores, context: Context, job: ReplayJob) -> None:
        """Runs in the transaction that stores the job."""

    async def advance(self, stores: Stores, job: ReplayJob) -> Step:
        """One step from `job.cursor`. After a crash it is taken again, which must change nothing more."""
        raise NotImplementedError

    async def stop(self, stores: Stores, context: Context, job: ReplayJob) -> None:
        """For work that would go on without further steps."""

    async def wind_up(self, stores: Stores, job: ReplayJob) -> Step:
        """Taken in place of `advance` once the job is being cancelled."""
        return Step(job.done, ending="cancelled")


class ReplayOfPeriod(Replay):
    start: Timestamp = Field(description="Inclusive.")
    end: Timestamp | None = Field(None, description="Exclusive. Default: when the job is started.")

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if self.start >= self.until(utc_now()):
            raise ValueError("The start has to be in the past, and before the end.")
        return self

    def until(self, started: datetime) -> datetime:
        """What happens while the job runs is never part of it."""
        return min(self.end or started, started)

    def period(self) -> str:
        return f"from {self.start:%F %H:%M} to {self.until(utc_now()):%F %H:%M} UTC"
