"""Plays a launch of the history through, and gives the facts that the product would have recorded."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from random import Random
from typing import NamedTuple

import numpy as np

from core.delivery.answers import judge_answer, judge_silence
from core.delivery.catalog import CampaignEntry
from core.rotation.planning import make_plan
from core.rotation.scoring import Figures
from core.rotation.selection import History, choose
from core.subscribers.changes import Left
from models.launches import Launch
from models.messages import Attempt, TrackingEvent, TrackingKind
from pushbooster.demo import behaviour
from pushbooster.demo.past_subscribers import PastSubscriber

_PUSHES_PER_SECOND = 4000
_RETRY_SECONDS = 60
# The share of pushes that a push service puts off, refuses, or never answers.
_PUT_OFF, _REFUSED, _UNANSWERED = 0.012, 0.003, 0.0006
# A campaign's appeal halves over this many days.
_WEAR_OUT_DAYS = {"puzzle": 8}
_USUAL_WEAR_OUT_DAYS = 90


class TimedPush(NamedTuple):
    recipient: PastSubscriber
    at: int
    # Multiplies the creative's appeal.
    mood: float = 1


class PastLaunch:
    """Playing it fills in the launch's row, and marks the subscribers that it finds gone."""

    def __init__(self, launch: Launch, key: str, entry: CampaignEntry, history_ends: datetime) -> None:
        self.attempts: list[Attempt] = []
        self.events: list[TrackingEvent] = []
        self._launch = launch
        self._number, self._campaign_id = launch.number, str(launch.campaign_id)
        self._until = history_ends.timestamp()
        self._random = Random(f"{key} {launch.created_at}")
        self._offered = entry.offered(launch.created_at)
        self._plan = make_plan("weighted_random", entry.campaign.rotation, self._offered, Figures(), 0)
        age = (launch.created_at - entry.campaign.created_at).days
        mood = self._random.uniform(0.85, 1.15) * 0.5 ** (age / _WEAR_OUT_DAYS.get(key, _USUAL_WEAR_OUT_DAYS))
        self._appeal = {id: mood * behaviour.appeal_of(it.title) for id, it in entry.creatives.items()}

    def play(self, audience: Sequence[PastSubscriber]) -> None:
        began = int(self._launch.created_at.timestamp())
        recipients = [it for it in audience if not it.left and it.profile.subscribed_at < began]
        self._choose_creatives(len(recipients))
        for row, recipient in enumerate(recipients):
            self._push(recipient, row, began + 1 + row // _PUSHES_PER_SECOND)
        self._finish(len(recipients))

    def play_timed(self, pushes: Sequence[TimedPush]) -> None:
        """Played after the other launches, which have settled who leaves and when."""
        staying = [it for it in pushes if not it.recipient.left or it.at < it.recipient.left.at.timestamp()]
        self._choose_creatives(len(staying))
        for row, (recipient, at, mood) in enumerate(staying):
            self._push(recipient, row, at, mood, may_leave=False)
        self._finish(len(staying))

    def _choose_creatives(self, count: int) -> None:
        ids, shape = [str(it.id) for it in self._offered], (count, len(self._offered))
        choice = choose(
            self._plan, self._number, np.arange(count), np.ones(shape, bool), History.blank(*shape)
        )
        self._creative_ids = [ids[column] for column in choice.columns.tolist()]

    def _finish(self, total: int) -> None:
        began = int(self._launch.created_at.timestamp())
        last = max((attempt.at for attempt in self.attempts), default=began)
        self._launch.audience_total = total
        self._launch.finished_at = self._launch.created_at + timedelta(seconds=last - began + 2)
        self._launch.updated_at = self._launch.finished_at

    def _push(
        self, recipient: PastSubscriber, row: int, at: int, mood: float = 1, may_leave: bool = True
    ) -> None:
        random, person = self._random, recipient.person
        creative_id = self._creative_ids[row]
        about = (self._campaign_id, creative_id, recipient.row.subscriber_id, recipient.profile)

        def note(attempt: int, status: int, retry_at: int = 0) -> None:
            outcome, reason = judge_answer(status) if status else judge_silence(was_sent=True)
            self.attempts.append(
                Attempt(self._number, row, attempt, at, outcome, reason, status, retry_at, False, *about)
            )

        def track(kind: TrackingKind, moment: float) -> None:
            if moment < self._until:
                when = datetime.fromtimestamp(moment, UTC)
                self.events.append(TrackingEvent(self._number, row, kind, when, *about))

        if may_leave and behaviour.leaves(random, person):
            recipient.left = Left(recipient.row.subscriber_id, "invalid", datetime.fromtimestamp(at, UTC))
            return note(1, 410)
        luck, attempt = random.random(), 1
        if luck < _UNANSWERED:
            return note(1, 0)
        if luck < _UNANSWERED + _REFUSED:
            return note(1, 403)
        if luck > 1 - _PUT_OFF:
            note(1, 429, at + _RETRY_SECONDS)
            at, attempt = at + _RETRY_SECONDS, 2
        note(attempt, 201)
        if (absence := behaviour.absence(random, person, at)) is not None:
            woken = at + absence + 1
            # No screen shows the `resolved` event that precedes it, and those would be a third of all facts.
            track("impression", woken)
            if reaction := behaviour.reaction(random, person, mood * self._appeal[creative_id]):
                track(reaction, woken + 2 + random.expovariate(1 / 240))
        return None
