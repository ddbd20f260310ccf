"""The metrics and dimensions of reports. Each has one definition, here."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field
from sqlmodel import SQLModel

from core.currencies.amounts import Money
from core.delivery.macros import TOKEN_NAMES
from core.reports.facts import FACTS
from core.resources.fields import View
from models.campaigns import Campaign, Creative
from models.postbacks import PostbackConfig
from models.publishers import Publisher
from models.sources import Source

Dimension = Literal[
    "day", "hour", "campaign", "creative", "launch", "source", "publisher", "channel", "subid", "country",
    "device", "platform", "browser", "provider", "reason", "token1", "token2", "token3", "token4", "token5",
    "event", "postback_config",
]  # fmt: skip


class Metrics(View):
    enqueued: int = Field(description="Recipients that a sender has dealt with: `sent` and `skipped`.")
    sent: int = Field(description="Recipients tried, each counted once however often it is retried.")
    skipped: int = Field(description="Recipients not tried, because they had left or a cap held.")
    success: int = Field(description="Accepted by the push service.")
    fail: int = Field(description="Refused, or out of retries.")
    invalid_endpoints: int = Field(description="The push service no longer knows the subscription.")
    unknown: int = Field(description="No answer came. The push may have arrived, so it is not repeated.")
    retries: int = Field(description="Attempts that were put off until later.")
    impressions: int
    clicks: int
    closes: int
    fallbacks: int = Field(description="Pushes that showed the source's fallback notification.")
    ctr: float | None = Field(description="Clicks per impression, as a fraction.")
    conversions: int = Field(description="Approved ones, on the date of their first postback.")
    pending_conversions: int
    rejected_conversions: int
    revenue: Money = Field(description="Of approved conversions, in the reporting currency.")
    pending_revenue: Money = Field(description="Of conversions that are not decided yet. Not in `revenue`.")
    unresolved_revenue: Money = Field(description="Approved, but traced to no subscriber. Not in `revenue`.")
    subscribed: int = Field(description="First subscriptions and returns.")
    unique_subscribed: int = Field(description="First subscriptions.")
    unsubscribed: int = Field(description="Left by choice, or found gone.")
    unsubscribe_rate: float | None = Field(description="`unsubscribed` per `subscribed`, as a fraction.")
    visits: int = Field(description="Visits by browsers that were not subscribed.")
    unsupported: int = Field(description="Visits by browsers that cannot receive pushes.")
    prompt_shown: int = Field(description="Visits that were asked, by the soft prompt or the browser's.")
    permission_accepted: int
    permission_denied: int = Field(description="Visits that declined, blocked or dismissed a prompt.")
    opt_in_rate: float | None = Field(description="`subscribed` per visit, as a fraction.")
    custom_events: int = Field(description="What sites reported of their subscribers. Group by `event`.")


METRIC_SQL = {name: f"sum(stats.{name})" for facts in FACTS for name in facts.counters} | {
    "enqueued": "sum(stats.sent + stats.skipped)",
    "ctr": "sum(stats.clicks) / nullIf(sum(stats.impressions), 0)",
    "opt_in_rate": "sum(stats.subscribed) / nullIf(sum(stats.visits), 0)",
    "unsubscribe_rate": "sum(stats.unsubscribed) / nullIf(sum(stats.subscribed), 0)",
}


@dataclass(frozen=True)
class Grouping:
    """`key` names the value in a row. With a `model` the value is an id, and the row has its name too."""

    key: str
    sql: str
    model: type[SQLModel] | None = None


_PLAIN = ("channel", "subid", "country", "device", "platform", "browser", "provider", "reason", *TOKEN_NAMES)
_NAMED: dict[str, type[SQLModel]] = {
    "campaign": Campaign,
    "creative": Creative,
    "source": Source,
    "publisher": Publisher,
    "postback_config": PostbackConfig,
}

GROUPINGS = {
    "day": Grouping("day", "toDate(bucket, {timezone:String})"),
    # An instant, since a local hour comes twice when the clocks go back.
    "hour": Grouping("hour", "toUInt32(bucket) - toMinute(bucket, {timezone:String}) * 60"),
    "launch": Grouping("launch_number", "nullIf(launch, 0)"),
    **{name: Grouping(name, f"stats.{name}") for name in (*_PLAIN, "event")},
    **{
        name: Grouping(f"{name}_id", f"nullIf(stats.{name}_id, defaultValueOfTypeName('UUID'))", model)
        for name, model in _NAMED.items()
    },
}
