import pytest

from tests.costs.books import Books
from tests.postbacks.conftest import currency  # noqa: F401


@pytest.fixture
def books(scene, stores):
    return Books(scene, stores)
