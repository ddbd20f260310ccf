"""The admin API as the demo and the benchmarks call it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import aiohttp

from core.auth.bootstrap import issue_admin_token
from core.stores import Stores
from models.launch_status import ENDED_STATUSES
from pushbooster.stack.errors import StackError

Answer = dict[str, Any]


class AdminClient:
    def __init__(self, http: aiohttp.ClientSession) -> None:
        self._http = http

    async def get(self, path: str, **query: str | int) -> Answer:
        return await self._call("GET", path, params=query)

    async def post(self, path: str, **body: object) -> Answer:
        return await self._call("POST", path, json=body)

    async def patch(self, path: str, **body: object) -> Answer:
        return await self._call("PATCH", path, json=body)

    async def upload(self, path: str, form: aiohttp.FormData) -> Answer:
        return await self._call("POST", path, data=form)

    async def get_until(
        self, condition: Callable[[Answer], bool], path: str, *, every: float = 0.25, **query: str | int
    ) -> Answer:
        """Ask again until the answer meets the condition. The caller sets the time limit."""
        while not condition(answer := await self.get(path, **query)):
            await asyncio.sleep(every)
        return answer

    async def launch(self, campaign_id: object) -> Answer:
        return await self.post(f"campaigns/{campaign_id}/launches")

    async def ended(self, launch: Answer) -> Answer:
        return await self.get_until(lambda now: now["status"] in ENDED_STATUSES, f"launches/{launch['id']}")

    async def _call(self, method: str, path: str, **options: Any) -> Answer:
        async with self._http.request(method, path, **options) as response:
            if not response.ok:
                raise StackError(f"{method} {path} answered {response.status}: {await response.text()}")
            return dict(await response.json())


@asynccontextmanager
async def admin_client(stores: Stores, admin_url: str) -> AsyncIterator[AdminClient]:
    """Signed in as the first admin."""
    headers = {"Authorization": f"Bearer {await issue_admin_token(stores)}"}
    async with aiohttp.ClientSession(f"{admin_url}/api/v1/", headers=headers) as http:
        yield AdminClient(http)
