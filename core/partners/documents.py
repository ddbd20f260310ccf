"""Reading what a partner answers, which may be anything."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Annotated, Any
from urllib.parse import quote, quote_plus
from xml.etree.ElementTree import Element, ParseError

import jmespath
from defusedxml.ElementTree import fromstring
from jmespath.parser import ParsedResult
from pydantic import AfterValidator

from core.resources.fields import Line

MASK = "[secret]"

_MAX_DEPTH = 32
_TOO_DEEP = f"The answer is nested more than {_MAX_DEPTH} levels deep."
# Each can double the size of what a path gives.
_MAX_MULTIPLE_SELECTIONS = 2
# PostgreSQL stores neither.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_CONTROLS = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


class Unreadable(Exception):
    """Its text never quotes the answer, which could repeat a credential."""


def read_json(body: bytes) -> Any:
    try:
        return json.loads(body)
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None
    except ValueError:
        what = "HTML or XML, not JSON" if is_markup(body) else "not JSON, or it is cut short"
        raise Unreadable(f"The answer is {what}.") from None


def read_xml(body: bytes) -> dict[str, Any]:
    """Attributes and child elements both become keys, and an element that repeats becomes a list."""
    try:
        root = fromstring(body.lstrip())
    # Entity declarations are refused with a ValueError, and an unknown encoding with a LookupError.
    except (ParseError, ValueError, LookupError):
        raise Unreadable("The answer is not well-formed XML, or it declares entities.") from None
    return {_local_name(root): _plain(root, 1)}


def is_markup(body: bytes) -> bool:
    return body.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<")


def _local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _plain(element: Element, depth: int) -> Any:
    if depth > _MAX_DEPTH:
        raise Unreadable(_TOO_DEEP)
    children: dict[str, list[Any]] = {}
    for child in element:
        children.setdefault(_local_name(child), []).append(_plain(child, depth + 1))
    found = element.attrib | {name: all_[0] if len(all_) == 1 else all_ for name, all_ in children.items()}
    return found or (element.text or "").strip()


def masked(value: Any, secrets: Iterable[str]) -> Any:
    """Fit to be stored and shown: without the secrets, and without what JSON or PostgreSQL cannot hold."""
    # Of `Bearer abc`, an answer may repeat the last word alone.
    parts = {part for secret in secrets if secret for part in (secret, secret.split()[-1]) if len(part) > 5}
    spellings = {
        spelt for part in parts for spelt in (part, quote(part, safe=""), quote(part), quote_plus(part))
    }
    longest_first = sorted(spellings, key=len, reverse=True)

    def clean(part: Any, depth: int) -> Any:
        if depth > _MAX_DEPTH:
            raise Unreadable(_TOO_DEEP)
        if isinstance(part, dict):
            return {clean(key, depth): clean(inner, depth + 1) for key, inner in part.items()}
        if isinstance(part, list | tuple):
            return [clean(inner, depth + 1) for inner in part]
        if isinstance(part, str):
            part = _UNSTORABLE.sub("", part)
            for spelling in longest_first:
                part = part.replace(spelling, MASK)
        elif str(part) in spellings:
            return MASK
        return None if isinstance(part, float) and not math.isfinite(part) else part

    return clean(value, 1)


def _nodes(tree: Any) -> Iterator[str]:
    if isinstance(tree, dict):
        yield tree["type"]
        for child in tree["children"]:
            yield from _nodes(child)


@lru_cache(maxsize=1000)
def _compiled(path: str) -> ParsedResult:
    return jmespath.compile(path)


def _check_path(path: str) -> str:
    try:
        kinds = list(_nodes(_compiled(path).parsed)) if path else []
    except (ValueError, RecursionError):
        raise ValueError('Write a path such as data.items, images[0].url or "image-url".') from None
    if sum(kind.startswith("multi_select") for kind in kinds) > _MAX_MULTIPLE_SELECTIONS:
        raise ValueError(f"A path may build at most {_MAX_MULTIPLE_SELECTIONS} lists or objects.")
    return path


Path = Annotated[Line, AfterValidator(_check_path)]


def pick(document: Any, path: str) -> Any:
    """None for an empty path, or one that does not fit the document."""
    try:
        return _compiled(path).search(document) if path else None
    except (ValueError, TypeError, ArithmeticError, RecursionError):
        return None


def text_of(value: Any) -> str:
    """On one line. Only text, a number or a flag has any."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return " ".join(_CONTROLS.sub(" ", str(value)).split()) if isinstance(value, str | int | float) else ""


def link_of(value: Any) -> str:
    text = text_of(value).replace(" ", "%20")
    return f"https:{text}" if text.startswith("//") else text


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
