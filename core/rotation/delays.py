"""How much of a click's revenue has arrived after a while."""

import numpy as np

from core.rotation.bandit import Floats

# Conversions are counted by the first of these that their delay does not exceed.
DELAY_HOURS = np.array([0.25, 1, 3, 8, 24, 72, 168, 720])
# What is assumed of a campaign with no conversions, and how many of its own outweigh that.
_ASSUMED = np.array([0.3, 0.2, 0.15, 0.1, 0.1, 0.08, 0.05, 0.02])
_ASSUMED_CONVERSIONS = 10


def maturity(ages: Floats, delays: Floats) -> Floats:
    """For clicks that are `ages` hours old, given the number of conversions in each of `DELAY_HOURS`."""
    counts = delays + _ASSUMED * _ASSUMED_CONVERSIONS
    arrived: Floats = np.interp(ages, [0, *DELAY_HOURS], [0, *counts.cumsum() / counts.sum()])
    return arrived
