"""The simulated affiliate networks. What one reports follows from the click alone, in history and live."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from random import Random

from core.postbacks.presets import PRESETS, MappedField, PresetName
from models.conversions import Status

# No network takes longer than this to say its last word on a click.
LONGEST_WAIT = timedelta(days=5)

_REPEATED, _REJECTED, _MACRO_LEFT, _FOREIGN_CLICK, _ODD_STATUS = 0.06, 0.18, 0.01, 0.015, 0.01


@dataclass(frozen=True)
class Network:
    name: str
    preset: PresetName
    currency: str
    # Its words for pending, approved and rejected. With none, it reports sales only.
    words: Mapping[Status, str]


@dataclass(frozen=True)
class Offer:
    network: str
    conversion_rate: float
    lowest_cents: int
    highest_cents: int


NETWORKS = {
    "leadharbor": Network(
        "Lead Harbor", "keitaro", "USD", {"pending": "lead", "approved": "sale", "rejected": "rejected"}
    ),
    "voyagepay": Network(
        "Voyage Partners", "affise", "EUR", {"pending": "2", "approved": "1", "rejected": "3"}
    ),
    "tapcash": Network("TapCash", "voluum", "USD", {}),
}
OFFERS = {
    "headlines": Offer("tapcash", 0.16, 20, 45),
    "travel": Offer("voyagepay", 0.06, 600, 2400),
    "savings": Offer("leadharbor", 0.09, 450, 900),
    "streaming": Offer("leadharbor", 0.08, 250, 250),
    "puzzle": Offer("tapcash", 0.14, 35, 80),
    "vpn": Offer("leadharbor", 0.02, 1200, 1200),
    "cookware": Offer("voyagepay", 0.07, 300, 1100),
    **dict.fromkeys(("hello", "day-1", "day-3", "win-back"), Offer("leadharbor", 0.1, 100, 300)),
    "dinner": Offer("leadharbor", 0.05, 200, 400),
    "welcome": Offer("leadharbor", 0.12, 150, 400),
}


def reports_of(
    campaign_key: str, click_id: str, clicked_at: datetime, live: bool
) -> Iterator[tuple[datetime, dict[str, str]]]:
    """Each postback's time and parameters. Live clicks convert more and sooner, to be worth watching."""
    offer, random = OFFERS[campaign_key], Random(click_id)
    network = NETWORKS[offer.network]
    if random.random() > offer.conversion_rate * (4 if live else 1):
        return
    at = clicked_at + timedelta(seconds=random.uniform(2, 20 if live else 3600))
    values: dict[MappedField, str] = {
        "click_id": click_id if random.random() > _FOREIGN_CLICK else f"{random.getrandbits(48):x}",
        "external_id": str(random.randrange(10**8, 10**9)),
        "payout": str(Decimal(random.randint(offer.lowest_cents, offer.highest_cents)).scaleb(-2)),
        "currency": network.currency,
    }
    steps: list[tuple[datetime, dict[MappedField, str]]] = [(at, {})]
    if network.words:
        decided = at + timedelta(seconds=random.uniform(10, 90) if live else random.uniform(0.1, 4) * 86_400)
        decision = network.words["rejected" if random.random() < _REJECTED else "approved"]
        decision = "review" if random.random() < _ODD_STATUS else decision
        steps = [(at, {"status": network.words["pending"]}), (decided, {"status": decision})]
    names = PRESETS[network.preset].parameters
    for moment, own in steps:
        sent = values | own
        if random.random() < _MACRO_LEFT:
            sent["payout"] = "{payout}"
        parameters = {names[field].partition(",")[0]: value for field, value in sent.items()}
        yield moment, parameters
        if random.random() < _REPEATED:
            yield moment + timedelta(seconds=30), parameters
