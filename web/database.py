"""Prepared queries, consistent reads of several tables, and settings for PostgreSQL's planner."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.signals import connection_created
from django.db.models import Model, QuerySet
from django.dispatch import receiver

MANY_ROWS = 400
_STAND_IN = 31_415
"""A prepared query is compiled with this number and the next ones for its arguments."""

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Compile a function's query once, and return its rows at each call. For pages that every player opens.

    The ORM takes several times longer to write a small query than the database to answer it. The function must only
    pass its arguments, whole numbers or strings, to exact or ordered lookups, and depend on nothing else.
    """

    @cache
    def compiled(*kinds: type) -> tuple[QuerySet[Any, Row], Any, str, list[tuple[int | None, Any]]]:
        stand_ins = [kind(_STAND_IN + at) for at, kind in enumerate(kinds)]
        rows = build(*stand_ins)  # type: ignore[call-arg]
        compiler = rows.query.chain().get_compiler(DEFAULT_DB_ALIAS)
        sql, values = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select[: compiler.col_count]])
        compiler.get_converters = lambda _columns: converters
        if any(each not in values for each in stand_ins):
            raise TypeError(f"{build.__name__} must pass each argument to its query unchanged.")
        return rows, compiler, sql, [(stand_ins.index(each) if each in stand_ins else None, each) for each in values]

    @wraps(build)
    def run(*arguments: Any, **named: Any) -> list[Row]:
        # The ORM knows what None means, and that no row holds a number too large for its column.
        if named or not all(type(each) is str or (type(each) is int and abs(each) < 2**63) for each in arguments):
            return list(build(*arguments, **named))
        template, shared_compiler, sql, values = compiled(*map(type, arguments))
        rows, compiler = template.all(), copy(shared_compiler)
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        compiler.as_sql = lambda: (sql, tuple(value if at is None else arguments[at] for at, value in values))
        vars(rows.query)["get_compiler"] = lambda *_, **__: compiler
        return list(rows)

    return run


@contextmanager
def read_snapshot() -> Iterator[None]:
    """Every query inside sees the same state, and holds up no writer. Nothing inside may write.

    Inside a transaction it does nothing: a caller that writes holds a lock instead.
    """
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
        else:
            # `atomic` would take SQLite's write lock.
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


@receiver(connection_created)
def turn_jit_off(**sent: Any) -> None:
    """Turn PostgreSQL's JIT off.

    With thousands of players, PostgreSQL would take longer compiling a page's query than running it.

    Not as an option of the connection, which poolers refuse.
    """
    if sent["connection"].vendor == "postgresql":
        sent["connection"].connection.execute("SET jit = off")


def analyze_tables(new_rows: int, *models: type[Model]) -> None:
    """Refresh PostgreSQL's statistics after adding rows in bulk.

    Until autovacuum passes, which may be rounds later, PostgreSQL takes a new round for a single row. It then joins
    its seats to its matches by trying every pair: seconds for each such query at 4,000 players.
    """
    if new_rows < MANY_ROWS or connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        # Without waiting, or two events that pair at once would hold each other up.
        cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(map(_table_and_keys, models))}")


def _table_and_keys(model: type[Model]) -> str:
    quote = connection.ops.quote_name
    keys = (field.column for field in model._meta.concrete_fields if field.is_relation or field.primary_key)
    return f"{quote(model._meta.db_table)} ({', '.join(quote(str(key)) for key in keys)})"
