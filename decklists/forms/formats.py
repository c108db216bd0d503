"""The forms for rulings, house formats and added cards."""

from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from decklists.layout import KINDS
from decklists.queries.formats import house_format_of
from engine.cards.card import Card
from engine.decks.formats import Kind, RulesInForce, Ruling, Value
from engine.files.opening import too_large
from engine.games import Game, all_games, get_game
from tournaments.forms.events import format_choices
from tournaments.models import Event
from web.text import localise, one_line
from web.versions import VersionedForm

LARGEST_SETTING = 1000
MAX_SHEET_BYTES = 2 * 2**20


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


class RulingForm(forms.Form):
    kind = forms.ChoiceField(label=pgettext_lazy("format", "Ruling"), choices=list(KINDS.items()))
    subjects = forms.CharField(
        label=_("Cards or set codes, one a line"),
        max_length=50_000,
        widget=forms.Textarea({"rows": 4}),
        help_text=_("A pair banned together takes two lines. Once a format names a set, only named sets are legal."),
    )
    copies = forms.IntegerField(label=_("Copies allowed, if restricted"), min_value=1, max_value=99, required=False)
    since = forms.DateField(label=pgettext_lazy("date", "From"), required=False, widget=DateInput)
    until = forms.DateField(label=_("No longer from"), required=False, widget=DateInput)

    def rulings(self) -> list[Ruling]:
        data = self.cleaned_data
        kind, dates = Kind(data["kind"]), (data["since"], data["until"])
        subjects = [one_line(line)[:200] for line in data["subjects"].splitlines() if one_line(line)]
        if kind is Kind.SET:
            subjects = [code.strip() for line in subjects for code in line.replace(";", ",").split(",") if code.strip()]
        if kind is not Kind.BANNED_TOGETHER:
            return [
                Ruling(kind, each, *dates, data["copies"] if kind is Kind.RESTRICTED else None) for each in subjects
            ]
        if len(subjects) % 2:
            raise forms.ValidationError(_("Each pair needs two lines."))
        return [Ruling(kind, one, *dates, other) for one, other in zip(subjects[::2], subjects[1::2], strict=True)]


class SizesForm(VersionedForm, forms.Form):
    """The format's numbers and switches. What differs from those in force becomes a dated ruling."""

    def __init__(self, data: Any, game: Game, rules: RulesInForce, since: date | None) -> None:
        super().__init__(data, prefix="sizes", initial={**rules.values, "since": since})
        self._in_force = rules.values
        for key, label in game.decks.settings.items():
            if key in rules.values:
                self.fields[key] = field_for_setting(game, key)
                self.fields[key].label = localise(label)
        self.fields["since"] = forms.DateField(label=pgettext_lazy("date", "From"), required=False, widget=DateInput)

    def rulings(self) -> list[Ruling]:
        values: dict[str, Value] = {key: None if value == "" else value for key, value in self.cleaned_data.items()}
        changed = (key for key in values if key != "since" and values[key] != self._in_force[key])
        return [Ruling(Kind.VALUE, key, self.cleaned_data["since"], value=values[key]) for key in changed]


def field_for_setting(game: Game, key: str) -> forms.Field:
    """A setting's type is that of the values which the game's formats give it."""
    values = {rules.values.get(key) for rules in game.decks.formats.values()}
    values |= {each.value for rules in game.decks.formats.values() for each in rules.rulings if each.subject == key}
    words = {value for value in values if isinstance(value, str)}
    if words and words <= game.decks.formats.keys():
        pools = [(each.key, localise(each.name)) for each in game.formats if each.key in words]
        return forms.ChoiceField(choices=[("", "—"), *pools], required=False)
    if words:
        return forms.CharField(max_length=200, required=False)
    if any(isinstance(value, bool) for value in values):
        return forms.BooleanField(required=False)
    return forms.IntegerField(min_value=0, max_value=LARGEST_SETTING, required=False)


class HouseChoiceForm(VersionedForm, forms.Form):
    """For each format that an event plays: the official rules, or one of the organisation's house formats."""

    def __init__(self, data: Any, event: Event) -> None:
        super().__init__(data)
        for stage in event.stages.all():
            self.fields[stage.format_key] = forms.ModelChoiceField(
                event.organisation.house_formats.filter(game_key=event.game_key, format_key=stage.format_key),
                label=localise(stage.format.name),
                initial=house_format_of(event, stage.format_key),
                required=False,
                blank=True,
                empty_label=_("The official rules"),
                widget=forms.RadioSelect,
            )


class HouseFormatForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=80)
    format = forms.ChoiceField(label=_("Derived from"), choices=format_choices)


class SheetForm(forms.Form):
    game = forms.ChoiceField(label=_("Game"), choices=lambda: [(game.key, game.name) for game in all_games().values()])
    text = forms.CharField(
        label=_("Paste a table of cards"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 4, "placeholder": "name,name_fr,type,cost,legal", "spellcheck": "false"}),
        help_text=_(
            "The first row names the columns: name, name_fr, type, cost, text, sets, references, and under legal, "
            "restricted or banned the formats concerned. Only the name is required."
        ),
    )
    file = forms.FileField(label=_("Or choose a file"), required=False)

    def read(self) -> tuple[Game, list[Card]]:
        game, upload = get_game(self.cleaned_data["game"]), self.cleaned_data["file"]
        if upload and upload.size > MAX_SHEET_BYTES:
            raise too_large(MAX_SHEET_BYTES)
        return game, game.cards.read_sheet(upload.read() if upload else self.cleaned_data["text"])
