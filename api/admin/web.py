"""Serves the built web app: its hashed files, and its one page at every address that a browser opens."""

import secrets
from pathlib import Path

from fastapi import FastAPI
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import HTMLResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

BUILD = Path(__file__).parents[2] / "admin-web" / "dist"

_NONCE_PLACEHOLDER = "NONCE_PLACEHOLDER"
_POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self' 'nonce-{nonce}'",
        "font-src 'self'",
        "connect-src 'self'",
        # Previews show creatives' images, which advertisers host.
        "img-src 'self' https: http:",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
    ]
)
_NOT_BUILT = """<!doctype html>
<html lang="en"><meta name="viewport" content="width=device-width"><title>Push Booster</title>
<h1>The console has not been built</h1>
<p>Run <code>make web</code> in the Push Booster folder, then reload this page.
The API works without it, and <a href="/openapi.json">/openapi.json</a> describes it.</p>
"""


def serve_web(app: FastAPI, build: Path = BUILD) -> None:
    # As the router's last resort, it leaves the API's own 404 and 405 answers as they are.
    app.router.default = GZipMiddleware(_WebApp(build), compresslevel=6)


class _WebApp:
    def __init__(self, build: Path) -> None:
        self._page = build / "index.html"
        self._files = StaticFiles(directory=build, check_dir=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
            return
        response = await self._respond(scope)
        response.headers["X-Content-Type-Options"] = "nosniff"
        await response(scope, receive, send)

    async def _respond(self, scope: Scope) -> Response:
        path: str = scope["path"]
        if scope["method"] not in ("GET", "HEAD") or path.startswith("/api/"):
            raise HTTPException(404)
        hashed = path.startswith("/assets/")
        if not hashed and (path == "/" or "text/html" in Headers(scope=scope).get("accept", "")):
            return self._page_response()
        response = await self._files.get_response(self._files.get_path(scope), scope)
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable" if hashed else "no-cache"
        return response

    def _page_response(self) -> Response:
        nonce = secrets.token_urlsafe(16)
        headers = {
            "Content-Security-Policy": _POLICY.format(nonce=nonce),
            "Cache-Control": "no-store",
            "Referrer-Policy": "no-referrer",
        }
        try:
            # Read each time, so that a new build needs no restart.
            page = self._page.read_text(encoding="utf-8")
        except FileNotFoundError:
            return HTMLResponse(_NOT_BUILT, 503, headers)
        return HTMLResponse(page.replace(_NONCE_PLACEHOLDER, nonce), headers=headers)
