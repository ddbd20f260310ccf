"""A real Firefox with a profile of its own, whose prompts and notifications get clicked."""

import asyncio
import json
import shutil
import subprocess
from contextlib import asynccontextmanager

from marionette_driver.marionette import Marionette

from pushbooster.stack.harness import free_port
from tests.scene import eventually

PREFERENCES = {
    "dom.push.connection.enabled": True,
    "dom.push.testing.allowInsecureServerURL": True,
    "dom.push.retryBaseInterval": 200,
    "alerts.useSystemBackend": False,
    "security.notification_enable_delay": 0,
    "network.manage-offline-status": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.trr.mode": 5,
    "network.proxy.type": 1,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "app.update.disabledForTesting": True,
    "datareporting.policy.dataSubmissionEnabled": False,
    "browser.newtabpage.enabled": False,
    "browser.startup.page": 0,
    "dom.ipc.processPrelaunch.enabled": False,
    "intl.accept_languages": "de-DE",
}
_ALERTS = "[...Services.wm.getEnumerator('alert:alert')].map((alert) => alert.document)"


class Firefox:
    def __init__(self, driver):
        self._driver = driver

    async def open(self, url):
        await asyncio.to_thread(self._driver.navigate, url)

    async def url(self):
        return await asyncio.to_thread(self._driver.get_url)

    async def run(self, expression):
        """The awaited value of an expression in the page."""
        script = "return window.eval(arguments[0])"
        code = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        return json.loads(await asyncio.to_thread(self._driver.execute_script, script, [code], sandbox=None))

    async def state(self):
        await eventually(lambda: self.run("!!window.PushBooster"))
        return await self.run("PushBooster.state()")

    async def click(self, element):
        """`element` is an expression. The click is a trusted one."""
        found = await eventually(lambda: asyncio.to_thread(self._driver.execute_script, f"return {element}"))
        await asyncio.to_thread(found.click)

    async def answer_card(self, label):
        buttons = "document.querySelector('push-booster-prompt')?.shadowRoot.querySelectorAll('button') ?? []"
        await self.click(f"[...{buttons}].find((button) => button.textContent == {label!r})")

    async def answer_browser_prompt(self, allow):
        button = "button" if allow else "secondaryButton"
        script = f"""
            const {{ panel }} = PopupNotifications;
            const prompt = PopupNotifications.getNotification("web-notifications");
            if (prompt && panel.state == "closed") prompt.reshow();
            if (panel.state == "open") panel.firstElementChild.{button}.click();
            window.asked ||= !!prompt;
            if (window.asked && !prompt) return delete window.asked;
        """
        await eventually(lambda: self._in_chrome(script))

    async def notifications(self):
        """The title and text of each one on the screen."""
        texts = "['alertTitleLabel', 'alertTextLabel'].map((id) => page.getElementById(id))"
        script = f"return {_ALERTS}.map((page) => {texts}.map((label) => label?.textContent || label?.value))"
        return [tuple(shown) for shown in await self._in_chrome(script) if shown[0]]

    async def notification(self):
        [shown] = await eventually(self.notifications)
        return shown

    async def press_notification(self, selector):
        await self._in_chrome(f"{_ALERTS}[0].querySelector({selector!r}).click()")
        await eventually(self.notifications, lambda shown: not shown)

    async def _in_chrome(self, script):
        def execute():
            with self._driver.using_context("chrome"):
                return self._driver.execute_script(script)

        return await asyncio.to_thread(execute)


@asynccontextmanager
async def running_firefox(profile, service, proxy_port):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "Install Firefox: these tests drive a real one."
    port = free_port()
    preferences = {
        **PREFERENCES,
        **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
        **{f"network.proxy.{scheme}_port": proxy_port for scheme in ("http", "ssl")},
        "marionette.port": port,
        "dom.push.serverURL": f"ws://localhost:{service.port}/socket",
    }
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    process = await asyncio.create_subprocess_exec(
        *(program, "--headless", "--no-remote", "--profile", profile),
        *("--marionette", "--remote-allow-system-access"),
        env={"HOME": str(profile), "PATH": "/usr/bin:/bin", "TZ": "Europe/Vienna"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    driver = Marionette("127.0.0.1", port=port)
    try:
        await asyncio.to_thread(driver.start_session, timeout=90)
        # A subscription that is asked for sooner hangs.
        await eventually(lambda: service.socket)
        yield Firefox(driver)
    finally:
        process.kill()
        await process.wait()
        await asyncio.to_thread(driver.delete_session, send_request=False)
