"""The verbs of the vocabulary that steer an effect, deal damage, and act on cards in play."""

from collections import Counter
from collections.abc import Sequence

from engine.games.mage_noir.referee import board, casting, health, zones
from engine.games.mage_noir.referee.abilities import damage_rule, on
from engine.games.mage_noir.referee.script import Node, Number, Run, asking, memorise, memory, op, settle
from engine.games.mage_noir.referee.terms import IT, SELF, YOU, choose, fixed
from engine.referee.state import Option
from engine.table.state import Card
from engine.text import Text

_AN_OPTION = Text("Choose an option.", "Choisissez une option.")


# Steering


@op
def when(run: Run, condition: Node, *effects: Node, otherwise: Sequence[Node] = ()) -> None:
    run.play(effects if run.holds(condition) else otherwise)


@op
def if_done(run: Run, action: Node, *effects: Node, otherwise: Sequence[Node] = ()) -> None:
    """Do one thing in order to do others (9.1)."""
    run.play(effects if run(action) else otherwise)


@op
def together(run: Run, *effects: Node) -> None:
    """Run the effects as one indivisible action."""
    for effect in effects:
        run(effect)


@op
def each(run: Run, among: Node, *effects: Node) -> None:
    for subject in run(among):
        run.binding(it=subject).play(effects)


@op
def repeat(run: Run, n: Number, *effects: Node) -> None:
    for _ in range(run.count(n)):
        run.play(effects)


@op
def choose_options(run: Run, who: Node, n: Number, options: Sequence[Node]) -> None:
    labels = [Text.from_json(each["label"]).format(n=run.number(each["n"])) for each in options]
    seat, count = run.player(who), run.count(n)
    for at in run.table.choose(seat, _AN_OPTION, [Option(label) for label in labels], count, count):
        run.play(options[at]["effects"])


def option(en: str, fr: str, n: Number, *effects: Node) -> Node:
    """One of the options, whose label may show the number `{n}`."""
    return {"label": Text(en, fr).to_json(), "n": n, "effects": list(effects)}


@op
def lasting(run: Run, until: str, *abilities: Node, next_spell: Node | None = None) -> None:
    """Abilities that last for this `turn`, or until your `next` turn begins, or until you prepare the `next_spell`."""
    bound = {"it": run.bound.get("it", run.seat), "numbers": run.numbers, "next_spell": next_spell}
    run.table.add_lasting(run.card, list(abilities), _until(run, until), **bound)


def _until(run: Run, until: str) -> str:
    return f"next.{run.seat}" if until == "next" else until


# Damage and health


@asking("Choose what takes the damage.", "Choisissez ce qui subit les dégâts.")
def damage(run: Run, n: Number, to: Node, *, pierces: bool = False, void_at_zero: bool = False) -> bool:
    """Deal damage, and return whether the targets took some. Damage to a fixed group cannot be redirected (5.1)."""
    dealt, targets = run.number(n), run(to)
    if void_at_zero and not dealt:
        return False
    sweeps = to["op"] in ("cards", "both")
    return health.deal_damage(run, [(each, dealt) for each in targets], pierces=pierces, redirectable=not sweeps) > 0


@asking("Choose the targets that share the damage.", "Choisissez les cibles qui se partagent les dégâts.")
def spread_damage(run: Run, shares: Node) -> None:
    listed = run(shares)
    keys = [(isinstance(each, int), each if isinstance(each, int) else each.id) for each in listed]
    hits = [(listed[keys.index(key)], share) for key, share in Counter(keys).items()]
    health.deal_damage(run, hits, pierces=False, redirectable=True)


@asking("Choose what gains health.", "Choisissez ce qui gagne des PV.")
def heal(run: Run, n: Number, to: Node = YOU) -> None:
    for subject in run(to):
        health.gain_health(run.table, subject, run.number(n))


@asking("Choose what loses health.", "Choisissez ce qui perd des PV.")
def lose(run: Run, n: Number, who: Node = YOU) -> None:
    for subject in run(who):
        health.lose_health(run.table, subject, run.number(n))


