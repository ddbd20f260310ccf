import random
import string
from functools import partial

import pytest

from tests.postbacks.network import Network


@pytest.fixture
def new_network(scene, stores):
    return partial(Network.create, scene, stores)


@pytest.fixture
async def network(new_network):
    return await new_network()


@pytest.fixture
def currency():
    """A code that no other test has a rate for."""
    return "X" + "".join(random.choices(string.ascii_uppercase, k=4))
