"""Signing in and out: the only admin routes that need no approved user."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import Field, StringConstraints

from api.admin.dependencies import BearerDep, CallerDep, SessionDep
from core.auth import bootstrap, codes, sessions
from core.auth.sessions import Me, Tokens
from core.resources.context import Actor, Context
from core.resources.fields import Email, Input, Name, View
from core.security.client_address import rate_limit_identity
from core.service.requests import StoresDep, address_of, is_direct_loopback
from core.settings import Settings

PATH = "/api/v1/auth"
_COOKIE = "pushbooster_refresh"


class CodeRequest(Input):
    email: Email


class CodeSent(View):
    expires_in: int = Field(description="Seconds that the code lasts.")
    code: str | None = Field(
        description="Null unless `PUSHBOOSTER_EXPOSE_OTP` is on and the caller is local."
    )


class CodeProof(CodeRequest):
    code: Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[0-9]{6}$")]


class LinkProof(Input):
    token: Name


class RefreshProof(Input):
    refresh_token: Name | None = Field(None, description="A browser leaves it out: it has the cookie.")


async def _forbid_caching(response: Response) -> None:
    response.headers["Cache-Control"] = "no-store"


async def _anonymous_context(request: Request, stores: StoresDep, session: SessionDep) -> Context:
    return Context(session, stores.settings, Actor(address=str(address_of(request))))


AnonymousDep = Annotated[Context, Depends(_anonymous_context, scope="function")]

router = APIRouter(prefix=PATH, tags=["auth"], dependencies=[Depends(_forbid_caching)])


@router.post("/otp/request")
async def request_code(body: CodeRequest, request: Request, stores: StoresDep) -> CodeSent:
    """Mails a code. The answer is the same whether or not the address has an account."""
    code = await codes.send_code(stores, body.email, rate_limit_identity(address_of(request)))
    exposed = stores.settings.expose_otp and is_direct_loopback(request)
    return CodeSent(expires_in=codes.CODE_SECONDS, code=code if exposed else None)


@router.post("/otp/verify")
async def verify_code(
    body: CodeProof, request: Request, response: Response, stores: StoresDep, context: AnonymousDep
) -> Tokens:
    """Signs in. A new address gets an account that waits for an admin's approval."""
    client = rate_limit_identity(address_of(request))
    tokens = await codes.sign_in_by_code(stores, context, body.email, body.code, client)
    _set_cookie(response, stores.settings, tokens.refresh_token)
    return tokens


@router.post("/link")
async def redeem_link(
    body: LinkProof, response: Response, stores: StoresDep, context: AnonymousDep
) -> Tokens:
    """Signs in with the token of a one-time link."""
    tokens = await bootstrap.sign_in_by_link(stores, context, body.token)
    _set_cookie(response, stores.settings, tokens.refresh_token)
    return tokens


@router.post("/refresh")
async def refresh_session(
    request: Request, response: Response, stores: StoresDep, body: RefreshProof | None = None
) -> Tokens:
    """Trades the refresh token, from the body or the cookie, for new tokens."""
    given = body.refresh_token if body else None
    tokens = await sessions.refresh(stores, given or _cookie(request), str(address_of(request)))
    _set_cookie(response, stores.settings, tokens.refresh_token)
    # Showing the cookie's value to the page's scripts would undo HttpOnly.
    return tokens if given else tokens.model_copy(update={"refresh_token": None})


@router.post("/logout", status_code=204)
async def log_out(
    request: Request,
    response: Response,
    bearer: BearerDep,
    context: AnonymousDep,
    body: RefreshProof | None = None,
) -> None:
    """Revokes the session of the access token, the refresh token or the cookie. One of them is enough."""
    given = body.refresh_token if body else None
    await sessions.sign_out(context, bearer.credentials if bearer else "", given or _cookie(request))
    _set_cookie(response, context.settings, None)


@router.get("/me")
async def get_me(caller: CallerDep) -> Me:
    return caller.user


def _cookie(request: Request) -> str:
    # SameSite still lets pages on other ports and sibling subdomains send it.
    if request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
        return ""
    return request.cookies.get(_COOKIE, "")


def _set_cookie(response: Response, settings: Settings, refresh_token: str | None) -> None:
    response.set_cookie(
        _COOKIE,
        refresh_token or "",
        max_age=int(sessions.SESSION_LIFETIME.total_seconds()) if refresh_token else 0,
        path=PATH,
        secure=settings.admin_url.startswith("https:"),
        httponly=True,
        samesite="strict",
    )
