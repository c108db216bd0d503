from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.wording import localise
from engine.decks.deck import Deck
from engine.decks.rules import DeckRules
from online.models import RemoteSettings, SiteSettings
from online.queries.settings import site_settings
from online.queries.sideboarding import leaders_of, rearrange, swappable_cards
from tournaments.forms.events import format_choices

LONGEST_LIST = 20_000


def _list_field(*, required: bool) -> forms.CharField:
    widget = forms.Textarea({"rows": 10, "spellcheck": "false"})
    return forms.CharField(label=_("Your list"), max_length=LONGEST_LIST, required=required, widget=widget)


class RemoteSettingsForm(forms.ModelForm[RemoteSettings]):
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
        ]
        widgets = {"mode": forms.RadioSelect, "link": forms.URLInput}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not site_settings().card_images:
            del self.fields["card_images"]


class SiteSettingsForm(forms.ModelForm[SiteSettings]):
    class Meta:
        model = SiteSettings
        fields = ["card_images"]


class ListForm(forms.Form):
    decklist = _list_field(required=False)


class PracticeForm(forms.Form):
    format = forms.ChoiceField(label=_("Format"), choices=format_choices)
    players = forms.TypedChoiceField(
        label=_("Players"),
        coerce=int,
        initial=2,
        choices=[(1, _("Alone")), (2, _("With a friend")), *((count, str(count)) for count in range(3, 7))],
    )
    decklist = _list_field(required=True)


class SideboardingForm(forms.Form):
    """A number for each card: its copies in the deck. The others are in the sideboard."""

    def __init__(self, data: Any, deck: Deck, rules: DeckRules) -> None:
        super().__init__(data)
        self.last, self.cards, self.leaders = deck, swappable_cards(deck), leaders_of(deck, rules)
        for number, card in enumerate(self.cards):
            self.fields[f"card{number}"] = forms.IntegerField(
                label=card.line.name, min_value=0, max_value=card.line.quantity, initial=card.in_deck
            )
        for leader in self.leaders:
            choices = [(name, name) for name in leader.names]
            self.fields[leader.section.key] = forms.ChoiceField(label=localise(leader.section.label), choices=choices)

    def card_fields(self) -> list[tuple[Any, forms.BoundField]]:
        return [(card, self[f"card{number}"]) for number, card in enumerate(self.cards)]

    def leader_fields(self) -> list[forms.BoundField]:
        return [self[leader.section.key] for leader in self.leaders]

    def deck(self) -> Deck:
        in_deck = {card.line.name: self.cleaned_data[field.name] for card, field in self.card_fields()}
        return rearrange(self.last, in_deck, {each.name: self.cleaned_data[each.name] for each in self.leader_fields()})
