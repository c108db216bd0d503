"""The nouns of the vocabulary: which cards and players, how many, and on what condition."""

from collections.abc import Callable, Sequence
from typing import Any

from engine.games.mage_noir.referee import board, mana
from engine.games.mage_noir.referee.script import Node, Number, Run, Target, memory, op
from engine.referee.state import Option
from engine.table.state import Card
from engine.text import Text

_STATES: dict[str, Callable[[Card], bool]] = {
    "prepared": board.is_prepared,
    "channelled": lambda card: "channelled" in card.marks,
    "component": board.is_component,
    "living": board.has_health,
    "fresh": lambda card: "fresh" in card.marks,
    "empty": lambda card: not mana.locked(card),
}
_SHARE = Text("How much damage goes to {target}?", "Combien de dégâts pour {target} ?")
_COUNT_TWICE = Text("Count {card} as {n} components?", "Compter {card} comme {n} composants ?")


# Cards and players


@op
def itself(run: Run) -> list[Card]:
    return [run.now]


@op
def players(run: Run, whose: str) -> list[int]:
    return {"you": [run.seat], "opponent": [1 - run.seat], "any": [run.seat, 1 - run.seat]}[whose]


@op
def bound(run: Run, key: str) -> list[Target]:
    """Look up `it`, the subject of a trigger, a lasting effect or `each`, or `cause`, the card behind an event."""
    found: Target = run.bound[key]
    return [found if isinstance(found, int) else run.table.current(found) or found]


@op
def cards(run: Run, /, word: str = "", *, whose: str = "you", zone: str = "board", **traits: Any) -> list[Card]:
    """The cards of a zone that have the traits which `_fits` lists."""
    seats = (0, 1) if whose == "any" else (run.seat if whose == "you" else 1 - run.seat,)
    return [card for seat in seats for card in run.table.state.within(zone, seat) if _fits(run, card, word, **traits)]


def _fits(
    run: Run,
    card: Card,
    word: str = "",
    *,
    kind: str = "",
    element: str = "",
    state: str = "",
    slot: str = "",
    named: str = "",
    not_named: str = "",
    other: bool = False,
    controlled: bool = False,
    arcane_cost: Number | None = None,
) -> bool:
    """`word` and `kind` may list alternatives. A word is part of the name (2.3.2), and never the element (2.3.3)."""
    printed = board.script(card)
    return (
        (not kind or printed["kind"] in kind.split())
        and (not element or printed["element"] == element)
        and (not state or _STATES[state](card))
        and (not slot or printed["slot"] == slot)
        and (not named or printed["name"] == named)
        and printed["name"] != not_named
        and not (other and card.id == run.card.id)
        and (not controlled or board.is_controlled(run.table, card))
        and (arcane_cost is None or printed["cost"].get("arcane", 0) >= run.number(arcane_cost))
        and (not word or any(each in board.words(run.table, card) for each in word.split()))
    )


def matches(run: Run, selector: Node | None, subject: Target | None) -> bool:
    """Whether a selector describes this card or player. The card may be in any zone, or have left it."""
    if selector is None or subject is None:
        return selector is None
    if selector["op"] == "both":
        return matches(run, selector["first"], subject) or matches(run, selector["second"], subject)
    if isinstance(subject, int):
        return selector["op"] != "cards" and subject in run(selector)
    if selector["op"] == "itself":
        return subject.id == run.card.id
    if selector["op"] != "cards":
        return any(not isinstance(each, int) and each.id == subject.id for each in run(selector))
    traits = {key: value for key, value in selector.items() if key not in ("op", "whose", "zone")}
    whose = selector.get("whose", "you")
    return (whose == "any" or (subject.controller == run.seat) == (whose == "you")) and _fits(run, subject, **traits)


@op
def both(run: Run, first: Node, second: Node) -> list[Target]:
    return [*run(first), *run(second)]


@op
def used(run: Run, word: str) -> list[Card]:
    """The components with which the card was prepared for this word, while they stay in play."""
    ids = [part["id"] for part in memory(run.table, run.card).get("used", ()) if part["word"] == word]
    return [card for card in board.in_play(run.table, run.seat) if card.id in ids]


