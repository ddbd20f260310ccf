"""Every screen of the demo. The list comes from the app's own route table, and tabs from the page."""

import gzip
import re
import time

import httpx
import pytest
from playwright.async_api import expect

from tests.web.console import ADMIN_WEB, DESKTOP, PHONE

PATTERNS = re.findall(r'^ *screen\(\s*"([^"]+)"', (ADMIN_WEB / "src/app/screens.ts").read_text(), re.M)


@pytest.fixture(scope="module")
def paths(demo):
    """`/things/:id` opens the newest of the API's `things`."""
    headers = {"Authorization": f"Bearer {demo.token()}"}
    with httpx.Client(base_url=f"{demo.admin_url}/api/v1", headers=headers, timeout=30) as api:

        def fill(pattern):
            plural, has_id, rest = pattern.partition("/:id")
            if not has_id:
                return pattern
            newest = api.get(plural, params={"limit": 1}).json()["items"][0]
            return f"{plural}/{newest['id']}{rest.partition('/:')[0]}"

        assert {"/", "/reports", "/campaigns/:id/:tab?"} < set(PATTERNS)
        return [fill(pattern) for pattern in PATTERNS]


async def faults(console):
    page = console.page
    await console.settled()
    found = await console.serious_accessibility_findings()
    for text in ("could not be shown", "could not be loaded", "Not found", "Not allowed"):
        if await page.get_by_text(text).count():
            found.append(f"{page.url} says {text!r}")
    if await page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.append(f"{page.url} is wider than the window")
    return found


@pytest.mark.parametrize(
    ("viewport", "theme"),
    [(DESKTOP, "light"), pytest.param(PHONE, "dark", marks=pytest.mark.long)],
    ids=["desktop", "phone"],
)
async def test_every_screen_opens_with_no_error_and_no_serious_accessibility_finding(
    new_console, demo, paths, viewport, theme
):
    console = await new_console(demo, viewport=viewport, color_scheme=theme)
    await console.sign_in_as_admin()
    page, found = console.page, []
    for path in paths:
        await console.go(path)
        found += await faults(console)
        for tab in (await page.get_by_role("navigation", name="Sections").get_by_role("link").all())[1:]:
            await tab.click()
            await expect(tab).to_have_attribute("aria-current", "page")
            found += await faults(console)
        if await (new := page.locator("[aria-keyshortcuts=n]")).count():
            await new.click()
            await expect(console.dialog).to_be_visible()
            found += await faults(console)
    assert found == []


@pytest.mark.long
async def test_popovers_and_the_palette_have_no_serious_accessibility_finding(new_console, demo):
    console = await new_console(demo)
    await console.open("/campaigns")
    found = await faults(console)
    await console.sign_in_as_admin()
    await console.open("/campaigns")
    for opener in ("Last 7 days", "Columns", "Publisher", "Search", "Keyboard shortcuts"):
        await console.page.get_by_role("button", name=opener).first.click()
        await expect(console.dialog).to_be_visible()
        found += await faults(console)
        await console.page.keyboard.press("Escape")
        await expect(console.dialog).to_be_hidden()
    assert found == []


async def test_the_cockpit_the_campaigns_and_the_report_agree(new_console, demo):
    console = await new_console(demo)
    await console.sign_in_as_admin()
    # Days that the demo's live traffic no longer changes, in a zone that is not on the hour.
    days = [time.strftime("%F", time.gmtime(time.time() - back * 86_400)) for back in (12, 3)]
    period = f"?range={days[0]}..{days[1]}&tz=Asia/Kolkata"

    def total(texts):
        return sum(int(text.replace(",", "")) for text in texts)

    await console.open(f"/{period}")
    chart = console.page.get_by_role("region", name="Revenue and spend")
    tile = await chart.locator("dt:text-is('Clicks') + dd").inner_text()
    await console.open(f"/campaigns{period}")
    by_campaign = await console.column("Clicks")
    await console.open(f"/reports{period}")
    by_day = await console.column("Clicks")

    assert len(by_day) == 10
    assert total([tile]) == total(by_campaign) == total(by_day) > 0


async def test_the_cockpit_with_its_chart_needs_under_250_kb_of_gzipped_script(new_console, demo):
    console = await new_console(demo)
    await console.sign_in_as_admin()
    await console.open("/")
    await expect(console.page.get_by_role("img", name="Revenue, spend")).to_be_visible()

    urls = await console.page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    scripts = [ADMIN_WEB / "dist/assets" / url.rpartition("/")[2] for url in set(urls) if url.endswith(".js")]
    size = sum(len(gzip.compress(script.read_bytes(), 6)) for script in scripts)
    assert 100_000 < size < 250_000, size
