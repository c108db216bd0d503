"""The hall's settings."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from engine.pairing.tables import LAST_TABLE
from tournaments.forms.fields import EntryField
from tournaments.models import Event


class HallForm(forms.Form):
    table_ranges = forms.CharField(
        label=_("Tables to use"),
        help_text=_("For example 1-40, 101-120. Empty means from 1 up."),
        max_length=500,
        required=False,
    )
    mails_players = forms.BooleanField(label=_("Email players their table"), required=False)


class FixedTableForm(forms.Form):
    table = forms.IntegerField(label=_("Table"), min_value=1, max_value=LAST_TABLE)

    def __init__(self, data: Any, event: Event) -> None:
        super().__init__(data)
        self.fields = {"entry": EntryField(event, label=_("Player")), **self.fields}
