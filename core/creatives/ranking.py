"""The Creative Lab's view of a campaign: the scores that rotation uses, and how sure they are."""

import asyncio
import time
from collections.abc import Sequence
from datetime import date, timedelta
from uuid import UUID

import numpy as np
from pydantic import Field
from sqlmodel import col, func, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.campaigns.creatives import CreativeView
from core.creatives.verdicts import Label, PauseReason, drives_away, fatigue_of, label_of
from core.delivery.catalog import CampaignEntry, load_campaign
from core.resources.fields import View
from core.rotation.bandit import chances_of_best, draw_profits
from core.rotation.figures import DAY, Daily, read_daily, scoring_days
from core.rotation.planning import compared_ids
from core.rotation.scoring import Figures, Tally, scores_of
from core.stores import Stores
from models.base import utc_now
from models.campaigns import Campaign
from models.launches import Launch

HISTORY_DAYS = 14
MAX_CHECKED_CAMPAIGNS = 30

_DRAWS = 2000
_HOPELESS = 0.01
_EPOCH = date(1970, 1, 1)


class Place(View):
    day: date
    rank: int
    score: float


class Estimate(View):
    """The truth lies between `low` and `high` nine times in ten."""

    low: float
    likely: float
    high: float


class RankedCreative(View):
    creative: CreativeView
    rank: int | None = Field(description="Null while it is on test.")
    score: float = Field(description="50 is average. It includes the boost.")
    label: Label
    impressions: int
    clicks: int
    ctr: float | None
    conversions: float = Field(description="Pending ones count by the campaign's rate of approval.")
    profit_per_thousand: Estimate | None = Field(
        description="Impressions. Null until it is shown and any earns."
    )
    chance_of_best: float | None = Field(description="Among the active creatives.")
    ctr_change: float | None = Field(description="From the first third of its days on show to the last.")
    fatigued: bool
    unsubscribed: int = Field(description="Left within a week of it being the campaign's last push to them.")
    unsubscribe_rate: float | None = Field(description="Per push sent.")
    pause_reasons: list[PauseReason]
    history: list[Place] = Field(description="For each recent day in UTC, with what is known today.")


class CreativeRanking(View):
    first_day: date = Field(description="In UTC. The figures run from then until now.")
    min_impressions: int
    rows: list[RankedCreative]


class PauseCandidates(View):
    rows: list[RankedCreative]
    campaigns_checked: int = Field(description="The active ones that were launched last, within two weeks.")
    campaigns_left_out: int


async def rank_creatives(stores: Stores, session: AsyncSession, campaign_id: UUID) -> CreativeRanking:
    entry, today = await load_campaign(session, str(campaign_id)), int(time.time()) // DAY
    first = scoring_days(entry, today)[0]
    daily = await read_daily(stores, session, entry, first - HISTORY_DAYS, unsubscribes=True)
    return CreativeRanking(
        first_day=_EPOCH + timedelta(first),
        min_impressions=entry.campaign.rotation.min_impressions,
        rows=await asyncio.to_thread(_rank, entry, daily, today),
    )


async def find_pause_candidates(stores: Stores, session: AsyncSession) -> PauseCandidates:
    recent = col(Launch.created_at) > utc_now() - timedelta(days=HISTORY_DAYS)
    active = (
        select(Campaign.id).join(Launch).where(Campaign.status == "active", recent).group_by(col(Campaign.id))
    )
    ids = (await session.exec(active.order_by(func.max(Launch.number).desc()))).all()
    checked = ids[:MAX_CHECKED_CAMPAIGNS]
    rows = [
        row for id in checked for row in (await rank_creatives(stores, session, id)).rows if row.pause_reasons
    ]
    return PauseCandidates(
        rows=rows, campaigns_checked=len(checked), campaigns_left_out=len(ids) - len(checked)
    )


def _rank(entry: CampaignEntry, daily: Daily, today: int) -> list[RankedCreative]:
    creatives = [it for it in entry.creatives.values() if it.state in ("active", "paused", "blocked")]
    if not creatives:
        return []
    days = range(today - HISTORY_DAYS + 1, today + 1)
    past = {day: _standings(entry, creatives, daily.over(scoring_days(entry, day))) for day in days}
    figures, (scores, ranks) = daily.over(scoring_days(entry, today)), past[today]
    ids = compared_ids(figures, creatives)
    evidence = figures.evidence(ids)
    profits = draw_profits(evidence, np.random.default_rng(0), _DRAWS)
    spans = np.quantile(profits * 1000, [0.05, 0.5, 0.95], axis=0).T.tolist()
    active = [at for at, creative in enumerate(creatives) if creative.state == "active"]
    chances = dict(zip(active, chances_of_best(profits[:, active]).tolist(), strict=True)) if active else {}
    # Whatever is wrong with the best one, pausing it too would stop the campaign.
    leader = max(active, key=lambda at: scores[at], default=None)
    totals = [float(figures.column(name, ids).sum()) for name in ("unsubscribed", "sent")]
    rows = []
    for at, creative in enumerate(creatives):
        tally = figures.tallies.get(ids[at], Tally())
        label = label_of(profits, at, list(ranks))
        ctr_change, fatigued = fatigue_of(daily.tallies.get(ids[at], {}))
        faults: dict[PauseReason, bool] = {
            "loser": label == "loser" and chances.get(at, 1) < _HOPELESS,
            "fatigue": fatigued,
            "unsubscribes": drives_away(tally, *totals),
        }
        low, likely, high = spans[at]
        rows.append(
            RankedCreative(
                creative=creative,
                rank=ranks.get(at),
                score=round(scores[at], 1),
                label=label,
                impressions=int(tally.impressions),
                clicks=int(tally.clicks),
                ctr=tally.clicks / tally.impressions if tally.impressions else None,
                conversions=round(tally.conversions, 1),
                profit_per_thousand=Estimate(low=low, likely=likely, high=high)
                if tally.impressions and evidence.revenue.any()
                else None,
                chance_of_best=chances.get(at),
                ctr_change=ctr_change,
                fatigued=fatigued,
                unsubscribed=int(tally.unsubscribed),
                unsubscribe_rate=tally.unsubscribed / tally.sent if tally.sent else None,
                pause_reasons=[
                    it for it, found in faults.items() if found and at in chances and at != leader
                ],
                history=[
                    Place(day=_EPOCH + timedelta(day), rank=places[at], score=round(points[at], 1))
                    for day, (points, places) in past.items()
                    if at in places
                ],
            )
        )
    return sorted(rows, key=lambda row: (row.rank is None, row.rank or 0, -row.score))


def _standings(
    entry: CampaignEntry, creatives: Sequence[CreativeView], figures: Figures
) -> tuple[list[float], dict[int, int]]:
    """Each one's score, and by place in `creatives` the rank of those that have had their test."""
    settings, ids = entry.campaign.rotation, compared_ids(figures, creatives)
    scores = scores_of(figures, ids, settings.score_weights)[: len(creatives)] + [
        it.priority for it in creatives
    ]
    tested = figures.column("impressions", ids) >= settings.min_impressions
    best_first = (at for at in np.argsort(-scores, kind="stable").tolist() if tested[at])
    return scores.tolist(), {at: rank for rank, at in enumerate(best_first, 1)}
