"""An event's rows, to JSON and back.

Rows are numbered from 1 in each table, so a file says nothing of the site and a key can only name one of its rows.
"""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import groupby, islice
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, models
from django.db.models import Field, Model
from django.utils.duration import duration_iso_string
from django.utils.translation import gettext as _

from accounts.actions.organisations import unguessable_slug
from accounts.models import Organisation
from tournaments.models import Event, Player
from tournaments.models.event import YEARS
from tournaments.transfer.lines import damaged
from tournaments.transfer.parts import Part, all_parts
from web.database import analyze_tables
from web.errors import ActionRefusedError

_LONGEST_DURATION = timedelta(days=3660)
# What PostgreSQL holds, since SQLite would accept numbers that could then never move back.
_LARGEST = ((models.SmallIntegerField, 2**15), (models.BigIntegerField, 2**63), (models.IntegerField, 2**31))
Numbers = dict[object, dict[int, int]]
"""By model, each primary key's number in the file."""

_BATCH = 500
Line = tuple[int, dict[str, Any]]


def write_value(value: Any) -> Any:
    """Convert a column's value to the JSON that its field's `to_python` reads back, for event files and backups.

    Times keep their microseconds: a round is recomputed from the results as they stood when it was paired.
    """
    if value is None or isinstance(value, str | int | float | list | dict):
        return value
    if isinstance(value, date | time):
        return (value.astimezone(UTC) if isinstance(value, datetime) else value).isoformat()
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode("ascii")
    if isinstance(value, Decimal | UUID):
        return str(value)
    raise TypeError(f"A {type(value).__name__} cannot be written as JSON")


def read_value(field: "models.Field[Any, Any]", written: Any) -> Any:
    """Read a value of an untrusted file with `to_python`, and check it. Raises `ValidationError`."""
    if written is None and field.null:
        return None
    if written is None or not _has_right_type(field, written):
        raise ValidationError(_("This value is not of the right kind."))
    if isinstance(field, models.JSONField):
        return written
    try:
        value = field.to_python(written)
    except (OverflowError, ValueError):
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


def rows_of(event: Event) -> Iterator[dict[str, Any]]:
    parts = all_parts().values()
    numbers: Numbers = {
        part.model: {pk: number for number, pk in enumerate(part.exported_rows(event).values_list("pk", flat=True), 1)}
        for part in parts
    }
    # Accounts stay behind, so the address is what lets the other site send a player their link.
    addresses = dict(event.players.exclude(user__email=None).values_list("pk", "user__email"))
    for part in parts:
        for pk, *stored in part.rows_of(event).values_list("pk", *part.fields).iterator(_BATCH):
            # An online game may begin meanwhile, without the event's lock.
            if pk in numbers[part.model]:
                values = _values(part, stored, numbers)
                if values.get(part.to_event.partition("__")[0], pk) is None:
                    # It belongs to a row that is not in the file.
                    continue
                if part.model is Player:
                    values["email"] = addresses.get(pk, values["email"])
                yield {"table": part.label, "id": numbers[part.model][pk], "values": values}


def _values(part: Part, stored: list[Any], numbers: Numbers) -> dict[str, Any]:
    values: dict[str, Any] = {
        name: numbers[field.related_model].get(value) if field.is_relation else write_value(value)
        for (name, field), value in zip(part.fields.items(), stored, strict=True)
    }
    for (name, key), model in part.keys_in_json.items():
        if values[name]:
            values[name][key] = numbers[model].get(values[name][key])
    return values


