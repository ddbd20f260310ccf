"""Creatives' targeting, judged for a page of subscribers at once."""

from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from core.campaigns.creatives import CreativeView
from core.creatives.targeting import Targeting, language_ranges
from core.rotation.selection import Flags
from models.messages import Profile

# Each list, and the field of a profile that it speaks of.
_FIELDS = {
    "source_ids": "source_id",
    "countries": "country",
    "languages": "language",
    "channels": "channel",
    "device_types": "device",
    "platforms": "platform",
    "browsers": "browser",
}


def admits(creative: CreativeView, profile: Profile) -> bool:
    return bool(match_targeting([creative.targeting_overrides], [profile])[0, 0])


def match_targeting(targets: Sequence[Targeting], profiles: Sequence[Profile]) -> Flags:
    """A row for each profile and a column for each targeting. Each distinct value is judged once."""
    matches = np.ones((len(profiles), len(targets)), bool)
    for name, field in _FIELDS.items():
        lists = {at: (getattr(it, name), getattr(it.exclude, name)) for at, it in enumerate(targets)}
        if not (narrowed := {at: pair for at, pair in lists.items() if any(pair)}):
            continue
        numbers: dict[str, int] = {}
        codes = [numbers.setdefault(value, len(numbers)) for value in map(attrgetter(field), profiles)]
        spellings = [_spellings(field, value) for value in numbers]
        admitted = np.ones((len(numbers), len(targets)), bool)
        for at, pair in narrowed.items():
            wanted, unwanted = ({_spellings(field, str(value))[-1] for value in values} for values in pair)
            admitted[:, at] = [
                not (wanted and wanted.isdisjoint(own)) and unwanted.isdisjoint(own) for own in spellings
            ]
        matches &= admitted[codes]
    return matches


def _spellings(field: str, value: str) -> list[str]:
    return language_ranges(value) if field == "language" else [value]
