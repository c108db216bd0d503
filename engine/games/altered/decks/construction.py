"""Deck construction, 1.1.4 (constructed) and 1.1.5 (limited) of the Complete Rules, with bans, suspensions and sets."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from engine.cards.card import name_key
from engine.decks import checks
from engine.decks.checks import called, problem
from engine.decks.deck import MAIN, SIDEBOARD, Deck
from engine.decks.formats import Kind, RulesInForce, Ruling, subject_keys
from engine.decks.problems import Problem, Rule, Severity
from engine.games.altered.decks.formats import FORBIDDEN_SETS, LIMITED, SUSPENDED, UNIQUES_BY_HERO
from engine.games.altered.decks.versions import HERO, Version
from engine.games.altered.reference import EXALTED, FACTIONS, RARE, UNIQUE
from engine.text import Text

PLAYED = (HERO, MAIN)

_THE_DECK = Text("The deck, Hero included,", "Le deck, Héros compris,")
_THE_SIDEBOARD = Text("The sideboard", "Le side")
_RARITIES = {
    RARE: ("rares", Text("Rares", "Cartes rares")),
    EXALTED: ("exalted", Text("Exalted cards", "Cartes exaltées")),
    UNIQUE: ("uniques", Text.same("Uniques")),
}
_NO_HERO = Text("The deck has no Hero.", "Le deck n’a pas de Héros.")
_WHICH_HERO = Text(
    "None of the known cards is a Hero: a judge must check that the deck has one.",
    "Aucune des cartes connues n’est un Héros : un arbitre doit vérifier que le deck en a un.",
)
_HEROES = Text("The deck has {count} Heroes; the limit is 1.", "Le deck compte {count} Héros ; la limite est de 1.")
_NOT_A_HERO = Text("{card} is not a Hero.", "{card} n’est pas un Héros.")
_TOKEN = Text(
    "{card} is a token, which this deck may not hold.", "{card} est un jeton, que ce deck ne peut pas contenir."
)
_WRONG_FACTION = Text(
    "{card} is of the {faction} faction, but the Hero is {hero}.",
    "La carte {card} est de faction {faction}, alors que le Héros est {hero}.",
)
_NO_FACTION = Text(
    "The catalogue does not give the faction of {card}: a judge must check it.",
    "Le catalogue ne donne pas la faction de {card} : un arbitre doit la vérifier.",
)
_NO_RARITY = Text(
    "The catalogue does not give the type or the reference of {card}: a judge must check it.",
    "Le catalogue ne donne pas le type ou la référence de {card} : un arbitre doit la vérifier.",
)
_FACTIONS = Text(
    "The deck has {count} factions ({factions}), its Hero’s included; the limit is {limit}.",
    "Le deck compte {count} factions ({factions}), celle du Héros comprise ; la limite est de {limit}.",
)
_BY_NAME = Text(
    "{card}: {copies} of that name, whatever their rarity; the limit is {limit}.",
    "{card} : {copies} de ce nom, toutes raretés confondues ; la limite est de {limit}.",
)
_BY_RARITY = Text(
    "{card}: {copies} of that name and rarity; the limit is {limit}.",
    "{card} : {copies} de ce nom et de cette rareté ; la limite est de {limit}.",
)
_SAME_UNIQUE = Text(
    "{card}: {copies} of a card that exists once.", "{card} : {copies} d’une carte qui n’existe qu’une fois."
)
_TOO_MANY = Text(
    "{kind}: the deck has {count}; the limit is {limit}.",
    "{kind} : le deck en compte {count} ; la limite est de {limit}.",
)
_HERO_LIMIT = Text(
    "The deck has {count} Uniques, and its Hero’s limit is not known: a judge must check it.",
    "Le deck compte {count} Uniques, et la limite de son Héros n’est pas connue : un arbitre doit la vérifier.",
)

_SUSPENDED = Text("{card} has been suspended since {day}.", "La carte {card} est suspendue depuis le {day}.")
_WRONG_SET = Text(
    "{card} is from {code}, which is not legal in this format on {day}.",
    "La carte {card} vient de {code}, qui n’est pas autorisée dans ce format le {day}.",
)
_UNKNOWN_SET = Text(
    "{card} is from {code}, a set that this format does not know: a judge must check it.",
    "La carte {card} vient de {code}, une extension inconnue de ce format : un arbitre doit la vérifier.",
)
_NOT_LISTED = Text(
    "A judge must check that {card} is on this season’s list of Uniques.",
    "Un arbitre doit vérifier que {card} figure dans la liste des Uniques de la saison.",
)


def rule_of(rules: RulesInForce) -> Rule:
    if rules.key.startswith("singleton"):
        return Rule("Singleton")
    return Rule("1.1.5" if rules.key in LIMITED else "1.1.4", "2025-10-03")


def check(deck: Deck, rules: RulesInForce) -> list[Problem]:
    rule, played = rule_of(rules), deck.of(*PLAYED)
    versions = [Version.of(line) for line in played]
    heroes = [one for one in versions if one.kind == HERO or (one.line.section == HERO and not one.kind)]
    hero = heroes[0] if len(heroes) == 1 else None
    cards = [one for one in versions if one.kind not in (HERO, "token")]
    return [
        *checks.check_size(played, rules.number("main_min"), rules.number("main_max"), rule, _THE_DECK),
        *checks.check_size(deck.of(SIDEBOARD), None, rules.number("sideboard_max"), rule, _THE_SIDEBOARD, "sideboard"),
        *_check_heroes(heroes, versions, rules),
        *_check_kinds(versions, rules),
        *_check_factions(hero, cards, rules),
        *_check_copies(cards, rules),
        *_check_rarities(hero, cards, rules),
        *check_legality(versions, rules, rule),
    ]


def _count(versions: Iterable[Version]) -> int:
    return sum(one.line.quantity for one in versions)


def _check_heroes(heroes: Sequence[Version], versions: Sequence[Version], rules: RulesInForce) -> Iterator[Problem]:
    if _count(heroes) > 1:
        yield problem("too_many_heroes", _HEROES.format(count=_count(heroes)), rule_of(rules), heroes[-1].line)
    elif not heroes and rules.key not in LIMITED:
        if any(one.may_be_hero for one in versions):
            yield problem("which_hero", _WHICH_HERO, rule_of(rules), severity=Severity.UNVERIFIED)
        else:
            yield problem("no_hero", _NO_HERO, rule_of(rules))


def _check_kinds(versions: Sequence[Version], rules: RulesInForce) -> Iterator[Problem]:
    rule = rule_of(rules)
    for one in versions:
        line = one.line
        if one.kind == "token" and not (one.is_mana_convergence and rules.key in LIMITED):
            yield problem("token", _TOKEN.format(card=called(line)), rule, line)
        elif line.section == HERO and one.kind not in (HERO, ""):
            yield problem("wrong_section", _NOT_A_HERO.format(card=called(line)), rule, line)
        elif line.card and not (one.kind and one.rarity):
            yield problem("incomplete_card", _NO_RARITY.format(card=called(line)), rule, line, Severity.UNVERIFIED)


def _check_factions(hero: Version | None, cards: Sequence[Version], rules: RulesInForce) -> Iterator[Problem]:
    rule, limit = rule_of(rules), rules.number("factions")
    allowed = hero.faction if hero and rules.key not in LIMITED else ""
    used = sorted({one.faction for one in [*cards, *filter(None, [hero])]} & FACTIONS.keys())
    if limit is not None and len(used) > limit:
        yield problem("too_many_factions", _FACTIONS.format(count=len(used), factions=_names(used), limit=limit), rule)
    for one in cards:
        if allowed and one.factions and allowed not in one.factions:
            message = _WRONG_FACTION.format(card=called(one.line), faction=_names(one.factions), hero=_names([allowed]))
            yield problem("wrong_faction", message, rule, one.line)
        elif one.line.card and not one.faction:
            message = _NO_FACTION.format(card=called(one.line))
            yield problem("unknown_faction", message, rule, one.line, Severity.UNVERIFIED)


def _names(factions: Iterable[str]) -> str:
    return "/".join(FACTIONS.get(faction, faction) for faction in sorted(factions))


def _check_copies(cards: Sequence[Version], rules: RulesInForce) -> Iterator[Problem]:
    numbered = [one for one in cards if one.reference and one.rarity == UNIQUE]
    limits: list[tuple[str, Text, int | None, Sequence[Version], Callable[[Version], object]]] = [
        ("too_many_copies", _BY_NAME, rules.number("copies"), cards, lambda one: one.name),
        ("singleton", _BY_RARITY, rules.number("copies_by_rarity"), cards, lambda one: (one.name, one.grade)),
        ("same_unique", _SAME_UNIQUE, 1, numbered, lambda one: one.line.key),
    ]
    for code, wording, limit, versions, key in limits:
        groups: dict[object, list[Version]] = defaultdict(list)
        for one in versions:
            groups[key(one)].append(one)
        for group in groups.values():
            # Two lines that give no rarity may well differ in it.
            if limit is not None and _count(group) > limit and (code != "singleton" or group[0].grade):
                message = wording.format(card=called(group[-1].line), copies=checks.copies(_count(group)), limit=limit)
                yield problem(code, message, rule_of(rules), group[-1].line)


def _check_rarities(hero: Version | None, cards: Sequence[Version], rules: RulesInForce) -> Iterator[Problem]:
    for grade, (setting, kind) in _RARITIES.items():
        graded, limit = [one for one in cards if one.grade == grade], rules.number(setting)
        count, doubtful = _count(graded), False
        if grade == UNIQUE and rules.values.get("uniques_by_hero"):
            own = UNIQUES_BY_HERO.get(hero.family) if hero else None
            doubtful = own is None and count > min(UNIQUES_BY_HERO.values())
            limit = min((number for number in (own, limit) if number is not None), default=None)
        if limit is not None and count > limit:
            message = _TOO_MANY.format(kind=kind, count=count, limit=limit)
            yield problem(f"too_many_{setting}", message, rule_of(rules), graded[-1].line)
        elif doubtful:
            yield problem("unknown_limit", _HERO_LIMIT.format(count=count), rule_of(rules), None, Severity.UNVERIFIED)


def check_legality(versions: Sequence[Version], rules: RulesInForce, rule: Rule) -> Iterator[Problem]:
    by_ruling: dict[Ruling, list[Version]] = {}
    for one in versions:
        ruling = _ruling_on(one, rules)
        if ruling:
            by_ruling.setdefault(ruling, []).append(one)
        if ruling is None or ruling.kind is not Kind.ALLOWED:
            yield from _check_set(one, rules, rule)
        if ruling is None and one.rarity == UNIQUE and rules.values.get("uniques_listed"):
            message = _NOT_LISTED.format(card=called(one.line))
            yield problem("unique_not_listed", message, rule, one.line, Severity.UNVERIFIED)
    for ruling, found in by_ruling.items():
        line = replace(found[0].line, quantity=sum(one.line.quantity for one in found))
        if ruling.kind is Kind.BANNED and ruling.value == SUSPENDED and ruling.since:
            yield problem("suspended", _SUSPENDED.format(card=called(line), day=ruling.since), rule, line)
        else:
            yield from checks.check_ruling(line, ruling, rule)
    yield from checks.check_pairs([one.line for one in versions], rules, rule)


def _ruling_on(one: Version, rules: RulesInForce) -> Ruling | None:
    version = f"{one.family}_{one.rarity}"
    titles = one.line.card.facts.get("title", {}).values() if one.line.card else ()
    subjects = [one.family, version, f"{version}_{one.faction}", *titles] if one.family else []
    found = (subject_keys(one.line) | set(map(name_key, subjects))) & rules.cards.keys()
    return next(ruling for key, ruling in reversed(list(rules.cards.items())) if key in found) if found else None


def _check_set(one: Version, rules: RulesInForce, rule: Rule) -> Iterator[Problem]:
    """A card is legal by any of its printings, but a printing of a forbidden set never is."""
    if rules.sets is None or one.reference is None or one.reference.card_set in rules.sets:
        return
    code, line = one.reference.card_set, one.line
    listed = any(ruling.kind is Kind.SET and ruling.subject.upper() == code for ruling in rules.format.rulings)
    known = listed or bool(line.card and code in line.card.sets)
    if known and code not in FORBIDDEN_SETS and line.card and rules.sets & set(line.card.sets):
        return
    if listed or code in FORBIDDEN_SETS or rules.format.house:
        yield problem("not_legal", _WRONG_SET.format(card=called(line), code=code, day=rules.day), rule, line)
    else:
        yield problem("unknown_set", _UNKNOWN_SET.format(card=called(line), code=code), rule, line, Severity.UNVERIFIED)
