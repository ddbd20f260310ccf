"""How many recipients each of a campaign's caps will turn away."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from core.caps.counters import CampaignCounters, Counter

# A publisher, a country and a channel.
Group = tuple[str, str, str]
# By key and field.
Spent = Mapping[tuple[str, str], int]

# In the order in which a launch meets them. The first four end it.
REASONS = (
    "total_cap",
    "daily_cap",
    "hourly_cap",
    "creative_cap",
    "publisher_cap",
    "country_cap",
    "channel_cap",
)
ENDING_REASONS = REASONS[:4]


def forecast_caps(
    groups: Mapping[Group, int], counters: CampaignCounters, creative_ids: Sequence[str], spent: Spent
) -> dict[str, int]:
    def room(counter: Counter) -> float:
        return (
            max(0, counter.limit - spent.get((counter.key, counter.field), 0)) if counter.limit else math.inf
        )

    # A recipient whose creative is at its cap gets another, so together they act as one cap.
    of_creatives = sum(min(map(room, counters.of_creative(id))) for id in creative_ids)
    rooms = [*map(room, counters.whole()), of_creatives if creative_ids else math.inf]
    places: dict[Counter, int] = {}
    charged = []
    for publisher, country, channel in groups:
        own = (counters.of_publisher(publisher), counters.of_country(country), counters.of_channel(channel))
        charged.append([*range(len(rooms)), *(places.setdefault(it, len(rooms) + len(places)) for it in own)])
    turned_away = pour(list(groups.values()), charged, [*rooms, *map(room, places)]) if groups else []
    return dict(zip(REASONS, turned_away, strict=False))


def pour(sizes: Sequence[int], charged: Sequence[Sequence[int]], rooms: Sequence[float]) -> list[int]:
    """For each column of `charged`, how many were turned away because that cap was their first full one.

    A launch goes through its recipients in shuffled order, so all groups flow in at once, each in
    proportion to its size, and each into the `rooms` that its row of `charged` lists.
    """
    size, caps, room = np.array(sizes, float), np.array(charged), np.array(rooms, float)
    columns = caps.shape[1]
    turned_away, left = np.zeros(columns), 1.0
    while left > 0:
        full = (room < 1e-6)[caps]
        stopped = full.any(axis=1)
        inflow = np.bincount(caps[~stopped].ravel(), size[~stopped].repeat(columns), len(room))
        until_next_is_full = float(np.min(room[inflow > 0] / inflow[inflow > 0], initial=left))
        turned_away += np.bincount(full.argmax(axis=1)[stopped], size[stopped], columns) * until_next_is_full
        room -= inflow * until_next_is_full
        left -= until_next_is_full
    # Rounding the running sum keeps the whole exact.
    return [int(count) for count in np.diff(np.rint(turned_away.cumsum()), prepend=0)]
