"""How the grammar's noun phrases, numbers and conditions become the vocabulary."""

from collections.abc import Callable, Iterator
from typing import Any

from msgspec.structs import replace

from engine.games.altered import vocabulary as v


class UnreadError(Exception):
    """The text holds a word that the grammar cannot read where it stands."""

    def __init__(self, word: str = "") -> None:
        super().__init__(word)
        self.word = word


CHARACTER = v.Cards((v.Is("character"),))
OTHER = v.Cards((v.Is("other"),))
MINE, FACING, YOURS = v.Expeditions("mine"), v.Expeditions("facing"), v.Expeditions("any", "you")
_ORBS = v.Cards(places=(v.Place("mana", "you"),))
_SIDES = (v.Expeditions("hero"), v.Expeditions("companion"))
_NOUNS = {
    "expedition permanent": ("gear",),
    "landmark permanent": ("landmark", "permanent"),
    "card": (),
    "mana orb": (),
}


def flat(*parts: Any) -> tuple[Any, ...]:
    """Flatten nested tuples, leaving out None."""

    def each(part: Any) -> Iterator[Any]:
        if isinstance(part, tuple):
            for inner in part:
                yield from each(inner)
        elif part is not None:
            yield part

    return tuple(each(parts))


def merged(*parts: Any) -> v.Cards:
    """The cards that fit every part, in any of their places."""
    listed: tuple[v.Cards, ...] = flat(parts)
    within = [part.within for part in listed if part.within]
    if len(within) > 1 or any(part.also for part in listed):
        raise UnreadError
    return v.Cards(flat(*(p.tests for p in listed)), flat(*(p.places for p in listed)), within[0] if within else None)


def at(zone: v.Zone, who: v.Who = "each") -> v.Cards:
    return v.Cards(places=(v.Place(zone, who),))


def having(*tests: v.Condition) -> v.Cards:
    return v.Cards(tests)


def any_of(*conditions: v.Condition) -> v.Condition:
    return conditions[0] if len(conditions) == 1 else v.AnyOf(conditions)


def all_of(*conditions: v.Condition | None) -> v.Condition:
    listed: tuple[v.Condition, ...] = flat(conditions)
    return listed[0] if len(listed) == 1 else v.AllOf(listed)


def in_range(written: int | str, number: v.Variable = "result") -> v.Condition:
    if isinstance(written, int):
        return v.Compare(number, "==", written)
    low, _, high = written.rstrip("+").partition("-")
    return all_of(v.Compare(number, ">=", int(low)), v.Compare(number, "<=", int(high)) if high else None)


def such(*qualities: str) -> v.Expeditions:
    return v.Expeditions("any", qualities=qualities)


def add(left: v.Amount, right: v.Amount | None = None) -> v.Amount:
    return left if right is None else v.Sum(left, right)


def _noun(*words: str) -> v.Cards:
    if words == ("mana", "orb"):
        return _ORBS
    return having(*map(v.Is, _NOUNS.get(" ".join(words), words)))


def _nouns(first: v.Cards, second: v.Cards | None = None) -> v.Cards:
    if second is None:
        return first
    provided(bool(first.tests and second.tests), None)
    return having(any_of(all_of(*first.tests), all_of(*second.tests)))


def _cards(*parts: Any) -> v.Cards:
    # Two places need an “or” or an “and” between them, which has made them one part.
    cards = merged(provided(sum(bool(merged(part).places) for part in parts if part != _ORBS) < 2, parts))
    places = tuple(dict.fromkeys(cards.places))
    # A Hero is not in play, but it is a card that its player controls (7.5.4.a).
    heroes = [v.Place("hero", p.who) for p in places if p.zone == "play" and p.who != "each" and not cards.tests]
    return replace(cards, places=(*places, *heroes))


def _you_have(bound: tuple[v.Comparison, int], tally: v.Amount) -> v.Condition:
    yours = v.rewrite(tally, lambda part: replace(part, who="you") if isinstance(part, v.Place) else part)
    return v.Compare(yours, *bound)


def _controls(who: v.Who, bound: tuple[v.Comparison, int], cards: v.Cards) -> v.Condition:
    return v.Compare(v.Count(merged(cards, at("play", who))), *bound)


def provided(holds: bool, value: Any) -> Any:
    """Return the value if the condition holds, and otherwise refuse the text."""
    if not holds:
        raise UnreadError
    return value


def _zeros(number: int, cards: v.Cards | None = None) -> v.Value:
    provided(number == 0, None)
    return v.Value("zeros", cards)


def _negated(negate: bool | None, condition: v.Condition) -> v.Condition:
    return v.Not(condition) if negate else condition


