"""The demo's rules, templates and notes. The losing source is caught by a real check of its history."""

from typing import Any
from uuid import UUID

from sqlmodel import select

from core.alerts.subscriptions import ALERT_SUBSCRIPTIONS, AlertSubscriptionCreate
from core.autopilot.checking import check_rules
from core.autopilot.rules import AUTOMATION_RULES, AutomationRuleCreate
from core.notes.resource import NOTES, NoteCreate
from core.resources.context import Context
from core.stores import Stores
from core.templates.resource import TEMPLATES, TemplateCreate
from models.autopilot import RuleFiring
from models.templates import Template
from pushbooster.demo.records import Progress
from pushbooster.stack.terminal import say

_CATCHER = "Pause a losing source"
_BY_SIZE = {"samples": [{"metric": "cohort_subscribers", "window": "7d", "day": 7, "at_least": 100}]}
# By the name of its template: whether it is active, and what differs for the demo's small traffic.
_RULES: dict[str, tuple[bool, dict[str, Any]]] = {
    "Broker lag is growing": (True, {}),
    "ClickHouse inserts are slow": (True, {}),
    "A provider's sync fails": (True, {}),
    "Raise the cap of a profitable campaign": (False, {}),
    "Block a losing subid": (False, _BY_SIZE),
    _CATCHER: (True, _BY_SIZE),
}


async def ensure_autopilot(stores: Stores, progress: Progress) -> None:
    """Does nothing the second time, so that a visitor's undo outlasts a restart."""
    if progress.autopilot_added:
        return
    async with stores.session() as session, session.begin():
        context = Context(session, stores.settings)
        mailbox = AlertSubscriptionCreate(name="Buyers' mailbox", channel="email", email="buyers@example.com")
        await ALERT_SUBSCRIPTIONS.create(context, mailbox)
        rule_ids = {name: await _add_rule(context, name) for name in _RULES}
        await _add_templates_and_notes(context, progress)
        progress.autopilot_added = True
        await progress.save(session)
    await check_rules(stores, rule_ids[_CATCHER])
    async with stores.session() as session:
        for firing in await session.exec(select(RuleFiring).filter_by(rule_id=rule_ids[_CATCHER])):
            say(f"A rule caught {firing.subject_name}. {firing.summary}")


async def _add_rule(context: Context, name: str) -> UUID:
    active, changes = _RULES[name]
    template = (await context.session.exec(select(Template).filter_by(name=name))).one()
    rule = await AUTOMATION_RULES.create(
        context, AutomationRuleCreate(name=name, **template.values | changes)
    )
    if active:
        await AUTOMATION_RULES.set_status(context, [rule.id], "active")
    return rule.id


async def _add_templates_and_notes(context: Context, progress: Progress) -> None:
    sources, campaigns = progress.source_ids, progress.campaign_ids
    for template in (
        TemplateCreate(name="Northlight news site", kind="source", from_id=sources["tagesblick"]),
        TemplateCreate(name="Travel offer", kind="campaign", from_id=campaigns["travel"]),
        TemplateCreate(name="Quiet nights", kind="caps", from_id=campaigns["headlines"]),
        TemplateCreate(
            name="Keitaro, in euros", kind="postback_mapping", values={"preset": "keitaro", "currency": "EUR"}
        ),
    ):
        await TEMPLATES.create(context, template)
    for note in (
        NoteCreate(
            text="Asked the network about zone-9051: hardly anybody clicks.", source_id=sources["clip-vault"]
        ),
        NoteCreate(text="Germany is capped at the advertiser's request.", campaign_id=campaigns["travel"]),
    ):
        await NOTES.create(context, note)
