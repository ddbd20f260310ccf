from playwright.async_api import expect

from core.auth.bootstrap import issue_sign_in_link
from tests.web.mailbox import mailed_code


def heading(console, name):
    return expect(console.page.get_by_role("heading", name=name, exact=True))


async def test_a_newcomer_waits_for_approval_then_lands_on_the_link_they_opened(
    new_console, console, stack, tag
):
    email = f"{tag}@example.com"
    newcomer = await new_console(stack)
    await newcomer.open("/reports?group_by=country")
    code = await mailed_code(newcomer, email)
    await newcomer.field("Code").fill(f"{(int(code) + 1) % 10**6:06}")
    await expect(newcomer.page.get_by_role("alert")).to_contain_text("code")
    newcomer.forgive("otp/verify")
    await newcomer.field("Code").fill(f"{code[:3]} {code[3:]}")
    await heading(newcomer, "Waiting for approval").to_be_visible()

    await console.open(f"/users?q={tag}")
    await console.button("Approve").click()
    await console.dialog.get_by_label("Role").select_option("manager")
    await console.button("Approve", console.dialog).click()

    await heading(newcomer, "Reports").to_be_visible()
    await expect(newcomer.page.get_by_role("button", name="Country", pressed=True)).to_be_visible()
    await expect(newcomer.link("Subscribers")).to_be_visible()


async def test_a_link_signs_in_once_and_leaves_no_token_in_the_address_or_storage(new_console, stack, stores):
    link = await issue_sign_in_link(stores)
    first, second = await new_console(stack), await new_console(stack)
    await first.open(link)
    await heading(first, "Cockpit").to_be_visible()
    assert first.page.url == f"{stack.admin_url}/"
    assert "eyJ" not in await first.page.evaluate(
        "JSON.stringify([localStorage, sessionStorage, document.cookie])"
    )

    await second.open(link)
    await expect(second.page.get_by_text("already used or has expired")).to_be_visible()
    second.forgive("auth/link")


async def test_signing_out_reaches_other_tabs_and_survives_a_reload(console):
    other = await console.page.context.new_page()
    await other.goto("/publishers")
    await expect(other.get_by_role("heading", name="Publishers")).to_be_visible()

    await console.button("Sign out").click()

    await expect(other.get_by_role("heading", name="Sign in")).to_be_visible()
    await console.open("/")
    await heading(console, "Sign in").to_be_visible()


async def test_a_viewer_is_offered_nothing_that_changes_and_is_signed_out_when_disabled(
    new_console, stack, scene, tag
):
    campaign = await scene.campaign()
    viewer = await new_console(stack)
    page = viewer.page
    await viewer.sign_in_as("viewer", f"{tag}@example.com")

    await viewer.open(f"/campaigns/{campaign['id']}/creatives")
    await expect(viewer.rows).to_have_count(1)
    for hidden in ("Launch", "New creative", "Campaign actions"):
        await expect(viewer.button(hidden)).to_have_count(0)
    await viewer.button("Actions for Sale").click()
    await expect(page.get_by_role("menuitem")).to_have_text(["Figures", "Notes"])
    await page.keyboard.press("Escape")
    for hidden in ("Users and roles", "Audit log", "Subscribers", "History"):
        await expect(viewer.link(hidden)).to_have_count(0)
    await expect(page.get_by_role("checkbox")).to_have_count(0)
    await viewer.link("Sale").click()
    await expect(viewer.field("Title")).to_be_disabled()
    await expect(viewer.button("Save")).to_have_count(0)
    await viewer.open("/users")
    await expect(page.get_by_text("Your role cannot open this screen")).to_be_visible()
    assert viewer.problems == []

    [user] = (await scene.get("/users", q=tag))["items"]
    await scene.patch(f"/users/{user['id']}", status="disabled")
    await page.keyboard.type("gp")
    await expect(page.get_by_text("This session has ended")).to_be_visible()
    viewer.forgive("401")
