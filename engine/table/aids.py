"""Chores that the table does for a player, such as paying a cost: how they are offered, and how they are undone.

An aid never refuses a move. It is remembered until the turn ends, so that it can be undone if a card says otherwise.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from engine.table.actions.request import Request
from engine.table.faces import Face, Json
from engine.table.parts import IllegalMoveError
from engine.table.state import Card, State, read_card, write_card
from engine.table.table import Table
from engine.text import Text

MOST_REMEMBERED = 30
SPARED = {"spared": Text("Kept in play by a card", "Maintenue en jeu par une carte")}
"""The mark of a card whose removal was undone. The table then leaves it alone."""
PAY = {"pay": Text("Pay the costs of my cards", "Payer le coût de mes cartes")}
PLAY = Text("Play", "Jouer")
PAYMENT = Text("Payment for {card}", "Paiement : {card}")
LOSS = Text("Loss of {card}", "Perte de {card}")


def offer(
    label: Text,
    action: Json,
    card: Card | None = None,
    *,
    quick: Text | None = None,
    targets: Iterable[Card | int] = (),
    **details: object,
) -> Json:
    """A ready-made action, for a card's menu or else the bar. docs/reference/online-protocol.md lists the `details`."""
    parts = {
        "card": card and card.id,
        "quick": quick and quick.to_json(),
        "targets": [{"seat": end} if isinstance(end, int) else {"card": end.id} for end in targets],
        **details,
    }
    return {"label": label.to_json(), "action": action, **{name: part for name, part in parts.items() if part}}


def aid_action(key: str, card: Card | None = None, **fields: object) -> Json:
    return {"type": "aid", "aid": key, **({"card": card.id} if card else {}), **fields}


def pass_offer(state: State, label: Text) -> Json:
    """The Pass button, named for what passing does now."""
    return offer(label, {"type": "pass", "phase": state.phase}, primary=True)


def offer_on_each(label: Text, action: Json, cards: Sequence[Card], **details: object) -> list[Json]:
    """One offer that stands on several cards, which keeps views small. The client adds the `card` to its action."""
    return [{**offer(label, action), **details, "cards": [card.id for card in cards]}] if cards else []


def cost_offers(cards: Sequence[Card], fields: Sequence[Json]) -> list[Json]:
    """The ways to play cards whose cost an effect has changed."""
    changed = Text("Play for more or less…", "Jouer pour plus ou moins…")
    return [
        *offer_on_each(changed, {"type": "play"}, cards, fields=list(fields)),
        *offer_on_each(Text("Play without paying", "Jouer sans payer"), {"type": "play", "pay": False}, cards),
    ]


def wants_payment(table: Table, request: Request) -> bool:
    return request.flag("pay", True) and "pay" not in table.state.seats[request.seat].by_hand


def prepaid(state: State, seat: int) -> list[int]:
    """The cards that a player has just tapped by hand. They count towards the next cost, which lets them choose."""
    ids: list[int] = state.notes["turn"].get(f"prepaid.{seat}", {}).get(state.phase, [])
    return ids


def note_tapping(table: Table, seat: int, cards: Sequence[Card], tapped: bool) -> None:
    state, changed = table.state, [card.id for card in cards if card.controller == seat and card.tapped != tapped]
    kept = [card for card in prepaid(state, seat) if card not in changed]
    state.notes["turn"][f"prepaid.{seat}"] = {state.phase: kept + changed if tapped else kept}


def forget_tapping(state: State, seat: int) -> None:
    state.notes["turn"].pop(f"prepaid.{seat}", None)


@contextmanager
def undoable(table: Table, label: Text, *seats: int, searched: str = "") -> Iterator[None]:
    """Remember what the block does to public cards and to counters, so that these seats can undo it.

    A `searched` deck gets back its cards and their order, or else undoing would be a free shuffle.
    """
    state = table.state
    cards, counters = dict(state.cards), [dict(seat.counters) for seat in state.seats]
    order = [card.serial for card in state.within(searched)] if searched else []
    yield
    changed = [_note_card(state, c) for c in cards.values() if c.zone != searched and state.cards.get(c.id) != c]
    tokens = [card.id for card in state.cards.values() if not card.serial and card.id not in cards]
    counted = [
        [seat, key, value - counters[seat].get(key, 0)]
        for seat, player in enumerate(state.seats)
        for key, value in player.counters.items()
        if value != counters[seat].get(key, 0)
    ]
    if changed or counted or tokens:
        turn = state.notes["turn"]
        turn["aid_count"] = turn.get("aid_count", 0) + 1
        aid = {"version": state.version, "label": label.to_json(), "seats": list(seats), "tokens": tokens}
        aid["search"] = {"zone": searched, "order": order, "left": list(state.zones[searched])} if searched else None
        key = f"{state.version}.{turn['aid_count']}"
        turn["aids"] = dict(list(turn.get("aids", {}).items())[1 - MOST_REMEMBERED :])
        turn["aids"][key] = aid | {"rank": turn["aid_count"], "cards": changed, "counters": counted}


def list_undoable(state: State, seat: int) -> list[Json]:
    """The latest first."""
    return [
        {"id": key, "label": aid["label"], "version": aid["version"]}
        for key, aid in _latest_first(state)
        if _may_undo(state, seat, aid)
    ]


