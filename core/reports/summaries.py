"""The aggregates, and which of them answers a question.

A summary keeps the source, its publisher and a few other dimensions. Whatever no summary holds is read from
the facts, so the choice changes how long an answer takes and never what it is.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from core.delivery.macros import TOKEN_NAMES
from core.reports.facts import COUNTED, EARNINGS, FACTS, FROZEN, OF_SOURCE, Facts, as_named, summed
from core.reports.spans import DAY, END_OF_TIME, QUARTER, Span, whole, within, without

Summaries = Mapping[str, tuple[str, ...]]
Reading = tuple[Facts, list[Span]]


@dataclass(frozen=True)
class Tier:
    """A table of summaries, the smallest first. A row covers `grain` seconds."""

    table: str
    grain: int
    summaries: Summaries

    def summary(self, name: str) -> Facts:
        dimensions = as_named((*OF_SOURCE, *self.summaries[name]))
        counters = summed((*COUNTED, EARNINGS))
        return Facts(self.table, dimensions, counters, f"summary = '{name}'", has_repeats=False)

    def holding(self, dimensions: Collection[str]) -> Facts | None:
        wanted = set(dimensions) - set(OF_SOURCE)
        return next((self.summary(name) for name, own in self.summaries.items() if wanted <= set(own)), None)


# Recomputed within seconds, also during a launch, so its summaries are few and small.
LIVE = Tier(
    "stats",
    QUARTER,
    {
        "source": (),
        "country": ("country",),
        "device": ("device", "platform", "browser", "provider", "reason"),
        "send": ("launch", "campaign_id", "creative_id", "reason"),
    },
)
# Written when a quarter hour is over.
WIDE = Tier(
    "wide_stats",
    QUARTER,
    {"channel": ("channel", "event"), "subid": ("subid",), **{name: (name,) for name in TOKEN_NAMES}},
)
# Only whole days make these smaller than the facts.
PAIRS: Summaries = {
    "country_device": ("country", "device", "platform", "browser"),
    "creative_device": ("campaign_id", "creative_id", "device", "platform", "browser"),
    "creative_country": ("campaign_id", "creative_id", "country"),
    "campaign_subid": ("campaign_id", "subid"),
    "subid_country": ("subid", "country"),
}
# Written when a day of UTC is over.
DAILY = Tier("daily_stats", DAY, {**LIVE.summaries, **WIDE.summaries, **PAIRS})


@dataclass(frozen=True)
class Coverage:
    """`behind` gives, for a tier's table, the spans in which it must not be read.

    Until there is a rate or a cost, statements leave them out, which makes them much quicker to plan.
    """

    frozen_until: int
    behind: Mapping[str, list[Span]] = field(default_factory=dict)
    tiers: tuple[Tier, ...] = (DAILY, LIVE, WIDE)
    has_rates: bool = True
    has_costs: bool = True

    def facts(self, spans: list[Span]) -> list[Reading]:
        frozen = within(spans, 0, self.frozen_until)
        kept = within(spans, self.frozen_until, END_OF_TIME)
        return [it for it in ((FROZEN, frozen), *((facts, kept) for facts in FACTS)) if it[1]]

    def cheapest(self, spans: list[Span], dimensions: Collection[str], grain: int = DAY) -> list[Reading]:
        """Covers each moment of the spans once, with rows that are no coarser than `grain`."""
        readings: list[Reading] = []
        for tier in self.tiers:
            served = without(whole(spans, tier.grain), self.behind.get(tier.table, []))
            if served and tier.grain <= grain and (summary := tier.holding(dimensions)):
                readings.append((summary, served))
                spans = without(spans, served)
        return readings + self.facts(spans)
