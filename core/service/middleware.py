"""What every request passes: an id for the logs, a size limit, timing, and a last error handler."""

import secrets
import time
from collections.abc import Mapping

import structlog
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.service.metrics import HTTP_SECONDS
from core.service.problems import error_response
from core.stores.outages import is_outage

log = structlog.get_logger(__name__)

_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}


class RequestMiddleware:
    """`body_limits` maps a path prefix to its largest body; the longest matching prefix counts."""

    def __init__(self, app: ASGIApp, body_limits: Mapping[str, int]) -> None:
        self._app = app
        self._body_limits = sorted(body_limits.items(), key=lambda item: -len(item[0]))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started = time.perf_counter()
        request_id = secrets.token_hex(8)
        structlog.contextvars.bind_contextvars(request_id=request_id)
        limit = next((size for prefix, size in self._body_limits if scope["path"].startswith(prefix)), 0)
        received = 0
        status = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                # FastAPI turns any other exception raised while it reads a body into a plain 400.
                raise HTTPException(413, f"The request body is larger than {limit} bytes.")
            return message

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id.encode())]
            await send(message)

        try:
            await self._app(scope, receive_within_limit, send_with_id)
        except Exception as error:
            if status:
                raise
            await _answer_failure(error, request_id)(scope, receive, send_with_id)
        finally:
            route = getattr(scope.get("route"), "path", "unmatched")
            method = scope["method"] if scope["method"] in _METHODS else "other"
            HTTP_SECONDS.labels(method, route, status).observe(time.perf_counter() - started)


def _answer_failure(error: Exception, request_id: str) -> ASGIApp:
    if is_outage(error):
        log.warning("store_unavailable", error=repr(error))
        message = "A store is not answering. Try again shortly."
        return error_response(503, "unavailable", message, headers={"Retry-After": "5"})
    log.error("request_failed", exc_info=error)
    return error_response(500, "internal_error", f"Unexpected error. The log has it as {request_id}.")
