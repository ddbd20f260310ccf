"""The part of ClickHouse's HTTP interface that clickhouse-connect and curl use."""

import base64
import hmac
import json
import uuid

from aiohttp import web

from pushbooster.stack.clickhouse_host.engine import Engine, EngineError, Statement
from pushbooster.stack.clickhouse_host.statements import is_read

MAX_BODY_BYTES = 256 * 2**20
MAX_URL_BYTES = 2**20

# Every other field of a request is a parameter or a setting.
_PROTOCOL_FIELDS = {
    *("query", "database", "default_format", "query_id", "quota_key", "buffer_size", "wait_end_of_query"),
    *("client_protocol_version", "session_id", "session_timeout", "session_check"),
}
_STATUS_OF_CODE = {48: 501, 60: 404, 62: 400, 81: 404, 115: 404, 159: 408, 516: 403}


def create_app(engine: Engine, user: str, password: str) -> web.Application:
    authorization = b"Basic " + base64.b64encode(f"{user}:{password}".encode())

    async def ping(_: web.Request) -> web.Response:
        return web.Response(text="Ok.\n")

    async def run(request: web.Request) -> web.Response:
        headers = {"X-ClickHouse-Query-Id": request.query.get("query_id") or str(uuid.uuid4())}
        try:
            offered = request.headers.get("Authorization", "").encode(errors="replace")
            if not hmac.compare_digest(offered, authorization):
                raise EngineError.of(516, "AUTHENTICATION_FAILED", "Wrong user name or password")
            statement = await _read_statement(request)
            answer = await engine.run(statement)
        except EngineError as error:
            headers["X-ClickHouse-Exception-Code"] = str(error.code)
            return web.Response(
                status=_STATUS_OF_CODE.get(error.code, 500), text=f"{error}\n", headers=headers
            )
        headers["X-ClickHouse-Summary"] = json.dumps({key: str(n) for key, n in answer.summary.items()})
        if is_read(statement.text):
            # By this header's presence clients tell an empty result from no result.
            headers["X-ClickHouse-Format"] = "TabSeparated"
        return web.Response(body=answer.body, headers=headers)

    app = web.Application(client_max_size=MAX_BODY_BYTES)
    app.add_routes([web.get("/ping", ping), web.get("/", run), web.post("/", run)])
    return app


async def _read_statement(request: web.Request) -> Statement:
    if request.headers.get("Content-Encoding") == "lz4":
        raise _not_served("LZ4 request bodies")
    fields = dict(request.query)
    body = b""
    if request.content_type == "multipart/form-data":
        for name, value in (await request.post()).items():
            if not isinstance(value, str):
                raise _not_served("External tables and binary form fields")
            fields[name] = value
    else:
        body = await request.read()
    text = fields["query"].encode() + b"\n" + body if "query" in fields else body
    if not text or text.isspace():
        raise EngineError.of(62, "SYNTAX_ERROR", "Empty query")
    named = {name: value for name, value in fields.items() if name not in _PROTOCOL_FIELDS}
    return Statement(
        text=text,
        database=fields.get("database", "default"),
        output_format=fields.get("default_format", "TabSeparated"),
        parameters={name.removeprefix("param_"): named[name] for name in named if name.startswith("param_")},
        settings={name: named[name] for name in named if not name.startswith("param_")},
    )


def _not_served(feature: str) -> EngineError:
    return EngineError.of(48, "NOT_IMPLEMENTED", f"{feature} need a ClickHouse server")