_CONSTANTS: dict[str, Any] = {
    **{word: word for word in ("me", "it", "we", "that", "rest", "them", "you", "opponent", "each", "they", "x")},
    **{word: word for word in ("controller", "owner", "result", "boost", "did", "afternoon", "dusk", "highest")},
    "yes": True,
    "one": 1,
    "minus": -1,
    "plus": 1,
    "target_who": "target",
    "one_of_them": "one",
    "that_many": "that many",
    "regions_between": "regions between",
    "cards_played": "played",
    "any_counter": "",
    "hand_cost": "hand cost",
    "reserve_cost": "reserve cost",
    "base_cost": "base cost",
    "this_turn": "turn",
    "this_afternoon": "afternoon",
    "at_least_one": (">=", 1),
    "none": ("==", 0),
    "only_one": ("==", 1),
    "did_not": v.Not("did"),
    "played_another": v.Compare("played", ">=", 1),
    "controls_it": v.Matches("it", at("play", "you")),
    "alone": v.Compare(v.Count(v.Cards((v.Is("character"), v.Is("other")), within=MINE)), "==", 0),
    "both_failed": v.Stands(YOURS, ("failed",)),
    "your_hero": at("hero", "you"),
    "mine": MINE,
    "yours": YOURS,
    "facing": FACING,
    "yours_ascended": v.Expeditions("any", "you", ("ascended",)),
    "target_expedition": v.Expeditions("any", pick=1),
    "one_of_yours": v.Expeditions("any", "you", pick=1),
    "one_of_theirs": v.Expeditions("any", "opponent", pick=1),
    "one_facing": v.Expeditions("facing", pick=1),
    "every_expedition": v.Expeditions("any"),
    "it_expedition": v.Expeditions("it"),
    "its_expedition": v.Expeditions("its"),
    "other_expedition": v.Expeditions("other"),
    "empty_expedition": such("empty"),
    "ascended_expedition": such("ascended"),
    "single_region": such("single"),
    "starting_region": such("starting"),
    "its_characters": v.Cards(CHARACTER.tests, within=v.Expeditions("it")),
    "their_hand": at("hand", "they"),
    "their_hand_and_reserve": merged(at("hand", "they"), at("reserve", "they")),
    "play_and_reserve": merged(at("play"), at("reserve")),
    "reserve_or_landmarks": merged(at("reserve", "you"), at("landmarks", "you")),
    "within_target": v.Cards(within=v.Expeditions("any", pick=1)),
    "in_contact": v.Cards(within=such("contact")),
    "facing_me": v.Cards(within=FACING),
    "facing_it": v.Cards(within=v.Expeditions("facing it")),
    "not_me": OTHER,
    "countered": having(v.Is("countered")),
    "theirs": at("play", "opponent"),
    "in_play": at("play"),
    "in_expedition": at("expedition"),
    "in_reserve": at("reserve"),
    "among_shown": at("shown"),
    "expedition_zone": v.Place("expedition"),
    "your_landmarks": v.Place("landmarks", "you"),
    "your_hand": v.Place("hand", "you"),
    "your_reserve": v.Place("reserve", "you"),
    "any_reserve": v.Place("reserve"),
}


def constant(value: Any) -> Callable[[], Any]:
    return lambda: value


