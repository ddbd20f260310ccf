"""Reading catalogues from servers that page, throttle, hang and send rubbish."""

import time
from base64 import b64encode
from urllib.parse import parse_qs
from uuid import uuid4

import pytest
from aiohttp import web

from core.providers.client import ProviderClient
from core.providers.configs import ProviderSettings
from core.providers.fetching import fetch_creatives
from tests.supply.partners import answering, hanging, item

SEVEN = [item(number) for number in range(1, 8)]
IDS = list("1234567")
RSS = """<?xml version="1.0" encoding="ISO-8859-1"?>
<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"><channel><title>News</title>
<item><guid isPermaLink="false">a</guid><title>Caf\xe9 &amp; more {today}</title>
<link>https://n.example/a?x=1&amp;y=2</link>
<description>&lt;p&gt;One&lt;/p&gt;&lt;script&gt;no()&lt;/script&gt;&lt;p&gt;two&lt;/p&gt;</description>
<enclosure url="https://n.example/a.mp3" type="audio/mpeg"/>
<enclosure url="https://n.example/a.jpg" type="image/jpeg"/></item>
<item><title>Second</title><link>https://n.example/b</link>
<media:content url="https://n.example/b.jpg" medium="image"/>
<media:thumbnail url="https://n.example/b-small.jpg"/></item>
<item><guid isPermaLink="false">c</guid><title>Third</title><link>https://n.example/c</link></item>
</channel></rss>""".encode("latin-1")
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>tag:1</id><title>1 &lt; 2</title>
<link href="https://n.example/1"/><summary>Plain</summary><updated>2025-03-01T10:00:00Z</updated></entry></feed>"""


@pytest.fixture
def fetch(stores, partner):
    async def run(handler, endpoint=None, secret="", patient=False, account=None, **fields):
        partner.routes["/items"] = handler
        endpoint = {"url": f"{partner.url}/items", "requests_per_minute": 60_000, **(endpoint or {})}
        settings = ProviderSettings(endpoint_config=endpoint, **fields)
        client = ProviderClient(
            stores, settings.endpoint_config, secret, account or uuid4().hex, patient=patient
        )
        return await fetch_creatives(client, settings, "77")

    return run


def paged(paging):
    return {"request_mapping": {"paging": paging}, "response_mapping": {"items": "data"}}


async def in_threes(request):
    """Gives three items whatever size is asked for, and offers every kind of paging."""
    given = await request.json() if request.method == "POST" else request.query
    start = int(given.get("offset") or given.get("after") or (int(given.get("page", 1)) - 1) * 3)
    more = start + 3 < len(SEVEN)
    link = f"?after={start + 3}" if more else None
    headers = {"Link": f'<?after=0>; rel="first", <{link}>; rel="next"'} if more else {}
    return web.json_response(
        {"data": SEVEN[start : start + 3], "cursor": start + 3 if more else None, "link": link, "total": 7},
        headers=headers,
    )


@pytest.mark.parametrize(
    ("paging", "requests"),
    [
        ({"kind": "page", "size_parameter": "per_page"}, 4),
        ({"kind": "page", "total": "total"}, 3),
        ({"kind": "offset", "size_parameter": "limit"}, 4),
        ({"kind": "cursor", "parameter": "after", "next": "cursor"}, 3),
        ({"kind": "next_url", "next": "link"}, 3),
        ({"kind": "link_header"}, 3),
    ],
)
async def test_every_kind_of_paging_reads_the_whole_catalogue(fetch, partner, paging, requests):
    auth = {"auth": {"kind": "query", "name": "key"}}
    catalogue = await fetch(in_threes, auth, "s3cret/+value", **paged(paging))
    assert (list(catalogue.items), catalogue.error) == (IDS, "")
    assert [it.query["key"] for it in partner.heard] == ["s3cret/+value"] * requests


async def test_a_post_carries_its_paging_in_the_body_and_a_limit_ends_it(fetch, partner):
    request = {"method": "POST", "body": {"geo": "DE"}, "paging": {"kind": "page"}, "limit": 4}
    catalogue = await fetch(in_threes, request_mapping=request, response_mapping={"items": "data"})
    assert (list(catalogue.items), catalogue.error) == (IDS[:4], "")
    assert [it.body for it in partner.heard] == ['{"geo": "DE", "page": 1}', '{"geo": "DE", "page": 2}']


async def test_paging_that_goes_wrong_makes_the_answer_partial(fetch, partner, off_limits):
    ignored = await fetch(in_threes, **paged({"kind": "page", "parameter": "p"}))
    assert (len(ignored), ignored.error) == (3, "Page 2: It repeats an earlier page. Check the paging.")
    short = await fetch(in_threes, **paged({"total": "total"}))
    assert short.error == "The provider says that it has 7 items, but gave 3."
    away = await fetch({"data": SEVEN, "next": off_limits.url}, **paged({"kind": "next_url", "next": "next"}))
    assert "another host" in away.error
    huge = await fetch([item(number) for number in range(10_000)])
    assert (len(huge), "at most 1000 items" in huge.error) == (1000, True)
    assert off_limits.heard == []


async def test_throttling_is_waited_out_and_a_long_wait_binds_every_campaign(fetch, partner):
    partner.script = [answering(status=429, Retry_After="1"), 503]
    began = time.monotonic()
    assert len(await fetch(SEVEN, patient=True)) == 7
    assert time.monotonic() - began >= 1
    assert len(partner.heard) == 3
    account, partner.script = uuid4().hex, [answering(status=429, Retry_After="3600")]
    for _ in range(2):
        assert (
            "rate limit allows no request for another 3"
            in (await fetch(SEVEN, patient=True, account=account)).error
        )
    assert len(partner.heard) == 4


async def test_requests_keep_to_the_configured_rate(fetch):
    began = time.monotonic()
    await fetch(in_threes, {"requests_per_minute": 300}, **paged({"kind": "link_header"}))
    assert time.monotonic() - began >= 0.39


@pytest.mark.parametrize(
    ("handler", "kind", "cause"),
    [
        (hanging, "json", "did not answer in time"),
        (answering("<html>Down</html>"), "json", "HTML or XML, not JSON"),
        (answering('[{"id": 1, "ti'), "json", "cut short"),
        (answering(b"\xff\x00\xfe"), "json", "not JSON"),
        (answering("[" * 100_000), "json", "nested"),
        (answering("[" * 50 + "]" * 50), "json", "nested"),
        (answering(" " * 10_000_001), "json", "more than 10,000,000 bytes"),
        ({"error": "busy"}, "json", "no list at its top"),
        (answering(status=500), "json", "HTTP 500"),
        (answering("<html><body>Sign in</body></html>"), "rss", "neither RSS nor Atom"),
        (answering(""), "rss", "neither RSS nor Atom"),
        (
            answering(
                '<?xml version="1.0" encoding="UTF-16"?>'
                '<!DOCTYPE r [<!ENTITY a "aa">]><rss version="2.0">&a;</rss>'.encode("utf-16")
            ),
            "rss",
            "entities",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_rubbish_gives_no_item_and_names_its_cause(fetch, handler, kind, cause):
    catalogue = await fetch(
        handler, {"timeout_seconds": 0.2 if handler is hanging else 20}, provider_type=kind
    )
    assert (len(catalogue), cause in catalogue.error) == (0, True), catalogue.error


async def test_rss_and_atom_give_plain_text_and_their_images(fetch):
    items = (await fetch(answering(RSS), provider_type="rss")).items
    assert list(items) == ["a", "https://n.example/b", "c"]
    assert items["a"].values == {
        "name": "Café & more {{today}}",
        "title": "Café & more {{today}}",
        "body": "One two",
        "target_url": "https://n.example/a?x=1&y=2",
        "icon_url": "https://n.example/a.jpg",
        "image_url": "https://n.example/a.jpg",
    }
    second = items["https://n.example/b"].values
    assert (second["icon_url"], second["image_url"]) == (
        "https://n.example/b-small.jpg",
        "https://n.example/b.jpg",
    )
    [entry] = (await fetch(answering(ATOM), provider_type="rss")).items.values()
    assert (entry.external_id, entry.values["title"], str(entry.updated_at.date())) == (
        "tag:1",
        "1 < 2",
        "2025-03-01",
    )
    cut = await fetch(answering(RSS[: RSS.index(b"<title>Third")]), provider_type="rss")
    assert (cut.error, "c" in cut.items) == ("The feed is cut short.", False)


async def test_taboola_items_come_with_a_token_and_keep_their_state(fetch, partner):
    def entry(id, state, is_active):
        return item(id, approval_state=state, is_active=is_active, thumbnail_url="https://cdn.example/t.jpg")

    partner.routes["/token"] = {"access_token": "token-one", "token_type": "bearer"}
    partner.routes["/77/items"] = {
        "results": [entry("1", "APPROVED", True), entry("2", "APPROVED", False), entry("3", "PENDING", True)]
    }
    auth = {"kind": "oauth2", "token_url": f"{partner.url}/token", "client_id": "me"}
    endpoint = {"url": partner.url + "/{feed}/items", "auth": auth}
    items = (await fetch(None, endpoint, "top&secret", provider_type="taboola")).items.values()
    assert [(it.status, it.is_active) for it in items] == [
        ("APPROVED", True),
        ("INACTIVE", False),
        ("PENDING", False),
    ]
    asked, listed = partner.heard
    form = {"grant_type": ["client_credentials"], "client_id": ["me"], "client_secret": ["top&secret"]}
    assert (parse_qs(asked.body), listed.headers["Authorization"]) == (form, "Bearer token-one")


async def test_a_token_that_expires_between_pages_is_renewed(fetch, partner):
    tokens = iter(("token-one", "token-two"))

    async def issue(_):
        return web.json_response({"access_token": next(tokens)})

    async def expiring(request):
        is_stale = "after" in request.query and request.headers["Authorization"] == "Bearer token-one"
        return web.Response(status=401) if is_stale else await in_threes(request)

    partner.routes["/token"] = issue
    auth = {
        "kind": "oauth2",
        "token_url": f"{partner.url}/token",
        "client_id": "me",
        "client_auth": "client_secret_basic",
    }
    catalogue = await fetch(expiring, {"auth": auth}, "secret1", **paged({"kind": "link_header"}))
    assert (list(catalogue.items), catalogue.error) == (IDS, "")
    assert [it.headers["Authorization"] for it in partner.calls("/token")] == [
        "Basic " + b64encode(b"me:secret1").decode()
    ] * 2


async def test_no_request_passes_the_guard_and_no_credential_follows_a_redirect(fetch, partner, off_limits):
    oauth = {"auth": {"kind": "oauth2", "token_url": f"{off_limits.url}/token", "client_id": "me"}}
    assert (
        "token URL could not be asked. It leads to a private" in (await fetch(SEVEN, oauth, "secret1")).error
    )
    assert "private address" in (await fetch(SEVEN, {"url": f"{off_limits.url}/items"})).error
    assert "private address" in (await fetch(answering(status=302, Location=off_limits.url))).error
    moved = answering(status=302, Location=f"{partner.url}/elsewhere")
    assert (
        "follows no redirect"
        in (await fetch(moved, {"auth": {"kind": "header", "name": "X-Key"}}, "secret1")).error
    )
    assert (off_limits.heard, partner.calls("/elsewhere")) == ([], [])
