"""Fields that name an event's entries and tables."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from accounts.wording import localise, one_line
from engine.errors import InputError
from engine.folding import fold
from engine.pairing.tables import parse_ranges
from tournaments.models import Entry, Event


class EntryField(forms.CharField):
    """A name, or enough of one: a list to choose from would be useless among thousands."""

    def __init__(self, event: Event, **options: Any) -> None:
        super().__init__(max_length=120, widget=forms.TextInput({"list": "names", "autocomplete": "off"}), **options)
        self.event = event

    def clean(self, value: Any) -> Entry | None:
        typed = one_line(super().clean(value))
        if not typed:
            return None
        entries = self.event.entries.taking_part().only("event", "number", "name", "namesake", "status")
        exact = [entry for entry in entries if typed == entry.label]
        found = exact or [entry for entry in entries if fold(typed) in fold(entry.label)]
        found = [entry for entry in found if fold(entry.label) == fold(typed)] or found
        if not found:
            raise ValidationError(gettext("No player is called “%(name)s”.") % {"name": typed})
        if len(found) > 1:
            names = ", ".join(entry.label for entry in found[:5])
            raise ValidationError(gettext("Several players match: %(names)s.") % {"names": names})
        return self.event.entries.get(pk=found[0].pk)


class TablesField(forms.CharField):
    """Such as "3, 7-9"."""

    def clean(self, value: Any) -> tuple[tuple[int, int], ...]:
        try:
            return parse_ranges(super().clean(value))
        except InputError as error:
            raise ValidationError(localise(error.text)) from None
