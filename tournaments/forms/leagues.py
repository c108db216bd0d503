import re
from typing import Any, cast

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import Organisation
from engine.folding import fold
from tournaments.forms.adjustments import PointsForm
from tournaments.models import Event, League
from tournaments.models.leagues import LEAST_WEIGHT, MOST_WEIGHT
from tournaments.queries.leagues import league_table
from web.dates import format_date
from web.decimals import CommaDecimalField
from web.text import whole_number
from web.versions import VersionedForm


def _dated(event: Event) -> str:
    return f"{event} · {format_date(event.starts_at.astimezone(event.zone))}"


class EventChoices(forms.ModelMultipleChoiceField[Event]):
    def label_from_instance(self, obj: Event) -> str:
        return _dated(obj)


class EventChoice(forms.ModelChoiceField[Event]):
    def label_from_instance(self, obj: Event) -> str:
        return _dated(obj)


class LeagueForm(VersionedForm, forms.ModelForm[League]):
    place_points = forms.CharField(
        label=_("Points by place"), required=False, max_length=2000, help_text=_("From first place down: 10, 6, 4, 4.")
    )
    events = EventChoices(Event.objects.none(), label=_("Events"), required=False, widget=forms.CheckboxSelectMultiple)

    class Meta:
        model = League
        fields = [
            "name",
            "counts_match_points",
            "attendance_points",
            "best_events",
            "min_events",
            "qualifying_places",
            "events",
        ]

    def __init__(self, data: Any, organisation: Organisation, league: League | None) -> None:
        places = ", ".join(map(str, league.place_points)) if league else ""
        copy = League.objects.get(pk=league.pk) if league else None
        super().__init__(data, instance=copy, initial={"place_points": places})
        cast(EventChoices, self.fields["events"]).queryset = organisation.events.reverse()
        if not organisation.events.exists():
            self.fields["events"].widget = forms.MultipleHiddenInput()
        self.order_fields(["name", "counts_match_points", "attendance_points", "place_points"])

    def clean_min_events(self) -> int:
        return self.cleaned_data["min_events"] or 0

    def clean_qualifying_places(self) -> int:
        return self.cleaned_data["qualifying_places"] or 0

    def clean_place_points(self) -> list[int]:
        parts = re.findall(r"[^\s,;]+", self.cleaned_data["place_points"])
        points = [number for part in parts if (number := whole_number(part)) is not None]
        if len(points) < len(parts):
            raise forms.ValidationError(_("Write whole numbers, separated by commas."))
        return points


class LeagueAdjustmentForm(PointsForm):
    def __init__(self, data: Any, league: League) -> None:
        last = league.adjustments.last()
        super().__init__(data, initial={"seen_last": last.pk if last else 0})
        lines = sorted(league_table(league).lines, key=lambda line: fold(line.name))
        choices = [("", "–"), *((line.profile_id, line.name) for line in lines)]
        self.fields["profile"] = forms.TypedChoiceField(label=_("Player"), choices=choices, coerce=int)
        self.order_fields(["profile"])


class WeightForm(forms.Form):
    event = EventChoice(Event.objects.none(), label=_("Event"), empty_label=None)
    weight = CommaDecimalField(
        label=_("Weight"), min_value=LEAST_WEIGHT, max_value=MOST_WEIGHT, decimal_places=2, initial=2
    )

    def __init__(self, data: Any, league: League) -> None:
        super().__init__(data)
        cast(EventChoice, self.fields["event"]).queryset = Event.objects.filter(leagues=league).reverse()
