"""One field's value, to JSON and back."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.duration import duration_iso_string
from django.utils.translation import gettext as _

from tournaments.models.event import YEARS

_LONGEST_DURATION = timedelta(days=3660)
# What PostgreSQL holds, since SQLite would accept numbers that could then never move back.
_LARGEST = ((models.SmallIntegerField, 2**15), (models.BigIntegerField, 2**63), (models.IntegerField, 2**31))


def write_value(value: Any) -> Any:
    """Times keep their microseconds: a round is recomputed from the results as they stood when it was paired."""
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    return str(value) if isinstance(value, date | Decimal) else value


def read_value(field: "models.Field[Any, Any]", written: Any) -> Any:
    """Raises `ValidationError`."""
    if written is None and field.null:
        return None
    if written is None or not _has_right_type(field, written):
        raise ValidationError(_("This value is not of the right kind."))
    if isinstance(field, models.JSONField):
        return written
    try:
        value = field.to_python(written)
    except OverflowError:
        value = None
    if value is None or not _is_in_range(field, value):
        raise ValidationError(_("This value is out of range."))
    if value != "" or field.choices:
        field.clean(value, None)
    return value


def _has_right_type(field: "models.Field[Any, Any]", written: Any) -> bool:
    if isinstance(field, models.JSONField):
        return True
    if isinstance(field, models.BooleanField):
        return type(written) is bool
    if isinstance(field, models.FloatField):
        return type(written) in (int, float)
    return type(written) is (int if isinstance(field, models.IntegerField) else str)


def _is_in_range(field: "models.Field[Any, Any]", value: Any) -> bool:
    if isinstance(value, datetime):
        return value.tzinfo is not None and value.year in YEARS
    if isinstance(value, timedelta):
        return abs(value) < _LONGEST_DURATION
    return next((abs(value) < largest for kind, largest in _LARGEST if isinstance(field, kind)), True)
