"""The loopback servers around a real browser: a site, a push service, and a relay to the platform."""

import asyncio
import time
from uuid import uuid4

import aiohttp
from aiohttp import web

from core.security import base64url
from pushbooster.simulator.checks import Refusal, check_headers, check_vapid
from pushbooster.simulator.push_service import PushService, Violation

# Pages collect what reaches them, so that tests can tell that nothing does.
HEAD = """<!doctype html><meta charset="utf-8"><title>News</title><script>
window.errors = []; window.heard = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
window.pushBoosterReady = [(api) => {
  for (const name of ["prompt", "subscribed", "denied", "unsubscribed", "error"])
    api.on(name, (detail) => heard.push(detail ? `${name}: ${detail}` : name));
}];
</script><body><p id="story" style="margin-top:300px">A story</p>
<button id="join" data-push-booster-subscribe><b>Join</b></button>"""


class Server:
    port = 0

    async def __aenter__(self):
        self._runner = web.ServerRunner(web.Server(self.handle, access_log=None), shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        self.port = self._runner.addresses[0][1]
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()


class DeadEnd(Server):
    """The browsers' proxy for all but loopback, so that none of their own traffic leaves the machine."""

    async def handle(self, _):
        return web.Response(status=403)


class PublisherSite(Server):
    """Pages under /plain/ have no snippet. `requests` has every path that was asked for."""

    def __init__(self):
        self.snippet, self.scripts, self.requests = "", {}, []

    async def handle(self, request):
        self.requests.append(request.path_qs)
        if request.path.endswith(".js"):
            script = self.scripts.get(request.path)
            return web.Response(status=200 if script else 404, text=script, content_type="text/javascript")
        snippet = "" if request.path.startswith("/plain/") else self.snippet
        return web.Response(text=HEAD + snippet, content_type="text/html")


class Relay(Server):
    """Stands between a browser and the public API. Set `payload_fault` to a status or to "slow"."""

    def __init__(self, public_url, http):
        self._public_url, self._http, self.payload_fault = public_url, http, None

    def rewrite(self, text):
        return text.replace(self._public_url, self.url)

    async def handle(self, request):
        if request.path == "/v1/push/payload" and self.payload_fault == "slow":
            await asyncio.sleep(10)
        elif request.path == "/v1/push/payload" and self.payload_fault:
            return web.Response(status=self.payload_fault, headers={"Access-Control-Allow-Origin": "*"})
        headers = {name: value for name, value in request.headers.items() if name != "Host"}
        url, body = self._public_url + request.raw_path, await request.read()
        answer = await self._http.request(
            request.method, url, headers=headers, data=body, allow_redirects=False
        )
        passed = ("Content-Type", "Location", "Access-Control-Allow-Origin")
        return web.Response(
            status=answer.status,
            body=self.rewrite(await answer.text()).encode(),
            headers={name: answer.headers[name] for name in passed if name in answer.headers},
        )


class MozillaService(PushService):
    """Also speaks Firefox's WebSocket protocol. Those pushes it cannot read: Firefox decrypts them."""

    def __init__(self, port):
        super().__init__(port)
        self.keys, self.acks, self.pushed_at = {}, [], []
        self.socket, self._uaid = None, uuid4().hex

    async def forget_everybody(self):
        """Firefox reconnects, finds a new id, and tells each worker that its subscription has changed."""
        self.keys, self._uaid, socket, self.socket = {}, uuid4().hex, self.socket, None
        await socket.close()

    async def _handle(self, request):
        if request.path == "/socket":
            return await self._converse(request)
        if not request.path.startswith("/firefox/"):
            return await super()._handle(request)
        channel, body = request.path.removeprefix("/firefox/"), await request.read()
        if channel not in self.keys:
            return web.Response(status=410)
        try:
            check_vapid(request.headers["Authorization"], self.keys[channel], self.origin, time.time())
            check_headers(request.headers, body)
        except Refusal as refusal:
            self.violations.append(Violation(request.path, refusal.status, refusal.cause))
            return web.Response(status=refusal.status)
        self.pushed_at.append(time.time())
        push = {"channelID": channel, "version": uuid4().hex, "data": base64url.encode(body)}
        await self.socket.send_json(
            {"messageType": "notification", "headers": {"encoding": "aes128gcm"}, **push}
        )
        return web.Response(status=201)

    async def _converse(self, request):
        socket = web.WebSocketResponse(protocols=["push-notification"])
        await socket.prepare(request)
        async for frame in socket:
            message = frame.json() if frame.type == aiohttp.WSMsgType.TEXT else {}
            kind, channel = message.get("messageType"), message.get("channelID")
            answer = {"messageType": kind, "status": 200}
            if kind == "hello":
                await socket.send_json({**answer, "uaid": self._uaid, "use_webpush": True})
                self.socket = socket
            elif kind == "register":
                self.keys[channel] = message["key"].rstrip("=")
                endpoint = f"{self.origin}/firefox/{channel}"
                await socket.send_json({**answer, "channelID": channel, "pushEndpoint": endpoint})
            elif kind == "unregister":
                self.keys.pop(channel, None)
                await socket.send_json({**answer, "channelID": channel})
            elif kind == "ack":
                self.acks += [update["code"] for update in message["updates"]]
        return socket
