"""Which creative a recipient gets. Fan-out and the payload API both ask here."""

from bisect import bisect_right
from collections.abc import Iterable
from datetime import datetime
from itertools import accumulate

from core.campaigns.creatives import CreativeView

# Stepping by the golden ratio spreads any run of rows over the weights almost exactly.
_GOLDEN_STEP = 0x9E3779B9
_LAUNCH_STEP = 0x6A09E667


def is_eligible(creative: CreativeView, now: datetime) -> bool:
    started = creative.valid_from is None or creative.valid_from <= now
    return creative.state == "active" and started and (creative.valid_to is None or now < creative.valid_to)


class Rotation:
    """False when no creative is eligible."""

    def __init__(self, creatives: Iterable[CreativeView], now: datetime) -> None:
        eligible = [creative for creative in creatives if is_eligible(creative, now)]
        self.ids = [str(creative.id) for creative in eligible]
        self._bounds = list(accumulate(creative.weight for creative in eligible))

    def __bool__(self) -> bool:
        return bool(self.ids)

    def choose(self, launch: int, row: int) -> str:
        fraction = (row * _GOLDEN_STEP + launch * _LAUNCH_STEP) & 0xFFFFFFFF
        return self.ids[bisect_right(self._bounds, fraction * self._bounds[-1] >> 32)]
