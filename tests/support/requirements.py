"""What a newcomer's machine may lack. Such a test skips with its reason, except in CI, where it fails."""

import os

import pytest

from tests.support.paths import SHARED


def missing(reason):
    if os.environ.get("CI"):
        pytest.fail(f"CI must not skip: {reason}")
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder of real cards, decks, events and rulebooks, which belong to their publishers."""
    if not (SHARED / "data").is_dir():
        missing("the reference data is not in ../shared")
    return SHARED


def pytest_collection_modifyitems(config, items):
    left_out = ("laptop", "once") if os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL") else ("services",)
    config.hook.pytest_deselected(items=[item for item in items if any(map(item.get_closest_marker, left_out))])
    items[:] = [item for item in items if not any(map(item.get_closest_marker, left_out))]
