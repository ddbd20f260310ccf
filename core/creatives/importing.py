"""A file of creatives: all of it is added to a campaign, or none."""

import asyncio
import json
from collections.abc import Mapping
from datetime import timedelta
from typing import Any, BinaryIO
from uuid import UUID

from pydantic import BaseModel, Field, ValidationError

from core.audit.recording import record_audit
from core.campaigns.creatives import CREATIVES, CreativeCreate, check_content
from core.campaigns.resource import CAMPAIGNS
from core.campaigns.target_urls import TargetUrl
from core.creatives.compliance import CHECKED_FIELDS, Rules, hold_rules, load_rules
from core.creatives.sheets import CreativeSheet, read_creatives
from core.currencies.amounts import DecimalMark
from core.errors import Invalid
from core.resources.context import Context
from core.resources.fields import Input, View
from core.system.settings import read_settings
from core.tabular.sheets import refuse_faults
from core.tabular.values import DateOrder
from models.base import utc_now
from models.campaigns import Creative

_SHOWN = 10
_CONTENT = {*CHECKED_FIELDS, "targeting_overrides", "valid_from", "valid_to"}


class CreativeImport(Input):
    campaign_id: UUID
    preview: bool = Field(False, description="Read the file, and store nothing.")
    target_url: TargetUrl | None = Field(None, description="For rows that have none.")
    date_order: DateOrder | None = Field(None, description="For dates such as 03/04/2026.")
    decimal_mark: DecimalMark | None = Field(None, description="For numbers such as 15,000.")


class ImportedCreative(View):
    title: str
    body: str
    target_url: str
    languages: list[str]


class CreativeImportResult(View):
    added: int
    already_there: int = Field(description="Rows whose content the campaign has, or an earlier row.")
    ignored_columns: list[str]
    sample: list[ImportedCreative] = Field(description="The first few that are added.")


async def import_creatives(
    context: Context, options: CreativeImport, name: str, file: BinaryIO
) -> CreativeImportResult:
    session = context.session
    await hold_rules(session)
    # Of two imports of one file, the second must find the first one's creatives.
    [campaign] = await CAMPAIGNS.lock(context, [options.campaign_id])
    zone = campaign.timezone or (await read_settings(session)).default_timezone
    sheet = await asyncio.to_thread(
        read_creatives, file, zone, options.date_order, options.decimal_mark, needs_url=not options.target_url
    )
    read = await asyncio.to_thread(_creatives, sheet, options, await load_rules(session, campaign.id))
    present = await CREATIVES.of_campaign(session, campaign.id)
    known = {_content(it) for it in present if it.status != "archived"}
    new: list[Creative] = []
    now = utc_now()
    for content, record in read:
        if content not in known:
            known.add(content)
            # Round robin follows the order of creation, which is to be the file's.
            record.created_at = now + timedelta(microseconds=len(new))
            new.append(record)
    result = CreativeImportResult(
        added=len(new),
        already_there=len(read) - len(new),
        ignored_columns=sheet.ignored_columns,
        sample=[
            ImportedCreative(
                **vars(it), languages=[it.language, *(other["language"] for other in it.variants)]
            )
            for it in new[:_SHOWN]
        ],
    )
    if new and not options.preview:
        session.add_all(new)
        after = {"file": name[:200], "creatives": [it.name for it in new]}
        record_audit(context, "import_creatives", "campaign", campaign.id, campaign.name, after=after)
    return result


def _creatives(sheet: CreativeSheet, options: CreativeImport, rules: Rules) -> list[tuple[str, Creative]]:
    """Each after its content. A row with an earlier one's name and another language is its variant."""
    common = options.model_dump(include={"campaign_id", "target_url"}, exclude_none=True)
    drafts: dict[int, dict[str, Any]] = {}
    named: dict[str, int] = {}
    read, faults = {}, []
    for line, cells in sheet.rows:
        try:
            fields = common | sheet.fields_of(cells)
            first = named.setdefault(cells["name"], line) if "name" in cells else line
            if first in drafts and _is_translation(fields, drafts[first]):
                fields = drafts[first] | {"variants": [*drafts[first].get("variants", []), _variant(fields)]}
            else:
                first = line
            read[first], drafts[first] = _checked(fields, rules), fields
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"]))
            faults.append(f"Line {line}: {place}: {fault['msg'].removeprefix('Value error, ').rstrip('.')}.")
        except (ValueError, Invalid) as error:
            faults.append(f"Line {line}: {error}")
    refuse_faults(faults)
    return list(read.values())


def _is_translation(row: Mapping[str, Any], first: Mapping[str, Any]) -> bool:
    """Anything else that it says must be what the first row says, or it would be lost."""
    rest = row.keys() - {"language", "title", "body", "buttons"}
    urls = [button.get("url") for button in first.get("buttons", []) if isinstance(button, dict)]
    same_buttons = all(
        isinstance(it, dict) and it.get("url") in (None, *urls) for it in row.get("buttons", [])
    )
    other_language = row.get("language", "en").lower() != first.get("language", "en").lower()
    return other_language and same_buttons and all(row[name] == first.get(name) for name in rest)


def _variant(row: Mapping[str, Any]) -> dict[str, Any]:
    texts = {name: row[name] for name in ("title", "body") if name in row}
    buttons = [button.get("title") for button in row.get("buttons", [])]
    return texts | {"language": row.get("language", "en"), "buttons": buttons}


def _checked(fields: Mapping[str, Any], rules: Rules) -> tuple[str, Creative]:
    given = CreativeCreate.model_validate(fields)
    record = CREATIVES.unsaved(given)
    check_content(record, rules, CHECKED_FIELDS)
    return _content(given), record


def _content(creative: BaseModel) -> str:
    return json.dumps(creative.model_dump(mode="json", include=_CONTENT), sort_keys=True)
