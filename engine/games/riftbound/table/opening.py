"""Battlefields, turn order and the mulligan (112-118, 480-484)."""

from engine.table import steps
from engine.table.faces import Face
from engine.table.forms import Answer, form, option, pick
from engine.table.setup import Setup
from engine.table.state import Card
from engine.table.table import Table
from engine.text import Text

BLANK_SITE = Face(Text("Battlefield", "Champ de bataille"), "battlefield")


def fields(setup: Setup) -> list[str]:
    return [f"field{number}" for number in range(1, (3 if len(setup.players) > 2 else 2) + 1)]


def choose_battlefields(table: Table) -> None:
    """In a match each player chooses, in secret, one that they have not used yet (481.5)."""
    if len(table.setup.players) > 2 or table.setup.format == "casual" or not table.once("battlefields"):
        return
    for seat in table.state.alive():
        used = table.setup.carried.get("battlefields", {}).get(str(seat), [])
        spent = [card for card in table.state.within("sites", seat) if card.face.name.en in used]
        for card in spent if len(spent) < len(table.state.within("sites", seat)) else []:
            table.move(card, "gone")
        sites = {card.face.name.en: card for card in table.state.within("sites", seat)}
        if kept := sites.get(table.setup.carried.get("kept", {}).get(str(seat))):
            table.state.notes[f"site.{seat}"] = kept.id
        elif sites:
            text = Text(
                "Choose your battlefield for this game.", "Choisissez votre champ de bataille pour cette partie."
            )
            table.ask(seat, form("battlefield", text, cards=pick([f"sites.{seat}"], 1, 1)))


def answer_battlefield(table: Table, seat: int, given: Answer) -> None:
    table.state.notes[f"site.{seat}"] = given.cards[0].id
    table.log(Text("{who} has chosen a battlefield.", "{who} a choisi son champ de bataille."), seat)


def settle_order(table: Table) -> None:
    if table.setup.chooser is None:
        steps.draw_starter(table)  # 116
    else:
        steps.choose_starter(table)


def place_battlefields(table: Table) -> None:
    state = table.state
    suppliers = state.order[-3:]  # With four players, the first supplies none (483.4.b).
    for index, zone in enumerate(fields(table.setup)):
        site = _select(table, suppliers[index]) if index < len(suppliers) else None
        if site is None:
            table.put(BLANK_SITE, state.order[0], zone, role="site")
            continue
        table.send([site], zone, Text("{who} brings {cards}.", "{who} apporte {cards}."), site.owner, role="site")
        state.notes.setdefault("battlefields", {})[str(site.owner)] = site.face.name.en
    for seat in state.order:
        for card in state.within("sites", seat):
            table.move(card, "gone")


def deal(table: Table) -> None:
    for seat in table.state.alive():
        table.shuffle(f"rune_deck.{seat}")
        table.draw(seat, min(4, len(table.state.within("deck", seat))))


def offer_mulligans(table: Table) -> None:
    for seat in table.state.alive():
        if table.once(f"mulligan.{seat}"):
            text = Text(
                "Keep your hand, or choose up to two cards to replace.",
                "Gardez votre main, ou choisissez jusqu’à deux cartes à remplacer.",
            )
            options = [
                option("keep", steps.KEEP, picks=False),
                option("mulligan", Text("Replace them", "Les remplacer")),
            ]
            table.ask(seat, form("mulligan", text, options, cards=pick([f"hand.{seat}"], 1, 2)))
            return


def answer_mulligan(table: Table, seat: int, given: Answer) -> None:
    if not given.cards:
        table.log(steps.KEEPS, seat)
        return
    text = Text("{who} recycles {cards}.", "{who} recycle {cards}.")
    table.send(table.shuffled(given.cards), f"deck.{seat}", text, seat, depth=len(table.state.cards))  # 416.5
    table.draw(seat, len(given.cards))


def _select(table: Table, seat: int) -> Card | None:
    sites = table.state.within("sites", seat)
    chosen = [card for card in sites if card.id == table.state.notes.get(f"site.{seat}")]
    if chosen or not sites:
        return chosen[0] if chosen else None
    return sites[table.roll(len(sites))]
