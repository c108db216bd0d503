"""The two steps of adding an event played elsewhere: its standings, then its details and who is who."""

from collections.abc import Sequence
from datetime import datetime, time
from typing import Any, cast
from zoneinfo import ZoneInfo

from django import forms
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.forms import LineField
from accounts.models import Organisation
from engine.games import event_games
from engine.imported import ImportedStandings, read_standings
from tournaments.forms.events import format_choices
from tournaments.forms.registration import PreviewedFileForm
from tournaments.models import Event, League
from tournaments.queries.imported import PreviewRow
from web.text import whole_number

MOST_CHOICES = 900
"""Django takes 1,000 fields in a form. Past this many, the names in doubt are merged in the directory afterwards."""
NEW = "new"


class StandingsForm(PreviewedFileForm):
    """A file or a paste or, from the preview, its copy of either."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["file"].label = _("File")
        self.fields["text"].label = _("Or paste the standings")
        self.fields["text"].widget.attrs["rows"] = 12
        self.fields["seen_version"] = forms.CharField(required=False, widget=forms.HiddenInput)

    def read(self) -> tuple[ImportedStandings, str]:
        """Return the standings, and the copy that the preview sends back."""
        if not (self.cleaned_data["previewed"] or self.cleaned_data["file"] or self.cleaned_data["text"].strip()):
            raise forms.ValidationError(gettext("Choose a file, or paste the standings."))
        source = self.source()
        return read_standings(source), self.pack(source)

    def chosen(self, rows: Sequence[PreviewRow]) -> dict[int, int | None]:
        posted = ((row.index, self.data.get(f"row-{row.index}", "")) for row in rows)
        return {index: whole_number(value) for index, value in posted if value == NEW or whole_number(value)}


def rows_to_ask(rows: Sequence[PreviewRow]) -> set[int]:
    """Those that have somebody to choose, the doubtful ones first."""
    asked = sorted((row for row in rows if row.candidates), key=lambda row: row.profile is not None)
    return {row.index for row in asked[:MOST_CHOICES]}


class ImportedEventForm(forms.Form):
    name = LineField(label=_("Name"), max_length=120)
    day = forms.DateField(label=_("Date"), widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    format = forms.ChoiceField(label=_("Game and format"), choices=lambda: format_choices(event_games().values()))
    game_name = cast(Any, Event._meta.get_field("game_name")).formfield()
    league = forms.ModelChoiceField(
        League.objects.none(), label=_("League"), required=False, empty_label=_("No league")
    )
    is_listed = forms.BooleanField(label=_("Show in the public list of events"), required=False)
    allow_duplicate = forms.BooleanField(label=_("It is another event with the same standings"), required=False)

    def __init__(self, data: Any, organisation: Organisation, title: str, league: str, *, has_twin: bool) -> None:
        self.zone = ZoneInfo(organisation.time_zone or "UTC")
        chosen = next((each for each in organisation.leagues.all() if each.slug == league), None)
        initial = {
            "name": title[:120],
            "league": chosen,
            "is_listed": True,
        }
        if last := (chosen or organisation).events.last():
            initial.update(format=f"{last.game_key}:{last.format_key}", game_name=last.game_name)
        super().__init__(data, initial=initial)
        cast("forms.ModelChoiceField[League]", self.fields["league"]).queryset = organisation.leagues.all()
        if not has_twin:
            del self.fields["allow_duplicate"]

    def event_details(self) -> dict[str, Any]:
        """The hour is unknown, and noon falls on the same day nearly everywhere."""
        details = dict(self.cleaned_data)
        details["game_key"], details["format_key"] = details.pop("format").split(":")
        noon, now = datetime.combine(details.pop("day"), time(12), self.zone), timezone.localtime(timezone=self.zone)
        return details | {"starts_at": min(noon, now) if noon.date() == now.date() else noon}
