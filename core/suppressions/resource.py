from collections.abc import Mapping
from ipaddress import IPv6Network, ip_network
from typing import Any, Literal
from uuid import UUID

from pydantic import Field

from core.resources.fields import Input, Line, RecordView
from core.resources.listing import Expression, Filters, any_of, name_of
from core.resources.value_lists import Value, ValueList, Values
from core.subscribers.validation import MAX_LABEL_BYTES
from models.creatives import Suppression
from models.sources import Source

SuppressionKind = Literal["subscriber", "subid", "ip_range"]

# Anything wider is a slip of the hand that would silence much of the audience.
_WIDEST = {4: 8, 6: 16}
_IPV4_IN_IPV6 = IPv6Network("::ffff:0:0/96")


class _SuppressionFields(Input):
    kind: SuppressionKind
    source_id: UUID | None = Field(None, description="Only for a subid. Default: every source.")
    note: Line = ""


class SuppressionCreate(_SuppressionFields):
    value: Value = Field(
        description="A subscriber's id, a subid, or an address or range such as 192.0.2.0/24."
    )


class SuppressionBatch(_SuppressionFields):
    values: Values


class SuppressionView(RecordView):
    kind: SuppressionKind
    value: str
    source_id: UUID | None
    source_name: str | None
    note: str


class SuppressionFilters(Filters):
    kind: list[SuppressionKind] = any_of()
    source_id: list[UUID] = any_of()


class Suppressions(ValueList[Suppression, SuppressionView]):
    noun = "suppression"
    model = Suppression
    view = SuppressionView
    filters = SuppressionFilters
    create_input = SuppressionCreate
    scope = "source_id"
    most = 20_000

    def computed(self) -> Mapping[str, Expression]:
        return {"source_name": name_of(Source, Suppression.source_id)}

    def normalise(self, fields: Mapping[str, Any], value: str) -> str:
        if fields["kind"] == "subid":
            if len(value.encode()) > MAX_LABEL_BYTES:
                raise ValueError(f"No subid is longer than {MAX_LABEL_BYTES} bytes.")
            return value
        if fields["source_id"]:
            raise ValueError("Only a subid can be suppressed for one source.")
        return _subscriber_id(value) if fields["kind"] == "subscriber" else _ip_range(value)


def _subscriber_id(text: str) -> str:
    try:
        return str(UUID(text))
    except ValueError:
        raise ValueError("This is not a subscriber's id. Copy it from the subscriber's page.") from None


def _ip_range(text: str) -> str:
    try:
        network = ip_network(text, strict=False)
    except ValueError:
        raise ValueError("Give an IP address, or a range such as 192.0.2.0/24.") from None
    if network.prefixlen < _WIDEST[network.version]:
        raise ValueError(f"A range can be /{_WIDEST[network.version]} at its widest.")
    if isinstance(network, IPv6Network) and network.overlaps(_IPV4_IN_IPV6):
        raise ValueError("Write an IPv4 range as such.")
    return str(network)


SUPPRESSIONS = Suppressions()
