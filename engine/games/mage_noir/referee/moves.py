"""A player's moves: which are legal, how they are made, and the moments at which the other may act first (4.3)."""

from collections.abc import Iterator

from engine.games.mage_noir.referee import board, casting, mana, preparing, zones
from engine.games.mage_noir.referee.script import Run, settle
from engine.games.mage_noir.table.mana import ELEMENTS
from engine.referee.refusals import Refusal
from engine.referee.state import Move
from engine.referee.table import RefereedTable
from engine.table.state import Card
from engine.text import Text

LABELS = {
    "prepare": Text("Prepare", "Préparer"),
    "activate": Text("Activate", "Activer"),
    "channel": Text("Channel", "Canaliser"),
    "trade": Text("Trade for 1 {element}", "Échanger contre 1 {element}"),
    "end_turn": Text("End the turn", "Finir le tour"),
    "wait": Text("Ask me again at the end of the turn", "Ne plus demander avant la fin du tour"),
}
_NOT_IN_PLAY = Refusal("10.1", Text("The spell must be prepared first.", "Le sort doit d’abord être préparé."))
_WORKS_BY_ITSELF = Refusal(
    "4.5",
    Text(
        "Permanents, Equipment and Rituals are neither activated nor channelled.",
        "Les Permanents, Équipements et Rituels ne sont ni activés ni canalisés.",
    ),
)
_CHANNELLED = Refusal(
    "2.3", Text("It is channelled, and so only a component.", "Ce sort est canalisé : ce n’est plus qu’un composant.")
)
_SLOW = Refusal(
    "3.2.9",
    Text(
        "A Slowcast spell cannot be activated on the turn it was prepared.",
        "Un sort Lent ne peut pas être activé le tour où il a été préparé.",
    ),
)
_NO_ABILITY = Refusal("4.4", Text("It has no ability that you can use.", "Cette carte n’a pas de capacité utilisable."))
_ONCE = Refusal("4.4", Text("It was already used this turn.", "Cette capacité a déjà servi ce tour-ci."))
_UNMET = Refusal(
    "9.1", Text("Its cost or its condition cannot be met.", "Son coût ou sa condition ne peut pas être rempli.")
)
_NOT_OFFERED = Refusal("4.1", Text("The larger pile has no such Mana.", "La plus grande pile n’a pas cette Mana."))
_NOTHING_TO_GIVE = Refusal(
    "4.1", Text("A trade takes two Mana from your reserve.", "Un échange demande deux Mana de votre réserve.")
)
_BEFORE = Text("{name} announces “{move}”. Do you act first?", "{name} annonce « {move} ». Agissez-vous avant ?")
_CARD_AND_MOVE = Text("{card}: {move}", "{card} : {move}")


def candidates(table: RefereedTable, seat: int) -> Iterator[Move]:
    yield from (Move("prepare", card.id) for card in table.state.within("hand", seat))
    for card in board.in_play(table, seat):
        if board.is_prepared(card):
            yield from (Move("activate", card.id), Move("channel", card.id))
        if casting.ability_of(table, card):
            yield Move("use", card.id)
    for card in table.state.within("discard", seat):
        if board.text_of(table, card, "from_discard"):
            yield Move("prepare", card.id)
        if casting.ability_of(table, card):
            yield Move("use", card.id)
    if mana.reserve(table, seat):
        yield from (Move("trade", option=key) for key in mana.tradable(table))
    yield Move("end_turn")


def label(table: RefereedTable, move: Move) -> Text:
    if move.kind == "use" and move.card is not None:
        ability = casting.ability_of(table, table.state.cards[move.card])
        return Text.from_json(ability["label"]) if ability else Text("Use", "Utiliser")
    return LABELS[move.kind].format(element=ELEMENTS.get(move.option, ""))


def refusal(table: RefereedTable, seat: int, move: Move) -> Refusal | None:
    """Why the move is illegal in the player's main phase."""
    if move.card is None:
        return _trade_refusal(table, seat, move.option) if move.kind == "trade" else None
    card = table.state.cards.get(move.card)
    if card is None:
        return _NOT_IN_PLAY
    if move.kind == "prepare":
        return preparing.refusal(table, card)
    return _ability_refusal(table, card) if move.kind == "use" else _spell_refusal(table, card, move.kind)


def _trade_refusal(table: RefereedTable, seat: int, wanted: str) -> Refusal | None:
    if wanted not in mana.tradable(table):
        return _NOT_OFFERED
    return None if mana.reserve(table, seat).total() > 1 or mana.trade_offers(table, seat, wanted) else _NOTHING_TO_GIVE


