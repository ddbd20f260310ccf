"""A selection in ClickHouse's terms, from which each part of the statement is written."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core.reports.periods import Stretch
from core.reports.spans import DAY, QUARTER
from core.reports.vocabulary import GROUPINGS

_ZONE = "{report_zone:String}"


@dataclass(frozen=True)
class Question:
    """`filters` goes from a dimension to the values it may have. A part's columns are `by_*` and `sum_*`."""

    group_by: Sequence[str]
    filters: Mapping[str, Sequence[Any]]
    counters: Sequence[str]
    zone: str
    stretch: Stretch
    earlier: bool = False

    @property
    def parameters(self) -> dict[str, Any]:
        return {"report_zone": self.zone, **{f"report_{name}": it for name, it in self.filters.items()}}

    @property
    def dimensions(self) -> set[str]:
        """Those that it groups or filters by, apart from time."""
        return {it for name in self.group_by if (it := GROUPINGS[name].dimension)} | self.filters.keys()

    @property
    def times(self) -> list[str]:
        return [name for name in self.group_by if not GROUPINGS[name].dimension]

    @property
    def by_the_hour(self) -> bool:
        return any(name.startswith("hour") for name in self.times)

    @property
    def grain(self) -> int:
        """The longest rows that fall wholly into one of its rows."""
        if not self.times:
            return DAY
        longest = DAY if self.zone in ("UTC", "Etc/UTC") and not self.by_the_hour else QUARTER
        return next(grain for grain in (longest, QUARTER, 1) if self.stretch.seconds % grain == 0)

    def key(self, name: str, value_of: Callable[[str], str], moment: str) -> str:
        grouping = GROUPINGS[name]
        if grouping.dimension:
            value = value_of(grouping.dimension)
            return value if grouping.model or name == "launch" else f"CAST({value}, 'String')"
        local = f"toDateTime({moment}, {_ZONE})"
        if self.stretch.days:
            local = f"addDays({local}, {self.stretch.days})"
        elif self.stretch.seconds:
            local = f"addSeconds({local}, {self.stretch.seconds})"
        return grouping.of_time.format(local)

    def keys(
        self, value_of: Callable[[str], str], moment: str, names: Sequence[str] | None = None
    ) -> list[str]:
        chosen = self.group_by if names is None else names
        return [f"{self.key(name, value_of, moment)} AS by_{name}" for name in chosen]

    def matches(self, value_of: Callable[[str], str], among: Collection[str] | None = None) -> str:
        tests = [
            f"{value_of(name)} IN {{report_{name}:Array({_type_of(name)})}}"
            for name in self.filters
            if among is None or name in among
        ]
        return " AND ".join(tests) or "true"

    def sums(self, counters: Mapping[str, str]) -> list[str]:
        own = (f"{counters.get(name, '0')} AS sum_{name}" for name in self.counters)
        return [f"{int(self.earlier)} AS earlier", *own]


def _type_of(dimension: str) -> str:
    return "UInt32" if dimension == "launch" else "UUID" if dimension.endswith("_id") else "String"
