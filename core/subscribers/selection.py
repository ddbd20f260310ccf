"""Which subscribers an operator's search and filters mean."""

from contextlib import suppress
from typing import Annotated, Any
from uuid import UUID

from pydantic import AfterValidator, Field

from ch_schema.rows import ListedStatus
from core.audiences.sql import Condition
from core.delivery.identity import identity_of
from core.resources.fields import Input, Line, Timestamp, omittable
from core.resources.listing import any_of
from core.stores import Stores

_SEARCHED = "concatWithSeparator(' ', subid, channel, ip, city, traffic_click_id, page_url)"


class SubscriberSelection(Input):
    q: str = Field(
        "",
        max_length=2048,
        description="An id or an endpoint; or text in the subid, channel, IP, city, click id or page URL.",
    )
    status: list[ListedStatus] = any_of()
    source_id: list[UUID] = any_of()
    publisher_id: list[UUID] = any_of()
    vapid_key_id: list[UUID] = any_of()
    import_id: list[UUID] = any_of()
    country: list[Annotated[Line, AfterValidator(str.upper)]] = any_of()
    channel: list[Line] = any_of()
    subid: list[Line] = any_of()
    device: list[Line] = any_of()
    platform: list[Line] = any_of()
    browser: list[Line] = any_of()
    provider: list[Line] = any_of()
    subscribed_from: Timestamp = omittable("Inclusive.")
    subscribed_to: Timestamp = omittable("Exclusive.")


def selection_condition(stores: Stores, selection: SubscriberSelection) -> Condition:
    clauses = ["status != 'erased'"]
    parameters: dict[str, Any] = {}
    for name in SubscriberSelection.model_fields:
        if isinstance(values := getattr(selection, name), list) and values:
            clauses.append(f"{name} IN {{{name}:Array(String)}}")
            parameters[name] = [str(value) for value in values]
    for name, sign in (("subscribed_from", ">="), ("subscribed_to", "<")):
        if moment := getattr(selection, name):
            clauses.append(f"subscribed_at {sign} fromUnixTimestamp64Micro({{{name}:Int64}})")
            parameters[name] = round(moment.timestamp() * 1e6)
    if text := selection.q.strip():
        ids = [identity_of(stores.settings.identity_key).subscriber_id(text)]
        with suppress(ValueError):
            ids.append(str(UUID(text)))
        has_text = f"positionCaseInsensitiveUTF8({_SEARCHED}, {{q:String}})"
        clauses.append(f"(subscriber_id IN {{named:Array(UUID)}} OR {has_text})")
        parameters |= {"named": ids, "q": text}
    return Condition(" AND ".join(clauses), parameters)