@op
def set_health(run: Run, n: Number) -> None:
    for card in run.cards(SELF):
        run.table.add_counter(card, "health", run.count(n) - board.health(card))


@op
def shield(run: Run, n: Number) -> None:
    """Ignore that much of the damage that you take for the rest of the turn."""
    key = f"shield.{run.seat}"
    board.note_turn(run.table, key, board.this_turn(run.table, key) + run.count(n))


# Cards in play


@asking("Choose what goes to the discard pile.", "Choisissez ce qui va à la défausse.")
def destroy(run: Run, what: Node, *, force: Node | None = None) -> bool:
    """Discard from play (10.2), through Indestructible if the condition `force` holds."""
    return bool(zones.discard(run.table, run.cards(what), force=force is not None and run.holds(force)))


@asking("Choose what returns to its owner’s hand.", "Choisissez ce qui retourne dans la main de son propriétaire.")
def bounce(run: Run, what: Node) -> None:
    _send_back(run, what, "hand", 0)


@asking("Choose what goes back into its owner’s deck.", "Choisissez ce qui retourne dans le deck de son propriétaire.")
def tuck(run: Run, what: Node, depth: int = 2) -> None:
    """Put cards from play into their owner's deck, under `depth` cards."""
    _send_back(run, what, "deck", depth)


def _send_back(run: Run, what: Node, to: str, depth: int) -> None:
    for card in run.cards(what):
        if board.is_controlled(run.table, card):
            zones.leave(run.table, run.table.state.cards[card.id], to, depth=depth)


@asking("Choose the Permanent to renew.", "Choisissez le Permanent à renouveler.")
def renew(run: Run, what: Node) -> None:
    """Destroy it, and bring it back at the end of the turn if it is still in the discard pile."""
    for card in zones.discard(run.table, run.cards(what)):
        run.table.add_lasting(run.card, [on("turn_ended", put_in_play(IT))], "turn", it=card, numbers=[])


@asking("Choose what comes into play.", "Choisissez ce qui arrive en jeu.")
def put_in_play(run: Run, what: Node, *, channelled: bool = False) -> None:
    for card in run.cards(what):
        if run.table.current(card):
            zones.put_in_play(run.table, card, *["channelled"] * channelled)


@op
def channel(run: Run) -> None:
    zones.channel(run.table, run.now)


@asking("Choose the card that is affected.", "Choisissez la carte concernée.")
def mark(run: Run, name: str, what: Node, until: str = "") -> None:
    """Give one of `board.MARKS`, for as long as the card stays in play or as `lasting` understands `until`."""
    for card in run.cards(what):
        if board.is_controlled(run.table, card):
            run.table.set_mark(card, name)
            text = Text("{card}: {mark}.", "{card} : {mark}.")
            run.table.log(text, run.seat, card=card, mark=board.MARKS[name], cite="4.5.1")
            if until:
                run.table.add_lasting(run.card, [], _until(run, until), marked=card.id, mark=name)


@asking("Choose the Equipment to strengthen.", "Choisissez l’Équipement à renforcer.")
def strengthen(run: Run, n: Number, what: Node) -> None:
    for card in run.cards(what):
        bonus = damage_rule("increase", fixed(run.count(n)), by=SELF)
        memorise(run.table, card, gained=[*memory(run.table, card).get("gained", ()), bonus])
        text = Text("{card} now deals {n} more damage.", "{card} inflige désormais {n} de dégâts en plus.")
        run.table.log(text, run.seat, card=card, n=run.count(n))


@op
def link(run: Run, what: Node) -> None:
    """Make these cards the `chosen` ones."""
    memorise(run.table, run.card, chosen=[card.id for card in run.cards(what)])


@op
def can_link_more(run: Run, n: Number, among: Node) -> bool:
    return bool(_room_and_unlinked(run, n, among)[0])


@asking("Choose the cards that it affects.", "Choisissez les cartes concernées.")
def link_more(run: Run, n: Number, among: Node) -> None:
    """Bring the `chosen` cards up to that number, from those that no card has chosen."""
    room, unlinked = _room_and_unlinked(run, n, among)
    added = [card.id for card in choose(run, unlinked, room)]
    memorise(run.table, run.card, chosen=[*memory(run.table, run.card).get("chosen", ()), *added])


