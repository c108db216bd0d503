"""What an event file holds. Each app says it in its `event_file` module, with `PARTS` and `LEFT_OUT`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from types import ModuleType
from typing import Any

from django.conf import settings
from django.db.models import Field, Model, Q, QuerySet

from accounts.models import Organisation, User
from tournaments.models import Event


@dataclass(frozen=True)
class Part:
    """The rows of one model. Accounts never travel: a key to a user arrives empty."""

    model: type[Model]
    to_event: str = "event"
    """The lookup that leads to the event."""
    own_to_site: Sequence[str] = ()
    """Secrets and such, which the importing site makes anew."""
    keys_in_json: Mapping[tuple[str, str], type[Model]] = field(default_factory=dict)
    """Where a JSON field holds the primary key of an earlier part."""
    check: Callable[[Any], object] | None = None
    """Reads an imported row as the pages will, and raises if it cannot."""
    withheld: Q | None = None
    """Rows that stay out of the file, with those that belong to them."""
    resume: Callable[[Any], None] | None = None
    """Mends an imported row for what was withheld."""
    former: Mapping[str, Callable[[Event, dict[int, Any]], None]] = field(default_factory=dict)
    """Fields of earlier releases, each with what stores their values now. It gets them by the rows' primary keys."""
    shows_lists: bool = False
    """The rows tell what players play, so nobody who competes may export them."""

    @property
    def label(self) -> str:
        return self.model._meta.label_lower

    @cached_property
    def fields(self) -> "dict[str, Field[Any, Any]]":
        """The values and keys that travel, by name."""
        return {
            each.name: each
            for each in self.model._meta.fields
            if not each.auto_created and each.name not in self.own_to_site and each.related_model not in _STAY
        }

    def rows_of(self, event: Event) -> QuerySet[Any]:
        rows = self.model._base_manager
        return rows.filter(pk__in=rows.filter(**{self.to_event: event.pk}).values("pk")).order_by("pk")

    def exported_rows(self, event: Event) -> QuerySet[Any]:
        return self.rows_of(event).exclude(self.withheld) if self.withheld else self.rows_of(event)


_STAY = (User, Organisation)


@cache
def all_parts() -> dict[str, Part]:
    """Return the parts of an event file by label, each after those that it needs."""
    return {part.label: part for module in _declarations() for part in module.PARTS}


def left_out() -> dict[type[Model], str]:
    """Return the models tied to an event that do not travel, each with its reason."""
    return {model: why for module in _declarations() for model, why in module.LEFT_OUT.items()}


def _declarations() -> list[ModuleType]:

    return list(map(import_module, settings.EVENT_FILE_MODULES))
