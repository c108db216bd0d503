"""The caller's saved decks, and the card search."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.api.requests import ApiRequest, GameRequest
from decklists.actions import decks
from decklists.api.lists import ForStage, stage_asked
from decklists.api.serializers import DecklistSerializer, VerdictSerializer
from decklists.models import Decklist, SavedDeck
from decklists.queries.decks import TodaysChecker
from decklists.queries.search import MAX_COST, FoundCards, search_cards
from decklists.queries.visibility import visible_lists
from engine.cards.card import Card
from engine.cards.search import Query
from tournaments.api.requests import EventRequest
from web.api.endpoints import Endpoints
from web.api.errors import looking_up
from web.api.fields import (
    Input,
    IntegerField,
    LinkField,
    ModelOutput,
    Output,
    Search,
    SeenVersionField,
    TextField,
    VersionField,
)
from web.pages import Audience
from web.versions import attributes

api = Endpoints("Decks", ApiRequest)
events = Endpoints("Decks", EventRequest)
games = Endpoints("Cards", GameRequest)
OWNER = Audience.ACCOUNT
DECK = "me/decks/<int:deck>/"
_details_of = attributes("game_key", "format_key", "name", "text")


class SavedDeckSerializer(ModelOutput):
    url = LinkField(source="get_absolute_url")
    game = serializers.CharField(source="game_key")
    format = serializers.CharField(source="format_key")
    verdict = serializers.SerializerMethodField(help_text="By today's rules. An empty deck is `unreadable`.")
    version = VersionField(_details_of)

    class Meta:
        model = SavedDeck
        fields = ["id", "url", "game", "format", "name", "text", "verdict", "updated_at", "version"]

    @extend_schema_field(VerdictSerializer)
    def get_verdict(self, deck: SavedDeck) -> Any:
        checker = self.context.setdefault("checker", TodaysChecker())
        return VerdictSerializer(checker.verdict_of(deck)).data


class NewDeck(Input):
    game = serializers.SlugField(source="game_key", max_length=30)
    format = serializers.SlugField(
        source="format_key", max_length=40, required=False, help_text="Only `other` may go without."
    )
    name = serializers.CharField(max_length=100, required=False, allow_blank=True)
    text = serializers.CharField(
        source="source", max_length=decks.MAX_LENGTH, required=False, allow_blank=True, trim_whitespace=False
    )


class DeckChanges(NewDeck):
    game = serializers.SlugField(source="game_key", max_length=30, required=False)
    seen_version = SeenVersionField()


class DeckFilter(Input):
    game = TextField(30)
    format = TextField(40)


class CardToAdd(Input):
    card = serializers.CharField(max_length=300, help_text="A name, in either language, or a printing's reference.")
    quantity = IntegerField(1, decks.MAX_COPIES, default=1)
    section = TextField(40, help_text="Such as `sideboard`. By default, the one that the card's type calls for.")


class DeckToSubmit(ForStage):
    deck = IntegerField(1)
    seen_version = IntegerField(required=False, help_text="The `version` of the list that this replaces, or 0.")
    from_round = IntegerField(1, required=False, help_text="Where lists may change each round.")


class CardSearch(Search):
    type = TextField(60, help_text="A `group`, or words of the type line.")
    format = TextField(40, help_text="Only the cards that it allows today.")
    cost = IntegerField(0, MAX_COST, required=False)
    cost_min = IntegerField(0, MAX_COST, required=False)
    cost_max = IntegerField(0, MAX_COST, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "cost" in attrs and attrs.keys() & {"cost_min", "cost_max"}:
            raise serializers.ValidationError(_("Give either a cost or a range of costs."))
        return attrs


class FoundCard(Output):
    name = serializers.CharField(help_text="As verdicts and exports spell it.")
    names = serializers.DictField(child=serializers.CharField(), help_text="By language.")
    type_line = serializers.CharField()
    group = serializers.CharField()
    cost = serializers.FloatField(allow_null=True)
    cost_text = serializers.CharField()
    text = serializers.SerializerMethodField(help_text="In the caller's language, where the catalogue has it.")
    image_url = serializers.CharField()

    def get_text(self, card: Card) -> str:
        return card.text_in(get_language())


@api.get("me/decks/", OWNER, SavedDeckSerializer, query=DeckFilter, paged=True)
def list_my_decks(request: ApiRequest) -> QuerySet[SavedDeck]:
    """Only their owner sees them. The one changed last comes first."""
    return request.actor.saved_decks.filter(**{f"{name}_key": key for name, key in request.query.items() if key})


@api.post("me/decks/", OWNER, SavedDeckSerializer, body=NewDeck, creates=True)
def create_deck(request: ApiRequest) -> SavedDeck:
    """A deck that is empty or not legal is kept too. An account holds 200 decks at most."""
    return decks.save_deck(request.actor, None, **request.data)


@api.get(DECK, OWNER, SavedDeckSerializer)
def get_deck(request: ApiRequest, deck: int) -> SavedDeck:
    return get_object_or_404(request.actor.saved_decks.all(), pk=deck)


@api.patch(DECK, OWNER, SavedDeckSerializer, body=DeckChanges)
def update_deck(request: ApiRequest, deck: int) -> SavedDeck:
    with decks.decks_locked(request.actor):
        found = get_deck(request, deck)
        request.refuse_if_stale(_details_of(found))
        kept = {"game_key": found.game_key, "format_key": found.format_key, "name": found.name, "source": found.text}
        return decks.save_deck(request.actor, found, **kept | request.data)


@api.delete(DECK, OWNER)
def delete_deck(request: ApiRequest, deck: int) -> None:
    decks.delete_deck(request.actor, get_deck(request, deck))


@api.post(f"{DECK}cards/", OWNER, SavedDeckSerializer, body=CardToAdd)
def add_card_to_deck(request: ApiRequest, deck: int) -> SavedDeck:
    """The rest of the text stays as it is, except that a deck code or a table becomes one card a line."""
    found = get_deck(request, deck)
    decks.add_to_deck(request.actor, found, **request.data)
    return found


@events.post("me/decklists/from-deck/", Audience.PLAYER, DecklistSerializer, body=DeckToSubmit, creates=True)
def submit_my_deck(request: EventRequest) -> Decklist:
    """Submit a copy of a saved deck as the caller's list."""
    with looking_up("deck"):
        deck = get_deck(request, request.data.pop("deck"))
    stage = stage_asked(request)
    return decks.submit_deck(request.actor, deck, request.own_player, stage, **request.data)


@events.post("decklists/<int:decklist>/save/", OWNER, SavedDeckSerializer, creates=True)
def save_list_as_deck(request: EventRequest, decklist: int) -> SavedDeck:
    """Copy a list that the caller may see to their own decks."""
    return decks.save_list_as_deck(request.actor, get_object_or_404(visible_lists(request.viewer), pk=decklist))


@games.get("cards/search/", Audience.PUBLIC, FoundCard, query=CardSearch, paged=True)
def find_cards(request: GameRequest) -> FoundCards:
    """`q` is looked for in names, types and rules text, in every language. Put a phrase in double quotes."""
    asked = request.query
    low, high = (asked.get(name, asked.get("cost")) for name in ("cost_min", "cost_max"))
    query = Query(asked["q"], asked["type"], low, high, get_language() or "en")
    return search_cards(request.game, query, asked["format"])