def _room_and_unlinked(run: Run, n: Number, among: Node) -> tuple[int, list[Card]]:
    table = run.table
    linked = [each for card in board.in_play(table, run.seat) for each in memory(table, card).get("chosen", ())]
    unlinked = [card for card in run.cards(among) if card.id not in linked]
    held = sum(each in table.state.cards for each in memory(table, run.card).get("chosen", ()))
    return max(0, min(run.count(n) - held, len(unlinked))), unlinked


@op
def check_control(run: Run) -> None:
    zones.check_control(run)


# The effects of other cards


@asking("Choose whose effects apply, in order.", "Choisissez les cartes dont les effets s’appliquent, dans l’ordre.")
def apply(run: Run, n: Number | None, among: Node, *effects: Node) -> None:
    """Apply the effects of that many cards, or of all. Then do the `effects` to each."""
    able = _not_applying(run, run.cards(among))
    for card in choose(run, able, len(able) if n is None else run.count(n), ordered=True):
        if now := run.table.current(card):
            casting.apply_effects(run, now)
            run.binding(it=card).play(effects)


def _not_applying(run: Run, cards: list[Card]) -> list[Card]:
    return [card for card in cards if card.id != run.card.id and card.id not in run.applying]


@asking("Choose whose effects apply, in order.", "Choisissez les cartes dont les effets s’appliquent, dans l’ordre.")
def recall(run: Run, n: Number, *, lends_time: Node) -> None:
    """Apply cards of your discard pile, or of those under this one. They may get what its Time components gave it."""
    pile = run.table.state.within("discard", run.seat)
    ids = [card.id for card in pile]
    under = pile[: ids.index(run.card.id)] if run.card.id in ids else pile
    gained = run.bound.get("gained") or memory(run.table, run.card).get("gained", ())
    for card in choose(run, _not_applying(run, under[::-1]), run.count(n), ordered=True):
        if run.table.current(card):
            casting.apply_effects(run, card, gained=gained if run.holds(lends_time) else ())


@op
def apply_used(run: Run, word: str) -> None:
    """Apply the component with which the card was prepared, in play or discarded, with its once-a-turn ability."""
    table = run.table
    serials = [part["serial"] for part in memory(table, run.card).get("used", ()) if part["word"] == word]
    for card in board.in_play(table, run.seat) + table.state.within("discard", run.seat):
        if card.serial in serials and table.current(card):
            also = [effect for node in board.text_of(table, card, "ability") for effect in node["effects"]]
            casting.apply_effects(run, card, also=also)


@op
def activatable(run: Run) -> list[Card]:
    """Your channelled spells, less those that Slowcast holds back."""
    channelled = [card for card in board.in_play(run.table, run.seat) if "channelled" in card.marks]
    return [card for card in channelled if not ("fresh" in card.marks and board.is_slow(run.table, card))]


@asking("Choose the spell to activate.", "Choisissez le sort à activer.")
def activate(run: Run, what: Node) -> None:
    for card in run.cards(what):
        if run.table.current(card):
            casting.activate(casting.announce_activation(run.table, card))


@op
def lend_effects(run: Run, element: str) -> None:
    """Your next spell of this element to apply its effects this turn applies these after its own."""
    run.table.add_lasting(run.card, [], "turn", lent_to=element, effects=list(run.text), numbers=run.numbers)


@op
def chaos(run: Run) -> None:
    """Each player plays their top card, until somebody has lost health or both decks are empty."""
    table = run.table
    losses = board.this_turn(table, "losses")
    while board.this_turn(table, "losses") == losses and any(table.state.zones[f"deck.{seat}"] for seat in (0, 1)):
        for seat in (run.seat, 1 - run.seat):
            text = Text("{who} turns over {cards}.", "{who} retourne {cards}.")
            for card in table.send(table.top(f"deck.{seat}", 1), "stack", text, seat):
                if board.kind(card) == "spell":
                    casting.apply_effects(run, card)
                table.move(card, f"discard.{seat}")
                settle(table)
