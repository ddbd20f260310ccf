"""Tasks that a sender settles without a push because of who they are for."""

from collections.abc import Sequence

from core.delivery.ads import NO_CREATIVE
from core.delivery.catalog import CampaignEntry
from core.suppressions.matching import Suppressed
from models.messages import Task


def refuse_unwanted(
    tasks: Sequence[Task], refusals: Sequence[str], entry: CampaignEntry, suppressed: Suppressed
) -> list[str]:
    """Snapshots leave the suppressed out. This is for those listed since, and for their retries."""
    lacking = "" if entry.asks_bidders else "no_eligible_creative"
    reasons = [
        refusal or (lacking if task.creative_id == NO_CREATIVE else "")
        for task, refusal in zip(tasks, refusals, strict=True)
    ]
    if suppressed:
        for at, task in enumerate(tasks):
            if suppressed.covers(task.subscriber_id, task.profile):
                reasons[at] = "suppressed"
    return reasons
