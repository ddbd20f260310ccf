"""A condition on `subscribers_current`. Users' values travel only as parameters."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Condition:
    sql: str = "1"
    parameters: dict[str, Any] = field(default_factory=dict)

    def __and__(self, other: "Condition") -> "Condition":
        return all_of([self, other])

    def __invert__(self) -> "Condition":
        return Condition(f"NOT ({self.sql})", self.parameters)

    def renamed(self, prefix: str) -> "Condition":
        """With parameters of its own, so that it can stand beside other compiled filters."""
        sql = re.sub(r"\{(\w+):", rf"{{{prefix}_\1:", self.sql)
        return Condition(sql, {f"{prefix}_{name}": value for name, value in self.parameters.items()})


def all_of(conditions: Iterable[Condition]) -> Condition:
    return _joined(" AND ", list(conditions) or [Condition()])


def one_of(conditions: Iterable[Condition]) -> Condition:
    return _joined(" OR ", list(conditions) or [Condition("0")])


def _joined(word: str, conditions: list[Condition]) -> Condition:
    parameters = {name: value for condition in conditions for name, value in condition.parameters.items()}
    return Condition(word.join(f"({condition.sql})" for condition in conditions), parameters)
