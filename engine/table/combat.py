"""What the games' combats share: who fights whom, and damage that the table proposes and a player may reassign."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from engine.table import turns
from engine.table.actions.cards import MOST_ARROWS
from engine.table.actions.request import Request
from engine.table.aids import aid_action, offer
from engine.table.faces import Json
from engine.table.forms import LIMIT, number
from engine.table.parts import IllegalMoveError
from engine.table.state import Card, State
from engine.table.table import Table
from engine.text import Text, join

MARKS = ("attacking", "blocking")
Fault = tuple[Text, str]
"""Why a card cannot attack, block or move, and the rule's number."""
ATTACK = Text("Attack", "Attaquer")
BLOCK = Text("Block", "Bloquer")
CONFIRM_ATTACK = Text("Confirm the attack", "Valider l’attaque")
END_COMBAT = Text("End the combat", "Finir le combat")
CHANGE = Text("Change it…", "Modifier…")
COMBAT_DAMAGE = Text("Combat damage", "Dégâts de combat")


class Hit(NamedTuple):
    source: Card
    target: Card | int
    """A card, or a player's seat."""
    amount: int

    @property
    def key(self) -> str:
        return f"{self.source.id}:{f'seat{self.target}' if isinstance(self.target, int) else self.target.id}"


def current(state: State) -> Json:
    """What is known of this turn's latest combat. Change it through `note`."""
    combat: Json = state.notes["turn"].get("combat", {})
    return combat


def note(state: State, **facts: object) -> None:
    state.notes["turn"]["combat"] = current(state) | facts


def marked(state: State, mark: str) -> list[Card]:
    return [card for card in state.in_play() if mark in card.marks]


def face_off(table: Table, card: Card, other: Card | int) -> None:
    """Record what a card attacks or blocks, and show it with an arrow."""
    state = table.state
    end = {"seat": other} if isinstance(other, int) else {"card": other.id}
    note(state, faces={**current(state).get("faces", {}), str(card.id): end})
    others = [arrow for arrow in state.arrows if arrow["from"] != card.id]
    state.arrows = [*others, {"by": card.controller, "from": card.id, **end}][-MOST_ARROWS:]


def faced_by(state: State, card: Card) -> Json:
    """`{"card": id}`, `{"seat": seat}` or nothing. An arrow that a player drew says it too."""
    arrows = [arrow for arrow in state.arrows if arrow["from"] == card.id]
    end: Json = current(state).get("faces", {}).get(str(card.id)) or (arrows[-1] if arrows else {})
    return end


def blockers_of(state: State, attacker: Card) -> list[Card]:
    alone = attacker.id if len(marked(state, "attacking")) == 1 else None
    return [card for card in marked(state, "blocking") if faced_by(state, card).get("card", alone) == attacker.id]


def withdraw(table: Table, request: Request) -> None:
    """Take a card out of a declaration that is still being made."""
    state, card = table.state, request.own_in_play()
    tapped = card.tapped and "attacking" not in card.marks
    table.change(card, tapped=tapped, marks=tuple(mark for mark in card.marks if mark not in MARKS))
    note(state, faces={key: end for key, end in current(state).get("faces", {}).items() if key != str(card.id)})
    state.arrows = [arrow for arrow in state.arrows if arrow["from"] != card.id]
    text = Text("{who} takes {cards} out of the combat.", "{who} retire {cards} du combat.")
    table.log(text, request.seat, cards=table.glimpse([card]))


def withdrawal_offers(state: State, seat: int) -> list[Json]:
    label = Text("Withdraw", "Retirer")
    sent = [card for mark in MARKS for card in marked(state, mark) if card.controller == seat]
    return [offer(label, aid_action("withdraw", card), card, quick=label) for card in sent]


def name_end_of_blocks(state: State, seat: int) -> Text:
    blocks = any(card.controller == seat for card in marked(state, "blocking"))
    return Text("Confirm the blocks", "Valider les blocages") if blocks else Text("No blocks", "Ne pas bloquer")


def leave_last_word(state: State, seat: int) -> None:
    """After damage, one pass by this player ends the combat, unless somebody plays something first."""
    turns.give_priority(state, seat)
    state.passed = [other for other in state.alive() if other != state.priority]


def clear_arrows(state: State) -> None:
    state.arrows = [arrow for arrow in state.arrows if str(arrow["from"]) not in current(state).get("faces", {})]


def require_moment(is_now: object) -> None:
    """Refuse an offer that a page left open still shows."""
    if not is_now:
        raise IllegalMoveError(Text("The game has moved on.", "La partie a avancé entre-temps."))


def share_out(amount: int, lethal: Sequence[int]) -> list[int]:
    """Lethal damage to each in turn, and whatever is left to the last."""
    shares = []
    for needed in lethal[:-1]:
        shares.append(min(amount, needed))
        amount -= shares[-1]
    return [*shares, amount] if lethal else []


def name_target(state: State, target: Card | int) -> Text:
    return Text.same(state.name(target)) if isinstance(target, int) else target.public_name


def hit_fields(state: State, hits: Iterable[Hit]) -> list[Json]:
    label = Text.same("{source} → {target}")
    return [
        number(hit.key, label.format(source=hit.source.public_name, target=name_target(state, hit.target)), hit.amount)
        for hit in hits
    ]


def read_amounts(request: Request, hits: Iterable[Hit]) -> dict[str, int]:
    given = request.part("values")
    return {hit.key: given.number(hit.key, 0, LIMIT) for hit in hits if given.has(hit.key)}


def reassign(hits: Iterable[Hit], amounts: Mapping[str, int]) -> list[Hit]:
    return [hit._replace(amount=amounts.get(hit.key, hit.amount)) for hit in hits]


def add_counters(table: Table, card: Card, key: str, change: int) -> None:
    counters = table.state.cards[card.id].counters
    total = max(0, min(LIMIT, counters.get(key, 0) + change))
    table.change(card, counters={name: count for name, count in {**counters, key: total}.items() if count})


def describe_hits(state: State, hits: Iterable[Hit]) -> Text:
    """Such as “Bear 2, Zoé 3”: the total that each would take."""
    totals: dict[tuple[bool, int], tuple[Text, int]] = {}
    for _, target, amount in hits:
        key = (True, target) if isinstance(target, int) else (False, target.id)
        totals[key] = (name_target(state, target), totals[key][1] + amount if key in totals else amount)
    return join(Text.same("{name} {n}").format(name=name, n=n) for name, n in totals.values() if n)


def log_hit(table: Table, hit: Hit) -> None:
    text = Text("{cards} deals {n} to {target}.", "{cards} inflige {n} à {target}.")
    target = name_target(table.state, hit.target)
    table.log(
        text, hit.source.controller, kind="damage", cards=table.glimpse([hit.source]), n=hit.amount, target=target
    )
