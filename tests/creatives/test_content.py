"""Texts, compliance, images and overrides."""

import io
from datetime import UTC, datetime
from ipaddress import ip_address
from uuid import UUID, uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pydantic import TypeAdapter, ValidationError

from core.campaigns.creatives import CREATIVES, CreativeCreate
from core.creatives.compliance import Rules
from core.creatives.provided import take_provider_values
from core.creatives.rendering import render
from core.creatives.texts import Body, Title, fill_text, literal
from core.delivery.identity import Delivery
from core.events.bots import bot_reason
from core.stores import clickhouse
from core.suppressions.matching import Suppressed
from models.campaigns import Creative
from models.conversions import no_profile
from tests.scene import OFFER


def refusal(answer):
    assert answer.is_client_error, answer.text
    return answer.json()["error"]["message"]


def picture(kind="PNG", size=(64, 32), **options):
    encoded = io.BytesIO()
    Image.new("RGB", size, "teal").save(encoded, kind, **options)
    return encoded.getvalue()


@given(st.text(st.sampled_from("{}|cityattr. x")))
def test_any_text_can_be_written_so_that_it_stays_itself(text):
    assert fill_text(literal(text), {"city": "Rome"}) == text
    TypeAdapter(Body).validate_python(literal(text))


@pytest.mark.parametrize(
    ("title", "cause"),
    [
        ("In {cty|town}", "Did you mean {city}"),
        ("In {city}", "Give a fallback"),
        ("{city|}", "would be empty"),
    ],
)
def test_a_macro_that_would_show_badly_is_refused(title, cause):
    with pytest.raises(ValidationError, match=cause):
        TypeAdapter(Title).validate_python(title)


def test_the_weekday_is_the_subscribers_own_in_the_language_of_the_text():
    variants = [{"language": "pt", "title": "pt {weekday}"}, {"language": "pt-BR", "title": "br {weekday}"}]
    given = CreativeCreate(campaign_id=uuid4(), title="{weekday}", target_url=OFFER, variants=variants)
    creative = CREATIVES.view.model_construct(id=uuid4(), **dict(given))
    monday_night = datetime(2030, 1, 7, 23, tzinfo=UTC)

    def title(language, zone):
        profile = no_profile()
        profile.language, profile.timezone = language, zone
        return render(creative, Delivery(1, 1, "", "", "", 0, profile), monday_night).title

    assert title("ja", "Asia/Tokyo") == "Tuesday"
    assert title("pt-br", "America/Sao_Paulo") == "br segunda-feira"
    assert title("pt-AO", "Africa/Luanda") == "pt terça-feira"


def test_words_match_whole_in_any_spelling_and_domains_cover_what_is_under_or_inside_them():
    rules = Rules(["sex", "free money", "赌场", "🎰"], ["bad.example"])
    banned = ["FRÉE  mo\u200bney!", "\uff53\uff45\uff58", "Free-Money", "去赌场玩", "Spin🎰", "sex's"]
    assert all(map(rules.banned_word, banned))
    assert not any(map(rules.banned_word, ["Essex", "free of money", "freemoneys"]))
    urls = ["https://WWW.Bad.example./x", "https://t.example/?to=https%3A%2F%2Fbad.example%2F"]
    assert all(map(rules.banned_domain, urls))
    assert not any(
        map(rules.banned_domain, ["https://notbad.example", "https://bad.example.org/bad.example"])
    )


@pytest.mark.parametrize(
    ("agent", "reason"),
    [
        ("Mozilla/5.0 (compatible; Googlebot/2.1)", "known_bot"),
        ("facebookexternalhit/1.1", "known_bot"),
        ("W3C-checklink/4.81 LinkChecker", "known_bot"),
        (
            "Mozilla/5.0 (Linux; Android 9; CUBOT X19) AppleWebKit/537.36 Chrome/120.0 Mobile Safari/537.36",
            "",
        ),
        ("Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0", ""),
    ],
)
def test_bots_are_known_by_what_they_call_themselves(agent, reason):
    assert bot_reason("GET", {"user-agent": agent}, ip_address("192.0.2.1"), None) == reason


async def test_the_longest_suppression_list_means_the_same_in_sql_as_in_the_process(stores):
    ranges = {f"10.{number // 100}.{number % 100}.0/24" for number in range(10_000)} | {"2001:db8::/48"}
    suppressed = Suppressed(ip_ranges=ranges, subscribers={str(UUID(int=it + 1)) for it in range(9999)})
    expected = {"10.99.99.255": True, "10.99.100.0": False, "2001:db8::5": True, "2001:db8:1::": False}
    condition = suppressed.condition()
    people = "SELECT arrayJoin({ips:Array(String)}) AS ip, defaultValueOfTypeName('UUID') AS subscriber_id"
    sql, ips = f"SELECT ip, toBool({condition.sql}) FROM ({people})", {"ips": [*expected, ""]}
    assert dict(
        await clickhouse.select(stores, tuple[str, bool], sql, condition.parameters | ips)
    ) == expected | {"": False}
    assert {ip: suppressed.holds(ip_address(ip)) for ip in expected} == expected
    assert bot_reason("GET", {}, ip_address("10.0.0.1"), suppressed) == "suppressed"


