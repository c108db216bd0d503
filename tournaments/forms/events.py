import json
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, cast
from zoneinfo import ZoneInfo

from django import forms
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.forms import LineField
from accounts.models import Organisation
from engine.games import OTHER_GAME, Game, all_games, event_games
from tournaments.actions.events import EDITABLE, REGISTRATION_SETTINGS
from tournaments.models import Event, League
from tournaments.models.stage import MAX_MINUTES, MAX_ROUNDS
from tournaments.queries.events import search_events
from web.decimals import CommaDecimalField
from web.markup import MARKDOWN_HELP
from web.pictures import PictureField
from web.text import localise
from web.time_zones import TIME_ZONES, TimeZoneField, server_time_zone
from web.versions import VersionedForm


class LocalTimeInput(forms.DateTimeInput):
    input_type = "datetime-local"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%dT%H:%M")


def format_choices(games: Iterable[Game] = ()) -> list[tuple[str, list[tuple[str, str]]]]:
    """Group formats by game. By default, the games are those whose cards Ronde knows."""
    named = ((game, localise(game.label)) for game in games or all_games().values())
    return [
        (name, [(f"{game.key}:{each.key}", f"{localise(each.name)} · {name}") for each in game.formats])
        for game, name in named
    ]


class ZonedEventForm(forms.ModelForm[Event]):
    """Times are typed in the time zone that the same form chooses."""

    time_zone = TimeZoneField()

    def full_clean(self) -> None:
        chosen = self.data.get("time_zone")
        with timezone.override(chosen if chosen in TIME_ZONES else None):
            super().full_clean()


class NewEventForm(ZonedEventForm):
    organisation = forms.ModelChoiceField(Organisation.objects.none(), label=_("Organisation"), empty_label=None)
    format = forms.ChoiceField(label=_("Game and format"), choices=lambda: format_choices(event_games().values()))
    rounds = forms.IntegerField(label=_("Swiss rounds"), required=False, min_value=1, max_value=MAX_ROUNDS)
    minutes = forms.IntegerField(label=_("Minutes a round"), required=False, min_value=0, max_value=MAX_MINUTES)
    cut = forms.IntegerField(
        label=_("Cut"), required=False, min_value=0, max_value=1024, help_text=_("8 for a top 8, 0 for none.")
    )
    league = forms.ModelChoiceField(
        League.objects.none(), label=_("League"), required=False, empty_label=_("No league")
    )

    class Meta:
        model = Event
        fields = [
            "name",
            "game_name",
            "starts_at",
            "time_zone",
            "lists",
            "level",
            "preset",
            "is_listed",
            "venue",
            "capacity",
        ]
        widgets = {"starts_at": LocalTimeInput}

    def __init__(self, data: Any, organisations: QuerySet[Organisation]) -> None:
        super().__init__(data)
        self._start_from(organisations[0])
        field = cast("forms.ModelChoiceField[Organisation]", self.fields["organisation"])
        field.widget.attrs["data-zones"] = json.dumps({each.pk: each.time_zone for each in organisations})
        field.queryset = organisations
        if len(organisations) == 1:
            field.widget = forms.HiddenInput()
        leagues = cast("forms.ModelChoiceField[League]", self.fields["league"])
        leagues.queryset = self.leagues = League.objects.filter(organisation__in=organisations)

    def start_from_league(self, slug: str) -> None:
        if league := next((each for each in self.leagues if each.slug == slug), None):
            self.initial.update(league=league)
            self._start_from(league.organisation)

    def _start_from(self, organisation: Organisation) -> None:
        zone = organisation.time_zone or server_time_zone()
        now = timezone.make_naive(timezone.now(), ZoneInfo(zone))
        self.initial.update(organisation=organisation, time_zone=zone, starts_at=now)
        self.fields["time_zone"].widget.attrs["data-browser-zone"] = not organisation.time_zone

    def clean_game_name(self) -> str:
        """A name that was typed before a known game was chosen is left out."""
        is_other = self.data.get("format", "").startswith(f"{OTHER_GAME.key}:")
        return self.cleaned_data["game_name"] if is_other else ""

    def event_details(self) -> dict[str, Any]:
        details = dict(self.cleaned_data)
        details["game_key"], details["format_key"] = details.pop("format").split(":")
        return details


class EventSettingsForm(VersionedForm, ZonedEventForm):
    class Meta:
        model = Event
        fields = EDITABLE
        widgets = {
            "starts_at": LocalTimeInput,
            "list_deadline": LocalTimeInput,
            "description": forms.Textarea({"rows": 8}),
        }
        help_texts = {"description": MARKDOWN_HELP}

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.instance.game.has_cards:
            del self.fields["game_name"]


class PictureForm(forms.Form):
    picture = PictureField(label=_("Picture"))


class RegistrationSettingsForm(VersionedForm, forms.ModelForm[Event]):
    payment_url = forms.URLField(label=_("Payment link"), max_length=500, required=False, assume_scheme="https")

    class Meta:
        model = Event
        fields = [name for name in REGISTRATION_SETTINGS if name != "question"]
        field_classes = {"entry_fee": CommaDecimalField}
        widgets = dict.fromkeys(("registration_opens_at", "registration_closes_at", "refund_deadline"), LocalTimeInput)


class CopyForm(forms.Form):
    name = LineField(label=_("Name"), max_length=120)
    starts_at = forms.DateTimeField(label=_("Start"), widget=LocalTimeInput)

    def __init__(self, data: Any, source: Event) -> None:
        """Propose the next day to come that has the same weekday and hour."""
        start = source.starts_at.astimezone(source.zone)
        weeks = max(0, (timezone.now() - start) // timedelta(weeks=1)) + 1
        super().__init__(data, initial={"name": source.name, "starts_at": start + timedelta(weeks=weeks)})


class DeletionForm(forms.Form):
    is_sure = forms.BooleanField(label=_("I understand that this cannot be undone"))


class EventSearchForm(forms.Form):
    q = LineField(label=_("Name, shop or town"), max_length=100, required=False, widget=forms.SearchInput)
    game = forms.ChoiceField(
        label=_("Game"),
        required=False,
        choices=lambda: [("", _("All games")), *((key, localise(game.label)) for key, game in event_games().items())],
    )
    since = forms.DateField(label=_("Earliest date"), required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label=_("Latest date"), required=False, widget=forms.DateInput({"type": "date"}))

    def events(self, *, past: bool, among: QuerySet[Event] | None = None) -> QuerySet[Event]:
        """A field in error is ignored, and says so."""
        self.full_clean()
        found = self.cleaned_data
        return search_events(
            found.get("q", ""), found.get("game", ""), found.get("since"), found.get("until"), past=past, among=among
        )


class EventFileForm(forms.Form):
    organisation = forms.ModelChoiceField(Organisation.objects.none(), label=_("Organisation"), empty_label=None)
    file = forms.FileField(label=_("Event file"), allow_empty_file=True)

    def __init__(self, data: Any, files: Any, organisations: QuerySet[Organisation]) -> None:
        super().__init__(data, files)
        cast("forms.ModelChoiceField[Organisation]", self.fields["organisation"]).queryset = organisations
