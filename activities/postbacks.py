from temporalio import activity

from activities.heartbeats import heartbeating
from core.dsp.restating import restate_revenue
from core.postbacks.reprocessing import reprocess_page
from core.postbacks.selection import PostbackSelection
from core.stores import Stores


class PostbackActivities:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores

    @activity.defn
    async def reprocess_postbacks(self, selection: str, remap: bool, after: str) -> str | None:
        async with heartbeating():
            # Only a change of rates reprocesses without mapping again.
            if not (remap or after):
                await restate_revenue(self._stores)
            return await reprocess_page(
                self._stores, PostbackSelection.model_validate_json(selection), remap, after
            )
