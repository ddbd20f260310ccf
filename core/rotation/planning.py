"""From a campaign's settings and figures to the plan that `choose` follows."""

from collections.abc import Iterable, Sequence

import numpy as np

from core.campaigns.creatives import CreativeView
from core.rotation.bandit import PLAYING_FIRMNESS, Evidence, Floats, draw_profits, rate_belief, worth_belief
from core.rotation.scoring import Figures, scores_of
from core.rotation.selection import Flags, Plan
from core.rotation.settings import RotationSettings, SelectionMode

SCORED_MODES = ("profit_ranked_rotation", "adaptive_profit_weighted")

_DRAWS = 1024
# How many conversions a creative's clicks must have been good for, at the campaign's rate, before it is
# judged by them. One that has none may lead to an offer that pays seldom and well.
_TELLING_CONVERSIONS, _TELLING_ABSENCE = 10, 100
# A boost of this many points doubles a creative's part of the exploration share.
_DOUBLING_BOOST = 25


def compared_ids(figures: Figures, creatives: Iterable[CreativeView]) -> list[str]:
    """The given ones, then all others with figures: a paused creative still shows what is average."""
    return list(dict.fromkeys([*(str(creative.id) for creative in creatives), *figures.tallies]))


def make_plan(
    mode: SelectionMode,
    settings: RotationSettings,
    offered: Sequence[CreativeView],
    figures: Figures,
    seed: int,
) -> Plan:
    count = len(offered)
    weights = np.array([creative.weight for creative in offered], float)
    created_at = np.array([int(creative.created_at.timestamp()) for creative in offered], np.int64)
    everyone = np.ones(count, bool)
    if mode not in SCORED_MODES:
        in_order = -np.arange(count, dtype=float)[None, :]
        return Plan(mode, settings, weights, in_order, everyone, ~everyone, created_at)
    ids = compared_ids(figures, offered)
    boosts = np.array([creative.priority for creative in offered], float)
    on_test = figures.column("impressions", ids[:count]) < settings.min_impressions
    if mode == "profit_ranked_rotation":
        preferences = (scores_of(figures, ids, settings.score_weights)[:count] + boosts)[None, :]
        competing = ~on_test | (boosts > 0)
    else:
        preferences, competing = _boosted_profits(figures, ids, boosts, seed), everyone
    weights *= 2 ** (boosts / _DOUBLING_BOOST)
    unproven = _too_few_clicks(figures.evidence(ids))[:count]
    return Plan(mode, settings, weights, preferences, competing, on_test | unproven, created_at)


def _too_few_clicks(evidence: Evidence) -> Flags:
    """To tell how well they convert. Otherwise whichever is clicked most would starve the others."""
    if not evidence.conversions.any():
        return np.zeros(len(evidence.conversions), bool)
    expected = evidence.matured * evidence.conversions.sum() / max(evidence.matured.sum(), 1)
    needed = np.where(evidence.conversions > 0, _TELLING_CONVERSIONS, _TELLING_ABSENCE)
    too_few: Flags = np.maximum(evidence.conversions, expected) < needed
    return too_few


def _boosted_profits(figures: Figures, ids: list[str], boosts: Floats, seed: int) -> Floats:
    """A boost of 25 adds the average creative's revenue, as 25 points of a score stand for that."""
    evidence = figures.evidence(ids)
    average = (rate_belief(evidence.responses, evidence.trials).mean * worth_belief(evidence).mean).mean()
    profits = draw_profits(evidence, np.random.default_rng(seed), _DRAWS, PLAYING_FIRMNESS)[:, : len(boosts)]
    boosted: Floats = profits + average * boosts / _DOUBLING_BOOST
    return boosted
