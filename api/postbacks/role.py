"""The postback API: what affiliate networks call."""

from urllib.parse import urlencode
from uuid import UUID

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from api.public.dependencies import counting_refusals
from core.errors import TooLarge
from core.postbacks.intake import MAX_BODY_BYTES, MAX_QUERY_CHARACTERS, PATH, Intake
from core.service.metrics import POSTBACK_REFUSALS
from core.service.requests import address_of
from core.service.role import Role
from core.stores import Stores
from models.conversions import RawRequest

router = APIRouter(prefix=PATH, tags=["postbacks"], dependencies=[counting_refusals(POSTBACK_REFUSALS)])


class Receipt(BaseModel):
    id: UUID


@router.get("/{config_id}", response_model=Receipt, operation_id="get_postback")
@router.post("/{config_id}", response_model=Receipt, operation_id="post_postback")
async def take_postback(config_id: UUID, request: Request) -> Response:
    """Answers once the request is stored. The Inbox shows what was made of it."""
    query: bytes = request.scope["query_string"]
    if len(query) > MAX_QUERY_CHARACTERS:
        raise TooLarge(f"The query is longer than {MAX_QUERY_CHARACTERS} characters.")
    body = await request.body()
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()[:100]
    text = body.decode("utf-8-sig", errors="replace")
    if kind == "multipart/form-data":
        async with request.form(max_files=0) as form:
            text = urlencode(form.multi_items())
    raw = RawRequest(request.method, query.decode(errors="replace"), kind, text, str(address_of(request)))
    intake: Intake = request.app.state.postback_intake
    id = await intake.accept(config_id, raw, body, request.headers.get("x-signature", ""))
    return JSONResponse({"id": id}, headers={"Cache-Control": "no-store"})


def create_role(stores: Stores) -> Role:
    intake = Intake(stores)

    def install(app: FastAPI) -> None:
        app.state.postback_intake = intake
        app.include_router(router)

    return Role(
        needs=("kafka",), install=install, run=intake.keep_remembering, body_limits={PATH: MAX_BODY_BYTES}
    )
