"""Automation rules, as the admin reads and changes them."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any, Literal
from uuid import UUID

from pydantic import Field
from sqlalchemy import func
from sqlmodel import SQLModel, col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.autopilot.definition import (
    Definition,
    RuleAction,
    RuleCondition,
    RuleSample,
    Scope,
    check_definition,
)
from core.autopilot.firings import end_firing, standing_firings
from core.autopilot.measures import Level
from core.autopilot.subjects import MODELS
from core.errors import Invalid, TooLarge
from core.resources.context import Context
from core.resources.fields import Name, RecordView, patch_of
from core.resources.listing import Expression, Filters, any_of, count_of, table_of
from core.resources.references import require_existing
from core.resources.resource import Resource
from core.schedules.recurring import Recurring
from models.autopilot import RULES_WORKFLOW, AutomationRule, RuleFiring
from models.base import utc_now
from models.publishers import Publisher
from models.sources import Source

RuleStatus = Literal["dry_run", "active", "paused"]

MAX_RULES = 200
TICK = timedelta(minutes=1)


class AutomationRuleCreate(Definition):
    name: Name
    status: RuleStatus = Field("dry_run", description="A new rule cannot be `active`.")


class AutomationRuleView(RecordView):
    name: str
    status: RuleStatus
    level: Level
    scope: Scope
    conditions: list[RuleCondition]
    samples: list[RuleSample]
    action: RuleAction
    free_source_ids: list[UUID]
    cooldown_seconds: int
    interval_seconds: int
    checked_at: datetime | None
    problem: str = Field(description="Why the last check left something unjudged or undone.")
    firing_count: int
    last_fired_at: datetime | None


class AutomationRuleFilters(Filters):
    status: list[RuleStatus] = any_of()
    level: list[Level] = any_of()


class AutomationRules(Resource[AutomationRule, AutomationRuleView]):
    noun = "automation rule"
    model = AutomationRule
    view = AutomationRuleView
    filters = AutomationRuleFilters
    searched = ("name", "problem")
    create_input = AutomationRuleCreate
    update_input = patch_of(AutomationRuleCreate)
    deletable = True

    def computed(self) -> Mapping[str, Expression]:
        own = RuleFiring.rule_id == AutomationRule.id
        return {
            "firing_count": count_of(RuleFiring, own),
            "last_fired_at": select(func.max(RuleFiring.created_at)).where(own).scalar_subquery(),
        }

    async def build(self, context: Context, values: dict[str, Any]) -> AutomationRule:
        if values["status"] == "active":
            raise Invalid("A new rule starts as a dry run. Activate it once it is saved.", field="status")
        if (await context.session.exec(select(func.count()).select_from(self.table))).one() >= MAX_RULES:
            raise TooLarge(f"There can be {MAX_RULES} rules. Delete one, or widen its scope instead.")
        return AutomationRule(**values)

    async def check(self, context: Context, record: AutomationRule, previous: Mapping[str, Any]) -> None:
        check_definition(definition_of(record))
        await _require_named(context, record, previous)
        old_action = (previous.get("action") or record.action)["type"]
        repurposed = bool(previous.get("level")) or old_action != record.action["type"]
        if repurposed and record.status == "active" and "status" not in previous:
            record.status = "dry_run"
        if repurposed or "status" in previous:
            await _end_standing(context, record)
        if previous.keys() != {"name"}:
            record.checked_at = None
        if record.status != "active":
            record.problem, record.problem_told = "", False

    async def delete(self, context: Context, id: UUID) -> None:
        [record] = await self.lock(context, [id], to_delete=True)
        await _end_standing(context, record)
        await super().delete(context, id)


AUTOMATION_RULES = AutomationRules()


def definition_of(rule: AutomationRule | AutomationRuleView) -> Definition:
    return Definition.model_validate(rule.model_dump(include=set(Definition.model_fields)))


async def recurring_checks(session: AsyncSession) -> list[Recurring]:
    running = select(AutomationRule.id).where(col(AutomationRule.status) != "paused").limit(1)
    return [Recurring(RULES_WORKFLOW, TICK)] if await session.scalar(running) else []


async def _end_standing(context: Context, rule: AutomationRule) -> None:
    for firing in (await standing_firings(context.session, rule.id)).values():
        end_firing(firing, "cleared", utc_now())


async def _require_named(context: Context, rule: AutomationRule, previous: Mapping[str, Any]) -> None:
    """Only the ids that are new, so that a deleted campaign does not keep the rule from being edited."""
    models: dict[str, type[SQLModel]] = {**MODELS, "publisher": Publisher}
    for noun, model in models.items():
        if "scope" in previous and (name := f"{noun}_ids") in rule.scope:
            added = set(rule.scope[name]) - set((previous["scope"] or {}).get(name, ()))
            await require_existing(context.session, table_of(model), [*map(UUID, added)], f"scope.{name}")
    free = [*map(UUID, rule.free_source_ids)]
    await require_existing(context.session, table_of(Source), free, "free_source_ids")
