"""The admin web app in Chromium, with the steps that many tests take."""

import csv
import io
import os
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import async_playwright, expect

from core.auth.bootstrap import issue_sign_in_link
from core.auth.sessions import sign_in
from core.resources.context import Context
from core.stores import Stores
from models.users import User

ADMIN_WEB = Path(__file__).parents[2] / "admin-web"
DESKTOP = {"width": 1440, "height": 900}
PHONE = {"width": 390, "height": 844}
TIMEOUT_MS = 30_000

expect.set_options(timeout=TIMEOUT_MS)


@asynccontextmanager
async def chromium(program="chromium-headless-shell"):
    """The shell draws pages as the whole browser does at a fraction of its cost, but has no notifications."""
    path = os.environ.get("TEST_CHROMIUM") or shutil.which(program)
    assert path, f"Install {program}, or set TEST_CHROMIUM to a Chromium's path."
    async with async_playwright() as playwright:
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = await playwright.chromium.launch(
            executable_path=path, args=[loopback_only, "--disable-quic", "--disable-gpu"]
        )
        yield browser
        await browser.close()


class Console:
    """`problems` collects console errors, uncaught exceptions and requests to other hosts."""

    @classmethod
    async def start(cls, browser, stack, viewport=DESKTOP, **options):
        context = await browser.new_context(
            base_url=stack.admin_url, viewport=viewport, reduced_motion="reduce", **options
        )
        context.set_default_timeout(TIMEOUT_MS)
        return cls(await context.new_page(), stack)

    def __init__(self, page, stack):
        self.page, self.stack, self.problems = page, stack, []
        self.dialog = page.get_by_role("dialog").last
        self.rows = page.locator("main tbody tr")
        page.on("console", self._heard)
        page.on("pageerror", lambda error: self.problems.append(f"{page.url}: {error}"))
        page.on("request", self._requested)

    def _heard(self, message):
        if message.type == "error":
            self.problems.append(f"{self.page.url}: {message.text} {message.location['url']}")

    def _requested(self, request):
        if not request.url.removeprefix("blob:").startswith(("data:", "http://127.0.0.1:")):
            self.problems.append(f"{self.page.url} requested {request.url}")

    def forgive(self, text):
        """For a refusal that the test provoked, which Chromium logs as an error."""
        assert any(text in problem for problem in self.problems), self.problems
        self.problems = [problem for problem in self.problems if text not in problem]

    async def sign_in_as_admin(self):
        async with Stores(self.stack.settings) as stores:
            await self.page.goto(await issue_sign_in_link(stores))
        await expect(self.page.get_by_role("heading", name="Cockpit")).to_be_visible()

    async def sign_in_as(self, role, email):
        async with Stores(self.stack.settings) as stores, stores.session() as session, session.begin():
            session.add(user := User(email=email, role=role, status="active"))
            tokens = await sign_in(Context(session, stores.settings), user, "code")
        await self.page.request.post("/api/v1/auth/refresh", data={"refresh_token": tokens.refresh_token})
        await self.page.add_init_script(f"localStorage.setItem('pushbooster.signed-in', '{tokens.user.id}')")

    async def open(self, path):
        await self.page.goto(path)
        await self.settled()

    async def go(self, path):
        """As the Forward button would, without loading the app again."""
        await self.page.evaluate(
            """async (path) => {
                for (const step of ["/between-screens", path]) {
                    const before = document.querySelector("main h1");
                    history.pushState(null, "", step);
                    dispatchEvent(new PopStateEvent("popstate"));
                    while ([before, null].includes(document.querySelector("main h1"))) {
                        await new Promise((resolve) => setTimeout(resolve, 20));
                    }
                }
            }""",
            path,
        )
        await self.settled()

    async def settled(self):
        """Loading one thing can start the next, so the page has to stay idle for a moment."""
        await expect(self.page.locator("h1")).to_be_visible()
        await self.page.evaluate("""async () => {
            for (let idle = 0, tries = 0; idle < 3; tries++) {
                if (tries > 600) throw new Error("Still loading");
                await new Promise((resolve) => setTimeout(resolve, 50));
                idle = document.querySelector("[aria-busy=true]") ? 0 : idle + 1;
            }
        }""")

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def link(self, name, within=None):
        return (within or self.page).get_by_role("link", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    async def pick(self, opener, search, option=None):
        """Searches the picker that `opener` opens, and chooses."""
        await opener.click()
        await self.dialog.get_by_role("combobox").fill(search)
        await self.dialog.get_by_role("option", name=option or search).first.click()

    async def column(self, header):
        """The texts under a heading of the page's table, without its total."""
        headers = [text.strip() for text in await self.page.locator("main thead th").all_inner_texts()]
        return await self.rows.locator(f"td:nth-child({headers.index(header) + 1})").all_inner_texts()

    async def export(self):
        async with self.page.expect_download() as started:
            await self.button("Export CSV").click()
        text = (await (await started.value).path()).read_text(encoding="utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))

    async def serious_accessibility_findings(self):
        # Evaluated rather than added as a script, which the content security policy would refuse.
        if not await self.page.evaluate("'axe' in window"):
            await self.page.evaluate((ADMIN_WEB / "node_modules/axe-core/axe.min.js").read_text())
        # A table's later rows repeat the markup of its first ones, and would take most of the time.
        violations = await self.page.evaluate("""async () => {
            const context = {exclude: ["tbody tr:nth-child(n+6)"]};
            return (await axe.run(context, {resultTypes: ["violations"]})).violations;
        }""")
        return [
            f"{self.page.url}: {violation['id']}: {violation['nodes'][0]['html'][:200]}"
            for violation in violations
            if violation["impact"] in ("serious", "critical")
        ]
