"""Whether a format allows a card on a day: from the site's rulings, the announcements and the catalogue."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date

from engine.cards.card import Card, Legality, name_key
from engine.cards.catalogue import Catalogue
from engine.decks import checks
from engine.decks.checks import called, problem
from engine.decks.deck import DeckLine, gather
from engine.decks.formats import Kind, RulesInForce, Ruling, subject_keys
from engine.decks.problems import NO_RULE, Problem, Rule, Severity
from engine.games.magic.decks.announcements import ANNOUNCED, BANS_END, COMPLETE_FROM
from engine.games.magic.decks.formats import COMMANDER, FORMATS, comprehensive, tournament
from engine.text import Text

_MTR_SECTIONS = {"standard": "6.3", "modern": "6.4", "vintage": "6.5", "legacy": "6.6", "pioneer": "6.7"}
_ANNOUNCEMENTS = frozenset(ruling for rulings in ANNOUNCED.values() for ruling in rulings)
_ROTATING = ("standard", "brawl")
_GROWING = (*_ROTATING, "pioneer", "modern", "pauper")
"""A reprint can bring an old card into these."""
_PREVIEW_DAYS = 21
_AGED_DAYS, _ROTATED_DAYS = 60, 365

_NOT_LEGAL = Text(
    "{card} is not legal in this format: it is banned, or in none of its sets.",
    "La carte {card} n’est pas autorisée dans ce format : elle est bannie, ou ne figure dans aucune de ses extensions.",
)
_NOT_AS_COMMANDER = Text("{card} is banned as a commander.", "La carte {card} est bannie en tant que commandant.")
_UNSETTLED = Text(
    "The catalogue does not settle whether {card} is legal in this format: a judge must check.",
    "Le catalogue ne permet pas de savoir si {card} est autorisée dans ce format : un arbitre doit vérifier.",
)
_OTHER_DAY = Text(
    "{card} was not allowed in this format on {as_of}, the catalogue’s date, which does not settle it for {day}: a "
    "judge must check.",
    "La carte {card} n’était pas autorisée dans ce format le {as_of}, date du catalogue, ce qui ne vaut pas pour le "
    "{day} : un arbitre doit vérifier.",
)
_AGED = Text(
    "The catalogue gives legal cards as of {as_of}, Ronde’s own bans end on {end}, and the event is on {day}: "
    "sets and bans may differ.",
    "Le catalogue donne les cartes autorisées au {as_of}, les bannissements connus de Ronde s’arrêtent au {end}, et "
    "le tournoi a lieu le {day} : les extensions et les bannissements peuvent différer.",
)


def check_legality(lines: Sequence[DeckLine], rules: RulesInForce) -> list[Problem]:
    pool, rules = _with_pool(rules)
    rule = (
        tournament(_MTR_SECTIONS[pool])
        if pool in _MTR_SECTIONS
        else comprehensive("903.12b" if pool == "brawl" else "100.6")
    )
    commanders = {line.key for line in lines if line.section == COMMANDER}
    problems = checks.check_sets(lines, rules, rule) + checks.check_pairs(lines, rules, rule)
    for line in gather(lines):
        problems += _check_card(line, line.key in commanders, pool, rules, rule)
    return problems + (_check_age(lines, pool, rules.day) if pool else [])


def list_bans(rules: RulesInForce, banned_in: Callable[[str], Iterable[Card]]) -> list[Ruling]:
    """Return the catalogue's bans and restrictions, carried to the day by the announcements, and the site's rulings."""
    pool, rules = _with_pool(rules)
    found = dict(rules.cards)
    for card in banned_in(pool) if pool else ():
        line = DeckLine("", 1, card.name, card)
        ruling = rules.ruling_on(line)
        if _follows_catalogue(ruling, card, pool, rules.day) and not _is_tightened_later(line, pool, rules.day):
            found[name_key(card.name)] = _as_ruling(line, card.legalities.get(pool), pool) or Ruling(
                Kind.ALLOWED, card.name
            )
    return [*(one for one in found.values() if one.kind is not Kind.ALLOWED or one not in _ANNOUNCEMENTS), *rules.pairs]


def legality_filter(rules: RulesInForce, catalogue: Catalogue) -> Callable[[Card], bool]:
    """Return a test of whether a card is known to be legal. One in doubt is not, or an old catalogue would pass all.

    Cards that no ruling names are judged once for all those of which the catalogue says the same.
    """
    pool, rules = _with_pool(rules)
    subjects = {*rules.cards, *(name_key(ruling.subject) for ruling in ANNOUNCED.get(pool, ()))}
    named = {card.key for cards in catalogue.find(subjects).values() for card in cards}
    answers: dict[object, bool] = {}

    def is_legal(card: Card) -> bool:
        dated = card.facts.get("as_of"), card.facts.get("preview")
        alike = card.key if card.key in named else (*card.legalities.items(), dated, rules.sets is None or card.sets)
        if alike not in answers:
            line = DeckLine("", 1, card.name, card)
            faults = checks.check_sets([line], rules, NO_RULE) or _check_card(line, False, pool, rules, NO_RULE)
            answers[alike] = not faults
        return answers[alike]

    return is_legal


def _with_pool(rules: RulesInForce) -> tuple[str, RulesInForce]:
    """Return the format whose legal cards apply, and the rules with that format's announcements added."""
    pool = str(rules.values.get("card_pool") or "").lower()
    if pool != rules.key and pool in ANNOUNCED:
        rules = replace(rules, cards={**FORMATS[pool].at(rules.day).cards, **rules.cards})
    return pool, rules


