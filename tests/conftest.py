import os

import pytest
from django.core.cache import cache
from django.utils import translation
from hypothesis import HealthCheck, settings

from ronde.startup import freeze_gc
from web.page_cache import VersionedCache

pytest_plugins = [
    "tests.support.requirements",
    "tests.support.browser",
    "tests.support.factories",
    "tests.support.emptying",
    "tests.support.migrated",
    "tests.support.leagues",
]

freeze_gc()

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", deadline=None, max_examples=3000, suppress_health_check=list(HealthCheck))
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture(autouse=True)
def _english_console(monkeypatch):
    monkeypatch.setenv("RONDE_LANGUAGE", "en")


@pytest.fixture(autouse=True)
def _own_cache_keys_and_english():
    # Clearing the cache would flush a Redis that others may be using.
    cache.version += 1
    with translation.override("en"):
        yield


@pytest.fixture(autouse=True)
def _own_page_cache(request, monkeypatch):
    """Tests share saved worlds, whose events have the same versions, and may change their rows directly."""
    get = VersionedCache.get
    monkeypatch.setattr(
        VersionedCache, "get", lambda cache, key, version, compute: get(cache, key, (request.node, version), compute)
    )


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time, and workers that name a test differently refuse to run."""
    return argname if isinstance(val, bytes) and val.startswith((b"\x1f\x8b", b"PK")) else None
