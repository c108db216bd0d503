import pytest

from tests.support.snapshots import restored
from tests.support.world import build_world, undone


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    """Never committed: for tests marked `django_db` that stay in one thread."""
    with django_db_blocker.unblock(), undone():
        yield restored(build_world)
