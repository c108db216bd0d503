"""Altered's referee: its zones, its moves and their refusals, and what the page shows beside the cards."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random
from zlib import crc32

from engine.cards.card import Card as Printed
from engine.cards.card import reference_key
from engine.cards.catalogue import Catalogue
from engine.games.altered import vocabulary as v
from engine.games.altered.cards.compiling import script_of
from engine.games.altered.referee import (
    actions,
    choices,
    corrections,
    day,
    effects,
    evaluation,
    passives,
    playing,
    positions,
)
from engine.games.altered.referee import board as b
from engine.games.altered.referee import wording as w
from engine.games.altered.referee.faces import ORB, token_face, type_line
from engine.games.altered.referee.scope import Scope
from engine.games.altered.referee.uniques import UNIQUES
from engine.games.altered.reference import Reference
from engine.games.altered.table.rules import AlteredTable, read_face
from engine.games.altered.tokens import TOKENS
from engine.referee.abilities import Ability, Trigger
from engine.referee.refusals import Refusal
from engine.referee.rules import Correction, Find, Referee
from engine.referee.state import Lasting, Move, Reaction, RefereeState
from engine.referee.table import RefereedTable
from engine.table.faces import Face, Json
from engine.table.parts import DECK, DISCARD, HAND, Counter, Place, Zone
from engine.table.setup import Setup
from engine.table.state import Card, State
from engine.table.table import Table
from engine.text import Text

MOST_TIMES = 100
"""A day, for one reaction or quick action of one card (1.4.6)."""
_ZONES = (
    DECK,
    HAND,
    DISCARD,
    Zone("hero_expedition", positions.SIDE_NAMES["hero_expedition"], Place.BOARD),
    Zone("hero", Text("Hero", "Héros"), Place.BOARD, width=0),
    Zone("companion_expedition", positions.SIDE_NAMES["companion_expedition"], Place.BOARD),
    Zone("mana", Text.same("Mana"), Place.BOARD, row=1, face_down=True, apart=True),
    Zone("reserve", Text("Reserve", "Réserve"), Place.BOARD, row=1, apart=True),
    Zone("landmarks", Text("Landmarks", "Repères"), Place.BOARD, row=1),
    Zone(b.LIMBO, Text("Limbo", "Limbes"), Place.STACK, shared=True),
)
_SIDES = {"hero_expedition": w.NAMES["hero"], "companion_expedition": w.NAMES["companion"]}
_COUNTERS = (
    *(Counter(side, name, main=True) for side, name in _SIDES.items()),
    *(
        Counter(b.ascended_key(side), Text("{side} Ascended", "{side} Élevée").format(side=name), quiet=True)
        for side, name in positions.SIDE_NAMES.items()
    ),
)
_TONES = {"forest": "green", "mountain": "orange", "water": "blue"}
_IS_EXHAUSTED = Text("The card is exhausted.", "La carte est épuisée.")
_NO_SUPPORT = Text("An exhausted card has no support ability.", "Une carte épuisée n’a pas de capacité de soutien.")
_NOT_NOW = Text("Its condition is not met.", "Sa condition n’est pas remplie.")
_UNPAYABLE = Text("Its cost cannot be paid in full.", "Son coût ne peut pas être payé en entier.")
_TOO_OFTEN = Text("It has been used a hundred times today.", "Elle a déjà servi cent fois aujourd’hui.")
_USES = Text("{who} uses {cards}.", "{who} utilise {cards}.")
_REACTS = Text("{who} resolves an ability of {card}.", "{who} résout une capacité : {card}.")
_NOTHING = Text("It has no effect.", "Elle reste sans effet.")


class AlteredReferee(Referee):
    phases = tuple(phase for phase in AlteredTable.phases if phase.key != "victory")
    sections = {"main": "deck", "hero": "hero"}
    roles = {"hero": "hero"}
    plays_from = ("reserve",)
    board = "hero_expedition"
    marks = positions.STATUSES
    card_counters = w.COUNTERS
    tokens = tuple(map(token_face, TOKENS.values()))
    tap_words = (Text("Exhaust", "Épuiser"), Text("Ready", "Redresser"))
    tap_lines = (actions.EXHAUSTS, actions.READIES)
    turn_name = Text("Day {turn}", "Jour {turn}")
    read_face = staticmethod(read_face)
    steps = day.STEPS
    turn_rule = "4.2.3.b"
    lookahead = 2
    uniques = UNIQUES
    position_zones = positions.ZONES
    player_fields = positions.PLAYER_FIELDS
    card_fields = positions.CARD_FIELDS
    shared_fields = positions.SHARED_FIELDS
    move_forms = positions.MOVE_FORMS

    # Cards

    def compile(self, card: Printed) -> Json:
        return script_of(card)

    def identifier(self, card: Printed) -> str:
        return next(iter(card.references), card.name)

    def face(self, card: Printed) -> Face:
        face = super().face(card)
        definition = b.script(face).definition
        return face if definition.kind == "mana" else replace(face, type_line=type_line(definition))

    # The table

    def zones(self, setup: Setup) -> Sequence[Zone]:
        return _ZONES

    def counters(self, state: State, seat: int) -> Sequence[Counter]:
        return _COUNTERS

    def extra_turns(self, setup: Setup) -> int:
        return 1

    def standing(self, state: State, seat: int) -> int:
        return b.distance(state, seat)

    def run_out(self, table: Table, seat: int, missing: int) -> None:
        """Do nothing: nobody loses for an empty deck (3.2.2.e)."""

    def shown_stats(self, table: RefereedTable, card: Card) -> str:
        return "/".join(map(str, b.look(table).statistics(card))) if card.face.stats else ""

    def captions(self, state: State) -> dict[str, Text]:
        assert isinstance(state, RefereeState)
        board, ascended = b.look(RefereedTable(state)), Text("{totals} · Ascended", "{totals} · Élevée")
        captions = {}
        for zone in b.EXPEDITIONS:
            totals = w.totals(board.totals(zone))
            captions[zone] = ascended.format(totals=totals) if board.has_quality(zone, "ascended") else totals
        for seat in b.SEATS:
            ready, orbs = len(b.ready_orbs(state, seat)), len(state.within("mana", seat))
            captions[f"mana.{seat}"] = Text("{n} of {all} ready", "{n} sur {all}").format(n=ready, all=orbs)
        return captions

    def panels(self, state: State) -> list[Json]:
        assert isinstance(state, RefereeState)
        board, visible = b.look(RefereedTable(state)), b.visible_regions(state)
        cells, reached = [], {zone: b.region_of(state, zone) for zone in b.EXPEDITIONS}
        for at, region in enumerate(board.regions):
            terrains = region if at in visible else []
            here = [zone for zone, index in reached.items() if index == at]
            cells.append(
                {
                    "label": (w.terrains(terrains) if terrains else Text("Tumult", "Tumulte")).to_json(),
                    "tones": [_TONES[terrain] for terrain in terrains],
                    "chips": [{"label": _SIDES[b.key_of(zone)].to_json(), "seat": b.seat_of(zone)} for zone in here],
                }
            )
        title = Text("Arena", "Arène") if b.in_arena(state) else Text("Adventure", "Aventure")
        return [{"title": title.to_json(), "cells": cells}]

    # Play

    def begin(self, table: RefereedTable) -> None:
        day.begin(table)

    def candidates(self, table: RefereedTable, seat: int) -> Iterator[Move]:
        state = table.state
        for card in (*state.within("hand", seat), *state.within("reserve", seat)):
            for way in playing.ways(seat, card):
                yield Move("play", card.id, way.to, way.option)
        for card in b.cards_in(state, (f"{key}.{seat}" for key in ("hero", "landmarks", "reserve", *b.SIDES))):
            yield from positions.quick_moves(table, card)
        yield Move("pass")

    def refusal(self, table: RefereedTable, seat: int, move: Move) -> Refusal | None:
        if move.card is None:
            return None
        card = table.state.cards[move.card]
        if move.kind == "play":
            return playing.refusal(table, playing.Way(seat, card, move.to, move.option))
        action, scope = passives.quick_actions(table, card)[int(move.option)], Scope(table, card)
        cost, ready = choices.mana_in(scope, action.cost), len(b.ready_orbs(table.state, seat))
        if card.tapped and action.support:
            return Refusal("2.4.5.e", _NO_SUPPORT)
        if card.tapped and v.Status("me", "exhausted") in action.cost:
            return Refusal("2.4.5.a", _IS_EXHAUSTED)
        if not scope.holds(action.condition) or not passives.is_awake(table, card):
            return Refusal("1.4.1.a", _NOT_NOW)
        if cost > ready:
            return Refusal("6.4.c", playing.TOO_DEAR, {"cost": cost, "ready": ready})
        if not choices.can_pay(scope, action.cost):
            return Refusal("6.4.c", _UNPAYABLE)
        if table.state.notes["turn"].get(_tally(card, move.option), 0) >= MOST_TIMES:
            return Refusal("5.3.e", _TOO_OFTEN)
        return None

    def label(self, table: RefereedTable, move: Move) -> Text:
        if move.card is None:
            return Text("Pass", "Passer")
        card = table.state.cards[move.card]
        if move.kind == "play":
            return playing.label(table, playing.Way(card.controller, card, move.to, move.option))
        action = passives.quick_actions(table, card)[int(move.option)]
        text = Text("Support: {what}", "Soutien : {what}") if action.support else Text.same("{what}")
        return text.format(what=w.summary(action.effects))

    def perform(self, table: RefereedTable, seat: int, move: Move) -> None:
        if move.card is None:
            actions.pass_turns(table, seat)
        elif move.kind == "play":
            way = playing.Way(seat, table.state.cards[move.card], move.to, move.option)
            playing.play(day.rules_scope(table, seat), way, effects.run)
            table.remember("turn ends", True)
        else:
            card = table.state.cards[move.card]
            action, scope = passives.quick_actions(table, card)[int(move.option)], Scope(table, card)
            _count(table, _tally(card, move.option))
            table.log(_USES, seat, cards=[card], cite="5.3")
            effects.run(scope, action.cost)
            scope.did, scope.support = False, action.support
            effects.run(scope, action.effects)
            table.count_resolved(card)
        table.then("after move")

    def resolve(self, table: RefereedTable, reaction: Reaction) -> None:
        bound = dict(reaction.bound)
        if (times := bound.pop("times", 1)) > 1:
            table.add_reaction(reaction._replace(bound=bound | {"times": min(times, MOST_TIMES) - 1}))
        table.log(_REACTS, reaction.seat, card=reaction.source, cite="4.4.b")
        scope = Scope(table, reaction.source, bound)
        scope.seat = scope.actor = reaction.seat
        written, replies = len(table.events), table.replies_used
        effects.run(scope, b.decode(reaction.effect))
        if (written, replies) == (len(table.events), table.replies_used):
            table.log(_NOTHING, cite="6.5.h")
        table.count_resolved(reaction.source)

    def abilities(self, table: RefereedTable) -> Iterable[tuple[Card, Ability]]:
        return passives.working(table)

    def lasting_abilities(self, table: RefereedTable, lasting: Lasting) -> Iterable[Ability]:
        return passives.of_lasting(table, lasting)

    def check_state(self, table: RefereedTable) -> None:
        day.check_state(table)

    def may_trigger(self, table: RefereedTable, source: Card, trigger: Trigger) -> bool:
        return _count(table, _tally(source, f"{crc32(trigger.effect.encode()):x}")) <= MOST_TIMES

    def initiative(self, state: RefereeState) -> int:
        return state.priority if state.phase == "afternoon" else state.active

    def corrections(self, table: RefereedTable) -> dict[str, Correction]:
        return dict(corrections.offered(table))

    # Bots

    def evaluate(self, table: RefereedTable, seat: int) -> float:
        return evaluation.evaluate(table, seat)

    def disguise(self, state: RefereeState, seat: int, rng: Random) -> None:
        regions, hidden = state.notes["regions"], state.notes["face_down"]
        seen = [regions[at] for at in b.visible_regions(state)]
        unseen = [terrain for terrain in v.TERRAINS if [terrain] not in seen]
        halves = day.random_tumults(lambda items: rng.sample(items, len(items)), unseen)
        for at, tumult in enumerate(hidden[: len(unseen)]):
            regions[2 * tumult + 1 : 2 * tumult + 3] = halves[2 * at : 2 * at + 2]

    # Positions

    def find_face(self, identifier: str, catalogue: Catalogue, position: Json) -> Face:
        """Find a card, which keeps the reference that the position gives it, whichever printing that is."""
        card, reference = positions.given_unique(position, identifier), Reference.parse(identifier)
        if reference and not card:
            keys = [reference_key(str(reference)), reference_key(reference.version)]
            found = catalogue.find(keys)
            card = next((found[key][0] for key in keys if found.get(key)), None)
        if not card:
            return ORB if identifier == ORB.ref else super().find_face(identifier, catalogue, position)
        if card.group == "token" and card.name in TOKENS:
            return token_face(TOKENS[card.name])
        return replace(self.named_face(card, identifier), ref=identifier.strip().upper())

    def read_card(self, table: RefereedTable, card: Card, entry: Json) -> None:
        positions.read_card(table, card, entry)

    def write_card(self, table: RefereedTable, card: Card) -> Json:
        return positions.write_card(card)

    def arrange(self, table: RefereedTable, position: Json, find: Find) -> None:
        positions.arrange(table, position, find)

    def write_player(self, table: RefereedTable, seat: int) -> Json:
        return positions.write_player(table, seat)

    def write_shared(self, table: RefereedTable) -> Json:
        return positions.write_shared(table)

    def read_move(self, table: RefereedTable, seat: int, data: Json, find: Find) -> Sequence[Move]:
        return positions.read_move(table, seat, data, find)


def _tally(card: Card, ability: str) -> str:
    return f"{card.serial or -card.id} {ability}"


def _count(table: RefereedTable, key: str) -> int:
    today: dict[str, int] = table.state.notes["turn"]
    today[key] = today.get(key, 0) + 1
    return today[key]
