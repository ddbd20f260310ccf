import re

import httpx
import pytest
from fastapi import FastAPI

from api.admin.web import serve_web

AS_BROWSER = {"Accept": "text/html,*/*"}


@pytest.fixture
async def web(stack):
    async with httpx.AsyncClient(base_url=stack.admin_url) as client:
        yield client


async def test_any_address_gives_the_page_under_a_strict_policy_with_a_fresh_nonce(web):
    pages = [
        await web.get(path, headers=AS_BROWSER) for path in ("/", "/campaigns/1/settings", "/index.html")
    ]

    nonces = set()
    for page in pages:
        policy = page.headers["content-security-policy"]
        assert "default-src 'none'; script-src 'self';" in policy and "unsafe" not in policy
        assert page.headers["cache-control"] == "no-store"
        nonces.add(nonce := re.search(r"'nonce-(.+?)'", policy)[1])
        assert f'nonce="{nonce}"' in page.text
    assert len(nonces) == 3


async def test_hashed_files_are_compressed_and_cached_for_good(web):
    script = await web.get(re.search(r'src="(/assets/.+?\.js)"', (await web.get("/")).text)[1])
    assert script.headers["content-encoding"] == "gzip"
    assert script.headers["cache-control"] == "public, max-age=31536000, immutable"
    assert (await web.get("/favicon.svg")).headers["cache-control"] == "no-cache"


@pytest.mark.parametrize(
    "path", ["/api/v1/nothing", "/assets/of-an-old-build.js", "/assets/%2e%2e/%2e%2e/package.json"]
)
async def test_a_missing_route_or_file_is_an_error_and_not_the_page(web, path):
    answer = await web.get(path, headers=AS_BROWSER)
    assert (answer.status_code, answer.json()["error"]["code"]) == (404, "not_found")


async def test_without_a_build_the_page_names_the_command_to_run(tmp_path):
    serve_web(app := FastAPI(), tmp_path / "dist")
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1") as client:
        page = await client.get("/")
        assert page.status_code == 503 and "make web" in page.text
        assert (await client.get("/assets/index.js")).status_code == 404