async def test_a_list_takes_all_of_its_values_or_none(scene, listed, tag):
    added = await listed("compliance-rules", "domain", f"https://www.{tag}.example/x", f"*.{tag}.example", "")
    assert added == {"added": 1, "already_listed": 0}
    again = await scene.admin.post("/compliance-rules", json={"kind": "domain", "value": f"{tag}.EXAMPLE"})
    assert "already" in refusal(again)
    for wrong, cause in (("0.0.0.0/0", "widest"), ("10.0.0.300", "IP address")):
        body = {"kind": "ip_range", "values": ["198.51.100.7", wrong], "note": tag}
        assert cause in refusal(await scene.admin.post("/suppressions/bulk", json=body))
    assert (await scene.get("/suppressions", q=tag))["total"] == 0


async def test_a_new_rule_blocks_creatives_at_once_and_deleting_it_frees_them(scene, listed, tag):
    browser = await scene.subscriber()
    variant = {"language": "de", "title": "Hallo", "body": f"Nur {tag}!"}
    campaign, other = await scene.campaign({"variants": [variant]}), await scene.campaign({"title": tag})
    path = f"/creatives/{campaign['creatives'][0]['id']}"
    await scene.launch(campaign)
    await listed("compliance-rules", "word", tag.upper(), campaign_id=campaign["id"])

    blocked = await scene.get(path)
    assert (blocked["state"], blocked["compliance_problem"]) == (
        "blocked",
        f"The compliance rules ban “{tag}”.",
    )
    assert (await scene.get(f"/creatives/{other['creatives'][0]['id']}"))["state"] == "active"
    assert await browser.resolve(browser.subscription.pushes[0]) is None
    assert tag in refusal(await scene.admin.patch(path, json={"title": f"{{city|{tag}}}"}))
    assert "no creative" in refusal(await scene.admin.post(f"/campaigns/{campaign['id']}/launches"))

    [rule] = (await scene.get("/compliance-rules", q=tag))["items"]
    await scene.admin.delete(f"/compliance-rules/{rule['id']}")
    assert (await scene.get(path))["state"] == "active"


async def test_an_edit_and_a_pause_outlast_what_the_provider_sends_next(scene, stores):
    [creative] = (await scene.campaign())["creatives"]
    path = f"/creatives/{creative['id']}"

    async def provide(**values):
        async with stores.session() as session, session.begin():
            record = await session.get(Creative, UUID(creative["id"]))
            record.source_type, record.raw_provider_payload = "provider_api", values
            take_provider_values(record, values, Rules())

    await provide(title="Theirs", body="First")
    await scene.admin.patch(path, json={"title": "Ours", "status": "paused", "daily_cap": 5})
    await provide(title="Theirs, new", body="Second")
    kept = await scene.get(path)
    assert (kept["title"], kept["body"], kept["status"]) == ("Ours", "Second", "paused")
    assert (await scene.get(f"{path}/provider-payload"))["raw_provider_payload"]["title"] == "Theirs, new"
    undone = await scene.post(f"{path}/undo-overrides")
    assert (undone["title"], undone["daily_cap"], undone["overridden_fields"]) == ("Theirs, new", 0, [])


async def test_an_upload_is_served_as_its_pixels_and_nothing_else(scene):
    async def upload(content):
        return await scene.admin.post("/images", files={"file": ("icon.png", content, "image/png")})

    laden = picture("JPEG", (3000, 1500), comment=b"secret place") + b"<script>alert(1)</script>"
    image = (await upload(laden)).json()
    assert (await upload(laden)).json() == image
    served = await scene.http.get(image["url"])
    content = await served.read()
    assert (served.content_type, served.headers["X-Content-Type-Options"]) == ("image/jpeg", "nosniff")
    assert Image.open(io.BytesIO(content)).size == (1440, 720)
    assert b"script" not in content and b"secret" not in content
    assert (await scene.http.get(image["url"].replace(".jpg", ".png"))).status == 404

    for wrong in (b'<svg xmlns="http://www.w3.org/2000/svg"/>', picture()[:60], picture("TIFF"), b""):
        assert "not a whole PNG" in refusal(await upload(wrong))
    assert "pixels" in refusal(await upload(picture(size=(6000, 5000))))
    assert (await upload(bytes(6 * 2**20))).status_code == 413
    await scene.campaign({"icon_url": image["url"]})
    assert "in use" in refusal(await scene.admin.delete(f"/images/{image['id']}"))
