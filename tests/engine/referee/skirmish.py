"""Skirmish, a tiny invented game that uses every part of the referee.

On your turn, draw a card, play cards for energy, and end the turn: your units then hit the opponent for their power.
"""

from dataclasses import dataclass, replace

from engine.cards.card import Card as Printed
from engine.cards.catalogue import MemoryCatalogue
from engine.decks.deck import Deck, DeckLine
from engine.games import Format, Game
from engine.referee.abilities import Event, Grant, Modifier, Replacement, Trigger
from engine.referee.fields import Field, MoveForm
from engine.referee.refusals import Refusal, UnplayedError
from engine.referee.rules import Referee
from engine.referee.state import Move
from engine.table import steps
from engine.table.dealing import plain_face
from engine.table.faces import Face
from engine.table.parts import DECK, DISCARD, HAND, Counter, Phase, Place, Zone
from engine.text import Text

say = Text.same
ENERGY = 3
IMP = Face(say("Imp"), "unit", stats="1", values={"power": 1}, ref="Imp", script={"words": []})


@dataclass(frozen=True)
class Arrives(Event):
    card: object


@dataclass(frozen=True)
class Hurts(Event):
    seat: int
    amount: int


def hurt(table, seat, amount):
    if event := table.replace(Hurts(seat, amount), seat):
        table.add_count(seat, "life", -event.amount)
        table.log(say("{who} loses {n} life."), seat, n=event.amount, cite="3.1")


def power(table, card):
    return table.value("power", card, card.face.values["power"] + card.counters.get("boost", 0))


def units(table):
    return table.state.within("board", 0) + table.state.within("board", 1)


def bolt(table, seat, card):
    target = table.choose_target(seat, say("Choose a target."), [*units(table), 1 - seat])
    if isinstance(target, int):
        hurt(table, target, 2)
    else:
        table.send([target], f"discard.{seat}", say("{cards} is destroyed."), seat)


def gamble(table, seat, card):
    rolled = table.roll(3) + 1
    table.log(say("{who} rolls {n}."), seat, n=rolled)
    if table.may(seat, say("Strike for that much?")):
        hurt(table, 1 - seat, rolled)


def sift(table, seat, card):
    table.draw(seat, 2)
    chosen = table.choose_cards(seat, say("Discard a card."), table.state.within("hand", seat), 1, 1)
    table.send(chosen, f"discard.{seat}", steps.DISCARDS, seat)
    if table.may(seat, say("Draw another?")):
        table.draw(seat, 1)


def stir(table, seat, card):
    table.shuffle(f"deck.{seat}")
    table.draw(seat, 1)


def boost(table, seat, card):
    if unit := table.current(card):
        table.add_counter(unit, "boost", 1)


def double(table, seat, card):
    if unit := table.current(card):
        table.add_counter(unit, "boost", unit.counters.get("boost", 0))


EFFECTS = {
    "bolt": bolt,
    "gamble": gamble,
    "sift": sift,
    "stir": stir,
    "boost": boost,
    "double": double,
    "summon": lambda table, seat, card: table.put(IMP, seat, f"board.{seat}"),
    "rally": lambda table, seat, card: table.add_lasting(card, "banner", until="turn"),
    "crash": lambda table, seat, card: (hurt(table, seat, 1), 1 / 0),
    "pry": lambda table, seat, card: table.choose_cards(seat, say("Pick."), table.state.within("hand", 1 - seat), 1, 1),
    "blab": lambda table, seat, card: [table.log(c.face.name) for c in table.top(f"deck.{seat}", 9)],
}


def _ally_arrives(table, source, event):
    return event.card.controller == source.controller and event.card.id != source.id


def _hurts_owner(table, source, event):
    return event.seat == source.controller


