"""Games outside any event."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from engine.games import Game, get_game
from online.actions.check_in import check_in, read_own_list
from online.actions.uniques import fetch_for_practice
from online.live import refresh_room
from online.locking import refuse_unless_open, room_locked
from online.models import Place, Room
from online.queries.access import find_place, own_place, places_of
from online.queries.referee import coverage_at
from web.errors import ActionRefusedError

MOST_ROOMS_A_DAY = 50
KEPT_FOR = timedelta(days=30)


class UncoveredListError(ActionRefusedError):
    def __init__(self, message: str, uniques: dict[str, str]) -> None:
        """`uniques` names, by reference, those whose text the player could enter."""
        super().__init__(message, "not_refereed")
        self.uniques = uniques


def open_practice(
    actor: User,
    game_key: str,
    format_key: str,
    decklist: str,
    players: int = 2,
    *,
    refereed: bool = True,
    bot: bool = False,
    bot_decklist: str = "",
) -> Room:
    """Open a room, which others join by its address. Somebody alone, or against the `bot`, is dealt at once.

    Without a list of its own, the bot plays the actor's.
    """
    game = get_game(game_key)
    if bot and (game.referee is None or players != 2 or not refereed):
        raise ActionRefusedError(_("The bot plays only two-player games that Ronde referees."), "no_bot")
    refereed = refereed and players == 2 and game.referee is not None
    for text in filter(None, (decklist, bot_decklist)):
        fetch_for_practice(game, text)
    with transaction.atomic():
        room = _create_room(actor, game, format_key, players, refereed)
        if bot:
            deck = read_own_list(room, bot_decklist.strip() or decklist)
            room.places.filter(user=None).update(is_bot=True, own_list=deck.to_json())
        check_in(actor, room, decklist)
        if bot:
            _require_deal(room)
    return room


def _require_deal(room: Room) -> None:
    """A table that cannot be dealt is no use against the bot, so the form is shown again with the cause."""
    room.refresh_from_db()
    if not room.game:
        awaited = [found.awaited for place in places_of(room) if (found := coverage_at(place))]
        raise UncoveredListError(room.trouble, {key: card.name for cards in awaited for key, card in cards.items()})


def _create_room(actor: User, game: Game, format_key: str, players: int, refereed: bool) -> Room:
    game_format = game.format(format_key)
    if players not in game.table.player_counts(format_key):
        raise ActionRefusedError(_("This game cannot be played by that many players."), "player_count")
    today = actor.practice_places.filter(room__opened_at__gte=timezone.now() - timedelta(days=1))
    if today.count() >= MOST_ROOMS_A_DAY:
        raise ActionRefusedError(_("You have opened too many practice tables today."), "too_many_rooms")
    team_size = game_format.team_size if players > game_format.team_size else 1
    if players % team_size:
        raise ActionRefusedError(_("This format is played in teams of %(size)s.") % {"size": team_size}, "player_count")
    wins_needed = game_format.wins_needed if players == 2 * team_size else 1
    room = Room.objects.create(game_key=game.key, format_key=format_key, wins_needed=wins_needed, refereed=refereed)
    Place.objects.bulk_create(
        Place(room=room, side=number // team_size, user=None if number else actor) for number in range(players)
    )
    return room


def join_practice(actor: User, room: Room, decklist: str) -> None:
    if decklist and not room.started_at:
        fetch_for_practice(room.card_game, decklist)
    with room_locked(room):
        if find_place(room, actor) is None:
            place = room.places.filter(user=None, is_bot=False).first()
            if room.event_id or room.started_at or place is None:
                raise ActionRefusedError(_("This table is full."), "full")
            place.user = actor
            place.save(update_fields=["user"])
        check_in(actor, room, decklist)


def play_again(actor: User, room: Room) -> None:
    """Send a practice room back to check-in with the same people and lists. Its earlier games are deleted."""
    with room_locked(room):
        own_place(room, actor)
        if room.event_id:
            raise ActionRefusedError(_("Only a practice match can be played again."), "not_practice")
        if room.finished_at:
            room.games.all().delete()
            room.places.update(seat=None, checked_in_at=None, presented=None, ready_for=0)
            Room.objects.filter(pk=room.pk).update(started_at=None, finished_at=None, opened_at=timezone.now())
            refresh_room(room)


def close_practice(actor: User, room: Room) -> None:
    with room_locked(room):
        own_place(room, actor)
        if room.event_id:
            raise ActionRefusedError(_("Only a practice table can be closed."), "not_practice")
        refuse_unless_open(room)
        room.finished_at = timezone.now()
        room.save(update_fields=["finished_at"])
        refresh_room(room)


def forget_old_practice() -> None:
    Room.objects.filter(event=None, opened_at__lt=timezone.now() - KEPT_FOR).delete()