@op
def chosen(run: Run) -> list[Card]:
    ids = memory(run.table, run.card).get("chosen", ())
    return [run.table.state.cards[card] for card in ids if card in run.table.state.cards]


@op
def top_of_discard(run: Run) -> list[Card]:
    return run.table.state.within("discard", run.seat)[-1:]


@op
def pick(run: Run, n: Number, among: Node, *, up_to: bool = False) -> list[Target]:
    """Choose cards or players as the effect resolves."""
    return choose(run, run(among), run.count(n), up_to=up_to)


@op
def target(run: Run, n: Number, among: Node, *, up_to: bool = False) -> list[Target]:
    """Choose cards or players when the spell is announced (4.2.2)."""
    announced = _announced(run, "target", among)
    return choose(run, run(among), run.count(n), up_to=up_to) if announced is None else announced


@op
def shared_out(run: Run, total: Number, most: Number, among: Node) -> list[Target]:
    """Up to `most` targets, each listed once for every point that it receives."""
    if (announced := _announced(run, "shared_out", among)) is not None:
        return announced
    options, left = run(among), run.count(total)
    picks = run.table.choose(run.seat, run.prompt, _options(run, options), 1, min(left, run.count(most)))
    shares: list[Target] = []
    for at, each in enumerate(picks):
        later = len(picks) - at - 1
        text = _SHARE.format(target=_options(run, options)[each].label)
        share = run.table.choose_number(run.seat, text, 1 if later else left, left - later)
        shares, left = shares + [options[each]] * share, left - share
    return shares


def _announced(run: Run, name: str, among: Node) -> list[Target] | None:
    for at, (selector, _) in enumerate(run.announced):
        if selector["op"] == name and selector["among"] == among:
            return run.announced.pop(at)[1]
    return None


def choose(run: Run, among: Sequence[Target], count: int, *, up_to: bool = False, ordered: bool = False) -> list[Any]:
    """Ask the player to choose. Of copies that are alike, no more are offered than can be chosen."""
    offered: list[Target] = []
    seen: list[object] = []
    for each in among:
        seen.append(each if isinstance(each, int) else board.likeness(run.table, each))
        if seen.count(seen[-1]) <= count:
            offered.append(each)
    picks = run.table.choose(
        run.seat, run.prompt, _options(run, offered), 0 if up_to else count, count, ordered=ordered
    )
    return [offered[at] for at in picks]


def _options(run: Run, targets: Sequence[Target]) -> list[Option]:
    state = run.table.state
    return [
        Option(Text.same(state.name(each)), seat=each) if isinstance(each, int) else Option(_owned(run, each), each.id)
        for each in targets
    ]


def _owned(run: Run, card: Card) -> Text:
    if card.controller == run.seat:
        return card.face.name
    return Text.same("{card} ({name})").format(card=card.face.name, name=run.table.state.name(card.controller))


# Numbers


@op
def fixed(run: Run, n: int) -> int:
    """A number that the card does not print as a figure, so that no component changes it."""
    return n


@op
def plus(run: Run, first: Number, second: Number) -> int:
    return run.number(first) + run.number(second)


@op
def times(run: Run, first: Number, second: Number) -> int:
    return run.number(first) * run.number(second)


@op
def least(run: Run, first: Number, second: Number) -> int:
    return min(run.number(first), run.number(second))


@op
def half(run: Run, n: Number) -> int:
    return run.number(n) // 2


@op
def unless(run: Run, usual: Number, condition: Node, then: Number) -> int:
    return run.number(then if run.holds(condition) else usual)


@op
def count(run: Run, among: Node) -> int:
    """Count what a selector finds. A component may count as several."""
    found = run(among)
    if among.get("state") != "component":
        return len(found)
    total = sum(board.copies_counted(run.table, card) for card in found)
    for card in found:
        for node in board.text_of(run.table, card, "counts_twice"):
            total += _extra_copies(run, card, node["n"])
    return total


