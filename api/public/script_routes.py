from fastapi import APIRouter, Request, Response

from core.service.requests import StoresDep
from core.sources.scripts import VERSION, load_script

router = APIRouter(prefix="/sdk", tags=["scripts"])

_HEADERS = {
    # With the platform down, a cached script still lets pages load at full speed.
    "Cache-Control": "public, max-age=3600, stale-while-revalidate=86400, stale-if-error=604800",
    "Vary": "Accept-Encoding",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "cross-origin",
}


@router.get(f"/{VERSION}/{{name}}", response_class=Response)
@router.get("/{name}", response_class=Response, include_in_schema=False)
async def get_script(name: str, request: Request, stores: StoresDep) -> Response:
    """`push-booster.js` or `worker.js`. Without a version in the path, the newest."""
    script = load_script(stores.settings, name)
    headers = {**_HEADERS, "ETag": script.etag}
    if script.etag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(script.gzipped, 200, {**headers, "Content-Encoding": "gzip"}, "text/javascript")
    return Response(script.plain, 200, headers, "text/javascript")
