"""Which postbacks are meant, for the Inbox and for reprocessing alike."""

from typing import Any
from uuid import UUID

from pydantic import Field

from core.postbacks.records import microseconds, microseconds_of
from core.resources.fields import Line, omittable
from core.resources.listing import Filters, any_of
from models.conversions import Attribution, Outcome, Status

_COLUMNS = {
    "id": ("postback_id", "UUID"),
    "config_id": ("config_id", "UUID"),
    "campaign_id": ("campaign_id", "UUID"),
    "source_id": ("profile.source_id", "UUID"),
    "subscriber_id": ("subscriber_id", "UUID"),
    "conversion_id": ("conversion_id", "UUID"),
    "outcome": ("outcome", "String"),
    "reason": ("reason", "String"),
    "attribution": ("attribution", "String"),
    "status": ("reading.status", "String"),
    "currency": ("reading.currency", "String"),
}
_SEARCH = """(
    positionCaseInsensitive(request.query, {q:String}) OR positionCaseInsensitive(request.body, {q:String})
    OR reading.external_id = {q:String} OR postback_id = toUUIDOrZero({q:String})
)"""


class PostbackSelection(Filters):
    q: Line = Field("", description="Text in the request, such as a click or transaction id, or an id.")
    config_id: list[UUID] = any_of()
    campaign_id: list[UUID] = any_of()
    source_id: list[UUID] = any_of()
    subscriber_id: list[UUID] = any_of()
    conversion_id: list[UUID] = any_of()
    outcome: list[Outcome] = any_of()
    reason: list[Line] = any_of()
    attribution: list[Attribution] = any_of()
    status: list[Status] = any_of()
    currency: list[Line] = any_of()
    test: bool = omittable("Default: both real and test postbacks.")

    def condition(self) -> tuple[str, dict[str, Any]]:
        """SQL over `postbacks FINAL`, and its parameters."""
        clauses = [
            "at >= fromUnixTimestamp64Micro({start:Int64})",
            "at < fromUnixTimestamp64Micro({end:Int64})",
        ]
        starts = [microseconds(self.created_from) if self.created_from else 0]
        ends = [microseconds(self.created_to) if self.created_to else 2**53]
        if moments := [microseconds_of(str(id)) for id in self.id]:
            starts.append(min(2**53, *moments))
            ends.append(max(moments) + 1)
        parameters: dict[str, Any] = {"start": max(starts), "end": min(ends)}
        for name, (column, kind) in _COLUMNS.items():
            if wanted := getattr(self, name):
                clauses.append(f"{column} IN {{{name}:Array({kind})}}")
                parameters[name] = wanted
        if self.test is not None:
            clauses.append("test" if self.test else "NOT test")
        if self.q:
            clauses.append(_SEARCH)
            parameters["q"] = self.q
        return " AND ".join(clauses), parameters
