"""The real settings, in a data folder and under Redis keys of this test process's own."""

import atexit
import os
import secrets
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="ronde-tests-")
_run = secrets.token_hex(4)
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ.update(RONDE_DATA_DIR=_folder, RONDE_REDIS_PREFIX=f"ronde-test-{_run}")
# No test may download cards from the real sources: one that needs a source starts its own.
os.environ["RONDE_CARD_MIRROR"] = "offline://tests"

from ronde.settings import *  # noqa: E402, F403
from ronde.settings import DATA_DIR, DATABASES  # noqa: E402

_database = DATABASES["default"]
_database["CONN_MAX_AGE"] = 0
if _database["ENGINE"].endswith("sqlite3"):
    # A file, because threads and other processes cannot share a database in memory.
    _database["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    _database["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
else:
    _database["TEST"] = {"NAME": f"ronde_test_{_run}"}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# No test may call the real Stripe: one that needs it starts a stand-in.
STRIPE_API_URL = "offline://tests"
# No test may call the real Discord or Google: one that needs them starts a stand-in.
SOCIALACCOUNT_PROVIDERS = {}
