"""What a rule can measure: every report metric, a cohort's figures, and the system's health."""

from decimal import Decimal
from typing import Literal, get_args

from pydantic import Field
from pydantic.fields import FieldInfo

from core.reports.vocabulary import ReportMetrics
from core.resources.fields import View

Level = Literal["account", "source", "subid", "campaign", "creative", "postback_config", "provider"]
Family = Literal["report", "cohort", "lag", "inserts", "syncs"]
Unit = Literal["count", "money", "percent", "number", "seconds", "milliseconds"]

LEAVING_RATE = "push_unsubscribe_rate"

_AUDIENCE_LEVELS: list[Level] = ["account", "source", "subid"]
_DELIVERY_LEVELS: list[Level] = [*_AUDIENCE_LEVELS, "campaign", "creative"]
_AUDIENCE_SCOPES = ["source_ids", "publisher_ids", "subids", "countries"]
_DELIVERY_SCOPES = [*_AUDIENCE_SCOPES, "campaign_ids", "creative_ids"]

# These belong to no push, so for a campaign they would always read 0.
_OF_AUDIENCE = {
    "subscribed", "unique_subscribed", "visits", "unsupported", "prompt_shown", "permission_accepted",
    "permission_denied", "opt_in_rate", "custom_events", "unsubscribed", "unsubscribe_rate",
}  # fmt: skip
_OF_NETWORK = {
    "postbacks", "conversions", "pending_conversions", "rejected_conversions", "payout", "revenue",
    "pending_revenue", "unresolved_revenue",
}  # fmt: skip
_COST_WORDS = {"cost", "profit", "roi", "roas"}
_ABBREVIATIONS = {"roi", "roas", "ctr", "cvr", "epc", "rpm", "dsp", "ltv"}


class Measure(View):
    label: str
    description: str
    family: Family
    unit: Unit
    levels: list[Level]
    scopes: list[str] = Field(description="The fields of a rule's `scope` that it can be narrowed by.")
    needs_costs: bool = False
    momentary: bool = Field(False, description="It has no window.")
    blank_when_empty: bool = Field(
        False, description="Where nothing happened it has no value, rather than 0."
    )


def _of_report(name: str, field: FieldInfo) -> Measure:
    words, types = name.split("_"), get_args(field.annotation) or (field.annotation,)
    label = " ".join(word.upper() if word in _ABBREVIATIONS else word for word in words)
    levels, scopes = _DELIVERY_LEVELS, _DELIVERY_SCOPES
    if name in _OF_AUDIENCE or words[-1].startswith("subscriber"):
        levels, scopes = _AUDIENCE_LEVELS, _AUDIENCE_SCOPES
    elif name in _OF_NETWORK:
        levels, scopes = [*levels, "postback_config"], [*scopes, "postback_config_ids"]
    unit: Unit = "count" if int in types else "percent" if float in types else "money"
    return Measure(
        label=label[0].upper() + label[1:],
        description=field.description or "",
        family="report",
        unit="number" if name == "roas" else unit,
        levels=levels,
        scopes=scopes,
        needs_costs=bool(_COST_WORDS & set(words)),
        blank_when_empty=type(None) in types and unit != "count",
    )


def _of_cohort(label: str, unit: Unit, description: str, blank_when_empty: bool = False) -> Measure:
    return Measure(
        label=f"Cohort {label}",
        description=description,
        family="cohort",
        unit=unit,
        levels=_AUDIENCE_LEVELS,
        scopes=_AUDIENCE_SCOPES,
        needs_costs=label.lower() in _COST_WORDS,
        blank_when_empty=blank_when_empty,
    )


def _of_system(label: str, family: Family, unit: Unit, description: str) -> Measure:
    return Measure(
        label=label,
        description=description,
        family=family,
        unit=unit,
        levels=["provider" if family == "syncs" else "account"],
        scopes=["provider_ids"] if family == "syncs" else [],
        momentary=family != "inserts",
        blank_when_empty=family == "inserts",
    )


MEASURES = {
    **{name: _of_report(name, it) for name, it in ReportMetrics.model_fields.items()},
    LEAVING_RATE: Measure(
        label="Unsubscribes per impression",
        description="Each subscriber who left is counted against the last notification that it was shown.",
        family="report",
        unit="percent",
        levels=["campaign", "creative"],
        scopes=_DELIVERY_SCOPES,
        blank_when_empty=True,
    ),
    "cohort_roi": _of_cohort("ROI", "percent", "Profit up to that day, per cost.", True),
    "cohort_profit": _of_cohort("profit", "money", "Up to that day."),
    "cohort_revenue": _of_cohort("revenue", "money", "Up to that day."),
    "cohort_ltv": _of_cohort("LTV", "money", "Revenue up to that day, per subscriber.", True),
    "cohort_unsubscribe_rate": _of_cohort("unsubscribe rate", "percent", "Who had left by that day.", True),
    "cohort_cost": _of_cohort("cost", "money", "What those subscribers cost."),
    "cohort_subscribers": _of_cohort("subscribers", "count", "How many there were."),
    "broker_lag": _of_system("Broker lag", "lag", "count", "Records waiting for the consumer most behind."),
    "broker_wait": _of_system("Broker wait", "lag", "seconds", "How long the oldest record has waited."),
    "insert_latency": _of_system("Insert latency", "inserts", "milliseconds", "The mean, in ClickHouse."),
    "failed_syncs": _of_system("Failed syncs", "syncs", "count", "In a row, in the campaign that has most."),
}  # fmt: skip


def as_decimal(value: Decimal | float | None) -> Decimal | None:
    """A float's last digits are noise, which must not tip a comparison."""
    return (
        Decimal(str(round(value, 10) if isinstance(value, float) else value)) if value is not None else None
    )
