"""Empties the database after a test that commits. Django's own flush takes over half a second on PostgreSQL."""

import pytest
from django.db import connection, transaction
from django.test import TransactionTestCase

FILLED_BY_MIGRATE = {"django_content_type", "auth_permission"}


def delete_every_row(test_case):
    names = set(connection.introspection.django_table_names(only_existing=True, include_views=False))
    tables = [connection.ops.quote_name(name) for name in sorted(names - FILLED_BY_MIGRATE)]
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # Waits for a request that is still writing.
            cursor.execute(f"LOCK TABLE {', '.join(tables)} IN EXCLUSIVE MODE")
        for table in tables:
            cursor.execute(f"DELETE FROM {table}")


@pytest.fixture(scope="session", autouse=True)
def _quick_flush():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", delete_every_row)
        yield
