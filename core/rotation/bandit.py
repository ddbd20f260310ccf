"""Thompson sampling on profit per trial, for any arms that are shown, responded to and paid for later.

An arm's worth is its response rate times its revenue per response. The first is known at once and the second
only after a delay, so a response counts towards the second by how much of its delay has passed.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# An arm starts out like the average one, as firmly as this many responses or conversions would say so.
_PRIOR_EVENTS = 3.0
# Plain Thompson sampling spends too long on arms that are a little behind, so play halves the variance.
PLAYING_FIRMNESS = 2
# With no revenue at all, doubt about what a response is worth fades as if this many converted.
_ASSUMED_CONVERSION_RATE = 0.01


@dataclass(frozen=True)
class Outlay:
    """What has to be paid for each unit of revenue, each response and each trial."""

    per_revenue: float = 0
    per_response: float = 0
    per_trial: float = 0


@dataclass(frozen=True)
class Evidence:
    """One value for each arm."""

    trials: Floats
    responses: Floats
    # Each response times the share of conversions that would have arrived by now.
    matured: Floats
    conversions: Floats
    revenue: Floats
    outlay: Outlay = Outlay()
    # The mean square of an arm's payouts over their squared mean: 1 if they are all alike.
    dispersion: float = 1


@dataclass(frozen=True)
class Belief:
    """A gamma distribution for each arm."""

    shape: Floats
    rate: Floats

    @property
    def mean(self) -> Floats:
        return self.shape / self.rate

    def draw(self, random: np.random.Generator, count: int, firmness: float) -> Floats:
        return random.standard_gamma(self.shape * firmness, (count, len(self.shape))) / (self.rate * firmness)


def rate_belief(events: Floats, exposure: Floats) -> Belief:
    """Of events per unit of exposure."""
    average = (events.sum() + 0.5) / (exposure.sum() + 1)
    return Belief(_PRIOR_EVENTS + events, _PRIOR_EVENTS / average + exposure)


def worth_belief(evidence: Evidence) -> Belief:
    """Of revenue per response. Until there is revenue, a conversion is worth 1, or else a response is."""
    earns = evidence.revenue.sum() > 0
    revenue = np.maximum(evidence.revenue, 0) if earns else evidence.conversions
    paid = (revenue > 0) & (evidence.conversions > 0)
    if not paid.any():
        firmness = _PRIOR_EVENTS + evidence.matured * _ASSUMED_CONVERSION_RATE
        return Belief(firmness, firmness)
    # A conversion proves a response that has had time enough, even if the response went unrecorded.
    matured = np.maximum(evidence.matured, evidence.conversions)
    payouts = np.divide(revenue, evidence.conversions, out=np.zeros_like(revenue), where=paid)
    # Revenue is counted in the arm's own payouts, so that a rare, large one is not taken for many small ones.
    unit = np.where(paid, payouts, payouts[paid].mean()) * evidence.dispersion
    average = revenue.sum() / matured.sum()
    return Belief(_PRIOR_EVENTS + revenue / unit, _PRIOR_EVENTS / average + matured / unit)


def profit_of(evidence: Evidence, response_rate: Floats, worth: Floats) -> Floats:
    outlay = evidence.outlay if evidence.revenue.sum() > 0 else Outlay()
    return response_rate * (worth * (1 - outlay.per_revenue) - outlay.per_response) - outlay.per_trial


def draw_profits(evidence: Evidence, random: np.random.Generator, count: int, firmness: float = 1) -> Floats:
    """`count` rows of plausible profits per trial. To play, take a row and choose its highest."""
    response_rate = rate_belief(evidence.responses, evidence.trials).draw(random, count, firmness)
    return profit_of(evidence, response_rate, worth_belief(evidence).draw(random, count, firmness))


def chances_of_best(profits: Floats) -> Floats:
    return np.bincount(profits.argmax(axis=1), minlength=profits.shape[1]) / len(profits)


def fit_outlay(paid: Floats, revenue: Floats, responses: Floats, trials: Floats) -> Outlay:
    """The rates, none negative, that best explain what was paid in a number of observations.

    Subtracting an arm's own payments would punish luck: a revenue share counts in full at once, and the
    revenue behind it only as far as it is believed.
    """
    bases = np.column_stack([revenue, responses, trials])
    best, least = np.zeros(3), float(paid @ paid)
    for used in sorted(product((True, False), repeat=3), key=sum)[1:]:
        rates = np.linalg.lstsq(bases * used, paid)[0] * used
        error = float(np.sum((bases @ rates - paid) ** 2))
        if (rates >= 0).all() and error < least - 1e-9:
            best, least = rates, error
    return Outlay(*best.tolist())
