import pytest

from tests.support.online import TableClient, begin, make_remote_event, session_of


@pytest.fixture
def room(db):
    """A duel of two wins, before check-in."""
    return make_remote_event().rooms.get()


@pytest.fixture
def dealt(room):
    return begin(room)


@pytest.fixture
def sit(site_url):
    """`sit(room, user)` opens a table's socket on a live server."""
    clients = []

    def open_socket(room, user=None, **options):
        clients.append(TableClient(site_url, room.key, options.pop("session", user and session_of(user)), **options))
        return clients[-1]

    yield open_socket
    for client in clients:
        client.close()
