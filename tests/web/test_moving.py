import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from playwright.async_api import expect

from core.vapid.key_files import public_half
from tests.moving.mover import cells, csv_bytes


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


async def downloaded(console, button):
    async with console.page.expect_download() as started:
        await button.click()
    return (await (await started.value).path()).read_text("utf-8-sig")


@pytest.mark.long
async def test_an_admin_moves_a_key_and_its_subscribers_in_exports_them_and_erases_one(console, scene, tag):
    page, pair = console.page, ec.generate_private_key(ec.SECP256R1())
    await console.open(f"/vapid-keys?q={tag}")
    await console.button("Import a key").click()
    await console.field("Name").fill(f"Old {tag}")
    der = pair.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())
    await console.field("Or a key file").set_input_files(file("key.der", der))
    await console.button("Import key").click()
    await expect(console.rows).to_contain_text([f"Old {tag}"])

    everyone = [scene.service.subscribe(public_half(pair)) for _ in range(2)]
    content = csv_bytes(["Endpoint", "P256DH", "Secret"], *map(cells, everyone), ["ann@example.com", "", ""])
    await console.open("/subscribers")
    await console.link("Import").click()
    await console.field("File").set_input_files(file("old.csv", content))
    await console.pick(console.field("Source").last, scene.source["name"])
    await console.pick(console.field("VAPID key"), f"Old {tag}")
    await console.button("Upload and preview").click()
    await expect(page.get_by_text("Choose the column that holds auth.")).to_be_visible()
    await expect(console.button("Import 3 rows")).to_be_disabled()
    await console.field("Auth secret").select_option("Secret")
    await console.button("Save and preview").click()
    await expect(console.rows).to_have_count(2)
    assert await console.serious_accessibility_findings() == []

    await console.button("Import 3 rows").click()
    await expect(page.get_by_text("2 subscribers kept out of launches")).to_be_visible()
    assert await console.serious_accessibility_findings() == []
    assert "ann@example.com,,,4," in await downloaded(console, console.button("Download CSV"))
    await console.button("Confirm the worker").click()
    await console.button("The site serves our worker").click()
    await expect(page.get_by_text("kept out of launches")).to_be_hidden()
    await expect(page.get_by_text("Making them active")).to_be_hidden()

    await console.link("See its subscribers").click()
    await expect(console.rows).to_contain_text(["Active", "Active"])
    await console.button("Export").click()
    exported = await downloaded(console, console.button("Export CSV"))
    assert {line.split(",")[1] for line in exported.splitlines()[1:]} == {one.endpoint for one in everyone}
    await console.rows.first.get_by_role("link").first.click()
    await console.button("Erase").click()
    await console.button("Erase subscriber").click()
    await expect(page.get_by_role("heading", name="Subscribers")).to_be_visible()

    await console.open(f"/vapid-keys?q={tag}")
    await expect(console.link("1", console.rows)).to_be_visible()
    await console.button(f"Actions for Old {tag}").click()
    await page.get_by_role("menuitem", name="Revoke").click()
    await expect(console.dialog).to_contain_text("The 1 subscriber still on this key will get no more pushes")
