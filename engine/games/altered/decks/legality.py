"""Bans, suspensions and sets. A ruling may aim at one version, a family or one faction's Uniques."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.cards.card import name_key
from engine.decks import checks
from engine.decks.checks import called, problem
from engine.decks.formats import Kind, RulesInForce, Ruling, subject_keys
from engine.decks.problems import Problem, Rule, Severity
from engine.games.altered.decks.formats import FORBIDDEN_SETS, SUSPENDED
from engine.games.altered.decks.versions import Version
from engine.games.altered.reference import UNIQUE
from engine.text import Text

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
