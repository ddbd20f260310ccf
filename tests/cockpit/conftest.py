import pytest

from tests.cockpit.ledger import Ledger
from tests.web.conftest import console, new_console  # noqa: F401


@pytest.fixture
async def ledger(stores, new_scene, request):
    """A test may give its year as the parameter."""
    return await Ledger.create(stores, await new_scene(), await new_scene(), getattr(request, "param", None))
