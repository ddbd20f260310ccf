"""An operator who brings subscribers from another system. Every endpoint is at the loopback push service."""

import csv
import io

from tests.scene import eventually

HEADER = ("endpoint", "p256dh", "auth")


def csv_bytes(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def csv_rows(answer):
    assert answer.is_success, answer.text
    return list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))


def cells(subscription, *more):
    return [subscription.endpoint, subscription.p256dh, subscription.auth, *more]


def file_of(subscriptions):
    return csv_bytes(HEADER, *map(cells, subscriptions))


def counts(record):
    return {name: record[f"{name}_rows"] for name in ("total", "added", "unchanged", "rejected")}


def path_of(record, action=""):
    return f"/subscriber-imports/{record['id']}/{action}".rstrip("/")


class Mover:
    @classmethod
    async def create(cls, scene):
        mover = cls()
        mover.scene, mover.admin, mover.public_key = scene, scene.admin, await scene.vapid_public_key()
        return mover

    def subscriptions(self, count):
        return [self.scene.service.subscribe(self.public_key) for _ in range(count)]

    def crowd(self, count):
        """A large file whose rows all say that they have left, so that nothing is ever sent to them."""
        [one] = self.subscriptions(1)
        rows = ([f"{one.endpoint}/{number}", one.p256dh, one.auth, "unsubscribed"] for number in range(count))
        return [[*HEADER, "status"], *rows]

    async def send(self, content, **fields):
        source = self.scene.source
        fields = {"source_id": source["id"], "vapid_key_id": source["vapid_key_id"], **fields}
        given = {name: value for name, value in fields.items() if value}
        return await self.admin.post(
            "/subscriber-imports/upload", data=given, files={"file": ("old.csv", content)}
        )

    async def upload(self, content, **fields):
        answer = await self.send(content, **fields)
        assert answer.status_code == 201, answer.text
        return answer.json()

    async def until(self, record, accept):
        return await eventually(lambda: self.scene.get(path_of(record)), accept, 60)

    async def finish(self, record, **choices):
        await self.scene.post(path_of(record, "start"), **choices)
        return await self.until(record, lambda now: now["finished_at"])

    async def run(self, content, **choices):
        return await self.finish(await self.upload(content), **choices)

    async def confirm(self, record):
        await self.scene.post(path_of(record, "confirm"))
        return await self.until(record, lambda now: now["held_subscribers"] == 0)

    async def find(self, subscription):
        """The admin's view of it, or None."""
        return next(iter((await self.scene.get("/subscribers", q=subscription.endpoint))["items"]), None)

    async def visit(self, subscription, **fields):
        """Its browser comes back to the site, where the SDK sends the subscription again."""
        browser = self.scene.browser()
        browser.subscription = subscription
        await browser.subscribe(self.scene.service, **fields)
        return browser

    async def audited(self, id):
        log = await self.scene.get("/audit-log", resource_id=id, sort="created_at")
        return [entry["action"] for entry in log["items"]]
