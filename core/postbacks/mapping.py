"""Reading a request by a config's mapping. Whatever is in doubt is named, and nothing is guessed."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Protocol

from pydantic import AfterValidator

from core.currencies.amounts import read_number, to_money
from core.postbacks.parameters import SECRET_NAMES, Pairs, UnreadableBody, body_pairs, query_pairs
from core.postbacks.presets import PRESETS, MappedField, PresetName
from core.resources.fields import Line
from models.conversions import RawRequest, Reading, Status

# In place of a preset's parameter or macro, this switches it off.
NONE = "-"

_MAX_LENGTH = 200
_MACRO = re.compile(r"\$?\{+[A-Za-z_][\w.:-]*\}+|\[+[A-Za-z_][\w.-]*\]+|#[A-Za-z_][\w.-]*#|%[A-Za-z_]\w*%")
# Some systems put braces around the UUIDs that they use as transaction ids.
_BRACED_UUID = re.compile(r"\{[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\}", re.IGNORECASE)
_CURRENCY = re.compile(r"[A-Z]{3,5}")
_MONEY: tuple[MappedField, ...] = ("payout", "currency")


def names_in(text: str) -> list[str]:
    return [name for part in text.lower().split(",") if (name := part.strip()) not in ("", NONE)]


def _not_secret(text: str) -> str:
    for name in names_in(text):
        if name.rpartition(".")[2] in SECRET_NAMES:
            raise ValueError(f"`{name}` is masked as a secret, so it cannot be read.")
    return text


ParameterNames = Annotated[Line, AfterValidator(_not_secret)]


class MappingSettings(Protocol):
    preset: PresetName
    parameter_mapping: dict[MappedField, str]
    status_mapping: dict[str, Status]
    default_status: Status | None
    currency: str


@dataclass(frozen=True)
class Mapping:
    """A preset, with a config's own settings over it."""

    parameters: dict[MappedField, list[str]]
    statuses: dict[str, Status]
    default_status: Status | None
    currency: str

    @classmethod
    def of(cls, config: MappingSettings) -> "Mapping":
        preset = PRESETS[config.preset]
        own = {field: names for field, names in config.parameter_mapping.items() if names}
        return cls(
            {field: names_in(names) for field, names in (preset.parameters | own).items()},
            preset.statuses | {word.lower(): status for word, status in config.status_mapping.items()},
            config.default_status or preset.default_status,
            config.currency,
        )

    def parameter_for(self, field: MappedField, pairs: Pairs) -> str | None:
        sent = {name for name, value in pairs if value}
        return next((name for name in self.parameters.get(field, ()) if name in sent), None)


def read_request(request: RawRequest, mapping: Mapping) -> Reading:
    """Reads all that it can, so that a faulty postback is still traced. The first fault is reported."""
    reading = Reading()

    def flag(problem: str, explanation: str) -> None:
        if not reading.problem:
            reading.problem, reading.explanation = problem, explanation

    def text_of(field: MappedField) -> str:
        name = mapping.parameter_for(field, pairs)
        value, *others = dict.fromkeys(text for key, text in pairs if key == name and text) or [""]
        if others:
            flag("conflicting_values", f"`{name}` was sent more than once, with different values.")
        elif len(value) > _MAX_LENGTH:
            flag("value_too_long", f"`{name}` is longer than {_MAX_LENGTH} characters.")
        elif _MACRO.fullmatch(value) and not _BRACED_UUID.fullmatch(value):
            flag(
                "unreplaced_macro", f"The network sent `{name}` as {value}, a macro that it did not replace."
            )
        else:
            return value
        return ""

    pairs = query_pairs(request.query)
    try:
        pairs += body_pairs(request)
    except UnreadableBody as error:
        flag("unreadable_body", str(error))
    reading.click_id, reading.delivery_id = text_of("click_id"), text_of("delivery_id")
    reading.subscriber_id, reading.external_id = text_of("subscriber_id"), text_of("external_id")
    reading.campaign_id, reading.publisher_id = text_of("campaign_id"), text_of("publisher_id")
    reading.event_type = text_of("event_type").lower()
    word = text_of("status")
    reading.status = (mapping.statuses.get(word.lower()) if word else mapping.default_status) or ""
    if not reading.status and word:
        flag("unknown_status", f"The status {word!r} is not in the status mapping.")
    elif not reading.status:
        flag("missing_status", "There is no status, and the config has no default.")
    # A rejection takes money away whatever amount it names, so a faulty one must not hold it up.
    if reading.status != "rejected":
        payout, currency = map(text_of, _MONEY)
        try:
            reading.amount = _read_amount(payout) if payout else None
        except ValueError as error:
            flag("unreadable_amount", str(error))
        currency = currency.upper() or mapping.currency
        if payout and not _CURRENCY.fullmatch(currency):
            flag("unknown_currency", f"{currency!r} is not a currency code.")
        elif payout:
            reading.currency = currency
    return reading


def _read_amount(text: str) -> Decimal:
    # A program wrote it, so 1.250 is no thousand. 1,250 stays in doubt.
    amount = read_number(text, "." if "." in text else None)
    if amount.is_signed():
        raise ValueError(f"{text} is negative. A refund is sent as a rejection.")
    return to_money(amount)
