from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils.translation import gettext_lazy as _

from scheduling.models import Schedule
from scheduling.queries import round_days_of
from scheduling.times import instant_of, zone_name
from tournaments.forms.events import LocalTimeInput
from tournaments.models.event import YEARS
from tournaments.models.stage import DAY, MAX_MINUTES
from web.time_zones import TimeZoneField, validate_time_zone
from web.versions import VersionedForm

TIMES_AT_ONCE = 3


class WallTimeField(forms.Field):
    """A date and an hour without a zone. Django's own field would place it in the event's."""

    widget = LocalTimeInput

    def to_python(self, value: str | None) -> datetime | None:
        if not value:
            return None
        try:
            wall = datetime.fromisoformat(value.strip())
        except ValueError:
            wall = None
        if wall is None or wall.tzinfo or wall.year not in YEARS or ":" not in value:
            raise forms.ValidationError(_("Give a date and an hour."), "invalid")
        return wall


class OfferForm(forms.Form):
    """Its times are read in the zone that the page named, even if the reader has chosen another since."""

    seen_zone = forms.CharField(widget=forms.HiddenInput, validators=[validate_time_zone])
    seen_version = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, zone: ZoneInfo, version: int) -> None:
        super().__init__(data, initial={"seen_zone": zone.key, "seen_version": version})
        self.times: list[datetime] = []
        for number in range(1, TIMES_AT_ONCE + 1):
            label = _("I can play on") if number == 1 else _("Or on")
            self.fields[f"time{number}"] = WallTimeField(label=label, required=False)

    @property
    def zone_shown(self) -> str:
        return str(self["seen_zone"].value() or "").replace("_", " ")

    def clean(self) -> None:
        if self.errors:
            return
        zone = ZoneInfo(self.cleaned_data["seen_zone"])
        walls = {name: wall for name, wall in self.cleaned_data.items() if isinstance(wall, datetime)}
        if not walls:
            self.add_error("time1", _("Give a date and an hour."))
        for name, wall in walls.items():
            try:
                self.times.append(instant_of(wall, zone))
            except forms.ValidationError as error:
                self.add_error(name, error)


class ZoneForm(forms.Form):
    time_zone = TimeZoneField()


class ScheduleForm(VersionedForm, forms.ModelForm[Schedule]):
    round_days = forms.IntegerField(
        label=_("Days a round"),
        required=False,
        min_value=1,
        max_value=MAX_MINUTES // DAY,
        help_text=_("Players then agree on their match’s time. Leave it empty if all tables play at once."),
    )
    field_order = ["round_days"]

    class Meta:
        model = Schedule
        fields = ["ends_on", "ends_at_hour", "pairs_by_itself"]
        widgets = {"ends_at_hour": forms.TimeInput({"type": "time"}, format="%H:%M")}

    def __init__(self, data: Any, schedule: Schedule) -> None:
        super().__init__(data, instance=schedule, initial={"round_days": round_days_of(schedule.event)})
        hint = _("In %(zone)s, summer and winter alike. A published round keeps its end.")
        self.fields["ends_at_hour"].help_text = hint % {"zone": zone_name(schedule.event.zone)}
