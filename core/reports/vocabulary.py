"""The metrics and dimensions of reports. Each has one definition, here."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, get_args

from pydantic import Field
from sqlmodel import SQLModel

from core.currencies.amounts import Money
from core.reports.facts import OF_SUBSCRIBER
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
    postbacks: int = Field(description="Requests from affiliate networks, whatever came of them.")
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


MONEY = {
    name
    for name, field in Metrics.model_fields.items()
    if field.annotation is Decimal or Money in get_args(field.annotation)
}
NO_ACTIVITY = {
    name: None if type(None) in get_args(field.annotation) else 0
    for name, field in Metrics.model_fields.items()
}


def _ratio(part: str, whole: str) -> str:
    return f"toFloat64({part}) / nullIf(toFloat64({whole}), 0)"


def _per_cost(amount: str) -> str:
    """Rounded, or the way from decimals to floats would show in the last digit."""
    return f"round({_ratio(amount, '{cost}')}, 12)"


def _amount_per(amount: str, count: str) -> str:
    return f"if({count} = 0, NULL, round(toDecimal128({amount}, 17) / greatest({count}, 1), 6))"


_REVENUE = "({payout} + {dsp_revenue})"
_PROFIT = f"({_REVENUE} - {{cost}} - {{publisher_earnings}})"
# A name in braces is the sum of a counter. Every other metric is the counter of its own name.
_FORMULAS = {
    "enqueued": "{sent} + {skipped}",
    "success_rate": _ratio("{success}", "{sent}"),
    "fail_rate": _ratio("{fail} + {unknown}", "{sent}"),
    "invalid_rate": _ratio("{invalid_endpoints}", "{sent}"),
    "ctr": _ratio("{clicks}", "{impressions}"),
    "cvr": _ratio("{conversions}", "{clicks}"),
    "revenue": _REVENUE,
    "profit": _PROFIT,
    "roi": _per_cost(_PROFIT),
    "roas": _per_cost(_REVENUE),
    "epc": _amount_per(_REVENUE, "{clicks}"),
    "rpm": _amount_per(f"{_REVENUE} * 1000", "{impressions}"),
    "cost_per_subscriber": _amount_per("{cost}", "{subscribed}"),
    "revenue_per_subscriber": _amount_per(_REVENUE, "{subscribed}"),
    "profit_per_subscriber": _amount_per(_PROFIT, "{subscribed}"),
    "profit_per_unique_subscriber": _amount_per(_PROFIT, "{unique_subscribed}"),
    "opt_in_rate": _ratio("{subscribed}", "{visits}"),
    "unsubscribe_rate": _ratio("{unsubscribed}", "{subscribed}"),
}
_COUNTER = re.compile(r"\{(\w+)\}")


def counters_of(metrics: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(it for name in metrics for it in _COUNTER.findall(_formula(name))))


def metric_sql(metric: str, sum_of: str) -> str:
    """`sum_of` is the SQL for a counter's sum, with `{}` for its name."""
    return _COUNTER.sub(lambda counter: sum_of.format(counter[1]), _formula(metric))


def _formula(metric: str) -> str:
    return _FORMULAS.get(metric, f"{{{metric}}}")


@dataclass(frozen=True)
class Grouping:
    """`key` names the value in a row. With a `model` the value is an id, and the row has its name too.

    The value is a `dimension` of the facts, or else `of_time`: SQL with `{0}` for the local time.
    """

    key: str
    dimension: str = ""
    model: type[SQLModel] | None = None
    of_time: str = ""


_OF_TIME = {
    "day": "toDate({0})",
    # An instant, since a local hour comes twice when the clocks go back.
    "hour": "toUInt32({0}) - toMinute({0}) * 60 - toSecond({0})",
    "week": "toMonday({0})",
    "month": "toStartOfMonth({0})",
    "weekday": "toDayOfWeek({0})",
    "hour_of_day": "toHour({0})",
}
_NAMED: dict[str, type[SQLModel]] = {
    "campaign": Campaign,
    "creative": Creative,
    "source": Source,
    "publisher": Publisher,
    "postback_config": PostbackConfig,
}

GROUPINGS = {
    **{name: Grouping(name, of_time=sql) for name, sql in _OF_TIME.items()},
    "launch": Grouping("launch_number", "launch"),
    **{name: Grouping(name, name) for name in (*OF_SUBSCRIBER, "reason", "event")},
    **{name: Grouping(f"{name}_id", f"{name}_id", model) for name, model in _NAMED.items()},
}
