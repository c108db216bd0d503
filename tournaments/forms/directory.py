from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.forms import LineField
from tournaments.models import Profile
from tournaments.models.directory import MAX_NOTE_LENGTH
from tournaments.models.event import YEARS
from tournaments.names import MAX_NAME_LENGTH
from web.versions import VersionedForm


class NewProfileForm(forms.Form):
    name = LineField(label=_("Name"), max_length=MAX_NAME_LENGTH)
    email = forms.EmailField(label=_("Email"), max_length=254, required=False)


class ProfileForm(VersionedForm, NewProfileForm):
    gets_news = forms.BooleanField(label=_("Agreed to get news"), required=False)

    def __init__(self, data: Any, profile: Profile) -> None:
        gets_news = profile.family.exclude(subscribed_at=None).exists()
        super().__init__(data, initial={"name": profile.name, "email": profile.email, "gets_news": gets_news})
        if profile.user_id:
            del self.fields["email"]
            if not gets_news:
                del self.fields["gets_news"]


class NoteForm(forms.Form):
    text = forms.CharField(
        label=_("Note"),
        max_length=MAX_NOTE_LENGTH,
        help_text=_("Desk staff read it, and so does the player if they download their data."),
        widget=forms.Textarea({"rows": 2}),
    )


class BarForm(forms.Form):
    reason = LineField(
        label=_("Reason"),
        max_length=500,
        help_text=_("Desk staff read it, and so does the player if they download their data."),
    )
    until = forms.DateField(
        label=_("Last day"),
        required=False,
        help_text=_("Leave it empty for a bar without an end."),
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
    )

    def ends_at(self, zone: ZoneInfo) -> datetime | None:
        day = self.cleaned_data["until"]
        return datetime.combine(day, time(), zone) + timedelta(days=1) if day and day.year <= YEARS[-1] else None
