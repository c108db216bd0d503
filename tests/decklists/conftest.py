import pytest

from tests.support.decks import make_list_event, player_of
from tests.support.factories import make_user


@pytest.fixture
def zoe(db):
    return make_user("Zoé", language="fr")


@pytest.fixture
def malo(db):
    return make_user("Malo")


@pytest.fixture
def administrator(db):
    return make_user("Admin", is_administrator=True)


@pytest.fixture
def event(zoe, malo):
    return make_list_event(zoe, malo)


@pytest.fixture
def player(event, zoe):
    return player_of(event, zoe)
