"""The statistics of hours. Every array's last axis is the local hour.

A count of clicks by hour would mostly show when we sent. So clicks are always set against those that the
pushes would be expected to get, and an hour at which nothing was tried stays average.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

HOURS = np.arange(24)
_LAGS = (HOURS[None, :] - HOURS[:, None]) % 24
_APART = np.minimum(_LAGS, 24 - _LAGS)
# A habit is not sharp, so evidence about an hour counts for its neighbours too.
SMOOTHING: Numbers = np.exp(-0.5 * (_APART / 1.1) ** 2).round(3)

# Clicks that it takes for data to count as much as what it leans on.
_GLOBAL_PRIOR, _SOURCE_PRIOR, _LAG_PRIOR = 30, 100, 200
_USUAL_LAGS = 0.5**HOURS / 2 + 0.002
# Settles ties, and everything until there is data.
_FALLBACK_HOUR = 18
_TIE_BREAK = 1 - 1e-4 * _APART[_FALLBACK_HOUR] - 1e-6 * HOURS
_USUAL_VARIANCE, _VARIANCE_PRIOR, _LEAST_VARIANCE = 1.0, 10, 1e-3


@dataclass(frozen=True)
class Evidence:
    """By the hour of sending, from pushes that differ in nothing else that we know of."""

    clicks: Numbers
    expected: Numbers


def global_rates(evidence: Evidence) -> Numbers:
    """Clicks per push, where 1 is average."""
    rates: Numbers = _shrunk(evidence, _TIE_BREAK, _GLOBAL_PRIOR) * _TIE_BREAK
    return rates


def source_rates(evidence: Evidence, overall: Numbers) -> Numbers:
    return _shrunk(evidence, overall, _SOURCE_PRIOR)


def _shrunk(evidence: Evidence, prior: Numbers, weight: float) -> Numbers:
    rates: Numbers = (evidence.clicks @ SMOOTHING + weight * prior) / (evidence.expected @ SMOOTHING + weight)
    return rates


def ranking(rates: Numbers) -> list[int]:
    return [int(hour) for hour in np.argsort(-rates, kind="stable")]


FALLBACK_RANKING = ranking(_TIE_BREAK)


def click_hours(counts: Numbers) -> Numbers:
    """From clicks by hour of sending and hour of clicking: where the clicks on each hour's pushes fall."""
    by_lag = np.bincount(_LAGS.ravel(), counts.ravel()) + _USUAL_LAGS * 24
    shares = counts + _LAG_PRIOR * (by_lag / by_lag.sum())[_LAGS]
    normalised: Numbers = shares / shares.sum(axis=1, keepdims=True)
    return normalised


def prior_clicks(pushes: Numbers, clicks: Numbers, per_push: Numbers) -> float:
    """How many clicks it takes to believe a person over the crowd. It is large where people are alike.

    The rows are people with two clicks or more, and `per_push` has the clicks that a push at each hour is
    expected to bring in each hour. With habits, a person's clicks share an hour more often than by chance.
    """
    total = clicks.sum(axis=1, keepdims=True)
    chance = pushes @ per_push + 1e-12
    chance /= chance.sum(axis=1, keepdims=True)
    pairs = total * (total - 1)
    excess = clicks * (clicks - 1) - 2 * (total - 1) * clicks * chance + pairs * chance**2
    room = pairs * chance**2 * (1 - 2 * chance + (chance**2).sum(axis=1, keepdims=True))
    # Divided by the total, so that a few very keen people do not decide it.
    variance = ((excess / total).sum() + _USUAL_VARIANCE * _VARIANCE_PRIOR) / (
        (room / total).sum() + _VARIANCE_PRIOR
    )
    return float(1 / max(variance, _LEAST_VARIANCE))
