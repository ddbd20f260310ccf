"""How much better than the control group the others click."""

import math
from typing import Literal

from pydantic import Field

from core.resources.fields import View

_Z_95 = 1.96
# With fewer, the interval's approximation does not hold.
_LEAST_CLICKS = 10


class Lift(View):
    """In clicks per push, as fractions: 0.2 is a fifth more. The bounds are of a 95% interval."""

    estimate: float
    low: float
    high: float
    verdict: Literal["better", "worse", "unclear"] = Field(description="Unclear while the interval holds 0.")


def estimate_lift(clicks: int, sent: int, control_clicks: int, control_sent: int) -> Lift | None:
    """The ratio of two proportions, with the interval taken on its logarithm."""
    if min(clicks, control_clicks, sent, control_sent) < _LEAST_CLICKS:
        return None
    ratio = clicks / sent / (control_clicks / control_sent)
    # A range of days can hold clicks on pushes from before it.
    variance = sum(max(1 / hits - 1 / of, 0) for hits, of in ((clicks, sent), (control_clicks, control_sent)))
    margin = math.exp(_Z_95 * math.sqrt(variance))
    low, high = ratio / margin - 1, ratio * margin - 1
    return Lift(
        estimate=ratio - 1,
        low=low,
        high=high,
        verdict="better" if low > 0 else "worse" if high < 0 else "unclear",
    )
