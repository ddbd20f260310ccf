"""The built-in providers. Each turns one answer into items, and says where an item has its fields."""

import io
from dataclasses import dataclass
from html.parser import HTMLParser
from typing import Any, Protocol
from xml.sax import SAXException

import feedparser
from feedparser.encodings import convert_to_utf8

from core.partners.documents import Unreadable, pick, read_json
from core.providers.mappings import ProviderType, ResponseMapping


@dataclass(frozen=True)
class Listed:
    """`document` is what the paging's paths are looked up in. With a `flaw` there may be items missing."""

    items: list[Any]
    document: Any = None
    flaw: str = ""


class Provider(Protocol):
    def mapping(self, configured: ResponseMapping) -> ResponseMapping: ...

    def read(self, body: bytes, content_type: str, mapping: ResponseMapping) -> Listed:
        """Raises Unreadable."""


class MappedJson:
    def mapping(self, configured: ResponseMapping) -> ResponseMapping:
        return configured

    def read(self, body: bytes, content_type: str, mapping: ResponseMapping) -> Listed:
        document = read_json(body)
        items = pick(document, mapping.items or "@")
        if isinstance(items, dict) and mapping.items and all(isinstance(it, dict) for it in items.values()):
            # Some APIs key their items by id.
            items = list(items.values())
        if not isinstance(items, list):
            where = f"at `{mapping.items}`" if mapping.items else "at its top. Say where the items are"
            raise Unreadable(f"The answer has no list {where}.")
        return Listed(items, document)


class Taboola(MappedJson):
    """The items of a Backstage campaign."""

    def mapping(self, configured: ResponseMapping) -> ResponseMapping:
        return _preset(
            configured,
            items="results",
            body="description",
            icon_url="thumbnail_url",
            image_url="thumbnail_url",
            status="(is_active == `false` && 'INACTIVE') || approval_state",
            active_values=["approved"],
        )


class Syndication:
    """RSS and Atom."""

    def mapping(self, configured: ResponseMapping) -> ResponseMapping:
        return _preset(
            configured,
            external_id="id || link",
            body="summary",
            target_url="link",
            icon_url="thumbnail || image",
            image_url="image || thumbnail",
            updated_at="updated",
        )

    def read(self, body: bytes, content_type: str, mapping: ResponseMapping) -> Listed:
        body = convert_to_utf8({"content-type": content_type}, body, {})
        # The library expands simple entities, without a bound.
        if b"<!ENTITY" in body:
            raise Unreadable("The feed declares XML entities, which are refused.")
        headers = {"content-type": "application/xml; charset=utf-8"}
        try:
            # Given bytes, the library would try them as the name of a file.
            feed = feedparser.parse(
                io.BytesIO(body), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
            )
            items = [_entry(entry) for entry in feed.entries]
        # Its parser for broken markup fails in many ways.
        except Exception:
            raise Unreadable("The feed could not be read.") from None
        if not feed.get("version"):
            raise Unreadable("The answer is neither RSS nor Atom.")
        # A bare ampersand is common and loses nothing. A missing end tag does.
        ending = body[-2000:].lower()
        is_whole = any(tag in ending for tag in (b"</rss>", b"feed>", b"rdf>"))
        is_cut = isinstance(feed.get("bozo_exception"), SAXException) and not is_whole
        return Listed(items, flaw="The feed is cut short." if is_cut else "")


PROVIDERS: dict[ProviderType, Provider] = {"json": MappedJson(), "rss": Syndication(), "taboola": Taboola()}


def _preset(configured: ResponseMapping, **paths: Any) -> ResponseMapping:
    return ResponseMapping(
        url_replacements=configured.url_replacements, url_suffix=configured.url_suffix, **paths
    )


class _Markup(HTMLParser):
    """The words of some HTML, and its images."""

    def __init__(self, detail: Any) -> None:
        super().__init__()
        self.text, self._hidden = "", False
        self.images: list[str] = []
        if detail and detail.get("type") == "text/plain":
            self.text = detail["value"]
        elif detail:
            self.feed(detail["value"][:20_000])
            self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._hidden = tag in ("script", "style")
        self.text += " " if tag in ("p", "br", "div", "li") else ""
        given = dict(attrs)
        # A counting pixel is no picture.
        if tag == "img" and given.get("width") != "1" and (source := given.get("src")):
            self.images.append(source)

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        self.text += " " if tag in ("p", "div", "li") else ""

    def handle_data(self, data: str) -> None:
        self.text += "" if self._hidden else data


def _entry(entry: Any) -> dict[str, Any]:
    summary = _Markup(entry.get("summary_detail") or next(iter(entry.get("content", [])), None))
    attached = [*entry.get("media_content", []), *entry.get("enclosures", [])]
    images = [
        it.get("url") or it.get("href")
        for it in attached
        if (it.get("medium") or it.get("type") or "image").startswith("image")
    ]
    thumbnails = [it.get("url") for it in entry.get("media_thumbnail", [])]
    stated = dict(entry)
    return {
        "id": entry.get("id"),
        "link": entry.get("link"),
        "title": _Markup(entry.get("title_detail")).text,
        "summary": summary.text,
        "image": next(filter(None, [*images, *summary.images]), None),
        "thumbnail": next(filter(None, thumbnails), None),
        "updated": stated.get("updated") or stated.get("published"),
        "categories": [tag.get("term") for tag in entry.get("tags", [])],
    }
