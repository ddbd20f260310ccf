"""What a rule watches, when it fires and what it does."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, ConfigDict, Field

from core.audiences.filters import Country, Label
from core.autopilot.measures import MEASURES, Level
from core.autopilot.windows import DAY_SECONDS, Window, is_whole_days, length_of
from core.caps.limits import MAX_CAP
from core.errors import Invalid
from core.resources.fields import Input, Line

Operator = Literal["<", "<=", "=", ">=", ">"]
ActionType = Literal["alert", "pause", "block_subid", "change_cap"]
Number = Annotated[float, Field(ge=-1e12, le=1e12, allow_inf_nan=False)]

_MAX_LISTED = 200
_LEVELS_OF_ACTION: dict[ActionType, tuple[Level, ...]] = {
    "pause": ("source", "campaign", "creative"),
    "block_subid": ("subid",),
    "change_cap": ("campaign",),
}


def _known_metric(name: str) -> str:
    if name not in MEASURES:
        raise ValueError(f"There is no metric named “{name}”. `GET rule-metrics` lists them.")
    return name


class _Part(Input):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class Scope(_Part):
    """Narrows both what is judged and the figures. An empty list says nothing."""

    source_ids: list[UUID] = Field([], max_length=_MAX_LISTED)
    publisher_ids: list[UUID] = Field([], max_length=_MAX_LISTED)
    campaign_ids: list[UUID] = Field([], max_length=_MAX_LISTED)
    creative_ids: list[UUID] = Field([], max_length=_MAX_LISTED)
    postback_config_ids: list[UUID] = Field([], max_length=_MAX_LISTED)
    provider_ids: list[UUID] = Field([], max_length=_MAX_LISTED)
    subids: list[Label] = Field([], max_length=_MAX_LISTED)
    countries: list[Country] = Field([], max_length=_MAX_LISTED)


class Measurement(_Part):
    metric: Annotated[Line, AfterValidator(_known_metric)]
    window: Window = Field("now", description="`30m` and `6h` run up to now, and `3d` is whole past days.")
    day: int | None = Field(None, ge=0, le=90, description="For a cohort metric: the day of its life.")


class RuleCondition(Measurement):
    operator: Operator
    value: Number = Field(description="A rate is a fraction: -0.3 is an ROI of -30%.")


class RuleSample(Measurement):
    at_least: Number = Field(gt=0)


class RuleAction(_Part):
    type: ActionType
    cap: Literal["daily", "hourly", "total"] = "daily"
    percent: int | None = Field(None, ge=-99, le=1000, description="20 raises the cap by a fifth.")
    minimum: int | None = Field(None, ge=1, le=MAX_CAP, description="The rule never lowers it past this.")
    maximum: int | None = Field(None, ge=1, le=MAX_CAP, description="The rule never raises it past this.")


class Definition(Input):
    level: Level = Field(description="Each one of these is judged by itself.")
    scope: Scope = Scope()
    conditions: list[RuleCondition] = Field(min_length=1, max_length=6, description="All must hold.")
    samples: list[RuleSample] = Field([], max_length=3, description="With less, it does not fire.")
    action: RuleAction
    free_source_ids: list[UUID] = Field(
        [], max_length=_MAX_LISTED, description="Their traffic is not bought, so no cost is waited for."
    )
    cooldown_seconds: int = Field(
        DAY_SECONDS, ge=900, le=90 * DAY_SECONDS, description="Least time between firings on one subject."
    )
    interval_seconds: int = Field(300, ge=60, le=DAY_SECONDS, description="Time between checks.")

    @property
    def measurements(self) -> list[Measurement]:
        return [*self.conditions, *self.samples]

    @property
    def hold_seconds(self) -> int:
        """Long enough for the figures that caused a firing to have left every window."""
        return max(DAY_SECONDS, self.cooldown_seconds, *(length_of(it.window) for it in self.conditions))


def check_definition(rule: Definition) -> None:
    """Refuses parts that do not fit together."""
    for field in ("conditions", "samples"):
        for measurement in getattr(rule, field):
            if reason := _misfit(rule, measurement):
                raise Invalid(f"{MEASURES[measurement.metric].label} {reason}.", field=field)
    if rule.scope.provider_ids and rule.level != "provider":
        raise Invalid("Only a rule on providers can be narrowed to some.", field="scope.provider_ids")
    _check_action(rule)


def _misfit(rule: Definition, measurement: Measurement) -> str:
    measure, window = MEASURES[measurement.metric], measurement.window
    if rule.level not in measure.levels:
        return f"has no value for each {rule.level.replace('_', ' ')}"
    narrowed = {name for name, values in rule.scope if values}
    if unfit := narrowed - set(measure.scopes):
        return f"cannot be narrowed by {min(unfit).removesuffix('_ids').replace('_', ' ')}"
    if (measure.family == "cohort") != (measurement.day is not None):
        return "needs the cohort's day" if measurement.day is None else "takes no cohort day"
    if measure.momentary != (window == "now"):
        return "has no window: leave it out" if measure.momentary else "needs a window, such as 6h or 3d"
    if (measure.family == "cohort" or measure.needs_costs) and not is_whole_days(window):
        return "is known only for whole days. Use a window such as 3d"
    if measure.family == "inserts" and (window == "today" or length_of(window) > 3600):
        return "needs a window of up to an hour"
    return ""


def _check_action(rule: Definition) -> None:
    action = rule.action
    if action.type == "alert":
        return
    if rule.level not in (levels := _LEVELS_OF_ACTION[action.type]):
        raise Invalid(
            f"This action needs a rule that judges each {' or '.join(levels)}.", field="action.type"
        )
    if not rule.samples:
        raise Invalid(
            "A rule that acts needs a minimum sample, or one event could set it off.", field="samples"
        )
    if action.type != "change_cap":
        return
    if not action.percent:
        raise Invalid("Say by how many percent, such as 20 or -50.", field="action.percent")
    bound = "maximum" if action.percent > 0 else "minimum"
    if getattr(action, bound) is None:
        raise Invalid(f"Set the {bound} at which the rule stops.", field=f"action.{bound}")
    if action.minimum and action.maximum and action.maximum < action.minimum:
        raise Invalid("The maximum is below the minimum.", field="action.maximum")
