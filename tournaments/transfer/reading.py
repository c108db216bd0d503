"""Rows into the database. A key can only name a row of the same file, so nothing else on the site is touched."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError
from django.db.models import Field, Model
from django.utils.translation import gettext as _

from accounts.actions.organisations import unguessable_slug
from accounts.errors import RefusedError
from accounts.models import Organisation
from tournaments.models import Event
from tournaments.planner import tell_planner
from tournaments.transfer.lines import damaged
from tournaments.transfer.parts import Part, all_parts
from tournaments.transfer.values import read_value

Line = tuple[int, dict[str, Any]]

_BATCH = 500


class Loader:
    """The caller holds a transaction, and rolls it back on a refusal."""

    def __init__(self, organisation: Organisation) -> None:
        self.organisation = organisation
        self.keys: defaultdict[object, dict[int, int]] = defaultdict(dict)
        self.position = {part.model: index for index, part in enumerate(all_parts().values())}
        self.postponed: list[tuple[int, Model, Field[Any, Any], Any]] = []

    def load(self, lines: Iterable[Line]) -> Event:
        for table, rows in groupby(lines, key=lambda line: line[1].get("table")):
            part = all_parts().get(table) if isinstance(table, str) else None
            if part is None:
                refusal = _(
                    "The file holds “%(table)s”, which this Ronde does not have. Update it, or turn that module on."
                )
                raise RefusedError(refusal % {"table": str(table)[:60]}, "unknown_table")
            for batch in _batches(rows):
                self._store(part, batch)
            tell_planner(len(self.keys[part.model]), part.model)
        for number, row, field, written in self.postponed:
            key = self._key(number, field.name, field.related_model, written)
            type(row)._base_manager.filter(pk=row.pk).update(**{field.attname: key})
        if len(self.keys[Event]) != 1:
            raise damaged(_("it must hold exactly one event."))
        return Event.objects.get(pk__in=self.keys[Event].values())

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
