from datetime import timedelta
from uuid import UUID

from sqlalchemy import update
from yarl import URL

from core.click_domains.watching import check_due_domains
from models.base import utc_now
from models.click_domains import ClickDomain
from tests.outgoing.receiver import redirect
from tests.scene import catalog_refresh


def origin_of(url):
    return str(URL(url).origin())


async def test_a_domain_is_set_replaced_and_overridden_while_links_already_sent_keep_working(
    scene, stores, proxy
):
    browser = await scene.subscriber()
    campaign = await scene.campaign({"buttons": [{"title": "Buy"}]})
    await scene.launch(campaign)

    async def notification():
        await catalog_refresh()
        return await browser.resolve(browser.subscription.pushes[0])

    plain = await notification()
    first = await scene.post("/click-domains", url=f"{proxy.first}/", is_default=True)
    on_first = await notification()
    second = await scene.post("/click-domains", url=proxy.second, is_default=True)
    on_second = await notification()
    assert (await scene.get(f"/click-domains/{first['id']}"))["is_default"] is False
    await scene.patch(f"/click-domains/{first['id']}", campaign_ids=[campaign["id"]])
    overridden = await notification()
    (await scene.admin.delete(f"/click-domains/{first['id']}")).raise_for_status()

    notes, public = (plain, on_first, on_second, overridden), scene.stack.public_url
    assert [origin_of(it["url"]) for it in notes] == [public, proxy.first, proxy.second, proxy.first]
    assert origin_of(on_first["actions"][0]["url"]) == proxy.first
    assert origin_of(on_first["impression_url"]) == public
    [offer] = {await browser.click(it) for it in notes}
    assert offer.startswith("https://offer.example/?click=")
    await scene.totals(clicks=1)

    async def check_again():
        async with stores.session() as session, session.begin():
            own = update(ClickDomain).filter_by(id=UUID(second["id"]))
            await session.exec(own.values(checked_at=utc_now() - timedelta(minutes=6)))
        await check_due_domains(stores)
        return origin_of((await notification())["url"])

    proxy.script = [502]
    assert await check_again() == proxy.second
    proxy.script = [502, 502]
    assert await check_again() == public
    assert (await scene.post(f"/click-domains/{second['id']}/check"))["problem"] == ""
    assert origin_of((await notification())["url"]) == proxy.second


async def test_a_domain_that_does_not_reach_this_installation_is_not_used(scene, proxy, off_limits):
    good = await scene.post("/click-domains", url=proxy.first, is_default=True)
    for url, answer, cause in [
        (proxy.second, 200, "another site or installation"),
        (proxy.second, 404, "It answered 404"),
        (proxy.second, redirect(scene.stack.public_url), "It redirects"),
        (off_limits.url, None, "private address"),
        (f"{proxy.second}/go", None, "no path"),
    ]:
        proxy.script = [answer] if answer else []
        refusal = await scene.admin.post("/click-domains", json={"url": url, "is_default": True})
        assert (refusal.status_code, cause in refusal.text) == (422, True), refusal.text

    proxy.script = [404, 404]
    spare = await scene.post("/click-domains", url=proxy.second)
    assert "404" in spare["problem"]
    use = {"campaign_ids": [(await scene.campaign())["id"]]}
    assert (await scene.admin.patch(f"/click-domains/{spare['id']}", json=use)).status_code == 422
    listed = (await scene.get("/click-domains", sort="created_at"))["items"]
    assert [(it["id"], it["is_default"], it["campaign_ids"]) for it in listed] == [
        (good["id"], True, []),
        (spare["id"], False, []),
    ]
    assert off_limits.heard == []
