"""Which of an organisation's profiles a name may stand for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations

from rapidfuzz import fuzz

from accounts.models import Organisation
from tournaments.models import Directory, Player, Profile
from tournaments.names import folded

MOST_CANDIDATES = 5
_WORD = re.compile(r"[^\W_]+")
_MOST_COMPARED = 200
_ALIKE_PERCENT = 80


@dataclass(frozen=True)
class Proposal:
    profile: Profile | None
    """Where the name lands if nobody chooses. None stands for a new profile."""
    candidates: list[Profile]
    """All that staff may mean, likeliest first. They include `profile`."""
    is_remembered: bool = False
    """`profile` is whom this name stood for in earlier imported standings, and the name alone would not find it."""


def directory_version(organisation_id: int) -> int:
    return Directory.objects.filter(organisation=organisation_id).values_list("version", flat=True).first() or 0


def propose_profiles(organisation: Organisation, names: Sequence[str]) -> list[Proposal]:
    """Propose profiles for the names of one event's players, in two queries. No profile is the default for two."""
    index = name_index(organisation.pk)
    matches, taken = [], set[int]()
    for name in names:
        matches.append(match := index.match(name, taken=taken))
        taken.update([match.pk] if match else [])
    by_id, earlier = {each.pk: each for each in index.profiles}, _imported_as(organisation, names)
    proposals = []
    for name, match in zip(names, matches, strict=True):
        known = [by_id[pk] for pk in sorted(earlier[folded(name)]) if pk in by_id]
        profile = known[0] if len(known) == 1 and known[0].pk not in taken else match
        taken.update([profile.pk] if profile else [])
        candidates = list(dict.fromkeys(filter(None, [profile, *known, *index.alike(name)])))
        proposals.append(Proposal(profile, candidates[:MOST_CANDIDATES], is_remembered=profile != match))
    return proposals


def _imported_as(organisation: Organisation, names: Sequence[str]) -> defaultdict[str, set[int]]:
    """By folded name, the profiles that it is known to have stood for in events played elsewhere."""
    imported = organisation.events.exclude(imported_from="")
    players = Player.objects.filter(event__in=imported, is_matched_by_name=False)
    named = players.filter(entry__folded_name__in=set(map(folded, names))).order_by()
    found = defaultdict(set)
    for name, profile in named.exclude(profile=None).values_list("entry__folded_name", "profile").distinct():
        found[name].add(profile)
    return found


def name_index(organisation_id: int) -> "NameIndex":
    profiles = Profile.objects.filter(organisation=organisation_id, is_closed=False)
    return NameIndex(profiles.select_related("merged_into"))


class NameIndex:
    """Finds profiles by name. A merged profile's name leads to the one that it was merged into."""

    def __init__(self, profiles: Iterable[Profile]) -> None:
        self._by_name: defaultdict[str, list[Profile]] = defaultdict(list)
        self._by_key: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        self.profiles = list(profiles)
        for profile in self.profiles:
            self._by_name[profile.folded_name].append(profile)
        self._words = {name: _WORD.findall(name) for name in self._by_name}
        for name, words in self._words.items():
            for key in _keys(words):
                self._by_key[key].append(name)

    def match(self, name: str, email: str = "", *, taken: set[int]) -> Profile | None:
        """Return the one profile that somebody without an account lands on, unless it is `taken` in this event.

        Anybody can give an account any name, so an account's own name never matches: only one that staff merged in.
        """
        named = [each for each in self._by_name.get(folded(name), []) if not each.user_id]
        if email:
            named = [each for each in named if each.email == email] or [each for each in named if not each.email]
        found = _current(named)
        return found[0] if len(found) == 1 and found[0].pk not in taken else None

    def alike(self, name: str) -> list[Profile]:
        """Return the profiles of this name, then those that differ by an initial, the order of words or one slip."""
        exact = folded(name)
        words = _WORD.findall(exact)
        # The rarest keys come first, so that a very common one cannot make this slow.
        groups = sorted((self._by_key.get(key, []) for key in _keys(words)), key=len)
        others = list(dict.fromkeys(other for group in groups for other in group[:_MOST_COMPARED]))[:_MOST_COMPARED]
        names = [exact, *(other for other in others if _are_alike(words, self._words[other]))]
        return _current(profile for each in names for profile in self._by_name.get(each, []))


def _keys(words: list[str]) -> list[tuple[str, str]]:
    """Alike names share a word and the initial of another. Only those are compared."""
    pairs = ((word, other if other.isdigit() else other[0]) for word, other in permutations(words[:5], 2))
    return list(dict.fromkeys(pairs)) or [(word, "") for word in words]


def _current(profiles: Iterable[Profile]) -> list[Profile]:
    return list(dict.fromkeys(each.merged_into or each for each in profiles))


def _are_alike(ours: list[str], theirs: list[str]) -> bool:
    only_ours = [word for word in ours if word not in theirs]
    only_theirs = [word for word in theirs if word not in ours]
    if not (only_ours and only_theirs):
        # A first name alone could be too many people.
        return len(ours) == len(theirs) or min(len(ours), len(theirs)) > 1
    short, long = sorted(("".join(only_ours), "".join(only_theirs)), key=len)
    if short.isdigit() or long.isdigit():
        return False
    spelt_out = max(only_ours, only_theirs, key=lambda words: len("".join(words)))
    if long.startswith(short) or short == "".join(word[0] for word in spelt_out):
        return True
    return fuzz.ratio(short, long) >= _ALIKE_PERCENT
