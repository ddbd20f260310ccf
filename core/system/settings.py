"""Settings that admins change while the system runs. A new one is a field of `SystemSettings`."""

from importlib.metadata import version
from typing import Annotated, Any

from pydantic import AfterValidator, Field
from sqlalchemy import ColumnElement, String, func, literal_column
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audit.recording import record_audit
from core.resources.context import Context
from core.resources.fields import Input, Name, TimeZone, View, patch_of
from core.settings import Settings
from core.webpush.endpoints import Provider
from models.system import SystemSetting

# Beyond the longest time to live, and beyond the age up to which a launch can be replayed.
_SHORTEST_DAYS = 45


def _off_or_long(days: int) -> int:
    if 0 < days < _SHORTEST_DAYS:
        raise ValueError(f"Use at least {_SHORTEST_DAYS} days, or 0 to switch this off.")
    return days


LongPeriod = Annotated[int, Field(ge=0, le=3650), AfterValidator(_off_or_long)]


class SystemSettings(View):
    installation_name: Name = "Push Booster"
    default_timezone: TimeZone = Field("UTC", description="The time zone that reports start in.")
    subscriber_daily_cap: int = Field(
        3,
        ge=0,
        le=1000,
        description="Pushes to a subscriber in its own day, across campaigns. 0 is unlimited.",
    )
    subscriber_gap_minutes: int = Field(
        0, ge=0, le=1440, description="Least time between a subscriber's pushes."
    )
    min_sync_interval: int = Field(
        60, ge=1, le=86_400, description="Least seconds between two provider syncs of a campaign."
    )
    provider_rate_limits: dict[Provider, Annotated[int, Field(ge=0, le=1_000_000)]] = Field(
        {}, description="Pushes a second to each host of a push service, from all senders. 0 is unlimited."
    )
    raw_event_days: LongPeriod = Field(
        400, description="Raw events are kept at least this long. Reports stay as they are. 0 is for ever."
    )
    retire_after_days: LongPeriod = Field(
        0, description="Retires subscribers who are pushed and show nothing for this long. 0 is never."
    )


class StoredSettings(SystemSettings):
    simulated: bool = Field(False, description="True in the demo, whose subscribers and traffic are made up.")
    reporting_currency: str = Field("USD", description="Of all money in reports.")
    sending_paused: bool = Field(False, description="The switch that holds every launch.")


class SettingsView(StoredSettings):
    public_url: str
    temporal_web_url: str
    temporal_namespace: str
    version: str


SystemSettingsUpdate = patch_of(SystemSettings)


async def read_settings(session: AsyncSession) -> StoredSettings:
    rows = await session.exec(select(SystemSetting))
    return StoredSettings.model_validate({row.key: row.value for row in rows})


def reporting_currency_in_sql() -> ColumnElement[str]:
    text = col(SystemSetting.value).op("#>>", return_type=String)(literal_column("'{}'"))
    stored = select(text).where(SystemSetting.key == "reporting_currency").scalar_subquery()
    return func.coalesce(stored, StoredSettings().reporting_currency)


async def describe_settings(session: AsyncSession, settings: Settings) -> SettingsView:
    return SettingsView(
        **(await read_settings(session)).model_dump(),
        public_url=settings.public_url,
        temporal_web_url=settings.temporal_web_url,
        temporal_namespace=settings.temporal_namespace,
        version=version("pushbooster"),
    )


async def update_settings(context: Context, changes: Input) -> SettingsView:
    await _store(context, changes.model_dump(mode="json", include=changes.model_fields_set))
    return await describe_settings(context.session, context.settings)


async def mark_simulated(context: Context) -> None:
    """Label this installation's data as made up. No route can set or clear this."""
    await _store(context, {"simulated": True})


async def set_sending_paused(context: Context, paused: bool) -> SettingsView:
    await _store(context, {"sending_paused": paused})
    return await describe_settings(context.session, context.settings)


async def set_reporting_currency(context: Context, currency: str) -> SettingsView:
    await _store(context, {"reporting_currency": currency})
    return await describe_settings(context.session, context.settings)


async def _store(context: Context, values: dict[str, Any]) -> None:
    await context.take_turn("system settings")
    before = (await read_settings(context.session)).model_dump(mode="json")
    for key, value in values.items():
        await context.session.merge(SystemSetting(key=key, value=value))
    if before | values != before:
        record_audit(context, "update", "settings", before=before, after=before | values)
