"""A creative's score: 50 for the campaign's average, and towards 100 the better it does."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from core.rotation.bandit import Evidence, Floats, Outlay, profit_of, rate_belief, worth_belief
from core.rotation.settings import ScoreWeights


class Tally(NamedTuple):
    """Conversions and revenue are dated by their click. Pending ones count by their chance of approval."""

    sent: float = 0
    failed: float = 0
    impressions: float = 0
    clicks: float = 0
    matured_clicks: float = 0
    conversions: float = 0
    revenue: float = 0
    unsubscribed: float = 0


class Figures(Struct, frozen=True):
    """All that is known of a campaign's creatives over its scoring period."""

    tallies: dict[str, Tally] = {}
    outlay: Outlay = Outlay()
    dispersion: float = 1
    read_at: float = 0

    def column(self, name: str, ids: Sequence[str]) -> Floats:
        return np.array([getattr(self.tallies.get(id, Tally()), name) for id in ids], float)

    def evidence(self, ids: Sequence[str]) -> Evidence:
        names = ("impressions", "clicks", "matured_clicks", "conversions", "revenue")
        impressions, clicks, matured, conversions, revenue = (self.column(name, ids) for name in names)
        trials = np.maximum(impressions, clicks)
        return Evidence(trials, clicks, matured, conversions, revenue, self.outlay, self.dispersion)


def scores_of(figures: Figures, ids: Sequence[str], weights: ScoreWeights) -> Floats:
    """Every input is a rate, pulled towards the average while its sample is small."""
    evidence, sent = figures.evidence(ids), figures.column("sent", ids)
    ctr, epc = rate_belief(evidence.responses, evidence.trials).mean, worth_belief(evidence).mean
    cvr = _rate(evidence.conversions, np.maximum(evidence.matured, evidence.conversions))
    revenue = ctr * epc
    points = {
        # Profit can be nil or negative, so its differences are measured against revenue.
        "profit": _points(profit_of(evidence, ctr, epc), revenue.mean() * _margin(evidence)),
        "revenue": _points(revenue),
        "conversions": _points(ctr * cvr),
        "ctr": _points(ctr),
        "cvr": _points(cvr),
        "epc": _points(epc),
        "fail_rate": 100 - _points(_rate(figures.column("failed", ids), sent)),
        "unsubscribe_rate": 100 - _points(_rate(figures.column("unsubscribed", ids), sent)),
    }
    shares = weights.model_dump()
    scores: Floats = np.average([points[name] for name in shares], axis=0, weights=list(shares.values()))
    return scores


def _margin(evidence: Evidence) -> float:
    return max(1 - evidence.outlay.per_revenue, 0.05) if evidence.revenue.sum() > 0 else 1


def _rate(events: Floats, exposure: Floats) -> Floats:
    """With no event anywhere, a larger sample must not look better or worse than a small one."""
    return rate_belief(events, exposure).mean if events.any() else np.ones_like(events)


def _points(values: Floats, scale: float | None = None) -> Floats:
    """Twice the average makes 75. Stretching the range instead would blow the least difference up."""
    lead = (values - values.mean()) / (scale or values.mean())
    points: Floats = 50 + 50 * lead / (1 + np.abs(lead))
    return points
