"""Reading a provider's whole catalogue, page by page."""

import asyncio
import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin

from core.partners.documents import Unreadable, masked, pick, text_of
from core.partners.endpoints import origin_of, with_parameters
from core.providers.client import ProviderClient, ProviderFailed
from core.providers.configs import ProviderSettings
from core.providers.formats import PROVIDERS, Listed
from core.providers.items import Item, read_item
from core.providers.mappings import MAX_ITEMS, ProviderPaging
from core.security.guarded_client import Reply

FETCH_SECONDS = 600

_MAX_PAGES = 200
_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_IS_NEXT = re.compile(r"""rel\s*=\s*"?next\b""", re.IGNORECASE)


@dataclass
class Catalogue:
    """With an `error` it may lack items that the provider has."""

    items: dict[str, Item] = field(default_factory=dict)
    unidentified: list[Item] = field(default_factory=list)
    pages: int = 0
    error: str = ""
    # The beginning of the first answer, for writing a mapping by.
    first_answer: bytes = b""

    def __len__(self) -> int:
        return len(self.items) + len(self.unidentified)


async def fetch_creatives(
    client: ProviderClient, settings: ProviderSettings, feed: str, max_pages: int | None = None
) -> Catalogue:
    catalogue = Catalogue()
    try:
        async with asyncio.timeout(FETCH_SECONDS) as deadline:
            await _Walk(client, settings, catalogue).run(feed, max_pages)
    except (ProviderFailed, Unreadable) as failure:
        catalogue.error = (f"Page {catalogue.pages + 1}: " if catalogue.pages else "") + str(failure)
    except TimeoutError:
        if not deadline.expired():
            raise
        catalogue.error = f"The provider's pages took more than {FETCH_SECONDS // 60} minutes."
    return catalogue


class _Walk:
    def __init__(self, client: ProviderClient, settings: ProviderSettings, catalogue: Catalogue) -> None:
        self._client, self._settings, self._catalogue = client, settings, catalogue
        self._request, self._paging = settings.request_mapping, settings.request_mapping.paging
        self._provider = PROVIDERS[settings.provider_type]
        self._mapping = self._provider.mapping(settings.response_mapping)
        self._sizes: list[int] = []
        self._total = 0

    async def run(self, feed: str, max_pages: int | None) -> None:
        catalogue, paging = self._catalogue, self._paging
        if "{feed}" in self._client.endpoint.url and not feed:
            raise ProviderFailed("The provider's URL has {feed}, and nothing was given to fill it.")
        place: _Place | None = _first_place(
            self._client.endpoint.address(self._client.secrets[0], {"feed": feed}), paging
        )
        while place:
            if catalogue.pages >= _MAX_PAGES:
                raise ProviderFailed(f"A sync reads at most {_MAX_PAGES} pages. Ask for larger ones.")
            if not (reply := await self._ask(place)):
                break
            catalogue.first_answer = catalogue.first_answer or reply.body
            known, listed = len(catalogue), await asyncio.to_thread(self._take, reply)
            if listed.flaw:
                raise ProviderFailed(listed.flaw)
            if listed.items and len(catalogue) == known:
                if self._looks_finished():
                    break
                raise ProviderFailed("It repeats an earlier page. Check the paging.")
            catalogue.pages += 1
            self._sizes.append(len(listed.items))
            if len(catalogue) == self._request.limit or catalogue.pages == max_pages:
                return
            place = None if 0 < self._total <= len(catalogue) else _next_place(place, paging, listed, reply)
        if len(catalogue) < self._total:
            catalogue.error = f"The provider says that it has {self._total} items, but gave {len(catalogue)}."

    async def _ask(self, place: "_Place") -> Reply | None:
        request = self._request
        try:
            if request.method == "POST":
                return await self._client.ask(
                    "POST", place.url, request.headers, request.body | place.parameters
                )
            return await self._client.ask(
                "GET", with_parameters(place.url, place.parameters), request.headers
            )
        except ProviderFailed as failure:
            if failure.status in (400, 404) and self._looks_finished():
                return None
            raise

    def _looks_finished(self) -> bool:
        """Past a short page, some APIs refuse the next one or repeat the last."""
        paging, sizes = self._paging, self._sizes
        if paging.kind not in ("page", "offset") or not sizes:
            return False
        return sizes[-1] < (paging.size if len(sizes) == 1 and paging.size_parameter else sizes[0])

    def _take(self, reply: Reply) -> Listed:
        catalogue = self._catalogue
        # A 204 has no body to be read.
        if reply.status == 204:
            return Listed([])
        listed = self._provider.read(reply.body, reply.headers.get("Content-Type", ""), self._mapping)
        total = text_of(pick(listed.document, self._paging.total))[:12]
        self._total = int(total) if total.isdecimal() else self._total
        # The last item of a feed that is cut short may be cut itself.
        for raw in masked(listed.items[: -1 if listed.flaw else None][: MAX_ITEMS + 1], self._client.secrets):
            item = read_item(raw, self._mapping, self._settings.require_body)
            if len(catalogue) == self._request.limit:
                break
            if len(catalogue) == MAX_ITEMS and item.external_id not in catalogue.items:
                raise ProviderFailed(
                    f"A sync takes at most {MAX_ITEMS} items. Narrow the request, or set a limit."
                )
            if item.external_id:
                catalogue.items.setdefault(item.external_id, item)
            else:
                catalogue.unidentified.append(item)
        return listed


@dataclass(frozen=True)
class _Place:
    url: str
    parameters: dict[str, Any]


def _first_place(url: str, paging: ProviderPaging) -> _Place:
    parameters = {paging.size_parameter: paging.size} if paging.size_parameter else {}
    if paging.kind in ("page", "offset"):
        parameters[paging.parameter or paging.kind] = paging.first_page if paging.kind == "page" else 0
    return _Place(url, parameters)


def _next_place(place: _Place, paging: ProviderPaging, listed: Listed, reply: Reply) -> _Place | None:
    name, found = paging.parameter or paging.kind, pick(listed.document, paging.next)
    following = text_of(found) if found else ""
    match paging.kind:
        case "page" | "offset" if listed.items:
            step = 1 if paging.kind == "page" else len(listed.items)
            return _Place(place.url, place.parameters | {name: place.parameters[name] + step})
        case "cursor" if following and (listed.items or following != place.parameters.get(name)):
            return _Place(place.url, place.parameters | {name: following})
        case "next_url" if following:
            return _linked(place, following)
        case "link_header":
            links = ",".join(value for key, value in reply.headers.items() if key.lower() == "link")
            urls = [url for url, rest in _LINK.findall(links) if _IS_NEXT.search(rest)]
            return _linked(place, urls[0]) if urls else None
    return None


def _linked(place: _Place, link: str) -> _Place:
    try:
        url = urljoin(place.url, link)
    except ValueError:
        url = ""
    if origin_of(url) != origin_of(place.url):
        raise ProviderFailed("It is on another host, where the credential must not go.")
    return _Place(url, {})
