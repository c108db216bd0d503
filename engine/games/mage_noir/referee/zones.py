"""Cards that change zones: entering and leaving play, drawing, discarding, and the limits on what a player controls."""

from collections.abc import Sequence

from engine.games.mage_noir.referee import board, mana
from engine.games.mage_noir.referee.events import Channelled, Checked, Discarded, Discarding, Drew, Entered, Left
from engine.games.mage_noir.referee.script import Run, memorise, memory, number_changes, settle
from engine.referee.state import Reaction
from engine.referee.table import RefereedTable
from engine.table.state import EVERYONE, Card
from engine.table.steps import DISCARDS
from engine.text import Text, join

_MOST_ASKED = 3
"""When more cards than this leave at once, their Mana is spread without a question for each."""
_GOES_TO = {
    "discard": Text("{card} is discarded.", "{card} va à la défausse."),
    "hand": Text("{card} returns to {who}’s hand.", "{card} retourne dans la main de {who}."),
    "deck": Text("{card} returns to {who}’s deck.", "{card} retourne dans le deck de {who}."),
}
_NEXT_TO_GO = Text("Which card is discarded next?", "Quelle carte est défaussée ensuite ?")
_KEEP = Text(
    "You may control only one of these. Which do you keep?",
    "Vous ne pouvez en contrôler qu’une. Laquelle gardez-vous ?",
)


def put_in_play(table: RefereedTable, card: Card, *marks: str) -> Card | None:
    """Bring a card into play by an effect, with no Mana under it (2.2.5)."""
    card = place(table, card, *marks)
    table.log(Text("{card} comes into play.", "{card} arrive en jeu."), card.controller, card=card, cite="2.2.5")
    with board.own_reactions(table):
        table.emit(Entered(card))
        if "channelled" in marks:
            table.emit(Channelled(card))
    make_room(table, card)
    return table.current(card)


def place(table: RefereedTable, card: Card, *marks: str) -> Card:
    if board.kind(card) == "ritual":
        become_mage_noir(table, card.owner)
    card = table.move(card, f"board.{card.owner}", marks=marks)
    return _give_health(table, card) if board.has_health(card) else card


def _give_health(table: RefereedTable, card: Card) -> Card:
    memorise(table, card, has_health=True)
    return table.add_counter(card, "health", board.script(card)["health"])


def become_mage_noir(table: RefereedTable, seat: int) -> None:
    if not table.state.count(seat, "mage_noir"):
        table.set_count(seat, "mage_noir", 1)
        table.log(Text("{who} becomes a Mage Noir.", "{who} passe Mage Noir."), seat)


def channel(table: RefereedTable, card: Card) -> None:
    card = table.set_mark(card, "channelled")
    table.log(Text("{who} channels {card}.", "{who} canalise {card}."), card.controller, card=card, cite="2.3")
    table.emit(Channelled(card))


def rivals(table: RefereedTable, card: Card) -> list[Card]:
    """The cards of which its controller may keep only one, this one included (10.7.1)."""
    slot, name = board.script(card)["slot"], board.script(card)["name"]
    held = board.in_play(table, card.controller)
    if slot not in ("", "ring"):
        return [other for other in held if board.script(other)["slot"] == slot]
    return [other for other in held if board.script(other)["name"] == name and board.has(table, other, "unique")]


def make_room(table: RefereedTable, card: Card) -> None:
    """New Equipment destroys the old of its type. Of Unique copies, the player chooses."""
    if not board.is_controlled(table, card):
        return
    if board.kind(card) == "equipment":
        discard(table, [other for other in rivals(table, card) if other.id != card.id], cite="10.7.1")
    else:
        keep_one(table, card)


def keep_one(table: RefereedTable, card: Card) -> None:
    group = rivals(table, card)
    if len(group) > 1:
        lasting = [other for other in group if board.is_indestructible(table, other)]
        kept = lasting or table.choose_cards(card.controller, _KEEP, board.distinct(table, group), 1, 1)
        discard(table, [other for other in group if other not in kept], cite="10.7.1")


def discard(
    table: RefereedTable, cards: Sequence[Card], *, cite: str = "10.2", activated: bool = False, force: bool = False
) -> list[Card]:
    """Discard cards from play, one after the other (6.5), and return those that reached the discard pile."""
    gone, left = [], list(cards)
    while left := [table.state.cards[card.id] for card in left if board.is_controlled(table, card)]:
        card = _next_to_go(table, left)
        left.remove(card)
        if not force and board.is_indestructible(table, card):
            text = Text("{card} is Indestructible and stays.", "{card} est Indestructible et reste en jeu.")
            table.log(text, card.controller, card=card, cite="3.2.2")
        elif "active" not in card.marks and table.replace(Discarding(card, activated=activated), card.controller):
            gone += leave(table, card, "discard", cite=cite, ask=len(cards) <= _MOST_ASKED)
    return gone


def _next_to_go(table: RefereedTable, cards: list[Card]) -> Card:
    """Choose the next card to discard. The active player is asked only when the order can change something."""
    if len(cards) == 1:
        return cards[0]
    chooser = table.state.active
    if not board.knows_of(table, chooser, "from_discard", "top_of_discard", "recall"):
        listens = table.abilities().replacements(Discarding(cards[0]))
        reacting = [card for card in cards if _reacts_to_leaving(table, card)]
        if not (reacting or listens):
            return cards[0]
    return table.choose_cards(chooser, _NEXT_TO_GO, board.distinct(table, cards), 1, 1)[0]


def _reacts_to_leaving(table: RefereedTable, card: Card) -> bool:
    events = [node["event"] for node in board.text_of(table, card, "on")]
    return board.has(table, card, "autumn") or "left" in events or "discarded" in events


