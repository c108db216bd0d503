"""The tables that a backup holds, and their rows as JSON."""

import base64
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.utils.duration import duration_iso_string

from ronde import SITE_PACKAGES

Migration = tuple[str, str]
Table = type[models.Model]

# Django fills these in by itself at each migration, and Ronde refers to none of their rows.
_DERIVED_APPS = ("auth", "contenttypes")


def known_migrations() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def applied_migrations() -> set[Migration]:
    return set(MigrationLoader(connection).applied_migrations)


def is_from_a_later_release(loader: MigrationLoader) -> bool:
    unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys()
    return any(app in SITE_PACKAGES and app in loader.migrated_apps for app, _name in unknown)


def tables_at(migrations: set[Migration]) -> dict[str, Table]:
    """The models as those migrations leave them, by label: the database may be older than this code."""
    state = MigrationLoader(None).project_state(sorted(migrations & known_migrations()))
    found = state.apps.get_models(include_auto_created=True)
    return {
        model._meta.label: model
        for model in sorted(found, key=lambda model: model._meta.label)
        if model._meta.managed and not model._meta.proxy and model._meta.app_label not in _DERIVED_APPS
    }


def columns_of(table: Table) -> "dict[str, models.Field[Any, Any]]":
    return {field.attname: field for field in table._meta.local_fields if not getattr(field, "generated", False)}


def to_json(value: object) -> str:
    """What `json` cannot write, in the forms that each field's `to_python` reads back without loss."""
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode("ascii")
    if isinstance(value, Decimal | UUID):
        return str(value)
    raise TypeError(f"A backup cannot hold a {type(value).__name__}")
