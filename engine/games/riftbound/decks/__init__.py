"""Riftbound's decks, and what may change between games. `main` holds the 39 cards besides the chosen champion."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from engine.cards.card import name_key
from engine.cards.catalogue import Catalogue
from engine.decks import checks
from engine.decks.checks import called, new_faults, problem
from engine.decks.deck import MAIN, Deck, DeckLine, shared_by
from engine.decks.formats import RulesInForce
from engine.decks.listing import Listing
from engine.decks.problems import Problem, Rule
from engine.decks.rules import DeckRules, Export, Presentation
from engine.games.riftbound.decks import construction, files, parts, placing
from engine.games.riftbound.decks.formats import BANS_END, FORMATS, LIMITED, SETTINGS
from engine.games.riftbound.decks.parts import BATTLEFIELDS, CHAMPION, LEGEND, PLAYED, RUNES, core, tournament
from engine.text import Text

_SHARED = Text("Teammates may not both use {card}.", "Deux coéquipiers ne peuvent pas utiliser tous deux {card}.")
_NOT_SHARED = {parts.LEGEND: ("shared_legend", "484.8.g"), parts.BATTLEFIELDS: ("shared_battlefield", "484.8.h")}

_UNEVEN = Text(
    "Cards are swapped one for one: the main deck has {count}, where the registered one has {registered}.",
    "Les cartes s’échangent une pour une : le deck principal en compte {count}, contre {registered} à l’inscription.",
)
_AFTER_A_DRAW = Text(
    "After a drawn game the deck stays as it was, but {card} has changed.",
    "Après une manche nulle, le deck reste le même ; or {card} a changé.",
)
_SAME_BATTLEFIELD = Text(
    "After a drawn game the battlefield stays the same: {card}.",
    "Après une manche nulle, le champ de bataille reste le même : {card}.",
)
_NO_CHAMPION = Text("The deck needs a chosen champion.", "Il faut un champion élu.")
_NOT_OWN = Text(
    "{card} is not one of the deck’s battlefields.",
    "{card} ne fait pas partie des champs de bataille du deck.",
)
_USED = Text(
    "{card} was used in an earlier game of this match: choose another battlefield.",
    "{card} a déjà servi dans ce match : choisissez un autre champ de bataille.",
)


class RiftboundDecks(DeckRules):
    sections = parts.SECTIONS
    groups = parts.GROUPS
    formats = FORMATS
    settings = SETTINGS
    bans_end = BANS_END

    def read(self, text: str) -> Listing:
        listing = files.read_own_forms(text, self.grammar) or super().read(text)
        return replace(listing, cards=[files.spell_out(written) for written in listing.cards])

    def resolve(self, listing: Listing, catalogue: Catalogue) -> tuple[list[DeckLine], list[Problem]]:
        lines, problems = super().resolve(listing, catalogue)
        return files.take_champion_out(lines, listing) if isinstance(listing, files.WholeListing) else lines, problems

    def arrange(self, lines: Sequence[DeckLine], rules: RulesInForce) -> tuple[list[DeckLine], list[Problem]]:
        return placing.place(lines, rules)

    def check(self, deck: Deck, rules: RulesInForce) -> list[Problem]:
        return construction.check(deck, rules)

    def check_pool(self, deck: Deck, pool: Deck, rules: RulesInForce) -> list[Problem]:
        """Basic runes are free."""
        opened = (line for line in deck.lines if parts.home(line) != parts.RUNES)
        return checks.check_pool(opened, pool, parts.tournament("602.4", rules))

    def check_team(self, decks: Sequence[Deck], rules: RulesInForce) -> list[Problem]:
        """The rule is the 2v2 mode's: teammates who each play their own duel may share anything."""
        if rules.key != "2v2":
            return []
        return [
            problem(code, _SHARED.format(card=called(line)), parts.core(number), line)
            for section, (code, number) in _NOT_SHARED.items()
            for line in shared_by(decks, section)
        ]

    def check_sideboarding(self, registered: Deck, presented: Presentation, rules: RulesInForce) -> list[Problem]:
        return _check_between_games(registered, presented, rules)

    @cached_property
    def exports(self) -> tuple[Export, ...]:
        return files.EXPORTS


