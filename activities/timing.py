from temporalio import activity

from activities.heartbeats import heartbeating
from core.best_time.profiles import refresh_profiles
from core.best_time.running import send_due_hours
from core.sequences.running import send_due_steps
from core.stores import Stores
from models.base import utc_now
from models.timing import TimingJob


class TimingActivities:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores

    @activity.defn
    async def run_timing_job(self, job: TimingJob) -> None:
        async with heartbeating():
            match job:
                case "prompt-steps" | "steps":
                    await send_due_steps(self._stores, only_prompt=job == "prompt-steps")
                case "best-time":
                    await send_due_hours(self._stores, utc_now())
                case "profiles":
                    await refresh_profiles(self._stores, utc_now())
