"""Building a world through the actions takes seconds, and putting its rows back a fiftieth of that."""

import pickle
from functools import cache

from django.apps import apps
from django.db import connection, transaction

from tests.support.emptying import FILLED_BY_MIGRATE


def restored(build):
    """What `build()` returns, and its rows in the database, which must be empty. It runs once a process."""
    built, tables = _snapshot(build)
    with transaction.atomic(), connection.cursor() as cursor:
        for insert, rows in tables:
            cursor.executemany(insert, rows)
    return pickle.loads(built)


@cache
def _snapshot(build):
    with transaction.atomic():
        snapshot = pickle.dumps(build()), list(_tables())
        transaction.set_rollback(True)
    return snapshot


def _tables():
    quote = connection.ops.quote_name
    names = set(connection.introspection.django_table_names(only_existing=True)) - FILLED_BY_MIGRATE
    fields = {model._meta.db_table: model._meta.local_concrete_fields for model in apps.get_models(True)}
    with connection.cursor() as cursor:
        for name in sorted(names):
            columns = ", ".join(quote(field.column) for field in fields[name])
            cursor.execute(f"SELECT {columns} FROM {quote(name)}")
            if rows := cursor.fetchall():
                yield f"INSERT INTO {quote(name)} ({columns}) VALUES ({', '.join(['%s'] * len(rows[0]))})", rows
