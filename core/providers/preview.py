"""What a config would make of a provider's first page, before it is saved."""

import json
from typing import Any, Literal
from uuid import UUID, uuid4

from pydantic import Field

from core.audit.recording import record_audit
from core.creatives.compliance import load_rules
from core.creatives.texts import fill_text
from core.partners.documents import Unreadable, masked, read_json, shortened
from core.partners.endpoints import origin_of
from core.partners.resource import secret_for
from core.providers.client import ProviderClient
from core.providers.configs import PROVIDER_CONFIGS, ProviderSettings
from core.providers.fetching import fetch_creatives
from core.providers.images import check_images
from core.providers.merging import NO_ID, synced
from core.resources.context import Context
from core.resources.fields import Line, View
from core.stores import Stores
from models.campaigns import Creative
from models.providers import ProviderConfig

_ITEMS_SHOWN = 20
_ANSWER_CHARACTERS = 5000
_IMAGE_SECONDS = 10


class ProviderTrial(ProviderSettings):
    config_id: UUID | None = Field(None, description="A saved config, whose secret is used if none is given.")
    feed: Line = Field("", description="Fills `{feed}` in the URL.")


class PreviewedItem(View):
    external_id: str
    state: Literal["active", "inactive", "invalid", "blocked"]
    problem: str
    title: str
    body: str
    icon_url: str | None
    image_url: str | None
    target_url: str
    provider_status: str
    raw: Any


class ProviderPreview(View):
    error: str
    listed: int = Field(description="Items on the first page.")
    items: list[PreviewedItem] = Field(description=f"The first {_ITEMS_SHOWN}.")
    answer: str = Field(description="The beginning of the answer, if it is JSON.")


async def preview(stores: Stores, context: Context, trial: ProviderTrial) -> ProviderPreview:
    session, endpoint = context.session, trial.endpoint_config
    stored = await session.get(ProviderConfig, trial.config_id) if trial.config_id else None
    if trial.config_id and not stored:
        raise PROVIDER_CONFIGS.not_found(trial.config_id)
    secret = secret_for(stores.settings, endpoint.model_dump(), trial.secret, stored)
    rules, origin = await load_rules(session, None), origin_of(endpoint.url)
    record_audit(context, "preview", "provider_config", trial.config_id, stored.name if stored else origin)
    # No connection to PostgreSQL is held while the provider takes its time.
    await session.commit()
    client = ProviderClient(stores, endpoint, secret, str(trial.config_id or origin), patient=False)
    catalogue = await fetch_creatives(client, trial, trial.feed, max_pages=1)
    items = [*catalogue.items.values(), *catalogue.unidentified][:_ITEMS_SHOWN]
    if trial.check_images:
        await check_images(stores.settings, items, (), _IMAGE_SECONDS)
    blank = Creative(campaign_id=uuid4(), name="", title="", target_url="")
    return ProviderPreview(
        error=catalogue.error,
        listed=len(catalogue),
        items=[_shown(synced(blank, item, rules)) for item in items],
        answer=_beginning(catalogue.first_answer, client.secrets),
    )


def _shown(creative: Creative) -> PreviewedItem:
    state = {"ok": "blocked" if creative.compliance_problem else "active"}.get(creative.sync_status)
    shown = {
        "state": (state or creative.sync_status) if creative.external_id else "invalid",
        "problem": (creative.sync_problem or creative.compliance_problem) if creative.external_id else NO_ID,
        "title": fill_text(creative.title, {}),
        "body": fill_text(creative.body, {}),
        "raw": creative.raw_provider_payload,
    }
    return PreviewedItem.model_validate(creative.model_dump() | shown)


def _beginning(answer: bytes, secrets: list[str]) -> str:
    try:
        document = masked(read_json(answer), secrets)
    except Unreadable:
        return ""
    return shortened(json.dumps(document, indent=2, ensure_ascii=False), _ANSWER_CHARACTERS)
