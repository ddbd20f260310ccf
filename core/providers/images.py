"""Whether an item's icon and image can be fetched."""

import asyncio
from collections.abc import Collection, Iterable
from contextlib import suppress

from core.providers.items import Item
from core.security.guarded_client import GuardedClient, RequestFailed
from core.settings import Settings

IMAGE_FIELDS = ("icon_url", "image_url")

_AT_ONCE = 16
_ANSWER_SECONDS = 5


async def check_images(
    settings: Settings, items: Iterable[Item], known: Collection[str], seconds: float
) -> None:
    """Adds to the items' problems. The `known` URLs passed before, so a host's bad moment stops nothing."""
    uses = [(item, name, url) for item in items for name in IMAGE_FIELDS if (url := item.values.get(name))]
    problems = {url: "There was no time to check it." for _, _, url in uses if url not in known}
    client, turns = GuardedClient(settings), asyncio.Semaphore(_AT_ONCE)

    async def check(url: str) -> None:
        async with turns:
            problems[url] = await _problem(client, url)

    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await asyncio.gather(*map(check, problems))
    for item, name, url in uses:
        if problems.get(url):
            item.problems[name] = problems[url]
            del item.values[name]


async def _problem(client: GuardedClient, url: str) -> str:
    try:
        reply = await client.request("GET", url, seconds=_ANSWER_SECONDS, max_bytes=0)
    except RequestFailed as failure:
        return str(failure)
    if reply.status != 200:
        return f"Its host answered HTTP {reply.status}."
    return "It is not an image." if reply.headers.get("Content-Type", "").startswith("text/") else ""
