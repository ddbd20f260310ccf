"""How simulated people act. The history and the live browsers share this, so their figures look alike."""

from datetime import datetime
from functools import lru_cache
from random import Random
from typing import Literal
from zoneinfo import ZoneInfo

from pushbooster.demo.people import Person
from pushbooster.demo.samples import BEST_TIME_CREATIVE, CAMPAIGNS, SEQUENCE_CREATIVES

# The share of people at their device in each local hour.
_AWAKE = (
    *(0.30, 0.20, 0.14, 0.12, 0.12, 0.18, 0.35, 0.60, 0.72, 0.70, 0.66, 0.68),
    *(0.75, 0.72, 0.66, 0.66, 0.70, 0.76, 0.82, 0.88, 0.90, 0.84, 0.68, 0.46),
)
# Of those who are away, the share that is back before the push expires.
_RETURNING = 0.4
_LONGEST_ABSENCE_SECONDS = 8 * 3600
_CLOSING = 0.22
_APPEAL = {creative.title: creative.appeal for campaign in CAMPAIGNS for creative in campaign.creatives}
_APPEAL |= {it.title: it.appeal for it in (*SEQUENCE_CREATIVES.values(), BEST_TIME_CREATIVE)}


@lru_cache(4096)
def awake_share(zone: str, quarter_hour: int) -> float:
    return _AWAKE[datetime.fromtimestamp(quarter_hour * 900, ZoneInfo(zone)).hour]


def is_awake(random: Random, person: Person, at: float) -> bool:
    return random.random() < awake_share(person.timezone, int(at // 900))


def absence(random: Random, person: Person, at: float) -> float | None:
    """Seconds until the browser takes a push that was sent `at`, or None if it never does."""
    if is_awake(random, person, at):
        return 0
    if random.random() < _RETURNING:
        return 1 + _LONGEST_ABSENCE_SECONDS * random.random() ** 2
    return None


def appeal_of(title: str) -> float:
    """A creative that somebody has added to the demo gets an appeal of its own, always the same."""
    return _APPEAL.get(title) or Random(title).uniform(0.005, 0.04)


def reaction(random: Random, person: Person, appeal: float) -> Literal["click", "close"] | None:
    """What the person does with a notification that is shown."""
    draw = random.random()
    if draw < appeal * person.keenness:
        return "click"
    return "close" if draw > 1 - _CLOSING else None


def leaves(random: Random, person: Person) -> bool:
    return random.random() < person.source.churn
