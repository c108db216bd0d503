from collections.abc import Sequence
from typing import Any, cast

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from engine.decks.deck import Deck
from engine.decks.formats import RulesInForce
from engine.decks.rules import DeckRules
from engine.referee.fields import LONGEST_TEXT, Field
from engine.referee.positions import MAX_BYTES
from engine.table.faces import Json
from online.models import RemoteSettings, SiteSettings
from online.queries.decks import Swappable, leaders_of, rearrange, swappable_cards
from online.queries.rooms import site_settings
from tournaments.forms.events import format_choices
from tournaments.models.stage import DAY, MAX_MINUTES
from tournaments.queries.stages import current_stage
from web.text import localise
from web.versions import VersionedForm

LONGEST_LIST = 20_000
USUAL_ROUND_DAYS = 7
AGAINST_BOT = 0


def _list_field(*, required: bool) -> forms.CharField:
    widget = forms.Textarea({"rows": 10, "spellcheck": "false"})
    return forms.CharField(label=_("Your list"), max_length=LONGEST_LIST, required=required, widget=widget)


class RemoteSettingsForm(VersionedForm, forms.ModelForm[RemoteSettings]):
    pace = forms.ChoiceField(
        label=_("A round is played"),
        widget=forms.RadioSelect,
        choices=[("together", _("At all tables at once")), ("days", _("Over several days, when its players agree"))],
    )
    round_days = forms.IntegerField(label=_("Days a round"), required=False, min_value=1, max_value=MAX_MINUTES // DAY)

    class Meta:
        model = RemoteSettings
        fields = [
            "mode",
            "link",
            "check_in_minutes",
            "match_minutes",
            "reminder_hours",
            "spectators",
            "spectator_delay",
            "card_images",
            "refereed",
        ]
        widgets = {"mode": forms.RadioSelect, "link": forms.URLInput}
        help_texts = {"check_in_minutes": _("After that, a no-show is proposed to the staff.")}

    def __init__(self, data: Any, settings: RemoteSettings) -> None:
        self.had_long_rounds = settings.is_remote and settings.has_long_rounds
        stage = current_stage(settings.event)
        initial = {
            "pace": "days" if settings.has_long_rounds or (stage.lasts_days and not settings.is_remote) else "together",
            "round_days": stage.round_minutes // DAY or USUAL_ROUND_DAYS,
            "check_in_minutes": settings.check_in_minutes or RemoteSettings().check_in_minutes,
        }
        super().__init__(data, instance=settings, initial=initial)
        if not site_settings().card_images:
            del self.fields["card_images"]
        if settings.event.game.referee is None:
            del self.fields["refereed"]
        if not settings.event.game.has_cards:
            modes = [choice for choice in RemoteSettings.Mode.choices if choice[0] != RemoteSettings.Mode.TABLE]
            cast(forms.ChoiceField, self.fields["mode"]).choices = modes

    def clean(self) -> None:
        needed = "round_days" if self.cleaned_data.get("pace") == "days" else "check_in_minutes"
        if needed not in self.errors and not self.cleaned_data.get(needed):
            self.add_error(needed, self.fields[needed].error_messages["required"])

    def values(self) -> dict[str, Any]:
        """Return the values for `configure_remote_play`. Stages keep their own lengths unless the days are changed."""
        values = dict(self.cleaned_data)
        days = values.pop("round_days")
        if values.pop("pace") != "days":
            return values
        is_new = not self.had_long_rounds or "round_days" in self.changed_data
        return values | {"check_in_minutes": None, "round_days": days if is_new else None}


class SiteSettingsForm(forms.ModelForm[SiteSettings]):
    class Meta:
        model = SiteSettings
        fields = ["card_images", "fetches_uniques"]


class ListForm(forms.Form):
    decklist = _list_field(required=False)


class PracticeForm(forms.Form):
    format = forms.ChoiceField(label=_("Format"), choices=format_choices)
    players = forms.TypedChoiceField(
        label=_("Players"),
        coerce=int,
        initial=2,
        choices=[
            (1, _("Alone")),
            (2, _("With a friend")),
            (AGAINST_BOT, _("Against the bot")),
            *((count, str(count)) for count in range(3, 7)),
        ],
    )
    manual = forms.BooleanField(
        label=_("Apply the cards by hand"),
        required=False,
        help_text=_("Otherwise Ronde referees the game, if it knows every card of both lists."),
    )
    decklist = _list_field(required=True)
    bot_decklist = forms.CharField(
        label=_("The bot’s list"),
        max_length=LONGEST_LIST,
        required=False,
        widget=forms.Textarea({"rows": 4, "spellcheck": "false"}),
        help_text=_("Leave it empty, and the bot plays the same list as you."),
    )

    def values(self) -> dict[str, Any]:
        """For `open_practice`."""
        data = self.cleaned_data
        game_key, format_key = data["format"].split(":")
        values = {"game_key": game_key, "format_key": format_key, "decklist": data["decklist"]}
        if data["players"] == AGAINST_BOT:
            return values | {"bot": True, "bot_decklist": data["bot_decklist"]}
        return values | {"players": data["players"], "refereed": not data["manual"]}


class UniqueForm(forms.Form):
    """A Unique's text and numbers, in the fields that its game declares."""

    def __init__(self, data: Any, fields: Sequence[Field], initial: Json | None) -> None:
        super().__init__(data, initial=initial)
        for field in fields:
            label = localise(field.name)
            if field.kind == "number":
                self.fields[field.key] = forms.IntegerField(label=label, min_value=0, max_value=99)
            elif field.kind == "text":
                widget = forms.Textarea({"rows": 3, "lang": "en"})
                self.fields[field.key] = forms.CharField(
                    label=label, max_length=LONGEST_TEXT, required=False, widget=widget
                )
            else:
                choices = [("", ""), *((key, localise(name)) for key, name in field.choices.items())]
                self.fields[field.key] = forms.ChoiceField(label=label, choices=choices)


class PositionForm(forms.Form):
    position = forms.CharField(
        label=_("The position as JSON"),
        max_length=MAX_BYTES,
        widget=forms.Textarea({"rows": 12, "spellcheck": "false"}),
    )


class SideboardingForm(forms.Form):
    """A number for each card: its copies in the deck. The others are in the sideboard."""

    def __init__(self, data: Any, deck: Deck, rules: DeckRules, in_force: RulesInForce) -> None:
        super().__init__(data)
        self.last, self.cards, self.leaders = deck, swappable_cards(deck), leaders_of(deck, rules, in_force)
        for number, card in enumerate(self.cards):
            self.fields[f"card{number}"] = forms.IntegerField(
                label=card.line.name, min_value=0, max_value=card.line.quantity, initial=card.in_deck
            )
        for leader in self.leaders:
            choices = [(name, name) for name in leader.names]
            self.fields[leader.section.key] = forms.ChoiceField(label=localise(leader.section.label), choices=choices)

    def card_fields(self) -> list[tuple[Swappable, forms.BoundField]]:
        return [(card, self[f"card{number}"]) for number, card in enumerate(self.cards)]

    def columns(self) -> list[tuple[StrOrPromise, list[tuple[Swappable, forms.BoundField]]]]:
        """Return the cards that could go out and those that could come in, side by side."""
        rows = self.card_fields()
        return [
            (_("Deck"), [row for row in rows if not row[0].aside]),
            (_("Sideboard"), [row for row in rows if row[0].aside]),
        ]

    def leader_fields(self) -> list[forms.BoundField]:
        return [self[leader.section.key] for leader in self.leaders]

    def deck(self) -> Deck:
        in_deck = {card.line.name: self.cleaned_data[field.name] for card, field in self.card_fields()}
        return rearrange(self.last, in_deck, {each.name: self.cleaned_data[each.name] for each in self.leader_fields()})