def undo(table: Table, request: Request) -> None:
    """Undo an aid, with those that followed from it in the same action, such as deaths after damage."""
    aids, key = table.state.notes["turn"].get("aids", {}), request.words("aid", 20, required=True)
    if key not in aids or not _may_undo(table.state, request.seat, aids[key]):
        raise IllegalMoveError(Text("That can no longer be undone.", "Cela ne peut plus être annulé."))
    chosen = aids[key]
    for other, aid in _latest_first(table.state):
        follows = aid["version"] == chosen["version"] and aid["rank"] > chosen["rank"] and not _removes(chosen)
        if other == key or follows:
            _revert(table, aids.pop(other))
    text = Text("{who} undoes: {aid}.", "{who} annule : {aid}.")
    table.log(text, request.seat, kind="override", aid=Text.from_json(chosen["label"]))


def remove(table: Table, card: Card, why: Text, *, with_attachments: bool = False) -> None:
    """Discard a card that a rule removes from play. Any player may undo it."""
    state = table.state
    worn = state.attached_to(card) if with_attachments else []
    text = Text("{cards} leaves play: {why}.", "{cards} quitte le jeu : {why}.")
    table.log(text, card.controller, kind="damage", cards=table.glimpse([card]), why=why)
    with undoable(table, LOSS.format(card=card.public_name), *state.alive()):
        for each in (card, *worn):
            table.move(each, f"discard.{each.owner}")


def remove_unless_spared(table: Table, doomed: dict[int, Text], *, with_attachments: bool = False) -> list[Card]:
    """Remove these cards, each for its reason, and return those that went. A card that is safe is no longer spared."""
    state = table.state
    for card in state.in_play():
        if "spared" in card.marks and card.id not in doomed:
            table.change(card, marks=tuple(mark for mark in card.marks if mark != "spared"))
    removed = [state.cards[key] for key in doomed if "spared" not in state.cards[key].marks]
    for card in removed:
        remove(table, state.cards[card.id], doomed[card.id], with_attachments=with_attachments)
    return removed


def _latest_first(state: State) -> list[tuple[str, Json]]:
    return sorted(state.notes["turn"].get("aids", {}).items(), key=lambda item: -item[1]["rank"])


def _may_undo(state: State, seat: int, aid: Json) -> bool:
    """A search stands once its deck has changed or its player has seen a new card, which could sway them."""
    if seat not in aid["seats"]:
        return False
    search = aid["search"]
    if search is None:
        return True
    at_hand = {card.serial for card in (*state.within(search["zone"]), *state.in_play())}
    is_intact = list(state.zones[search["zone"]]) == search["left"] and at_hand.issuperset(search["order"])
    return is_intact and state.seats[seat].learned_at <= aid["version"]


def _removes(aid: Json) -> bool:
    return not aid["search"] and any(noted["zone"] != noted["before"]["zone"] for noted in aid["cards"])


def _find(state: State, card: Card) -> Card | None:
    """The same physical card now. Its identifier changes in a hidden zone."""
    if not card.serial:
        return state.cards.get(card.id)
    return next(other for other in state.cards.values() if other.serial == card.serial)


def _note_card(state: State, before: Card) -> Json:
    after = _find(state, before)
    fields = [name for name in Card._fields if after and getattr(before, name) != getattr(after, name)]
    token = None if before.serial else before.face.printed
    return {"before": write_card(before), "token": token, "zone": after.zone if after else "", "fields": fields}


def _restore_deck(table: Table, zone: str, order: list[int]) -> None:
    state = table.state
    for card in [card for card in state.in_play() if card.serial in order]:
        table.move(card, zone)
    ids = {card.serial: table.rename(card).id for card in state.within(zone)}
    state.zones[zone] = tuple(ids[serial] for serial in order)


def _revert(table: Table, aid: Json) -> None:
    state = table.state
    for made in [card for card in state.in_play() if card.id in aid["tokens"]]:
        table.move(made, f"discard.{made.owner}")
    if aid["search"]:
        _restore_deck(table, aid["search"]["zone"], aid["search"]["order"])
    faces = {card.face.key: card.face for card in state.cards.values()}
    for noted in aid["cards"]:
        token = {noted["before"]["face"]: Face.from_json(noted["token"])} if noted["token"] else {}
        before = read_card(noted["before"], faces | token)
        now = _find(state, before)
        if (now.zone if now else "") != noted["zone"] or state.seats[before.controller].out:
            continue
        if now and now.zone == before.zone:
            table.change(now, **{name: getattr(before, name) for name in noted["fields"] if name != "id"})
        else:
            spared = SPARED.keys() & table.rules.marks.keys()
            table.put_back(before._replace(marks=tuple(sorted({*before.marks, *spared}))), now)
    for card in list(state.cards.values()):
        if card.host and (card.host not in state.cards or state.cards[card.host].zone != card.zone):
            table.change(card, host=None)
    for seat, key, change in aid["counters"]:
        floor = next(counter.floor for counter in table.rules.counters(state, seat) if counter.key == key)
        state.seats[seat].counters[key] = max(floor, state.count(seat, key) - change)
