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
    "event", "postback_config", "week", "month", "weekday", "hour_of_day",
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
    throttled: int = Field(description="Attempts that the push service answered with 406 or 429.")
    service_errors: int = Field(description="Attempts that the push service answered with a 5xx status.")
    success_rate: float | None = Field(description="`success` per `sent`, as a fraction.")
    fail_rate: float | None = Field(description="`fail` and `unknown` per `sent`, as a fraction.")
    invalid_rate: float | None = Field(description="`invalid_endpoints` per `sent`, as a fraction.")
    impressions: int
    clicks: int
    bot_clicks: int = Field(description="Clicks that were flagged as no person's. Not in `clicks`.")
    closes: int
    fallbacks: int = Field(description="Pushes that showed the source's fallback notification.")
    ctr: float | None = Field(description="Clicks per impression, as a fraction.")
    conversions: int = Field(description="Approved ones, on the date of their first postback.")
    pending_conversions: int
    rejected_conversions: int
    cvr: float | None = Field(description="Conversions per click, as a fraction.")
    payout: Money = Field(description="What the affiliate networks pay for approved conversions.")
    dsp_revenue: Money = Field(description="What bidders pay.")
    revenue: Money = Field(description="`payout` and `dsp_revenue`, in the reporting currency.")
    pending_revenue: Money = Field(description="Of conversions that are not decided yet. Not in `revenue`.")
    unresolved_revenue: Money = Field(description="Approved, but traced to no subscriber. Not in `revenue`.")
    cost: Money = Field(description="What the traffic cost.")
    spread_cost: Money = Field(
        description="The part of `cost` that was spread to this row, not stated for it."
    )
    unallocated_cost: Money = Field(description="The part of `cost` that had nothing to be spread over.")
    publisher_earnings: Money = Field(description="At the rates in force when each thing happened.")
    profit: Money = Field(description="`revenue` less `cost` and `publisher_earnings`.")
    roi: float | None = Field(description="`profit` per `cost`, as a fraction.")
    roas: float | None = Field(description="`revenue` per `cost`.")
    epc: Money | None = Field(description="`revenue` per click.")
    rpm: Money | None = Field(description="`revenue` per thousand impressions.")
    cost_per_subscriber: Money | None = Field(description="`cost` per `subscribed`.")
    revenue_per_subscriber: Money | None = Field(description="`revenue` per `subscribed`.")
    profit_per_subscriber: Money | None = Field(description="`profit` per `subscribed`.")
    profit_per_unique_subscriber: Money | None = Field(description="`profit` per `unique_subscribed`.")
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


class ReportMetrics(Metrics):
    active_subscribers: int | None = Field(
        None, description="Active now, whatever the period. Present only if `metrics` names it."
    )


METRIC_SQL = (
    dict.fromkeys(Metrics.model_fields, "0")
    | {name: f"sum(stats.{name})" for facts in FACTS for name in facts.counters}
    | {
        **{name: "NULL" for name, field in Metrics.model_fields.items() if "None" in str(field.annotation)},
        "enqueued": "sum(stats.sent + stats.skipped)",
        "ctr": "sum(stats.clicks) / nullIf(sum(stats.impressions), 0)",
        "opt_in_rate": "sum(stats.subscribed) / nullIf(sum(stats.visits), 0)",
        "unsubscribe_rate": "sum(stats.unsubscribed) / nullIf(sum(stats.subscribed), 0)",
    }
)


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
    "week": Grouping("week", "toMonday(bucket, {timezone:String})"),
    "month": Grouping("month", "toStartOfMonth(bucket, {timezone:String})"),
    "weekday": Grouping("weekday", "toDayOfWeek(bucket, 0, {timezone:String})"),
    "hour_of_day": Grouping("hour_of_day", "toHour(bucket, {timezone:String})"),
    "launch": Grouping("launch_number", "nullIf(launch, 0)"),
    **{name: Grouping(name, f"stats.{name}") for name in (*_PLAIN, "event")},
    **{
        name: Grouping(f"{name}_id", f"nullIf(stats.{name}_id, defaultValueOfTypeName('UUID'))", model)
        for name, model in _NAMED.items()
    },
}
