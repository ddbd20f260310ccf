from uuid import uuid4

import pytest

from tests.web.console import Console, chromium


@pytest.fixture
async def new_console():
    """Opens browser profiles that are not signed in. The test fails if any of them has problems."""
    consoles = []
    async with chromium() as browser:

        async def start(stack, **options):
            consoles.append(await Console.start(browser, stack, **options))
            return consoles[-1]

        yield start
    assert [problem for console in consoles for problem in console.problems] == []


@pytest.fixture
async def console(new_console, stack):
    """Signed in as the first admin, on the shared stack."""
    opened = await new_console(stack)
    await opened.sign_in_as_admin()
    return opened


@pytest.fixture
def tag():
    """A word that no other test's rows hold."""
    return uuid4().hex[:12]
