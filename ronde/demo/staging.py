"""The steps from which the demo's events are staged, each through the actions that staff and players use."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from random import Random
from typing import Any

from django.utils import timezone

from accounts.models import Role, User
from decklists.actions.decks import save_deck
from decklists.actions.lists import submit_list
from engine.text import Text
from ronde.demo.decks import decks_by_game
from ronde.demo.people import Cast
from tournaments.actions.events import create_event, finish_event, set_picture
from tournaments.actions.registration import NewEntry, Person, add_entries
from tournaments.actions.repairs import swap_entries
from tournaments.actions.results import enter_result
from tournaments.actions.rounds import pair_round, publish_round, set_clock, start_clock
from tournaments.actions.stages import make_cut
from tournaments.models import Event, Match, Round
from tournaments.queries.rounds import Step, progress_of
from tournaments.scores import Score

MINUTES_LEFT = 42
TIME_ZONE = "Europe/Paris"


def open_event(
    cast: Cast, slug: str, name: str, about: Text, players: Sequence[User], *, days: int = 0, **details: Any
) -> Event:
    """An event `days` from now, with these players in it."""
    event = create_event(
        cast.organiser,
        cast.shop,
        name=name,
        description=f"{about.en}\n\n{about.fr}",
        starts_at=start_in(days),
        time_zone=TIME_ZONE,
        **details,
    )
    set_address_and_picture(cast, event, slug)
    entries = [NewEntry([Person(user.name, user=user)], is_present=not days) for user in players]
    add_entries(cast.organiser, event, entries)
    return event


def start_in(days: int) -> datetime:
    """This hour for today, and the evening for any other day."""
    hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    return (hour + timedelta(days=days)).replace(hour=17) if days else hour


def set_address_and_picture(cast: Cast, event: Event, slug: str) -> None:
    """Give an event a picture, and a fixed address to which the guide can link."""
    from ronde.demo.pictures import draw_landscape  # Pillow is slow to import.

    event.slug = slug
    event.save(update_fields=["slug"])
    set_picture(cast.organiser, event, draw_landscape(event.pk))


def save_decks(user: User) -> None:
    """Save one sample deck of each game, unless the account kept its decks from an earlier demo."""
    if not user.saved_decks.exists():
        for deck, *_others in decks_by_game().values():
            save_deck(user, None, deck.game_key, deck.format_key, deck.name, deck.text)


def in_both_languages(text: Text) -> str:
    return f"{text.en} / {text.fr}"


def submit_lists(event: Event, users: Sequence[User], *, cut_short: bool = False) -> None:
    """Each hands in one of the game's sample lists; `cut_short` leaves out its first full set of copies."""
    format_key = event.stages.get(number=1).format_key
    decks = [deck for deck in decks_by_game()[event.game_key] if deck.format_key == format_key]
    players = {player.user_id: player for player in event.players.all()}
    for index, user in enumerate(users):
        deck = decks[index % (len(decks) + 1) % len(decks)]
        lines = deck.text.splitlines()
        if cut_short:
            lines.remove(next(line for line in lines if line.startswith(("3 ", "4 "))))
        submit_list(user, players[user.pk], "\n".join(lines), name=deck.name)


def match_of(round_: Round, user: User) -> Match:
    return round_.matches.get(seats__entry__players__user=user)


def start_round(cast: Cast, event: Event, *, rivals_meet: bool | None = None) -> Round:
    """Pair and publish a round.

    `rivals_meet` settles, by a swap if need be, whether the demo's player and opponent share a table.
    """
    draft = pair_round(cast.organiser, event)
    if rivals_meet is not None:
        _seat_rivals(cast, draft, together=rivals_meet)
    publish_round(cast.organiser, draft)
    return draft


def run_clock(cast: Cast, round_: Round) -> None:
    set_clock(cast.organiser, round_, MINUTES_LEFT)
    start_clock(cast.organiser, round_)


def enter_results(cast: Cast, matches: Sequence[Match], favourites: Sequence[User] = ()) -> None:
    for match in matches:
        entries, needed = match.entries, match.round.stage.wins_needed
        chance = Random(match.round.seed + match.pk)
        favoured = set(match.round.event.players.filter(user__in=favourites).values_list("entry", flat=True))
        winner = next((entry for entry in entries if entry.pk in favoured), chance.choice(entries))
        wins = [needed if entry == winner else chance.randrange(needed) for entry in entries]
        enter_result(cast.parts[Role.SCOREKEEPER], match, Score.of(wins))


def play_round(cast: Cast, event: Event) -> None:
    enter_results(cast, list(start_round(cast, event).matches.outstanding()))


def play_to_the_end(cast: Cast, event: Event) -> None:
    while (step := progress_of(event).step) != Step.FINISH:
        if step == Step.CUT:
            make_cut(cast.organiser, event)
        else:
            play_round(cast, event)
    finish_event(cast.organiser, event)


def _seat_rivals(cast: Cast, draft: Round, *, together: bool) -> None:
    player, opponent = (draft.event.entries.get(players__user=user) for user in cast.rivals)
    table = match_of(draft, cast.rivals[0])
    if (opponent in table.entries) == together:
        return
    candidates = table.entries if together else draft.matches.exclude(pk=table.pk)[0].entries
    swap_entries(cast.organiser, draft, opponent, next(entry for entry in candidates if entry != player), "Demo")
