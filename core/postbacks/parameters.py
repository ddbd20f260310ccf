"""A request's parameters, from its query and its form or JSON body, and the request without its secrets."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import parse_qsl, quote, quote_plus, unquote_plus

from msgspec.structs import replace

from models.conversions import RawRequest

MASK = "***"
SECRET_NAMES = ("token", "signature", "secret", "secure", "password", "apikey", "api_key", "access_token")

_MAX_DEPTH = 10
_JSON_SECRET = re.compile(
    rf'("(?:{"|".join(SECRET_NAMES)})"\s*:\s*)(?:"(?:[^"\\]|\\.)*"|[\w.-]+)', re.IGNORECASE
)

Pairs = list[tuple[str, str]]


class UnreadableBody(ValueError):
    pass


def query_pairs(text: str) -> Pairs:
    return [(name.strip().lower(), value.strip()) for name, value in parse_qsl(text, keep_blank_values=True)]


def body_pairs(request: RawRequest) -> Pairs:
    """A nested JSON member is named by its path, such as `order.sum`."""
    if not is_json(request):
        return query_pairs(request.body)
    try:
        # Numbers stay text, so that no amount passes through a float.
        document = json.loads(request.body, parse_float=str, parse_int=str, object_pairs_hook=tuple)
    except (ValueError, RecursionError) as error:
        raise UnreadableBody("The body is not valid JSON.") from error
    if not isinstance(document, tuple):
        raise UnreadableBody("The JSON body must be one object. Send each conversion by itself.")
    return list(_flatten(document, ()))


def readable_pairs(request: RawRequest) -> Pairs:
    try:
        return query_pairs(request.query) + body_pairs(request)
    except UnreadableBody:
        return query_pairs(request.query)


def is_json(request: RawRequest) -> bool:
    """Goes by the body, since many networks label JSON as a form or as plain text."""
    return request.body.lstrip().startswith(("{", "["))


def without_parameter(text: str, name: str) -> str:
    return "&".join(pair for pair in text.split("&") if _name_of(pair) != name)


def masked(request: RawRequest, secrets: Iterable[str]) -> RawRequest:
    """Hides the parameters that are named as secrets, and `secrets` wherever else they stand."""
    query = _mask_pairs(request.query)
    body = _JSON_SECRET.sub(rf'\1"{MASK}"', request.body) if is_json(request) else _mask_pairs(request.body)
    for secret in secrets:
        for spelling in {secret, quote(secret, safe=""), quote_plus(secret), json.dumps(secret)[1:-1]}:
            query, body = query.replace(spelling, MASK), body.replace(spelling, MASK)
    return replace(request, query=query, body=body)


def _mask_pairs(text: str) -> str:
    return "&".join(
        f"{pair.partition('=')[0]}={MASK}" if _name_of(pair) in SECRET_NAMES else pair
        for pair in text.split("&")
    )


def _name_of(pair: str) -> str:
    return unquote_plus(pair.partition("=")[0]).strip().lower()


def _flatten(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if len(path) > _MAX_DEPTH:
        raise UnreadableBody(f"The JSON body nests more than {_MAX_DEPTH} deep.")
    if isinstance(value, tuple | list):
        for name, inner in value if isinstance(value, tuple) else enumerate(value):
            yield from _flatten(inner, (*path, str(name)))
    elif value is not None:
        yield (
            _storable(".".join(path)).lower(),
            _storable(value if isinstance(value, str) else json.dumps(value)),
        )


def _storable(text: str) -> str:
    """JSON can spell half a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode().strip()
