"""The forms for saved decks and for the card search."""

from typing import Any, cast

from django import forms
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from accounts.forms import LineField
from decklists.actions.decks import MAX_COPIES
from decklists.forms.lists import CardsForm
from decklists.models import SavedDeck
from decklists.queries.search import MAX_COST
from engine.cards.search import Query
from engine.games import Game, event_games
from tournaments.forms.events import format_choices
from web.text import localise
from web.versions import VersionedForm


class DeckForm(VersionedForm, CardsForm):
    name = forms.CharField(label=_("Deck name (optional)"), required=False, max_length=100)
    format = forms.ChoiceField(label=_("Game and format"))

    field_order = ["name", "format"]

    def __init__(self, data: Any, files: Any, deck: SavedDeck | None) -> None:
        choices = format_choices(event_games().values())
        offered = [key for _game, formats in choices for key, _label in formats]
        chosen = f"{deck.game_key}:{deck.format_key}" if deck else offered[0]
        initial = {"name": deck.name, "text": deck.text} if deck else {}
        super().__init__(data, files, initial=initial | {"format": chosen})
        own = [(chosen, localise(deck.format.name))] if deck and chosen not in offered else []
        cast(forms.ChoiceField, self.fields["format"]).choices = [*choices, *own]

    def chosen_format(self) -> tuple[str, str]:
        """Return the keys of the game and the format that were posted, or else of those that the form began with."""
        self.is_valid()
        chosen = self.cleaned_data.get("format") if self.is_bound else None
        game_key, _separator, format_key = (chosen or self.initial["format"]).partition(":")
        return game_key, format_key


class CardSearchForm(forms.Form):
    q = LineField(label=_("Name or rules text"), max_length=100, required=False, widget=forms.SearchInput)
    type = forms.ChoiceField(label=_("Card type"), required=False)
    format = forms.ChoiceField(label=_("Legal in"), required=False)
    cost_min = forms.IntegerField(label=_("Lowest cost"), required=False, min_value=0, max_value=MAX_COST)
    cost_max = forms.IntegerField(label=_("Highest cost"), required=False, min_value=0, max_value=MAX_COST)

    def __init__(self, data: Any, game: Game) -> None:
        super().__init__(data)
        types = ((key, localise(label)) for key, label in game.decks.groups.items())
        formats = ((each.key, localise(each.name)) for each in game.formats)
        cast(forms.ChoiceField, self.fields["type"]).choices = [("", _("All types")), *types]
        cast(forms.ChoiceField, self.fields["format"]).choices = [("", _("Any format")), *formats]

    def query(self) -> Query:
        data = self.cleaned_data
        return Query(data["q"], data["type"], data["cost_min"], data["cost_max"], get_language() or "en")


class AddCardForm(forms.Form):
    card = forms.CharField(max_length=300)
    quantity = forms.IntegerField(min_value=1, max_value=MAX_COPIES)
    section = forms.CharField(max_length=40, required=False)
