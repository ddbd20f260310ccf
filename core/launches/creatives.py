"""Giving a page of a launch's tasks their creatives, and the values for those creatives' macros."""

from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from core.campaigns.creatives import CreativeView
from core.creatives.rendering import words_for
from core.creatives.texts import ATTRIBUTE_PREFIX
from core.delivery.catalog import CampaignEntry
from core.launches.recipients import people_in
from core.rotation.choosing import Chooser, most_recipients
from core.rotation.exposure import People
from core.rotation.figures import fresh_figures
from core.stores import Stores, clickhouse
from models.messages import Task
from models.workflows import Snapshot

_PERSONAL = """
SELECT subscriber_id, city, region, mapFilter((name, _) -> has({names:Array(String)}, name), attributes)
FROM subscribers_current FINAL
PREWHERE (shard, subscriber_id) IN (SELECT shard, subscriber_id FROM ($people)) SETTINGS max_threads = 1
"""


async def choose_creatives(
    stores: Stores,
    snapshot: Snapshot,
    entry: CampaignEntry,
    offered: Sequence[CreativeView],
    day_start: int,
    tasks: Sequence[Task],
) -> None:
    figures = await fresh_figures(stores, entry, not_before=snapshot.launched_at)
    chooser = Chooser(stores, entry.campaign, offered, figures, snapshot.number)
    ordered, step = sorted(tasks, key=attrgetter("row")), most_recipients(offered)
    for start in range(0, len(ordered), step):
        part = ordered[start : start + step]
        rows = [task.row for task in part]
        ids = await chooser.assign(part, People(people_in(snapshot, rows), np.array(rows)), day_start)
        for task, id in zip(part, ids, strict=True):
            task.creative_id = id


async def add_words(stores: Stores, snapshot: Snapshot, entry: CampaignEntry, tasks: Sequence[Task]) -> None:
    """They travel in the trigger, so that the payload API need not look the subscriber up."""
    personal = {id: creative for id, creative in entry.creatives.items() if creative.personal_macros}
    wanting = {task.subscriber_id: task for task in tasks if task.creative_id in personal} if personal else {}
    if not wanting:
        return
    macros = {name for task in wanting.values() for name in personal[task.creative_id].personal_macros}
    people = people_in(snapshot, sorted(task.row for task in tasks))
    parameters = people.parameters | {"names": [name.removeprefix(ATTRIBUTE_PREFIX) for name in macros]}
    sql = _PERSONAL.replace("$people", people.sql)
    for id, city, region, attributes in await clickhouse.select(
        stores, tuple[str, str, str, dict[str, str]], sql, parameters
    ):
        if task := wanting.get(id):
            task.words = words_for(personal[task.creative_id], city, region, attributes)
