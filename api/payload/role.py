"""The payload API: what a service worker calls when a push wakes it."""

from fastapi import APIRouter, FastAPI, Request, Response

from api.admin.dependencies import requires
from api.browser_calls import allow_any_site, json_body, read_json
from core.auth.permissions import Permission
from core.delivery import triggers
from core.delivery.ads import Caller
from core.delivery.payloads import Notification, Payload, PayloadResolver, TriggerRequest
from core.delivery.triggers import TriggerCreate, TriggerView
from core.dsp.auction import LiveAuction
from core.security.guarded_client import GuardedClient
from core.service.requests import StoresDep, address_of
from core.service.role import Role
from core.sources import trial_pushes
from core.stores import Stores

_BODY_BYTES = 8 * 1024

router = APIRouter(prefix="/v1/push", tags=["payloads"])


@router.post(
    "/payload",
    response_model=Payload,
    responses={204: {"description": "There is nothing to show."}},
    openapi_extra=json_body(TriggerRequest),
)
async def resolve_payload(request: Request) -> Response:
    resolver: PayloadResolver = request.app.state.payload_resolver
    trigger_id = (await read_json(request, TriggerRequest)).trigger_id
    payload: Notification | None
    if trigger_id.startswith(trial_pushes.TRIGGER_PREFIX):
        payload = await trial_pushes.trial_notification(request.app.state.stores, trigger_id)
    else:
        caller = Caller(address_of(request), request.headers.get("user-agent", ""))
        payload = await resolver.resolve(trigger_id, caller)
    if payload is None:
        return Response(status_code=204)
    return Response(payload.model_dump_json(), media_type="application/json")


@router.post("/triggers", status_code=201, dependencies=[requires(Permission.TRIGGERS_CREATE)])
async def create_trigger(body: TriggerCreate, stores: StoresDep) -> TriggerView:
    """Makes a trigger that resolves like a launch's. It sends nothing."""
    return await triggers.create_trigger(stores, body)


def create_role(stores: Stores) -> Role:
    client = GuardedClient(stores.settings, keep_alive=True)
    stores.close_with(client)

    def install(app: FastAPI) -> None:
        app.state.payload_resolver = PayloadResolver(stores, LiveAuction(stores, client))
        allow_any_site(app)
        app.include_router(router)

    return Role(needs=(), install=install, body_limits={router.prefix: _BODY_BYTES})
