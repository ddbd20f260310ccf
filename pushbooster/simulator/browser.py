"""A simulated browser. It does what the SDK and the service worker do, through public routes alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import aiohttp

from pushbooster.simulator.push_service import PushService
from pushbooster.simulator.subscription import Push, Subscription

ANDROID_CHROME = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/143.0.0.0 Mobile Safari/537.36"
)

Notification = dict[str, Any]


class UnexpectedAnswer(Exception):
    def __init__(self, response: aiohttp.ClientResponse, text: str) -> None:
        super().__init__(f"{response.method} {response.url.path} answered {response.status}: {text}")
        self.status = response.status
        self.text = text


@dataclass(frozen=True)
class Site:
    """A publisher's site: what its snippet says, and the origin that it is served from."""

    public_url: str
    source_id: str
    public_key: str
    origin: str


@dataclass
class Browser:
    """`address` counts only where the platform trusts loopback as a proxy."""

    http: aiohttp.ClientSession
    site: Site
    user_agent: str = ANDROID_CHROME
    timezone: str = "Europe/Berlin"
    language: str = "de-DE"
    address: str = "192.0.2.1"
    subscription: Subscription | None = None
    subscription_id: str | None = None

    async def vapid_public_key(self) -> str:
        url = f"{self.site.public_url}/api/sdk/config"
        response = await self._request("GET", url, (200,), params={"source_id": self.site.source_id})
        return str((await response.json())["vapid_public_key"])

    async def subscribe(
        self,
        service: PushService,
        *,
        channel: str = "",
        subid: str = "",
        tokens: Mapping[str, str] | None = None,
        traffic_click_id: str | None = None,
        **overrides: object,
    ) -> Subscription:
        """Like a page load: a browser that has a subscription sends the same one again."""
        self.subscription = self.subscription or service.subscribe(await self.vapid_public_key())
        body = {
            "publisher_key": self.site.public_key,
            "source_id": self.site.source_id,
            "endpoint": self.subscription.endpoint,
            "auth": self.subscription.auth,
            "p256dh": self.subscription.p256dh,
            "channel": channel,
            "subid": subid,
            "page_url": f"{self.site.origin}/",
            "timezone": self.timezone,
            "language": self.language,
            "tokens": tokens,
            "traffic_click_id": traffic_click_id,
            **overrides,
        }
        given = {name: value for name, value in body.items() if value is not None}
        response = await self._request("POST", f"{self.site.public_url}/v1/subscribe", (200,), json=given)
        self.subscription_id = (await response.json())["subscription_id"]
        return self.subscription

    async def resolve(self, push: Push) -> Notification | None:
        """The notification for a push, or None when the platform has nothing to show."""
        url = f"{self.site.public_url}/v1/push/payload"
        body = {"trigger_id": push.data["trigger_id"]}
        response = await self._request("POST", url, (200, 204, 404), json=body)
        return await response.json() if response.status == 200 else None

    async def show(self, notification: Notification) -> None:
        await self._request("GET", notification["impression_url"], (200, 204))

    async def close(self, notification: Notification) -> None:
        await self._request("GET", notification["close_url"], (200, 204))

    async def click(self, notification: Notification, action: int | None = None) -> str:
        """Click the notification or its button number `action`. Returns the offer's URL, unvisited."""
        target = notification if action is None else notification["actions"][action]
        return (await self._request("GET", target["url"], (302,))).headers["Location"]

    async def _request(
        self, method: str, url: str, expected: tuple[int, ...], **options: Any
    ) -> aiohttp.ClientResponse:
        headers = {"Origin": self.site.origin, "User-Agent": self.user_agent, "X-Forwarded-For": self.address}
        response = await self.http.request(method, url, headers=headers, allow_redirects=False, **options)
        text = await response.text()
        if response.status not in expected:
            raise UnexpectedAnswer(response, text)
        return response
