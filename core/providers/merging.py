"""What a provider's answer does to a campaign's creatives."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from pydantic import Field

from core.creatives.compliance import Rules
from core.creatives.provided import take_provider_values
from core.partners.documents import shortened
from core.providers.fetching import Catalogue
from core.providers.items import Item
from core.resources.fields import View
from models.campaigns import Creative
from models.providers import ProviderConfig, RunStatus

NO_ID = "It has no id, or one of more than 500 characters."

_PROBLEMS_KEPT = 20


class ItemProblem(View):
    external_id: str
    problem: str


class Changes(View):
    pages: int = 0
    listed: int = Field(0, description="Items in the answer.")
    added: int = 0
    updated: int = 0
    invalid: int = Field(0, description="Items that fail validation or the compliance rules.")
    missing: int = Field(0, description="No longer listed, but still within the grace period.")
    retired: int = 0
    problems: list[ItemProblem] = Field([], description=f"Of the first {_PROBLEMS_KEPT} invalid items.")

    def note_invalid(self, external_id: str, problem: str) -> None:
        self.invalid += 1
        if len(self.problems) < _PROBLEMS_KEPT:
            self.problems.append(ItemProblem(external_id=external_id, problem=problem))


@dataclass(frozen=True)
class Merged:
    status: RunStatus
    error: str
    changes: Changes
    added: list[Creative]
    listed: list[UUID]


def merge(
    campaign_id: UUID,
    config: ProviderConfig,
    creatives: Sequence[Creative],
    catalogue: Catalogue,
    rules: Rules,
    now: datetime,
) -> Merged:
    """Changes the campaign's synced `creatives` in place. Only an answer that succeeds switches any off."""
    own = {it.external_id: it for it in creatives if it.provider_config_id == config.id}
    changes = Changes(pages=catalogue.pages, listed=len(catalogue))
    pairs = []
    for id, item in catalogue.items.items():
        stored = own.get(id) or Creative(
            campaign_id=campaign_id, name=shortened(id, 200), title="", target_url=""
        )
        pairs.append((own.get(id), synced(stored, item, rules)))
    status, error = _verdict(
        catalogue, [after for _, after in pairs], any(_is_on(it, now) for it in creatives)
    )
    added = []
    for before, after in pairs:
        if problem := after.sync_problem or after.compliance_problem:
            changes.note_invalid(after.external_id or "", problem)
        if before is None:
            after.provider_config_id, after.provider_name, after.last_synced_at = config.id, config.name, now
            added.append(after)
        elif status == "succeeded" or _is_on(after, now, soon=False) or not _is_on(before, now):
            changes.updated += _adopt(before, after)
    for _ in catalogue.unidentified:
        changes.note_invalid("", NO_ID)
    changes.added = len(added)
    listed = {before.id for before, _ in pairs if before}
    for creative in creatives:
        if creative.id in listed:
            creative.missing_since = None
        elif status == "succeeded" and creative.sync_status != "retired":
            creative.missing_since = creative.missing_since or now
            if now - creative.missing_since >= timedelta(seconds=config.grace_seconds):
                creative.sync_status, creative.sync_problem = "retired", ""
                changes.retired += 1
            else:
                changes.missing += 1
    return Merged(status, error, changes, added, list(listed))


def synced(creative: Creative, item: Item, rules: Rules) -> Creative:
    """A copy, as the item would leave it. A field that is not sound keeps its last value."""
    after = Creative(**creative.model_dump())
    take_provider_values(after, creative.provider_values | item.values, rules)
    after.source_type, after.external_id, after.raw_provider_payload = (
        "provider_api",
        item.external_id,
        item.raw,
    )
    after.provider_status, after.provider_updated_at = item.status, item.updated_at
    # An item that the provider has switched off is often not filled in yet.
    is_off = bool(item.status) and not item.is_active
    after.sync_problem = "" if is_off else item.problem(creative.overridden_fields)
    after.sync_status = "inactive" if is_off else "invalid" if after.sync_problem else "ok"
    return after


def _is_on(creative: Creative, now: datetime, *, soon: bool = True) -> bool:
    """With `soon`, one that has yet to start counts too."""
    has_started = soon or creative.valid_from is None or creative.valid_from <= now
    has_ended = creative.valid_to is not None and creative.valid_to <= now
    return creative.sync_status == "ok" and not creative.compliance_problem and has_started and not has_ended


def _verdict(catalogue: Catalogue, listed: Sequence[Creative], any_is_on: bool) -> tuple[RunStatus, str]:
    if catalogue.error:
        return "partial" if catalogue else "failed", catalogue.error
    if all(it.sync_status == "invalid" for it in listed):
        if catalogue:
            return "held", "None of the provider's items is valid. Its format may have changed."
        if any_is_on:
            return "held", "The provider suddenly lists nothing."
    return "succeeded", ""


def _adopt(creative: Creative, after: Creative) -> bool:
    """True if more than the raw payload changed."""
    old: dict[str, Any] = creative.model_dump()
    changed = {name: value for name, value in after.model_dump().items() if value != old[name]}
    creative.sqlmodel_update(changed)
    return bool(changed.keys() - {"raw_provider_payload", "provider_updated_at"})
