"""Simulated subscribers. All about one follows from its name, which is part of its push endpoint."""

from dataclasses import dataclass
from ipaddress import IPv4Network
from random import Random

from pushbooster.demo.samples import SOURCE_BY_KEY, SampleSource
from pushbooster.simulator.browser import ANDROID_CHROME

# Set aside for benchmarks (RFC 2544), so that no address is anybody's.
_ADDRESSES = IPv4Network("198.18.0.0/15")

_LANGUAGE_AND_ZONES = {
    "US": ("en-US", ("America/New_York", "America/Chicago", "America/Los_Angeles")),
    "GB": ("en-GB", ("Europe/London",)),
    "DE": ("de-DE", ("Europe/Berlin",)),
    "AT": ("de-AT", ("Europe/Vienna",)),
    "PL": ("pl-PL", ("Europe/Warsaw",)),
    "FR": ("fr-FR", ("Europe/Paris",)),
    "ES": ("es-ES", ("Europe/Madrid",)),
    "BR": ("pt-BR", ("America/Sao_Paulo",)),
    "IN": ("en-IN", ("Asia/Kolkata",)),
    "ID": ("id-ID", ("Asia/Jakarta",)),
}

_WEBKIT = "AppleWebKit/537.36 (KHTML, like Gecko)"
_WINDOWS_CHROME = f"Mozilla/5.0 (Windows NT 10.0; Win64; x64) {_WEBKIT} Chrome/143.0.0.0 Safari/537.36"
_SAFARI = "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6"
_MOBILE_AGENTS = {
    ANDROID_CHROME: 76,
    ANDROID_CHROME.replace("Chrome/", "SamsungBrowser/28.0 Chrome/"): 11,
    ANDROID_CHROME.replace(" Mobile", ""): 6,
    "Mozilla/5.0 (Android 15; Mobile; rv:146.0) Gecko/146.0 Firefox/146.0": 3,
    f"Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) {_SAFARI} Mobile/15E148 Safari/604.1": 4,
}
_DESKTOP_AGENTS = {
    _WINDOWS_CHROME: 58,
    f"{_WINDOWS_CHROME} Edg/143.0.0.0": 17,
    f"{_WINDOWS_CHROME} OPR/125.0.0.0": 4,
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:146.0) Gecko/20100101 Firefox/146.0": 9,
    "Mozilla/5.0 (X11; Linux x86_64; rv:146.0) Gecko/20100101 Firefox/146.0": 3,
    f"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) {_SAFARI} Safari/605.1.15": 9,
}
_PLACEMENTS = {"top-banner": 5, "in-article": 3, "exit-prompt": 2}
_BOUGHT_SHARE = {"clip-vault": 1, "morning-brief": 0.006}


@dataclass(frozen=True)
class Person:
    name: str
    source: SampleSource
    subid: str
    placement: str
    language: str
    timezone: str
    user_agent: str
    address: str
    # Multiplies a creative's appeal.
    keenness: float

    @property
    def traffic_click_id(self) -> str:
        """Empty for one who was not bought from a traffic source."""
        share = _BOUGHT_SHARE.get(self.source.key, 0)
        random = Random(f"click of {self.name}") if share else None
        return f"{random.getrandbits(64):016x}" if random and random.random() < share else ""


def person_name(source_key: str, number: int) -> str:
    return f"{source_key}_{number}"


def person_named(name: str) -> Person:
    random = Random(name)
    source = SOURCE_BY_KEY[name.rpartition("_")[0]]
    language, zones = _LANGUAGE_AND_ZONES[_pick(random, dict(source.countries))]
    subid = _pick(random, {subid: 1 / rank for rank, subid in enumerate(source.subids, 1)})
    is_mobile = random.random() < source.mobile_share
    return Person(
        name=name,
        source=source,
        subid=subid,
        placement=_pick(random, _PLACEMENTS),
        language=language,
        timezone=random.choice(zones),
        user_agent=_pick(random, _MOBILE_AGENTS if is_mobile else _DESKTOP_AGENTS),
        address=str(_ADDRESSES[random.randrange(_ADDRESSES.num_addresses)]),
        keenness=source.subids[subid] * (1.15 if is_mobile else 0.7) * random.expovariate(1),
    )


def _pick(random: Random, weights: dict[str, int] | dict[str, float]) -> str:
    return random.choices(list(weights), list(weights.values()))[0]
