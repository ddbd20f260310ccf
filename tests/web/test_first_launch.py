"""An operator's first hour, on a system with nothing in it."""

import asyncio
import re

import aiohttp
import httpx
import pytest
from playwright.async_api import expect

from pushbooster.simulator.browser import Browser, Site
from pushbooster.simulator.push_service import PushService
from pushbooster.stack.harness import free_port, running_stack
from tests.scene import eventually
from tests.web.console import PHONE
from tests.web.mailbox import sign_in_by_code

SUBSCRIBERS = 30


@pytest.fixture
def empty_system(tmp_path):
    port = free_port()
    env = {
        "PUSHBOOSTER_EXTRA_PUSH_ORIGINS": f"http://127.0.0.1:{port}",
        "PUSHBOOSTER_TRUSTED_PROXIES": "127.0.0.1",
    }
    with running_stack(tmp_path, env) as stack:
        yield stack, port


async def create_source(console):
    """Gives the site that the snippet describes."""
    await console.link("New source").click()
    await console.field("Name").fill("Daily News")
    await console.pick(console.field("Publisher"), "Acme Media", "Create “Acme Media”")
    await expect(console.field("Publisher")).to_have_text("Acme Media")
    await console.field("Allowed domains").fill("https://News.example/front-page")
    await console.button("Create source").click()
    snippet = await console.page.locator("pre", has_text="data-source-id").first.inner_text()
    given = dict(re.findall(r'([\w-]+)="([^"]*)"', snippet))
    assert given["src"].startswith(console.stack.public_url)
    return Site(
        console.stack.public_url, given["data-source-id"], given["data-public-key"], "https://news.example"
    )


async def create_campaign(console):
    await console.link("New campaign").click()
    await console.field("Name").fill("Spring sale")
    await console.pick(console.field("Sources"), "daily", "Daily News")
    await console.page.keyboard.press("Escape")
    await console.button("Create campaign").click()
    await console.link("Add a creative").click()
    await console.field("Title").fill("Half price today")
    await console.field("Target URL").fill("https://offer.example/?click=")
    await console.button("click_id").click()
    for device in ("Desktop", "Android"):
        await expect(console.page.get_by_role("figure", name=device)).to_contain_text("Half price today")
    await console.button("Create creative").click()
    await expect(console.rows).to_contain_text(["Half price today"])


async def test_an_operator_sets_up_launches_pauses_from_a_phone_resumes_and_reads_the_report(
    empty_system, new_console
):
    stack, push_port = empty_system
    console, phone = await new_console(stack), await new_console(stack, viewport=PHONE)
    page = console.page
    await sign_in_by_code(console, stack.settings.admin_email)
    await phone.sign_in_as("manager", "on-call@example.com")
    guide = page.get_by_role("region", name="Send your first push")
    await expect(guide.get_by_role("listitem")).to_have_count(4)
    assert await console.serious_accessibility_findings() == []

    site = await create_source(console)
    headers = {"Authorization": f"Bearer {stack.token()}"}
    async with (
        PushService(push_port) as service,
        aiohttp.ClientSession() as http,
        httpx.AsyncClient(base_url=f"{stack.admin_url}/api/v1", headers=headers) as api,
    ):
        browsers = [Browser(http, site, address=f"198.51.100.{n + 1}") for n in range(SUBSCRIBERS)]
        subscriptions = [await browser.subscribe(service) for browser in browsers]
        await eventually(
            lambda: api.get("/reports"), lambda got: got.json()["totals"]["subscribed"] == SUBSCRIBERS
        )
        await console.link("Cockpit").click()
        await expect(guide.get_by_role("img", name="Done")).to_have_count(2)
        await create_campaign(console)

        def pushes():
            return sum(len(subscription.pushes) for subscription in subscriptions)

        # Slow enough to be caught in the middle.
        [campaign] = (await api.get("/campaigns")).json()["items"]
        (await api.patch(f"/campaigns/{campaign['id']}", json={"rate_per_second": 1})).raise_for_status()
        await phone.open("/")
        await console.button("Launch").click()
        await expect(console.dialog).to_contain_text("Daily News")
        await console.button("Launch now").click()
        launch = page.get_by_role("region", name="Launch #1")
        await eventually(pushes)

        await phone.button("Pause").click()
        await expect(launch).to_contain_text("Paused by on-call@example.com")
        await asyncio.sleep(1)
        held_at = pushes()
        await asyncio.sleep(2)
        assert pushes() == held_at < SUBSCRIBERS
        temporal = await launch.get_by_role("link", name="Temporal Web").get_attribute("href")
        assert temporal.startswith(stack.status()["temporal_url"]) and "/workflows/launch-" in temporal

        (await api.patch(f"/campaigns/{campaign['id']}", json={"rate_per_second": 0})).raise_for_status()
        await console.button("Resume", launch).click()
        await expect(launch).to_contain_text("Completed", timeout=60_000)
        await expect(launch.get_by_role("progressbar")).to_contain_text("30 of 30")
        assert [len(subscription.pushes) for subscription in subscriptions] == [1] * SUBSCRIBERS

        for number, (browser, subscription) in enumerate(zip(browsers[:8], subscriptions, strict=False)):
            notification = await browser.resolve(subscription.pushes[0])
            await browser.show(notification)
            if number < 2:
                assert re.fullmatch(
                    r"https://offer\.example/\?click=[\w-]+", await browser.click(notification)
                )
        expected = {"impressions": 8, "clicks": 2}.items()
        await eventually(lambda: api.get("/reports"), lambda got: expected <= got.json()["totals"].items())

    await console.link("Reports").click()
    await console.button("Source", page.get_by_role("group", name="Group by")).click()
    await expect(console.rows).to_contain_text(["Daily News"])
    figures = {
        name: await console.column(name) for name in ("Sent", "Success", "Impressions", "Clicks", "CTR")
    }
    assert figures == {
        "Sent": ["30"],
        "Success": ["30"],
        "Impressions": ["8"],
        "Clicks": ["2"],
        "CTR": ["25.00%"],
    }
