"""Joining, or coming back to, an event that has begun."""

from typing import Any

from django import forms
from django.db import models
from django.utils.translation import gettext_lazy as _

from tournaments.actions.latecomers import Missed
from tournaments.actions.registration import NewEntry, Person
from tournaments.models import Event
from tournaments.names import MAX_NAME_LENGTH


class MissedChoices(models.TextChoices):
    LOSSES = Missed.LOSSES.value, _("Losses")
    BYES = Missed.BYES.value, _("Byes")


class CatchUpForm(forms.Form):
    missed = forms.TypedChoiceField(
        label=_("Missed rounds count as"),
        choices=MissedChoices,
        coerce=Missed,
        initial=Missed.LOSSES.value,
        widget=forms.RadioSelect,
    )
    seat_now = forms.BooleanField(label=_("Play the current round if possible"), initial=True, required=False)


class ReadmitForm(CatchUpForm):
    reason = forms.CharField(label=_("Reason"), max_length=500, required=False)


class LateEntryForm(CatchUpForm):
    def __init__(self, data: Any, event: Event) -> None:
        super().__init__(data)
        self.places = range(1, event.team_size + 1)
        fields: dict[str, forms.Field] = {}
        if event.team_size > 1:
            fields["team"] = forms.CharField(label=_("Team name"), max_length=MAX_NAME_LENGTH, required=False)
        for place in self.places:
            label = _("Player %(number)s") % {"number": place} if event.team_size > 1 else _("Name")
            fields[f"name{place}"] = forms.CharField(label=label, max_length=MAX_NAME_LENGTH)
        self.fields = fields | self.fields

    def newcomer(self) -> NewEntry:
        people = [Person(self.cleaned_data[f"name{place}"]) for place in self.places]
        return NewEntry(people, self.cleaned_data.get("team", ""), is_present=True)