def leave(
    table: RefereedTable, card: Card, to: str, *, depth: int = 0, cite: str = "6.5", ask: bool = True
) -> list[Card]:
    """Take a card out of play through the transition zone: its last effects, then its Mana, then the move (6.5).

    A spell that is being activated stays: it is discarded at the end, wherever its effects would send it.
    """
    if "active" in card.marks or (to == "hand" and is_hand_closed(table, card.owner)):
        return []
    table.log(_GOES_TO[to], card.owner, card=card, cite=cite)
    with board.own_reactions(table):
        if to == "discard" and board.has(table, card, "autumn"):
            bound = {"numbers": number_changes(memory(table, card).get("gained", ()))}
            for node in board.text_of(table, card, "on"):
                if node["event"] == "turn_started":
                    table.add_reaction(Reaction(card, card.controller, node["effects"], bound))
        heard_by = table.abilities()
        moving = table.move(card, "stack", counters=card.counters)
        table.emit((Discarded if to == "discard" else Left)(card, moving), heard_by)
    moving = table.state.cards[moving.id]
    mana.release(table, moving, mana.locked(moving), ask=ask)
    return [table.move(moving, f"{to}.{card.owner}", depth=depth, shown_to=(EVERYONE,) if to == "deck" else ())]


def is_hand_closed(table: RefereedTable, seat: int) -> bool:
    """Whether cards cannot be added to this hand now."""
    drawing = table.state.phase == "draw" and table.state.active == seat
    return not drawing and table.value("closed_hand", seat, False)


def to_hand(table: RefereedTable, cards: Sequence[Card]) -> None:
    """From a deck or a discard pile."""
    for card in cards:
        if not is_hand_closed(table, card.owner):
            text = Text("{who} puts {cards} into their hand.", "{who} met {cards} dans sa main.")
            table.send([card], f"hand.{card.owner}", text, card.owner)


def draw(table: RefereedTable, seat: int, count: int) -> None:
    """One card at a time, since each is an indivisible action (4.1)."""
    for _ in range(count):
        if is_hand_closed(table, seat):
            table.log(Text("{who} cannot draw.", "{who} ne peut pas piocher."), seat)
            return
        if table.state.phase == "draw" and table.state.active == seat and table.value("recycles", seat, False):
            text = Text(
                "Take a card from your discard pile instead of drawing.",
                "Reprenez une carte de votre défausse au lieu de piocher.",
            )
            to_hand(
                table, table.choose_cards(seat, text, board.distinct(table, table.state.within("discard", seat)), 1, 1)
            )
            continue
        table.draw(seat, 1)
        drawn = board.this_turn(table, f"drawn.{seat}") + 1
        board.note_turn(table, f"drawn.{seat}", drawn)
        table.emit(Drew(seat, amount=drawn))
        settle(table)


def discard_from_hand(table: RefereedTable, seat: int, cards: Sequence[Card]) -> None:
    for card in table.send(cards, f"discard.{seat}", DISCARDS, seat):
        if board.text_of(table, card, "applies_if_discarded"):
            table.add_reaction(Reaction(card, seat, board.script(card)["effects"]))


def choose_discards(table: RefereedTable, seat: int, low: int, high: int) -> list[Card]:
    text = Text("Choose what you discard from your hand.", "Choisissez ce que vous défaussez de votre main.")
    cards = table.choose_cards(seat, text, table.state.within("hand", seat), low, high)
    discard_from_hand(table, seat, cards)
    return cards


def discard_excess(table: RefereedTable, seat: int) -> None:
    hand, excess = table.state.within("hand", seat), hand_excess(table, seat)
    text = Text("You may keep {n} cards: discard {excess}.", "Vous pouvez garder {n} cartes : défaussez-en {excess}.")
    question = text.format(n=len(hand) - excess, excess=excess)
    discard_from_hand(table, seat, table.choose_cards(seat, question, hand, excess, excess))


def hand_excess(table: RefereedTable, seat: int) -> int:
    return max(0, len(table.state.zones[f"hand.{seat}"]) - table.value("hand_limit", seat, 7))


def check_state(table: RefereedTable) -> None:
    """Defeats, Permanents without health, and the cards that watch a condition at all times."""
    state = table.state
    if losers := [seat for seat in (0, 1) if state.count(seat, "health") <= 0]:
        text = Text("{who} has no HP left.", "{who} n’a plus de PV.")
        reason = join((text.format(who=state.name(seat)) for seat in losers), " ")
        table.end_game(1 - losers[0] if len(losers) == 1 else None, reason)
    dead = [card for card in board.in_play(table) if board.has_health(card) and board.health(card) <= 0]
    # A Permanent that a judge has just moved into play has not been given its health yet.
    dead = [
        card for card in dead if memory(table, card).get("has_health") or not board.health(_give_health(table, card))
    ]
    discard(table, [card for card in dead if not board.is_indestructible(table, card)], cite="10.7.2")
    table.emit(Checked(state.active))
    remembered = state.notes.get("cards", {})
    if any(int(card) not in state.cards for card in remembered):
        table.remember("cards", {card: held for card, held in remembered.items() if int(card) in state.cards})


def is_spent(table: RefereedTable, card: Card) -> bool:
    """Whether it no longer locks the Mana without which it cannot stay (10.7.2)."""
    return any(not mana.locked(card, node["element"]) for node in board.text_of(table, card, "once_drained"))


def check_control(run: Run) -> None:
    """The validity check of one card (10.7). A spent card is only discarded: the rest of its effect is not applied."""
    if is_spent(run.table, run.now):
        discard(run.table, [run.now], cite="10.7.2")
    if board.is_controlled(run.table, run.card):
        keep_one(run.table, run.now)
