"""Firings in words, for messages and the log."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from core.autopilot.deciding import Change, Figure
from core.autopilot.measures import MEASURES, Unit
from core.autopilot.windows import in_words

_REASONS_SHOWN = 3
_SIGNS = {"<=": "≤", ">=": "≥"}


def describe_firing(change: Change | None, figures: Sequence[Figure], dry: bool = False) -> str:
    if change is None:
        done, would = "", "Would alert. "
    elif change.field == "status":
        done, would = "Paused. ", "Would pause. "
    elif change.field == "blocklist":
        done, would = "Blocked. ", "Would block. "
    else:
        moved = f"the {change.field} cap from {change.before:,} to {change.after:,}. "
        done, would = f"Changed {moved}", f"Would change {moved}"
    return (would if dry else done) + describe_figures(figures)


def describe_figures(figures: Sequence[Figure]) -> str:
    return " ".join(map(_sentence, figures))


def describe_problems(reasons: Iterable[str]) -> str:
    distinct = sorted(set(reasons))
    more = [f"And {len(distinct) - _REASONS_SHOWN} more."] if len(distinct) > _REASONS_SHOWN else []
    return " ".join([*distinct[:_REASONS_SHOWN], *more])


def _sentence(figure: Figure) -> str:
    measure = MEASURES[figure.metric]
    when = in_words(figure.window) if figure.day is None else f"by day {figure.day}"
    test = f"{_SIGNS.get(figure.operator, figure.operator)} {_amount(figure.threshold, measure.unit)}"
    outcome = test if figure.met else f"not {test}"
    return f"{measure.label} {when}: {_amount(figure.value, measure.unit)} ({outcome})."


def _amount(value: Decimal | float | None, unit: Unit) -> str:
    if value is None:
        return "none"
    if unit == "money":
        return f"{value:,.2f}" if not value or abs(float(value)) >= 1 else f"{value:.4f}"
    number = f"{value * 100 if unit == 'percent' else value:,.2f}".rstrip("0").removesuffix(".")
    return number + {"percent": "%", "seconds": " s", "milliseconds": " ms"}.get(unit, "")