def _follows_catalogue(ruling: Ruling | None, card: Card, pool: str, day: date) -> bool:
    return ruling is None or _is_outdated(ruling, card, pool, day)


def _check_card(line: DeckLine, leads: bool, pool: str, rules: RulesInForce, rule: Rule) -> list[Problem]:
    ruling, card = rules.ruling_on(line), line.card
    if not (card and pool and _follows_catalogue(ruling, card, pool, rules.day)):
        return _check_ruling(line, ruling, leads, rule)
    status = _status(card, pool)
    if status == Legality.LEGAL or _is_tightened_later(line, pool, rules.day):
        return []
    if status in (None, Legality.NOT_LEGAL):
        faults = [] if rules.sets is not None else [_doubt_or_refuse(line, status, leads, pool, rules, rule)]
    else:
        faults = _check_ruling(line, _as_ruling(line, status, pool), leads, rule)
    if status and faults and not _covers(card, status, pool, rules.day):
        message = _OTHER_DAY.format(card=called(line), as_of=date.fromisoformat(card.facts["as_of"]), day=rules.day)
        return [problem("unknown_legality", message, rule, line, Severity.UNVERIFIED)]
    return faults


def _check_ruling(line: DeckLine, ruling: Ruling | None, leads: bool, rule: Rule) -> list[Problem]:
    if ruling and ruling.kind is Kind.BANNED_AS_LEADER and leads:
        return [problem("banned_as_commander", _NOT_AS_COMMANDER.format(card=called(line)), rule, line)]
    return checks.check_ruling(line, ruling, rule, tournament("6.2"))


def _covers(card: Card, status: str, pool: str, day: date) -> bool:
    """Whether the catalogue's word against a card, with the announcements, still holds on another day."""
    as_of = date.fromisoformat(card.facts.get("as_of") or day.isoformat())
    if day <= as_of:
        return day == as_of or (day >= COMPLETE_FROM and as_of <= BANS_END)
    if status != Legality.NOT_LEGAL:
        return (day - max(as_of, BANS_END)).days <= _ROTATED_DAYS
    if not card.legalities or card.facts.get("preview"):
        return False  # It may have been released since.
    return pool not in _GROWING or (day - as_of).days <= _PREVIEW_DAYS


def _status(card: Card, pool: str) -> str | None:
    """None when the catalogue cannot say: a card that an organiser added, or one that was not yet released."""
    if pool in card.legalities:
        return card.legalities[pool]
    if pool == "brawl" and "standard" in card.legalities:  # 903.12b
        return Legality.LEGAL if card.legalities["standard"] == Legality.LEGAL else None
    settled = "as_of" in card.facts and (card.legalities or not card.facts.get("preview"))
    return Legality.NOT_LEGAL if settled and pool in FORMATS else None


def _as_ruling(line: DeckLine, status: str | None, pool: str) -> Ruling | None:
    if status == Legality.RESTRICTED:
        # Both sources file Duel Commander's “banned as commander” under that word.
        return Ruling(Kind.BANNED_AS_LEADER if pool == "duel" else Kind.RESTRICTED, line.name)
    return Ruling(Kind.BANNED, line.name) if status == Legality.BANNED else None


def _is_outdated(ruling: Ruling, card: Card, pool: str, day: date) -> bool:
    """A catalogue made after an announcement and before the event knows better. A site's own ruling always holds."""
    as_of = card.facts.get("as_of", "")
    if ruling not in _ANNOUNCEMENTS or not (ruling.since or date.min).isoformat() < as_of <= day.isoformat():
        return False
    return card.legalities.get(pool) == (Legality.BANNED if ruling.kind is Kind.ALLOWED else Legality.LEGAL)


def _is_tightened_later(line: DeckLine, pool: str, day: date) -> bool:
    """The catalogue already shows a ban that had not come on the day of the event."""
    as_of, names = line.card.facts.get("as_of", "") if line.card else "", subject_keys(line)
    later = (ruling for ruling in ANNOUNCED.get(pool, ()) if ruling.since and day < ruling.since)
    return any(str(ruling.since) <= as_of and name_key(ruling.subject) in names for ruling in later)


def _doubt_or_refuse(
    line: DeckLine, status: str | None, leads: bool, pool: str, rules: RulesInForce, rule: Rule
) -> Problem:
    card = line.card
    # Some files drop the key of a card that is only banned as commander, or only banned in Standard.
    may_lead = (
        card and "Legendary" in card.type_line and "Land" not in card.type_line and "commander" in card.legalities
    )
    only_as_commander = pool == "duel" and not leads and may_lead
    only_in_standard = pool == "brawl" and FORMATS["standard"].at(rules.day).ruling_on(line)
    if status is None or only_as_commander or only_in_standard:
        return problem("unknown_legality", _UNSETTLED.format(card=called(line)), rule, line, Severity.UNVERIFIED)
    return problem("not_legal", _NOT_LEGAL.format(card=called(line)), rule, line)


def _check_age(lines: Sequence[DeckLine], pool: str, day: date) -> list[Problem]:
    as_of = max((line.card.facts.get("as_of", "") for line in lines if line.card), default="")
    age = abs((day - date.fromisoformat(as_of)).days) if as_of else 0
    if age <= _AGED_DAYS:
        return []
    severity = Severity.UNVERIFIED if pool in _ROTATING and age > _ROTATED_DAYS else Severity.NOTE
    message = _AGED.format(as_of=date.fromisoformat(as_of), end=BANS_END, day=day)
    return [Problem("old_catalogue", message, severity)]
