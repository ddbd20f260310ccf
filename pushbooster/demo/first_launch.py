"""The whole path of a push, once, through the routes that real sites and operators use."""

import asyncio
import time

from core.stores import Stores
from pushbooster.admin_client import AdminClient, Answer
from pushbooster.demo.crowd import Crowd
from pushbooster.demo.people import person_name
from pushbooster.demo.records import Progress
from pushbooster.demo.samples import FIRST_LAUNCH_CAMPAIGN, FIRST_LAUNCH_SOURCE
from pushbooster.stack.errors import StackError
from pushbooster.stack.terminal import say

BROWSERS = 10_000

_PATIENCE_SECONDS = 300
_FUNNEL = {
    "sent": "Sent",
    "success": "Accepted",
    "invalid_endpoints": "Found gone",
    "fail": "Refused",
    "impressions": "Shown",
    "clicks": "Clicked",
    "closes": "Closed",
}


async def first_launch(stores: Stores, admin: AdminClient, crowd: Crowd, progress: Progress) -> None:
    async with asyncio.timeout(_PATIENCE_SECONDS):
        say(f"Subscribing {BROWSERS:,} simulated browsers ...")
        began = time.monotonic()
        await crowd.subscribe(person_name(FIRST_LAUNCH_SOURCE, number) for number in range(BROWSERS))
        source_id = str(progress.source_ids[FIRST_LAUNCH_SOURCE])
        await admin.get_until(lambda page: page["total"] >= BROWSERS, "subscribers", source_id=source_id)
        say(f"  stored in {time.monotonic() - began:.1f} s")

        # Leaves dead letters for the visitor to requeue.
        await crowd.refuse_next_push(person_name(FIRST_LAUNCH_SOURCE, n) for n in range(0, BROWSERS, 400))
        say("Launching to them ...")
        began = time.monotonic()
        # Noted first, so that no restart launches twice.
        progress.first_launch_done = True
        async with stores.session() as session, session.begin():
            await progress.save(session)
        launch = await admin.ended(await admin.launch(progress.campaign_ids[FIRST_LAUNCH_CAMPAIGN]))
        if launch["status"] != "completed":
            raise StackError(f"The first launch ended as {launch['status']}. {launch['status_reason']}")
        await crowd.caught_up()
        totals = await _report_of(admin, launch, dict(crowd.reported[launch["campaign_id"]]))
        say(f"  sent, shown and counted in {time.monotonic() - began:.1f} s")

    say("\nThe launch's funnel, from the report. All traffic is SIMULATED: no push left this machine.")
    for metric, label in _FUNNEL.items():
        say(f"  {label:<13} {totals[metric]:>6,}  {totals[metric] / max(totals['sent'], 1):6.1%}")
    say("  Browsers that were offline will show it over the next hours.")
    say("  To send the refused ones again, open the launch in the console and choose Requeue failed.\n")
    settings = stores.settings
    workflows = f"{settings.temporal_web_url}/namespaces/{settings.temporal_namespace}/workflows"
    say(f"  {'Its history':<13} {workflows}/launch-{launch['id']}")


async def _report_of(admin: AdminClient, launch: Answer, reported: dict[str, int]) -> Answer:
    def counts_all(report: Answer) -> bool:
        return all(report["totals"][metric] >= count for metric, count in reported.items())

    totals: Answer = (await admin.get_until(counts_all, "reports", launch_id=launch["id"]))["totals"]
    return totals
