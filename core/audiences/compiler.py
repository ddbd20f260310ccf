"""Filters as SQL. Estimates, previews, snapshots and triggers all get theirs here."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from core.audiences.filters import AudienceFilters, Criteria, PastEvent
from core.audiences.history import HORIZON, SUMMED_EVENTS, summed_before_horizon
from core.audiences.sql import Condition, all_of, one_of
from core.delivery.macros import TOKEN_NAMES
from core.errors import Invalid
from core.subscribers.zones import spellings_of

# ClickHouse takes 1,000 parameters, and a criterion has up to three.
MAX_CRITERIA = 300
# Each of these reads a table of facts.
MAX_HISTORY_CRITERIA = 20

_EXACT = {
    "source_ids": ("source_id", "UUID"),
    "publisher_ids": ("publisher_id", "UUID"),
    "countries": ("country", "String"),
    "channels": ("channel", "String"),
    "subids": ("subid", "String"),
    **{token: (token, "String") for token in TOKEN_NAMES},
    "device_types": ("device", "String"),
    "platforms": ("platform", "String"),
    "browsers": ("browser", "String"),
}
_ANY_CASE = {"regions": "region", "cities": "city"}
_EVENTS = {
    **SUMMED_EVENTS,
    "clicked": ("tracking_events", "kind = 'click'"),
    "converted": ("conversions", "status = 'approved' AND attribution != 'unresolved'"),
}


@dataclass(frozen=True)
class Compiled:
    """Exclusions are named by their place under `exclude`: `countries`, `age`, `history.0`, ..."""

    included: Condition
    exclusions: dict[str, Condition]

    def condition(self) -> Condition:
        return self.included & ~one_of(self.exclusions.values())


def compile_filters(
    filters: AudienceFilters,
    segments: Mapping[UUID, AudienceFilters],
    campaign_id: UUID | None,
    now: datetime,
    uncounted: Sequence[int] = (),
) -> Compiled:
    """`segments` has every segment that the filters name, directly or through another."""
    return _Compiler(segments, campaign_id, now, uncounted).compile(filters)


class _Compiler:
    def __init__(
        self,
        segments: Mapping[UUID, AudienceFilters],
        campaign_id: UUID | None,
        now: datetime,
        uncounted: Sequence[int],
    ) -> None:
        self._segments, self._campaign_id, self._now = segments, campaign_id, now
        self._uncounted = list(uncounted)
        self._criteria = self._history_criteria = 0

    def compile(self, filters: AudienceFilters) -> Compiled:
        included = [condition for _, condition in self._own_criteria(filters)]
        if filters.segment_ids:
            included.append(one_of(self._segment(id) for id in filters.segment_ids))
        exclusions = dict(self._own_criteria(filters.exclude))
        exclusions |= {f"segment_ids.{id}": self._segment(id) for id in filters.exclude.segment_ids}
        return Compiled(all_of(included), exclusions)

    def _segment(self, id: UUID) -> Condition:
        self._count_criterion()
        return self.compile(self._segments[id]).condition()

    def _own_criteria(self, criteria: Criteria) -> Iterator[tuple[str, Condition]]:
        for name, (column, kind) in _EXACT.items():
            if values := getattr(criteria, name):
                yield name, self._bind(f"{column} IN $values", values=(f"Array({kind})", values))
        for name, column in _ANY_CASE.items():
            if values := getattr(criteria, name):
                sql = f"lowerUTF8({column}) IN (SELECT lowerUTF8(arrayJoin($values)))"
                yield name, self._bind(sql, values=("Array(String)", values))
        if criteria.timezones:
            zones = sorted({name for zone in criteria.timezones for name in spellings_of(zone)})
            yield "timezones", self._bind("timezone IN $zones", zones=("Array(String)", zones))
        if criteria.languages:
            # A tag holds only letters, digits and hyphens, so it means itself in a pattern.
            pattern = f"^({'|'.join(criteria.languages).lower()})(-|$)"
            yield "languages", self._bind("match(lower(language), $pattern)", pattern=("String", pattern))
        least, most = criteria.min_age_days, criteria.max_age_days
        if least is not None or most is not None:
            start = None if most is None else self._now - timedelta(days=most + 1)
            yield "age", self._subscribed(start, self._now - timedelta(days=least) if least else None)
        if criteria.subscribed_from or criteria.subscribed_to:
            yield "subscribed", self._subscribed(criteria.subscribed_from, criteria.subscribed_to)
        for index, past in enumerate(criteria.history):
            yield f"history.{index}", self._past(past)

    def _subscribed(self, start: datetime | None, end: datetime | None) -> Condition:
        return self._bind(
            "toUnixTimestamp64Micro(subscribed_at) BETWEEN $first AND $last",
            first=("Int64", round(start.timestamp() * 1e6) if start else 0),
            last=("Int64", round(end.timestamp() * 1e6) - 1 if end else 2**62),
        )

    def _past(self, past: PastEvent) -> Condition:
        self._history_criteria += 1
        if self._history_criteria > MAX_HISTORY_CRITERIA:
            raise _too_large(f"{MAX_HISTORY_CRITERIA} conditions on past pushes and conversions")
        table, happened = _EVENTS[past.event]
        own = [self._campaign_id] if past.this_campaign and self._campaign_id else []
        of_campaigns = "campaign_id IN $campaigns" if past.this_campaign or past.campaign_ids else "1"
        # Every version of a push's fact has the same campaign, so that may be tested ahead of FINAL.
        # A conversion can be attributed anew.
        where = f"WHERE {of_campaigns} AND" if table == "conversions" else f"PREWHERE {of_campaigns} WHERE"
        counted = "GROUP BY subscriber_id HAVING sum(times) >= $times" if past.at_least > 1 else ""
        rows = f"SELECT subscriber_id, 1 AS times FROM {table} FINAL {where} {happened}"
        rows += " AND at >= toDateTime($since)"
        if past.event == "sent" and self._uncounted:
            rows += f" AND launch NOT IN {self._uncounted}"
        if past.event in SUMMED_EVENTS:
            summed = summed_before_horizon(past.event, of_campaigns, "$since")
            rows += f" AND at >= {HORIZON} UNION ALL SELECT subscriber_id, times {summed}"
        return self._bind(
            f"subscriber_id IN (SELECT subscriber_id FROM ({rows}) {counted})",
            campaigns=("Array(UUID)", [*past.campaign_ids, *own]),
            since=(
                "UInt32",
                int(self._now.timestamp()) - past.within_hours * 3600 if past.within_hours else 0,
            ),
            times=("UInt32", past.at_least),
        )

    def _bind(self, sql: str, **values: tuple[str, Any]) -> Condition:
        """Turns each `$name` into a parameter that no other criterion has. A value comes with its type."""
        self._count_criterion()
        parameters = {}
        for name, (kind, value) in values.items():
            sql = sql.replace(f"${name}", f"{{{name}_{self._criteria}:{kind}}}")
            parameters[f"{name}_{self._criteria}"] = value
        return Condition(sql, parameters)

    def _count_criterion(self) -> None:
        self._criteria += 1
        if self._criteria > MAX_CRITERIA:
            raise _too_large(f"{MAX_CRITERIA} criteria")


def _too_large(limit: str) -> Invalid:
    message = f"With its segments written out, this audience has more than {limit}."
    return Invalid(message, code="audience_too_large", field="filters")