def _check_between_games(registered: Deck, presented: Presentation, rules: RulesInForce) -> list[Problem]:
    deck = presented.deck
    if presented.is_first_played:
        changes = list(_changes(deck, registered, tournament("403.5", rules)))
    else:
        changes = [*_check_swaps(registered, deck, rules), *_check_after_draw(registered, presented, rules)]
    return [*changes, *_check_battlefield(presented), *_check_same_battlefield(presented, rules)]


def _changes(deck: Deck, before: Deck, rule: Rule) -> Iterator[Problem]:
    for section in (LEGEND, CHAMPION, MAIN, BATTLEFIELDS, RUNES):
        yield from checks.check_unchanged(deck.of(section), before.of(section), rule)


def _check_swaps(registered: Deck, deck: Deck, rules: RulesInForce) -> Iterator[Problem]:
    rule = tournament("403.4", rules)
    if rules.key in LIMITED:
        # The whole pool is the sideboard, and basic runes are free.
        owned = [line for line in deck.lines if line.section != RUNES]
        yield from checks.check_registered(owned, registered.lines, tournament("602.4", rules))
    else:
        for section in (LEGEND, BATTLEFIELDS, RUNES):
            yield from checks.check_unchanged(deck.of(section), registered.of(section), rule)
        swappable = [line for line in deck.lines if line.section not in (LEGEND, BATTLEFIELDS, RUNES)]
        yield from checks.check_registered(swappable, registered.lines, rule)
        if deck.size(*PLAYED) != registered.size(*PLAYED):
            message = _UNEVEN.format(count=deck.size(*PLAYED), registered=registered.size(*PLAYED))
            yield problem("uneven_swap", message, rule)
        if registered.of(CHAMPION) and not deck.of(CHAMPION) and construction.possible_champions(deck.lines):
            yield problem("no_champion", _NO_CHAMPION, core("103.2.a"))
    yield from new_faults(construction.check(deck, rules), construction.check(registered, rules))


def _check_after_draw(registered: Deck, presented: Presentation, rules: RulesInForce) -> Iterator[Problem]:
    earlier = presented.earlier
    if not earlier or not earlier[-1].drawn:
        return
    # A run of drawn games was all played with one deck; from game 1, the registered one.
    before: Deck | None = registered
    for previous, game in zip((None, *earlier), earlier, strict=False):
        before = game.deck or (before if previous is None or previous.drawn else None)
    for change in _changes(presented.deck, before, tournament("403.10", rules)) if before else ():
        yield problem("changed_after_draw", _AFTER_A_DRAW.format(card=change.card), tournament("403.10", rules))


def _check_battlefield(presented: Presentation) -> Iterator[Problem]:
    """Check that the battlefield is the deck's own and unused. A drawn game does not use one up."""
    own = {name_key(line.name): line for line in presented.deck.of(BATTLEFIELDS)}
    used = [name_key(name) for game in presented.earlier if not game.drawn for name in game.used]
    for name in presented.uses:
        if (line := own.get(name_key(name))) is None:
            yield problem("not_own_battlefield", _NOT_OWN.format(card=name), core("481.4.a"))
        elif used.count(name_key(name)) >= presented.deck.counts(BATTLEFIELDS)[line.name]:
            yield problem("battlefield_used", _USED.format(card=called(line)), core("481.5"), line)


def _check_same_battlefield(presented: Presentation, rules: RulesInForce) -> Iterator[Problem]:
    kept = presented.earlier[-1].used if presented.earlier and presented.earlier[-1].drawn else ()
    if kept and presented.uses and set(map(name_key, kept)) != set(map(name_key, presented.uses)):
        message = _SAME_BATTLEFIELD.format(card=", ".join(kept))
        yield problem("battlefield_changed", message, tournament("406.1.b", rules))


DECKS = RiftboundDecks()
