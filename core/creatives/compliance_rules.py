"""Editing the compliance rules. Every change judges the creatives again, in the same transaction."""

import asyncio
import re
from collections.abc import Mapping
from typing import Any, Literal
from uuid import UUID

import sqlalchemy
from pydantic import Field
from sqlmodel import select

from core.creatives.compliance import CHECKED_FIELDS, Rules, hold_rules, host_of, load_rules, words_of
from core.resources.context import Context
from core.resources.fields import Input, Line, RecordView
from core.resources.listing import Expression, Filters, any_of, name_of, table_of
from core.resources.value_lists import Value, ValueList, Values
from models.campaigns import Campaign, Creative
from models.creatives import ComplianceRule

RuleKind = Literal["word", "domain"]

_MAX_WORDS, _MAX_LENGTH = 10, 253


class _RuleFields(Input):
    kind: RuleKind
    campaign_id: UUID | None = Field(None, description="Default: every campaign.")
    note: Line = ""


class ComplianceRuleCreate(_RuleFields):
    value: Value = Field(description="A word or phrase, or a domain, which covers its subdomains.")


class ComplianceRuleBatch(_RuleFields):
    values: Values


class ComplianceRuleView(RecordView):
    kind: RuleKind
    value: str
    campaign_id: UUID | None
    campaign_name: str | None
    note: str


class ComplianceRuleFilters(Filters):
    kind: list[RuleKind] = any_of()
    campaign_id: list[UUID] = any_of()


class ComplianceRules(ValueList[ComplianceRule, ComplianceRuleView]):
    noun = "compliance rule"
    model = ComplianceRule
    view = ComplianceRuleView
    filters = ComplianceRuleFilters
    create_input = ComplianceRuleCreate
    scope = "campaign_id"
    most = 20_000

    def computed(self) -> Mapping[str, Expression]:
        return {"campaign_name": name_of(Campaign, ComplianceRule.campaign_id)}

    def normalise(self, fields: Mapping[str, Any], value: str) -> str:
        if fields["kind"] == "word":
            if not 0 < len(words_of(value)) <= _MAX_WORDS or len(value) > _MAX_LENGTH:
                raise ValueError(f"Give a word, or a phrase of up to {_MAX_WORDS}.")
            return " ".join(value.lower().split())
        host = host_of("https://" + re.sub(r"^(https?://)?\*?\.?", "", value, flags=re.IGNORECASE))
        if not re.fullmatch(r"[\w-]+(\.[\w-]+)*", host) or len(host) > _MAX_LENGTH:
            raise ValueError("Give a domain, such as example.com.")
        # Whoever pastes a site's address means the site.
        return host.removeprefix("www.") if host.count(".") > 1 else host

    async def take_turn(self, context: Context) -> None:
        await hold_rules(context.session, to_change=True)

    async def changed(self, context: Context) -> None:
        session, table = context.session, table_of(Creative)
        own = set(await session.exec(select(self.table.c.campaign_id).distinct()))
        rules = {id: await load_rules(session, id) for id in own | {None}}
        names = ("id", "campaign_id", "compliance_problem", *CHECKED_FIELDS)
        connection = await session.connection()
        creatives = (
            await connection.execute(sqlalchemy.select(*(table.c[name] for name in names)))
        ).mappings()
        if changes := await asyncio.to_thread(_new_problems, [dict(row) for row in creatives], rules):
            update = table.update().where(table.c.id == sqlalchemy.bindparam("judged"))
            await connection.execute(
                update.values(compliance_problem=sqlalchemy.bindparam("problem")), changes
            )

    async def copy(self, context: Context, campaign_id: UUID, to: UUID) -> None:
        for rule in (await context.session.exec(select(self.model).filter_by(campaign_id=campaign_id))).all():
            context.session.add(self.model(kind=rule.kind, value=rule.value, note=rule.note, campaign_id=to))


def _new_problems(
    creatives: list[dict[str, Any]], rules: Mapping[UUID | None, Rules]
) -> list[dict[str, Any]]:
    changes = []
    for creative in creatives:
        breach = next(rules.get(creative["campaign_id"], rules[None]).breaches_in(creative), None)
        if (problem := breach.message if breach else "") != creative["compliance_problem"]:
            changes.append({"judged": creative["id"], "problem": problem})
    return changes


COMPLIANCE_RULES = ComplianceRules()