PHRASES: dict[str, Callable[..., Any]] = {
    **{name: constant(value) for name, value in _CONSTANTS.items()},
    "word": lambda word: word,
    "bare": lambda cards: cards,
    "named_counter": lambda name: name,
    "words": lambda *words: words,
    "join": flat,
    # Cards
    "noun": _noun,
    "nouns": _nouns,
    "cards": _cards,
    "kinds": lambda *words: having(any_of(*map(v.Is, words))),
    "any_status": lambda words: having(any_of(*map(v.Is, words))),
    "with_status": lambda word: having(v.Is(word)),
    "with_modifier": merged,
    "quality_of": lambda word: having(v.Is(word)),
    "non": lambda word: having(v.Not(v.Is(word))),
    "within": lambda where: v.Cards(within=where),
    "in_terrain": lambda terrain: v.Cards(within=such(terrain)),
    "zero_here": lambda number: provided(number == 0, having(v.Is("zero here"))),
    "with_value": lambda name, bound: having(v.Compare(v.Value(name), *bound)),
    "with_at_most_more": lambda name, more: having(v.Compare(v.Value(name), "<=", v.Sum(v.Value(name, "it"), more))),
    "with_zero": lambda number: having(v.Compare(_zeros(number), ">=", 1)),
    "with_no_statistic_over": lambda number: having(v.Compare(v.Value("highest"), "<=", number)),
    "controlled": lambda who: at("play", who),
    "in_zone": lambda who, zone: at("landmarks" if zone == "landmark" else zone, who),
    "another": lambda cards: merged(cards, OTHER),
    "your_cards": lambda cards: merged(cards, at("play", "you")),
    "top": lambda count, who: v.Top(count or 1, who),
    "with_highest": lambda cards, name: v.Pick(cards, highest=name),
    "at_random": lambda cards: v.Pick(cards, random=True),
    "one_card": v.Pick,
    "one_of_two": lambda first, second: v.Pick(replace(first, also=second)),
    "another_card": lambda cards: v.Pick(merged(cards, OTHER)),
    "some_cards": lambda count, cards: v.Pick(cards, count, count),
    "up_to_cards": lambda count, cards: v.Pick(cards, 0, count),
    "any_cards": lambda cards: v.Pick(cards, 0, None),
    "one_target": lambda cards: v.Pick(cards, target=True),
    "target_of_two": lambda first, second: v.Pick(replace(first, also=second), target=True),
    "another_target": lambda cards: v.Pick(merged(cards, OTHER), target=True),
    "up_to_targets": lambda count, cards, total=None: v.Pick(cards, 0, count, True, total),
    "up_to_either": lambda count, cards, place: v.Pick(replace(cards, also=place), 0, count, True),
    "any_targets": lambda other, cards, total: v.Pick(merged(cards, other and OTHER), 0, None, True, total),
    "as_many_targets": lambda cards: v.Pick(cards, "that many", "that many", True),
    "total_limit": lambda name, most: (name, most),
    # Expeditions
    "one_of_side": lambda side: v.Expeditions(side, pick=1),
    "one_of": lambda where: replace(where, pick=1),
    "each_of": lambda where, qualities: replace(where, qualities=qualities) if qualities else where,
    "side_of": lambda who, side: v.Expeditions(side, who),
    "side_of_player": v.Expeditions,
    "such_expedition": lambda qualities: such(*qualities),
    "crowded_expedition": lambda count: v.Expeditions("any", facing=count),
    # Numbers
    "x_plus": lambda more: v.Sum("x", more),
    "total": add,
    "per": add,
    "count": v.Count,
    "my_counters": lambda name: v.Value(name, "me"),
    "greatest": lambda name, *cards: v.Value(name, merged(cards), greatest=True),
    "its_value": lambda name: v.Value(name, "it"),
    "that_value": lambda name: v.Value(name, "that"),
    "zeros_among": _zeros,
    "boosts_among": lambda cards: v.Value("boost", cards),
    "expeditions_in": lambda terrain: v.Count(such(terrain)),
    # Conditions
    "at_least": lambda amount: (">=", amount),
    "at_most": lambda amount: ("<=", amount),
    "less_than": lambda amount: ("<", amount),
    "more_than": lambda amount: (">", amount),
    "equal_to": lambda amount: ("==", amount),
    "range_bound": lambda written: (">=", int(provided(written.endswith("+"), written[:-1]))),
    "in_range": in_range,
    "negate": v.Not,
    "any_of": any_of,
    "did_with": lambda cards: all_of("did", v.Matches("it", cards)),
    "first_player": lambda who, negate: _negated(negate, v.FirstPlayer(who)),
    "controls": _controls,
    "controls_or_more": lambda who, count, cards: _controls(who, (">=", count), cards),
    "controls_in_each": lambda cards: all_of(
        *(_controls("you", (">=", 1), replace(cards, within=side)) for side in _SIDES)
    ),
    "controls_distinct": lambda *each: v.Distinct(tuple(merged(cards, at("play", "you")) for cards in each)),
    "there_are": lambda bound, tally: v.Compare(tally, *bound),
    "you_have": _you_have,
    "fewer_than_opponent": lambda zone: v.Compare(v.Count(at(zone, "you")), "<", v.Count(at(zone, "opponent"))),
    "is_empty": lambda zone: v.Compare(v.Count(at(zone, "you")), "==", 0),
    "has_counters": lambda holder, bound, name: v.Compare(v.Value(name, holder), *bound),
    "has_counters_or_less": lambda holder, count, name: v.Compare(v.Value(name, holder), "<=", count),
    "described": lambda what, negate, cards: _negated(negate, v.Matches(what, cards)),
    "facing_cards": lambda bound, cards: v.Compare(v.Count(merged(cards, v.Cards(within=FACING))), *bound),
    "facing_terrain": lambda terrain: v.Compare(v.Count(replace(FACING, qualities=(terrain,))), ">=", 1),
    "stands": v.Stands,
    "none_stands": lambda where, qualities: v.Compare(v.Count(replace(where, qualities=qualities)), "==", 0),
    "some_stands": lambda where, qualities: v.Compare(v.Count(replace(where, qualities=qualities)), ">=", 1),
    "single_regions": lambda bound: v.Compare("single regions", *bound),
    "measures": lambda amount, bound: v.Compare(amount, *bound),
}
