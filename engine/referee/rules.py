"""What a game's folder supplies to the referee, beside the zones, phases and counters of any table."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from engine.cards.card import Card as Printed
from engine.cards.card import name_key, reference_key
from engine.cards.catalogue import Catalogue
from engine.errors import InputError
from engine.referee.abilities import Ability, Trigger
from engine.referee.fields import Field as Field
from engine.referee.fields import MoveForm as MoveForm
from engine.referee.refusals import Refusal, UnplayedError
from engine.referee.state import Lasting, Move, Reaction, RefereeState
from engine.referee.table import RefereedTable
from engine.referee.uniques import Uniques
from engine.table import turns
from engine.table.faces import Face, Json
from engine.table.parts import Verdict
from engine.table.rules import TableRules
from engine.table.state import Card, State
from engine.table.table import Table
from engine.text import Text

Find = Callable[[str], Face]
"""Gives the face that a position means by an identifier."""
_UNKNOWN = Text("The catalogue has no card “{card}”.", "Le catalogue ne contient pas de carte « {card} ».")
_UNPLAYED = Text("The referee cannot play “{card}”. {why}", "L’arbitrage automatique ne joue pas « {card} ». {why}")
_AMBIGUOUS = Text("“{card}” could be any of: {names}.", "« {card} » peut désigner : {names}.")


class Correction(NamedTuple):
    text: Text
    """Names only public cards, since it is logged before the opponent agrees."""
    carry_out: Callable[[], object]


class Referee(TableRules):
    """A step must be deterministic: it runs again from its start each time that one of its questions is answered."""

    steps: Mapping[str, Callable[..., None]] = {}
    """By the name given to `RefereedTable.then`."""
    turn_rule = ""
    """The rule that forbids acting out of turn."""
    lookahead = 1
    """How many of its own moves in a row the `strong` bot tries."""
    uniques: Uniques | None = None
    position_zones: tuple[str, ...] = ("hand", "deck", "discard")
    player_fields: Sequence[Field] = ()
    card_fields: Sequence[Field] = ()
    shared_fields: Sequence[Field] = ()
    move_forms: Sequence[MoveForm] = ()

    # Cards

    @abstractmethod
    def compile(self, card: Printed) -> Json:
        """The card's script. Raises `UnplayedError` unless all of its text is understood."""

    def identifier(self, card: Printed) -> str:
        return card.name

    def face(self, card: Printed) -> Face:
        return replace(self.read_face(card), ref=self.identifier(card), script=self.compile(card))

    # Play

    @abstractmethod
    def begin(self, table: RefereedTable) -> None:
        """The first step. Each card is in its section's zone, unshuffled."""

    @abstractmethod
    def candidates(self, table: RefereedTable, seat: int) -> Iterable[Move]:
        """Every move that the seat might try. Those without a `refusal` are the legal moves."""

    @abstractmethod
    def refusal(self, table: RefereedTable, seat: int, move: Move) -> Refusal | None: ...

    @abstractmethod
    def label(self, table: RefereedTable, move: Move) -> Text:
        """The move's button, without its card's name."""

    @abstractmethod
    def perform(self, table: RefereedTable, seat: int, move: Move) -> None:
        """The step of a legal move."""

    @abstractmethod
    def resolve(self, table: RefereedTable, reaction: Reaction) -> None:
        """The step of a triggered ability."""

    @abstractmethod
    def abilities(self, table: RefereedTable) -> Iterable[tuple[Card, Ability]]:
        """The cards' own abilities that work where those cards are now."""

    def lasting_abilities(self, table: RefereedTable, lasting: Lasting) -> Iterable[Ability]:
        return ()

    def check_state(self, table: RefereedTable) -> None:
        """Apply what the rules check after every step."""

    def may_trigger(self, table: RefereedTable, source: Card, trigger: Trigger) -> bool:
        return True

    def initiative(self, state: RefereeState) -> int:
        """The seat that decides first when both must."""
        return state.priority

    def next_reactions(self, table: RefereedTable) -> tuple[int, Sequence[Reaction]]:
        """Who chooses the reaction that resolves next, and among which."""
        state = table.state
        seats = turns.seats_from(state, self.initiative(state))
        seat = min((reaction.seat for reaction in state.waiting), key=seats.index)
        return seat, [reaction for reaction in state.waiting if reaction.seat == seat]

    def shown_stats(self, table: RefereedTable, card: Card) -> str:
        """The numbers of a face-up card in play, as they are now."""
        return card.showing.stats

    def corrections(self, table: RefereedTable) -> Mapping[str, Correction]:
        """By key, the corrections by hand that only this game has and that are possible now. Everybody sees them."""
        return {}

    # Bots

    def evaluate(self, table: RefereedTable, seat: int) -> float:
        """How good an unfinished game looks for the seat."""
        return self.standing(table.state, seat) - self.standing(table.state, 1 - seat)

    def disguise(self, state: RefereeState, seat: int, rng: Random) -> None:
        """Draw afresh the secrets in `notes` that the seat does not know."""

    # Positions

    def find_face(self, identifier: str, catalogue: Catalogue, position: Json) -> Face:
        key = name_key(identifier)
        if token := next((token for token in self.tokens if name_key(token.ref) == key), None):
            return token
        keys = [reference_key(identifier), key]
        found = catalogue.find(keys)
        cards = [card for each in keys for card in found.get(each, ())]
        if not cards:
            raise InputError(_UNKNOWN.format(card=identifier))
        exact = [
            card for card in cards if key in map(name_key, (self.identifier(card), card.name, *card.names.values()))
        ]
        cards = list(dict.fromkeys(exact or cards))
        if len(cards) > 1:
            raise InputError(_AMBIGUOUS.format(card=identifier, names=", ".join(card.name for card in cards[:6])))
        return self.named_face(cards[0], identifier)

    def named_face(self, card: Printed, identifier: str) -> Face:
        """Like `face`, but a refusal names the card as the position does."""
        try:
            return self.face(card)
        except UnplayedError as error:
            raise UnplayedError(_UNPLAYED.format(card=identifier, why=error.text)) from None

    def read_card(self, table: RefereedTable, card: Card, entry: Json) -> None:
        """Give a card that has just been placed the state in its entry."""

    def write_card(self, table: RefereedTable, card: Card) -> Json:
        return {}

    @abstractmethod
    def arrange(self, table: RefereedTable, position: Json, find: Find) -> None:
        """Set up all of a position but the cards of `position_zones`, which are in place."""

    def write_player(self, table: RefereedTable, seat: int) -> Json:
        return {}

    def write_shared(self, table: RefereedTable) -> Json:
        return {}

    @abstractmethod
    def read_move(self, table: RefereedTable, seat: int, data: Json, find: Find) -> Sequence[Move]:
        """The moves, legal or not, that a position's move can mean: one for each copy that it fits."""

    # The manual table's hooks, which a referee has no use for

    setup_steps = ()
    handlers = {}
    automatic_steps = {}

    def restore(self, state: State, data: Json) -> State:
        return RefereeState.extend(state, data["referee"])

    def player_counts(self, format_key: str) -> range:
        return range(2, 3)

    def verdict(self, state: State) -> Verdict | None:
        return None

    def enter(self, table: Table, phase: str) -> None:
        return

    def play(self, table: Table, seat: int, card: Card, to: str | None, face_down: bool) -> None:
        return
