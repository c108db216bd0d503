import pytest

from tests.support.deck_desk import real_desk


@pytest.fixture(scope="session")
def desk(shared):
    return real_desk(shared, "riftbound")


@pytest.fixture(scope="session")
def data(shared):
    return shared / "data" / "riftbound"


@pytest.fixture(scope="session")
def ornn(data):
    """A legal Calm and Mind deck with a sideboard of 10 and no signature card."""
    return (data / "decks" / "ornn-barcelona-rq-2026-08-23.txt").read_text(encoding="utf-8")
