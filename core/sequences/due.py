"""Who is due a step, as a condition on subscribers."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from uuid import UUID

from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.filters import AudienceFilters
from core.audiences.selection import Selection
from core.audiences.sql import Condition, all_of, one_of
from core.campaigns.resource import CampaignView
from core.launches.turns import Turn
from core.sequences.windows import Window, spacing, times_on, window_of
from core.stores import Stores
from core.subscribers.store import PERSON_SQL
from models.campaigns import Campaign
from models.sequences import Sequence, SequenceStep

_SUBSCRIBED = "toUnixTimestamp64Micro(subscribed_at)"
_CLICKS = "SELECT subscriber_id FROM last_clicks"


class StepTurn(Turn):
    kind = "step"

    async def due(self, stores: Stores, session: AsyncSession, campaign: CampaignView, own: int) -> Condition:
        sequence = await session.get_one(Sequence, campaign.sequence_id)
        steps = await steps_of(session, sequence.id)
        step = next((it for it in steps if it.campaign_id == campaign.id), None)
        if step is None or sequence.status != "active":
            return Condition("0")
        window = window_of(step, sequence.switched, self.at)
        audience = await Selection(AudienceFilters(**sequence.filters), campaign.id).condition(session)
        campaigns = list(await session.exec(select(Campaign.id).where(Campaign.sequence_id == sequence.id)))
        return all_of(
            [
                _of_age(sequence, window) if step.trigger == "age" else _idle(window),
                audience.renamed("sequence"),
                ~self._taken(step, steps[: steps.index(step)], window, own),
                ~one_of(_exits(sequence, campaigns)),
            ]
        )

    def _taken(self, step: SequenceStep, earlier: list[SequenceStep], window: Window, own: int) -> Condition:
        """By this step, or by an earlier one that has only just gone out or is still being held back."""
        now = int(self.at.timestamp())
        # Nobody has a turn before they subscribe.
        first_day = window.since.date() - timedelta(days=1) if step.trigger == "age" else date(1970, 1, 1)
        clauses = [f"(campaign_id = '{step.campaign_id}' AND launch != {own:d} AND until > {now:d})"]
        clauses += [
            f"""(campaign_id = '{it.campaign_id}' AND day >= '{self.at.date() - timedelta(days=2)}'
                AND if(released, until > {now:d}, at > {int((self.at - spacing(it, step)).timestamp()):d}))"""
            for it in earlier
        ]
        turns = (
            f"SELECT subscriber_id FROM turns FINAL WHERE day >= '{first_day}' AND ({' OR '.join(clauses)})"
        )
        return Condition(f"{PERSON_SQL} IN ({turns})")


async def steps_of(session: AsyncSession, sequence_id: UUID) -> list[SequenceStep]:
    """In the order in which they reach a subscriber, those by age first."""
    order = (SequenceStep.trigger, SequenceStep.after_seconds, SequenceStep.created_at)
    own = select(SequenceStep).where(SequenceStep.sequence_id == sequence_id)
    return list(await session.exec(own.order_by(*map(col, order))))


def _of_age(sequence: Sequence, window: Window) -> Condition:
    joined = one_of(
        Condition(f"{_SUBSCRIBED} > {_micros(since)} AND {_SUBSCRIBED} <= {_micros(until)}")
        for since, until in times_on(sequence.switched, window)
    )
    return joined & Condition("NOT adopted")


def _idle(window: Window) -> Condition:
    def active_after(moment: datetime) -> Condition:
        clicked = _whoever(f"{_CLICKS} WHERE at > toDateTime({int(moment.timestamp()):d})")
        return one_of([Condition(f"{_SUBSCRIBED} > {_micros(moment)}"), clicked])

    return active_after(window.since) & ~active_after(window.until)


def _exits(sequence: Sequence, campaigns: list[UUID]) -> Iterator[Condition]:
    own, parameters = "campaign_id IN {step_campaigns:Array(UUID)}", {"step_campaigns": campaigns}
    if sequence.exit_on_click:
        yield _whoever(f"{_CLICKS} WHERE {own}", **parameters)
    if sequence.exit_on_conversion:
        counted = "status IN ('approved', 'pending') AND attribution != 'unresolved'"
        since = f"at >= toDateTime({int(sequence.switched[0]):d})"
        yield _whoever(
            f"SELECT subscriber_id FROM conversions FINAL WHERE {since} AND {own} AND {counted}", **parameters
        )


def _whoever(ids: str, **parameters: object) -> Condition:
    """Also under a subscription that they have since replaced."""
    people = f"SELECT {PERSON_SQL} FROM subscribers_current WHERE subscriber_id IN ({ids})"
    return Condition(f"{PERSON_SQL} IN ({people})", parameters)


def _micros(moment: datetime) -> int:
    return round(moment.timestamp() * 1e6)
