"""A conversion is a pure function of its postbacks, so no repeat, replay or crash can change it."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from core.conversions.attribution import Origin, distance
from models.conversions import Conversion, Postback, Status

Effect = Literal["changed", "duplicate", "late"]


@dataclass(frozen=True)
class Step:
    postback: Postback
    effect: Effect
    # The latest one that changed the conversion before this.
    after: Postback | None


def fold(postbacks: Iterable[Postback]) -> tuple[Conversion, list[Step]]:
    """Of one or more postbacks, in the order of their arrival.

    Pending never overrides a decision; otherwise the latest stands. One with no amount keeps the last known.
    """
    ordered = sorted(postbacks, key=lambda postback: postback.postback_id)
    status: Status | None = None
    paying: Postback | None = None
    changing: Postback | None = None
    steps = []
    for postback in ordered:
        stated = postback.reading.status
        assert stated, "a postback without a status is flagged, and belongs to no conversion"
        late = stated == "pending" and status in ("approved", "rejected")
        # A repeat keeps the first one's rate, even on another day.
        pays = postback.reading.amount is not None and (
            paying is None or not (late or _same(paying, postback))
        )
        changes = pays or not (late or stated == status)
        steps.append(Step(postback, "changed" if changes else "late" if late else "duplicate", changing))
        status = status if late else stated
        paying = postback if pays else paying
        changing = postback if changes else changing
    assert status and changing
    first, best = ordered[0], min(ordered, key=lambda postback: distance(postback.attribution))
    conversion = Conversion(
        at=first.at,
        conversion_id=first.conversion_id,
        config_id=first.config_id,
        click_id=next((it.reading.click_id for it in ordered if it.reading.click_id), ""),
        event_type=first.reading.event_type,
        external_id=first.reading.external_id,
        status=status,
        amount=paying.reading.amount if paying else None,
        currency=paying.reading.currency if paying else "",
        value=(paying.value if paying else None) or Decimal(0),
        changed_at=changing.at,
        **{name: getattr(best, name) for name in Origin.__struct_fields__},
    )
    return conversion, steps


def _same(one: Postback, other: Postback) -> bool:
    return (one.reading.amount, one.reading.currency) == (other.reading.amount, other.reading.currency)