GROWS = Trigger(Arrives, _ally_arrives, "boost", say("gains a boost"))
PASSIVES = {
    "grows": GROWS,
    "swells": Trigger(Arrives, _ally_arrives, "double", say("doubles its boosts")),
    "banner": Modifier("power", lambda table, source, card, value: value + (card.controller == source.controller)),
    "shield": Replacement(Hurts, _hurts_owner, lambda table, source, e: replace(e, amount=max(0, e.amount - 1))),
    "halve": Replacement(Hurts, _hurts_owner, lambda table, source, e: replace(e, amount=e.amount // 2)),
    "teach": Grant(lambda table, source: table.state.within("board", source.controller), [GROWS]),
}


def take_turn(table, seat):
    table.expire("turn")
    table.begin_turn(seat)
    table.state.phase = "main"
    table.set_count(seat, "energy", ENERGY)
    table.end_of_position()
    table.draw(seat, 1)


class Skirmish(Referee):
    phases = (Phase("main", say("Main")),)
    board = "board"
    tokens = (IMP,)
    marks = {"wounded": say("Wounded")}
    card_counters = {"boost": say("Boost")}
    steps = {"turn": take_turn}
    turn_rule = "1.1"
    lookahead = 2
    lead_to_win_at_time = 1
    position_zones = ("hand", "deck", "discard", "board")
    player_fields = (Field("life", say("Life")), Field("energy", say("Energy")))
    card_fields = (Field("boosts", say("Boosts")),)
    move_forms = (MoveForm("play", say("Play")), MoveForm("end", say("End the turn"), takes_card=False))

    @staticmethod
    def read_face(card):
        values = {"cost": int(card.cost), **card.facts}
        return replace(plain_face(card), kind=card.group, values=values, stats=str(card.facts.get("power", "")))

    def compile(self, card):
        for word in card.text.split():
            if word not in EFFECTS and word not in PASSIVES:
                raise UnplayedError(say(f"“{word}” is not read."))
        return {"words": card.text.split()}

    def zones(self, setup):
        return DECK, HAND, DISCARD, Zone("board", say("Board"), Place.BOARD)

    def counters(self, state, seat):
        return [Counter("life", say("Life"), main=True), Counter("energy", say("Energy"), main=True)]

    def standing(self, state, seat):
        return state.count(seat, "life")

    def run_out(self, table, seat, missing):
        hurt(table, seat, 3 * missing)

    def begin(self, table):
        steps.draw_starter(table)
        steps.shuffle_decks(table)
        for seat in table.state.order:
            table.set_count(seat, "life", 40)
            table.draw(seat, 3)
        table.then("turn", seat=table.state.order[0])

    def candidates(self, table, seat):
        return [*(Move("play", card.id) for card in table.state.within("hand", seat)), Move("end")]

    def refusal(self, table, seat, move):
        if move.card and (cost := table.state.cards[move.card].face.values["cost"]) > table.state.count(seat, "energy"):
            return Refusal("2.1", say("It costs {cost} energy."), {"cost": cost})
        return None

    def label(self, table, move):
        return say("Play" if move.card else "End the turn")

    def perform(self, table, seat, move):
        if move.card is None:
            hurt(table, 1 - seat, sum(power(table, card) for card in table.state.within("board", seat)))
            table.then("turn", seat=1 - seat)
            return
        card = table.state.cards[move.card]
        table.add_count(seat, "energy", -card.face.values["cost"])
        zone = "board" if card.kind == "unit" else "discard"
        (card,) = table.send([card], f"{zone}.{seat}", say("{who} plays {cards}."), seat)
        table.source = card
        for word in card.face.script["words"]:
            if word in EFFECTS:
                EFFECTS[word](table, seat, card)
        if card.kind == "unit":
            table.emit(Arrives(card))
        table.count_resolved(card)

    def resolve(self, table, reaction):
        EFFECTS[reaction.effect](table, reaction.seat, reaction.source)

    def abilities(self, table):
        return [(card, PASSIVES[w]) for card in units(table) for w in card.face.script["words"] if w in PASSIVES]

    def lasting_abilities(self, table, lasting):
        return [PASSIVES[lasting.effect]]

    def check_state(self, table):
        alive = [seat for seat in (0, 1) if table.state.count(seat, "life")]
        if len(alive) < 2:
            table.end_game(alive[0] if alive else None, say("No life is left."))

    def shown_stats(self, table, card):
        return str(power(table, card)) if card.kind == "unit" else ""

    def evaluate(self, table, seat):
        army = sum(power(table, card) * (1 if card.controller == seat else -1) for card in units(table))
        return super().evaluate(table, seat) + 6 * army + 2 * len(table.state.within("hand", seat))

    def read_card(self, table, card, entry):
        table.add_counter(card, "boost", entry.get("boosts", 0))

    def write_card(self, table, card):
        return {"boosts": card.counters["boost"]} if card.counters else {}

    def arrange(self, table, position, find):
        table.state.phase = "main"
        for seat, player in enumerate(position["players"]):
            table.set_count(seat, "life", player.get("life", 20))
            table.set_count(seat, "energy", player.get("energy", ENERGY))

    def write_player(self, table, seat):
        return dict(table.state.seats[seat].counters)

    def read_move(self, table, seat, data, find):
        if "end" in data:
            return [Move("end")]
        return [Move("play", c.id) for c in table.state.within("hand", seat) if c.face.ref == find(data["play"]).ref]


def _card(name, cost, text, power=None):
    facts = {} if power is None else {"power": power}
    return Printed(name.lower(), name, group="unit" if facts else "spell", cost=cost, text=text, facts=facts)


SOUND = [
    _card("Squire", 1, "", 1),
    _card("Ogre", 3, "", 4),
    _card("Sapling", 1, "grows", 0),
    _card("Toad", 2, "grows swells", 0),
    _card("Herald", 2, "banner", 0),
    _card("Warden", 2, "shield", 0),
    _card("Monk", 3, "halve", 0),
    _card("Tutor", 2, "teach", 0),
    _card("Witch", 2, "summon", 1),
    _card("Bolt", 1, "bolt"),
    _card("Wager", 1, "gamble"),
    _card("Sieve", 1, "sift"),
    _card("Whirl", 0, "stir"),
    _card("Horn", 1, "rally"),
]
FAULTY = [_card("Glitch", 0, "crash"), _card("Spy", 0, "pry"), _card("Gossip", 0, "blab"), _card("Riddle", 0, "frob")]
CATALOGUE = MemoryCatalogue(SOUND + FAULTY)
GAME = Game("skirmish", "Skirmish", "Nobody", __name__, (Format("open", say("Open")),))
vars(GAME)["referee"] = Skirmish()


def deck(*names):
    cards = [CATALOGUE.cards[name.lower()] for name in names] or SOUND
    return Deck(tuple(DeckLine("main", 2, card.name, card) for card in cards))