class Loader:
    """The caller holds a transaction, and rolls it back on a refusal."""

    def __init__(self, organisation: Organisation) -> None:
        self.organisation = organisation
        self.keys: defaultdict[object, dict[int, int]] = defaultdict(dict)
        self.position = {part.model: index for index, part in enumerate(all_parts().values())}
        self.postponed: list[tuple[int, Model, Field[Any, Any], Any]] = []
        self.former: defaultdict[tuple[str, str], dict[int, Any]] = defaultdict(dict)

    def load(self, lines: Iterable[Line]) -> Event:
        for table, rows in groupby(lines, key=lambda line: line[1].get("table")):
            part = all_parts().get(table) if isinstance(table, str) else None
            if part is None:
                refusal = _(
                    "The file holds “%(table)s”, which this Ronde does not have. Update it, or turn that module on."
                )
                raise ActionRefusedError(refusal % {"table": str(table)[:60]}, "unknown_table")
            for batch in _batches(rows):
                self._store(part, batch)
            analyze_tables(len(self.keys[part.model]), part.model)
        for number, row, field, written in self.postponed:
            key = self._key(number, field.name, field.related_model, written)
            type(row)._base_manager.filter(pk=row.pk).update(**{field.attname: key})
        if len(self.keys[Event]) != 1:
            raise damaged(_("it must hold exactly one event."))
        event = Event.objects.get(pk__in=self.keys[Event].values())
        for (label, name), values in self.former.items():
            try:
                all_parts()[label].former[name](event, values)
            except ValidationError as error:
                raise damaged(f"{label}.{name}: {' '.join(error.messages)[:200]}") from None
        return event

    def _store(self, part: Part, batch: list[Line]) -> None:
        rows = [self._build(part, number, line) for number, line in batch]
        try:
            part.model._base_manager.bulk_create(rows)
        except (IntegrityError, DataError):
            raise damaged(_("rows of %(table)s contradict each other.") % {"table": part.label}) from None
        known = self.keys[part.model]
        for row, (number, line) in zip(rows, batch, strict=True):
            if type(line.get("id")) is not int or known.setdefault(line["id"], row.pk) != row.pk:
                raise damaged(_("a row is unreadable."), number)
            for name in filter(line["values"].get, part.former):
                self.former[part.label, name][row.pk] = line["values"][name]

    def _build(self, part: Part, number: int, line: dict[str, Any]) -> Model:
        values = line.get("values")
        if not isinstance(values, dict):
            raise damaged(_("a row is unreadable."), number)
        row = part.model()
        for name, field in part.fields.items():
            # A file from an earlier release lacks the fields added since.
            if name in values or not (field.has_default() or field.blank) or field.is_relation:
                self._set(part, row, field, values.get(name), number)
        for (name, key), model in part.keys_in_json.items():
            if isinstance(held := getattr(row, name), dict) and held.get(key) is not None:
                held[key] = self._key(number, name, model, held[key])
        if isinstance(row, Event):
            row.slug = unguessable_slug(row.name)
        for field in row._meta.fields:
            if field.related_model is Organisation:
                setattr(row, field.name, self.organisation)
        return row

    def _set(self, part: Part, row: Model, field: "Field[Any, Any]", written: Any, number: int) -> None:
        if not field.is_relation:
            try:
                setattr(row, field.attname, read_value(field, written))
            except ValidationError as error:
                raise damaged(f"{part.label}.{field.name}: {' '.join(error.messages)[:200]}", number) from None
        elif written is None and field.null and field.name != part.to_event.partition("__")[0]:
            # The key that leads to the event is never empty: a ban without its house format would bind the site.
            return
        elif field.null and self.position[field.related_model] >= self.position[part.model]:  # type: ignore[index]
            self.postponed.append((number, row, field, written))
        else:
            setattr(row, field.attname, self._key(number, field.name, field.related_model, written))

    def _key(self, number: int, name: str, model: object, written: Any) -> int:
        if type(written) is not int or written not in self.keys[model]:
            raise damaged(_("“%(field)s” names a row that is missing.") % {"field": name}, number)
        return self.keys[model][written]


def _batches(lines: Iterator[Line]) -> Iterator[list[Line]]:
    while batch := list(islice(lines, _BATCH)):
        yield batch
