"""Gathering what `choose` needs to know of some recipients, and acting on its answer."""

from collections.abc import Sequence, Sized
from typing import Protocol

import numpy as np

from core.campaigns.creatives import CreativeView
from core.campaigns.resource import CampaignView
from core.delivery.ads import NO_CREATIVE
from core.rotation.exposure import Exposures, People
from core.rotation.matching import match_targeting
from core.rotation.planning import make_plan
from core.rotation.scoring import Figures
from core.rotation.selection import Flags, History, choose
from core.stores import Stores
from models.messages import Profile

# Recipients times creatives, which bounds the memory of one choice.
_MAX_CELLS = 1_000_000


class Recipient(Protocol):
    row: int
    subscriber_id: str
    profile: Profile


def most_recipients(creatives: Sized) -> int:
    return max(1, _MAX_CELLS // max(1, len(creatives)))


class Chooser:
    def __init__(
        self,
        stores: Stores,
        campaign: CampaignView,
        offered: Sequence[CreativeView],
        figures: Figures,
        launch: int,
    ) -> None:
        self._offered, self._launch = offered, launch
        self._ids = np.array([*(str(creative.id) for creative in offered), NO_CREATIVE], object)
        self._exposures = Exposures(stores, campaign, offered)
        mode = campaign.creative_selection_mode
        self._plan = make_plan(mode, campaign.rotation, offered, figures, launch) if offered else None
        self._has_caps = np.array(
            [bool(it.daily_cap_per_subscription or it.total_cap_per_subscription) for it in offered], bool
        )

    @property
    def looks_back(self) -> bool:
        return bool(self._plan and (self._plan.needs_history or self._has_caps.any()))

    async def recall(self, people: People, day_start: int) -> tuple[History, Flags]:
        """Their history, and which creatives their own caps still allow. Each is read only if it matters."""
        history, under_caps = self.unknown_past(len(people.rows))
        if self._plan and self._plan.needs_history:
            history = await self._exposures.history(people)
        if self._has_caps.any():
            under_caps = await self._exposures.under_caps(people, day_start)
        return history, under_caps

    def unknown_past(self, count: int) -> tuple[History, Flags]:
        """A cap that cannot be checked is taken to be reached."""
        return History.blank(count, len(self._offered)), np.tile(~self._has_caps, (count, 1))

    def pick(
        self, recipients: Sequence[Recipient], history: History, under_caps: Flags
    ) -> tuple[list[str], dict[str, int]]:
        """A creative's id or NO_CREATIVE for each, and by subscriber the cycles that this finishes."""
        if self._plan is None:
            return [NO_CREATIVE] * len(recipients), {}
        rows = np.array([recipient.row for recipient in recipients], np.int64)
        targets = [creative.targeting_overrides for creative in self._offered]
        eligible = under_caps & match_targeting(targets, [recipient.profile for recipient in recipients])
        choice = choose(self._plan, self._launch, rows, eligible, history)
        moved = np.flatnonzero(choice.finished != history.finished).tolist()
        stamps = choice.finished.tolist()
        return self._ids[choice.columns].tolist(), {recipients[at].subscriber_id: stamps[at] for at in moved}

    async def assign(self, recipients: Sequence[Recipient], people: People, day_start: int) -> list[str]:
        ids, finished = self.pick(recipients, *await self.recall(people, day_start))
        await self._exposures.finish_cycles(finished)
        return ids