def _spell_refusal(table: RefereedTable, card: Card, kind: str) -> Refusal | None:
    if not board.is_controlled(table, card):
        return _NOT_IN_PLAY
    if not board.is_prepared(card):
        return _CHANNELLED if board.kind(card) == "spell" else _WORKS_BY_ITSELF
    return _SLOW if kind == "activate" and "fresh" in card.marks and board.is_slow(table, card) else None


def _ability_refusal(table: RefereedTable, card: Card) -> Refusal | None:
    ability = casting.ability_of(table, card)
    if ability is None:
        return _NO_ABILITY
    if ability["once"] and "used" in card.marks:
        return _ONCE
    return None if Run(table, card).holds(ability["needs"]) else _UNMET


def _timing(table: RefereedTable, card: Card, kind: str) -> str:
    if kind == "activate":
        return "any" if board.is_prepared(card) and board.has(table, card, "quick") else "main"
    ability = casting.ability_of(table, card) if kind == "use" else None
    return str(ability["timing"]) if ability else "main"


def perform(table: RefereedTable, seat: int, move: Move) -> None:
    """Announce the move, let the opponent act first, and make it if it is still legal."""
    if move.kind == "end_turn":
        table.then("end")
        return
    run, card = None, None if move.card is None else table.state.cards[move.card]
    if card and move.kind in ("activate", "use"):
        run = (casting.announce_activation if move.kind == "activate" else casting.announce_ability)(table, card)
    if _let_opponent_act(table, seat, move, card) and (why := refusal(table, seat, move)):
        table.log(
            Text("The announced move is off: {why}", "Le coup annoncé est caduc : {why}"),
            seat,
            why=why.message,
            cite=why.rule,
        )
        return
    table.source = card
    if run:
        (casting.activate if move.kind == "activate" else casting.use)(run)
    elif card:
        (preparing.prepare if move.kind == "prepare" else zones.channel)(table, table.state.cards[card.id])
    else:
        mana.trade(table, seat, move.option)
    settle(table)


def _let_opponent_act(table: RefereedTable, seat: int, move: Move, card: Card | None) -> bool:
    """Return whether the opponent chose to act first. The active player's own quick move goes before (4.3)."""
    is_quick = card is not None and _timing(table, card, move.kind) not in ("main", "turn")
    if (seat == table.state.active and is_quick) or not _quick_moves(table, 1 - seat):
        return False
    what = label(table, move)
    if card:
        what = _CARD_AND_MOVE.format(card=card.face.name, move=what)
        if move.kind == "prepare":
            table.reveal(seat, [card])
        elif board.is_controlled(table, card):
            table.set_mark(card, "announced")
    acted = open_window(table, 1 - seat, _BEFORE.format(name=table.state.name(seat), move=what))
    if card and table.current(card):
        table.set_mark(card, "announced", False)
    return acted


def _quick_moves(table: RefereedTable, seat: int) -> list[Move]:
    """What the player could slip in. Abilities for which the main phase usually does are listed only beside others."""
    if table.exploring or board.this_turn(table, f"waiting.{seat}"):
        return []
    allowed = ("any", "damage", "turn") if seat == table.state.active else ("any", "damage")
    timings = {
        Move(kind, card.id): timing
        for card in board.in_play(table, seat)
        for kind in ("activate", "use")
        if (timing := _timing(table, card, kind)) in allowed and not {"announced", "active"} & set(card.marks)
    }
    moves = [move for move in timings if refusal(table, seat, move) is None]
    return moves if any(timings[move] == "any" for move in moves) else []


def open_window(table: RefereedTable, seat: int, text: Text) -> bool:
    """Let a player act "at any time" for as long as they wish. True if they did."""
    acted = False
    while moves := _quick_moves(table, seat):
        table.source = None
        move = table.offer(seat, text, moves if table.state.phase == "end" else [*moves, Move("wait")])
        if move is None:
            break
        if move.kind == "wait":
            board.note_turn(table, f"waiting.{seat}", True)
            break
        perform(table, seat, move)
        acted = True
    return acted


def use_free_abilities(table: RefereedTable) -> None:
    """Looking at a card costs nothing, so nobody has to ask for it."""
    for card in () if table.exploring or not table.state.turn else board.in_play(table):
        ability = casting.ability_of(table, card) if board.kind(card) == "equipment" else None
        if ability and ability["timing"] == "always" and Run(table, card).holds(ability["needs"]):
            for effect in ability["effects"]:
                Run(table, card)(effect)
