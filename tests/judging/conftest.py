import pytest

from tests.support.judging import open_hall


@pytest.fixture
def hall(db):
    return open_hall()
