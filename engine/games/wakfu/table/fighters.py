"""Force, Resistance and keywords, and the Experience that destroying an Ally gives (204, 410, 415, 806)."""

import re

from engine.table import aids
from engine.table.actions.request import Request
from engine.table.state import Card, State
from engine.table.table import Table
from engine.text import Text

ELEMENTS = {"Terre": "orange", "Feu": "red", "Eau": "blue", "Air": "purple"}
"""Each with the tone that stands for it on a face."""
_RESISTANCE = re.compile(r"^Résistance (\w+) (\d\d?)", re.MULTILINE)


def is_fighter(card: Card) -> bool:
    """A Hero or an Ally, or a card whose type the catalogue does not give."""
    return card.host is None and card.role != "bag" and (card.role == "hero" or card.kind in ("ally", ""))


def can_fight(card: Card) -> bool:
    """Whether it may attack or block (703.1, 704.1). The draft's elemental Allies never do (303.6)."""
    is_elemental = not card.face_down and "Élémentaire" in card.showing.type_line.fr
    return is_fighter(card) and card.zone.startswith("world.") and not is_elemental


def has_keyword(card: Card, keyword: str) -> bool:
    return not card.face_down and bool(re.search(rf"(?m)^(?:\w+[,.] )*{keyword}(?:[,.]|$)", card.showing.text.fr))


def force(state: State, card: Card) -> int | None:
    """With its Equipment's modifiers (204.3). None if it is not known."""
    base = card.value("force")
    if base is None and not card.serial and card.face.stats.isdecimal():
        base = int(card.face.stats)
    if base is None or not is_fighter(card):
        return None
    worn = sum(other.value("force") or 0 for other in state.attached_to(card))
    return max(0, base + worn + card.counters.get("force", 0))


def resistance(state: State, card: Card, source: Card) -> int:
    """What it prevents of this source's damage. Several Resistances add up (806.12)."""
    tone = "" if source.face_down else source.showing.tone
    texts = [each.showing.text.fr for each in (card, *state.attached_to(card)) if not each.face_down]
    return sum(
        int(n) for text in texts for element, n in _RESISTANCE.findall(text) if ELEMENTS.get(element, "") == tone
    )


def destroy_the_beaten(table: Table) -> list[Card]:
    """Destroy the Allies that have lethal damage or no Force (204.6), with what they carry (305.8)."""
    state = table.state
    allies = [c for c in state.in_play() if c.role != "hero" and "lethal" not in state.seats[c.controller].by_hand]
    doomed = {card.id: why for card in allies if (why := _why_it_goes(state, card))}
    return aids.remove_unless_spared(table, doomed, with_attachments=True)


def destroy(table: Table, request: Request) -> None:
    """Destroy an opponent's Ally by a card's effect, and gain its Experience."""
    card = request.in_play()
    aids.remove(table, card, Text("destroyed", "destruction"), with_attachments=True)
    reward(table, request.seat, [card])


def reward(table: Table, seat: int, destroyed: list[Card]) -> None:
    """Give the Experience of the opposing Allies that a player destroyed (415.1, 415.2)."""
    state = table.state
    gain = sum(card.value("xp") or 0 for card in destroyed if card.controller in state.rivals(seat))
    gain_xp(table, seat, gain)


def gain_xp(table: Table, seat: int, gain: int) -> None:
    if gain and table.state.count(seat, "pv") > 0 and table.automatic(seat, "xp"):  # 708.4
        with aids.undoable(table, Text("{n} XP", "{n} XP").format(n=gain), *table.state.alive()):
            total = table.add_count(seat, "xp", gain)
        text = Text("{who} gains {n} XP, and has {total}.", "{who} gagne {n} XP. Total : {total}.")
        table.log(text, seat, kind="damage", n=gain, total=total)


def _why_it_goes(state: State, card: Card) -> Text | None:
    now = force(state, card)
    if now is None:
        return None
    if card.counters.get("damage", 0) >= max(1, now):
        return Text("lethal damage (204.6)", "Dommages létaux (204.6)")
    # A printed Force of 0 is raised by the card's own text, which the player has yet to apply.
    is_unread = card.showing.stats == "0" and "force" not in card.values
    return None if now or is_unread else Text("no Force (204.6)", "Force nulle (204.6)")
