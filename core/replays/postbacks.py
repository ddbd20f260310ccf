from sqlmodel.ext.asyncio.session import AsyncSession

from core.auth.permissions import Permission
from core.postbacks.reprocessing import PAGE_ROWS, count_postbacks, reprocess_page
from core.postbacks.selection import PostbackSelection
from core.replays.replay import Replay, ReplayPreview, Step
from core.stores import Stores
from models.replays import ReplayJob


class PostbackReplay(Replay, PostbackSelection):
    kind = "postbacks"
    permission = Permission.POSTBACKS_REPROCESS

    async def preview(self, stores: Stores, session: AsyncSession) -> ReplayPreview:
        which = "the chosen" if any(value not in (None, "", []) for _, value in self) else "all"
        return ReplayPreview(summary=f"Replay {which} postbacks", count=await count_postbacks(stores, self))

    async def advance(self, stores: Stores, job: ReplayJob) -> Step:
        if last := await reprocess_page(stores, self, True, job.cursor):
            return Step(min(job.done + PAGE_ROWS, job.total), last)
        return Step(job.total, ending="completed")