def _extra_copies(run: Run, card: Card, n: Number) -> int:
    table, copies = run.table, Run(run.table, card).count(n)
    if not board.is_mage_noir(table, card.controller):
        text = _COUNT_TWICE.format(card=_owned(run, card), n=copies)
        if "used" in card.marks or not table.may(run.seat, text):
            return 0
        table.set_mark(card, "used")
    return copies - 1


@op
def locked(run: Run, under: Node, element: str = "") -> int:
    return sum(mana.locked(card, element).total() for card in run(under))


@op
def reserve(run: Run, of: Node, element: str = "") -> int:
    return mana.reserve(run.table, run.player(of), element).total()


@op
def health_of(run: Run, of: Node) -> int:
    state = run.table.state
    return sum(state.count(each, "health") if isinstance(each, int) else board.health(each) for each in run(of))


@op
def amount(run: Run) -> int:
    """The amount of the event that triggered the effect."""
    return int(run.bound["amount"])


@op
def x_paid(run: Run) -> int:
    """The X that was paid, or 0 if it was never set (10.5)."""
    return int(memory(run.table, run.card).get("x", 0))


@op
def drawn(run: Run, by: Node) -> int:
    return int(board.this_turn(run.table, f"drawn.{run.player(by)}"))


# Conditions. Any selector is one too: it holds when it finds something.


@op
def mage_noir(run: Run, who: Node) -> bool:
    return board.is_mage_noir(run.table, run.player(who))


@op
def zenith(run: Run) -> bool:
    return bool(run.table.state.count(run.seat, "zenith"))


@op
def your_turn(run: Run) -> bool:
    return run.table.state.active == run.seat


@op
def activated(run: Run) -> bool:
    return run.activated


@op
def no(run: Run, condition: Node) -> bool:
    return not run.holds(condition)


@op
def all_of(run: Run, first: Node, second: Node) -> bool:
    return run.holds(first) and run.holds(second)


@op
def at_least(run: Run, n: Number, bar: Number) -> bool:
    return run.number(n) >= run.number(bar)


@op
def more_than(run: Run, n: Number, bar: Number) -> bool:
    return run.number(n) > run.count(bar)


@op
def equal(run: Run, first: Number, second: Number) -> bool:
    return run.number(first) == run.number(second)


@op
def is_one_of(run: Run, subject: Node, among: Node) -> bool:
    return any(matches(run, among, each) for each in run(subject))


@op
def has_keyword(run: Run, subject: Node, keyword: str) -> bool:
    return any(board.has(run.table, card, keyword) for card in run(subject))


@op
def slow_spells(run: Run) -> list[Card]:
    return [card for card in board.in_play(run.table, run.seat) if board.is_slow(run.table, card)]


@op
def seen(run: Run, end: str, among: Node | None = None) -> bool:
    """Whether the player knows the `top` or `bottom` card of their deck, and knows it to be none of these."""
    deck = run.table.state.within("deck", run.seat)
    card = deck[-1 if end == "top" else 0] if deck else None
    return card is None or (run.table.state.sees(run.seat, card) and not (among and matches(run, among, card)))


SELF, IT, CAUSE = itself(), bound("it"), bound("cause")
YOU, OPPONENT, PLAYERS = players("you"), players("opponent"), players("any")
ONE = fixed(1)
MAGE, ZENITH, ACTIVATED = mage_noir(YOU), zenith(), activated()
PERMANENTS = cards(whose="any", kind="permanent")
LIVING = cards(whose="any", state="living")
EQUIPMENT = cards(whose="any", kind="equipment")
PREPARED = cards(whose="any", state="prepared")
DESTRUCTIBLE = no(has_keyword(SELF, "indestructible"))
ANY = target(ONE, both(PLAYERS, LIVING))
ANY_PLAYER = target(ONE, PLAYERS)


def components(word: str = "") -> Node:
    return cards(word, state="component")


def or_as_mage(usual: Number, as_mage: Number) -> Node:
    return unless(usual, MAGE, as_mage)


def can_pay(n: Number, element: str = "") -> Node:
    return at_least(reserve(YOU, element), n)


def per(n: Number, among: Node) -> Node:
    return times(n, count(among))
