"""The things that a rule judges, as they are now."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import Select, select
from sqlmodel import SQLModel
from sqlmodel.ext.asyncio.session import AsyncSession

from core.autopilot.deciding import Key, Subject
from core.autopilot.definition import Definition
from core.resources.listing import table_of
from models.blocklists import BlockedPlacement
from models.campaigns import Campaign, Creative
from models.postbacks import PostbackConfig
from models.providers import ProviderConfig
from models.sources import Source

MODELS: dict[str, type[SQLModel]] = {
    "source": Source,
    "campaign": Campaign,
    "creative": Creative,
    "postback_config": PostbackConfig,
    "provider": ProviderConfig,
}


class _Record(NamedTuple):
    subject: Subject
    created_at: datetime


class Roster:
    """The active and the paused records in a rule's scope."""

    def __init__(self, level: str, records: dict[UUID, _Record], blocked: Collection[Key]) -> None:
        self._level, self._records, self._blocked = level, records, blocked

    @classmethod
    async def load(cls, session: AsyncSession, rule: Definition) -> "Roster":
        if rule.level == "account":
            return cls(rule.level, {}, ())
        connection = await session.connection()
        records = {}
        for row in (await connection.execute(_in_scope(rule))).mappings():
            name = f"{row['name']} ({row['campaign_name']})" if "campaign_name" in row else row["name"]
            subject = Subject(Key(row["id"]), name, row["status"] == "active", row.get("caps") or {})
            records[row["id"]] = _Record(subject, row["created_at"])
        blocked: set[Key] = set()
        if rule.level == "subid":
            listed = table_of(BlockedPlacement).c
            subids = select(listed.source_id, listed.value).where(listed.dimension == "subid")
            blocked = {Key(*row) for row in await connection.execute(subids)}
        return cls(rule.level, records, blocked)

    def subjects(self, seen: Collection[Key], at: datetime) -> list[Subject]:
        """`seen` have figures. A record with none is judged too, since silence can be the matter."""
        if self._level == "account":
            return [Subject(Key(), "The whole account")]
        if self._level == "subid":
            return [subject for key in sorted(it for it in seen if it.id) if (subject := self.find(key))]
        return [it.subject for it in self._records.values() if it.created_at <= at or it.subject.key in seen]

    def find(self, key: Key) -> Subject | None:
        if key.id not in self._records or bool(key.subid) != (self._level == "subid"):
            return None
        record = self._records[key.id].subject
        if not key.subid:
            return record
        return Subject(key, f"{record.name} / {key.subid}", record.running and key not in self._blocked)

    def is_reversed(self, key: Key) -> bool:
        """Whether what a rule paused or blocked is known to be running again."""
        return key.id in self._records and (
            key not in self._blocked if key.subid else self._records[key.id].subject.running
        )


def _in_scope(rule: Definition) -> Select[Any]:
    noun = "source" if rule.level == "subid" else rule.level
    columns, scope = table_of(MODELS[noun]).c, rule.scope
    wanted = select(*(columns[it] for it in ("id", "name", "status", "created_at")))
    wanted = wanted.where(columns.status.in_(("active", "paused"))).order_by(columns.id)
    narrowings = {"id": getattr(scope, f"{noun}_ids")}
    if noun == "source":
        narrowings["publisher_id"] = scope.publisher_ids
    elif noun == "campaign":
        wanted = wanted.add_columns(columns.caps)
    elif noun == "creative":
        narrowings["campaign_id"] = scope.campaign_ids
        campaigns = table_of(Campaign).c
        wanted = wanted.add_columns(campaigns.name.label("campaign_name"))
        wanted = wanted.where(campaigns.id == columns.campaign_id, campaigns.status != "archived")
    return wanted.where(*(columns[name].in_(ids) for name, ids in narrowings.items() if ids))
