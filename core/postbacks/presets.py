"""The formats that trackers and networks already speak. A config holds only what differs from its preset."""

from typing import Literal, get_args

from pydantic import Field

from core.resources.fields import View
from models.conversions import Status

PresetName = Literal["generic", "keitaro", "binom", "voluum", "redtrack", "affise", "cake", "adcombo"]
MappedField = Literal[
    "click_id", "external_id", "payout", "currency", "status", "event_type",
    "delivery_id", "subscriber_id", "campaign_id", "publisher_id",
]  # fmt: skip


class Preset(View):
    label: str
    parameters: dict[MappedField, str] = Field(description="Of several names, the first one sent is read.")
    macros: dict[MappedField, str] = Field(description="What the postback URL has for each parameter.")
    statuses: dict[str, Status]
    default_status: Status | None = Field("approved", description="Of a postback that names none.")
    fixed_statuses: list[str] = Field([], description="The network takes a URL of its own for each.")
    offer_parameter: str = Field("", description="Carries `{click_id}` in the offer's URL, if that is fixed.")


_PLAIN: dict[str, Status] = {
    **dict.fromkeys(("approved", "confirmed", "sale"), "approved"),
    **dict.fromkeys(("pending", "hold"), "pending"),
    **dict.fromkeys(("rejected", "declined"), "rejected"),
}


def _tracker(label: str, parameters: dict[MappedField, str], statuses: dict[str, Status] = _PLAIN) -> Preset:
    """Any network can call a tracker, so its macros are placeholders named after the parameters."""
    macros = {field: f"{{{names.partition(',')[0]}}}" for field, names in parameters.items()}
    return Preset(label=label, parameters=parameters, macros=macros, statuses=statuses)


PRESETS: dict[PresetName, Preset] = {
    "generic": Preset(
        label="Generic",
        parameters={field: field for field in get_args(MappedField)},
        macros={
            "click_id": "{click_id}",
            "external_id": "{transaction_id}",
            "payout": "{payout}",
            "status": "{status}",
        },
        statuses=_PLAIN,
    ),
    "keitaro": _tracker(
        "Keitaro",
        {
            "click_id": "subid",
            "external_id": "tid",
            "payout": "payout, revenue",
            "currency": "currency",
            "status": "status",
        },
        _PLAIN | {"lead": "pending", "rebill": "approved"},
    ),
    "binom": _tracker(
        "Binom",
        {"click_id": "cnv_id", "payout": "payout", "currency": "cnv_currency", "status": "cnv_status"},
    ),
    "voluum": _tracker(
        "Voluum",
        {
            "click_id": "cid",
            "external_id": "txid",
            "payout": "payout",
            "currency": "currency",
            "event_type": "et",
        },
    ),
    "redtrack": _tracker(
        "RedTrack",
        {
            "click_id": "clickid",
            "external_id": "rdtk_event_id",
            "payout": "sum",
            "status": "status",
            "event_type": "type",
        },
    ),
    "affise": _tracker(
        "Affise",
        {
            "click_id": "sub1",
            "external_id": "transactionid",
            "payout": "sum",
            "currency": "currency",
            "status": "status",
            "event_type": "goal",
        },
        _PLAIN | {"1": "approved", "2": "pending", "3": "rejected", "5": "pending"},
    ).model_copy(update={"default_status": None, "offer_parameter": "sub1"}),
    "cake": Preset(
        label="CAKE",
        parameters={"click_id": "s2", "external_id": "tid", "payout": "price"},
        macros={"click_id": "#s2#", "external_id": "#tid#", "payout": "#price#"},
        statuses=_PLAIN,
        offer_parameter="s2",
    ),
    "adcombo": Preset(
        label="AdCombo",
        parameters={
            "click_id": "clickid",
            "external_id": "trans_id",
            "payout": "revenue",
            "status": "status",
        },
        macros={"click_id": "{clickid}", "external_id": "{trans_id}", "payout": "{revenue}"},
        statuses=_PLAIN | {"lead": "approved"},
        default_status=None,
        fixed_statuses=["hold", "lead", "rejected"],
        offer_parameter="clickid",
    ),
}
