"""A match's course: dealing each game, game losses, and the result. Callers hold the room's lock."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from django.conf import settings as django_settings
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from engine.errors import InputError
from engine.penalties.effects import Effects
from engine.play import apply, start
from engine.referee import coverage
from engine.referee.positions import referee_of
from engine.table.dealing import seat_player
from engine.table.faces import Json
from engine.table.machine import next_setup
from engine.table.parts import SERVER, IllegalMoveError
from engine.table.setup import Player, Setup
from engine.table.state import State
from engine.text import Text, join
from judging.queries.penalties import effects_of
from online import history
from online.live import refresh_room
from online.locking import room_closed
from online.models import Game, Place, Room
from online.queries.access import places_of, seating_of
from online.queries.decks import current_deck
from online.queries.games import Tally, seat_result_of, tally_of
from online.queries.referee import Coverage, coverage_at, scope_of, with_uniques
from online.queries.rooms import is_here, room_clock, room_settings, shows_images
from tournaments.actions.results import is_being_played, may_draw, propose, remove_result, store_result
from tournaments.actions.teams import store_seat_results
from tournaments.models import Match
from tournaments.scores import ScoreKind
from web.errors import ActionRefusedError
from web.text import localise

_NO_LIST = Text("{name} has no decklist.", "{name} n’a pas de liste.")
_MANUAL_TABLE = Text(
    "The players apply the cards themselves: a list holds a card that Ronde cannot referee.",
    "Les joueurs appliquent eux-mêmes les cartes : une liste contient une carte que Ronde ne sait pas arbitrer.",
)
_OWN_GAPS = Text(
    "The players apply the cards themselves, because Ronde cannot referee: {cards}.",
    "Les joueurs appliquent eux-mêmes les cartes, car Ronde ne sait pas arbitrer : {cards}.",
)
_BOT_NEEDS_REFEREE = Text(
    "The bot plays only lists that Ronde can referee in full. It cannot referee: {cards}.",
    "Le robot ne joue que des listes que Ronde sait arbitrer en entier. Il ne sait pas arbitrer : {cards}.",
)
CALLS_TIME = Q(action__contains='"type":"call_time"')
_PLAYED_ONLINE = _("Played on the online table")


def deal(room: Room, places: Sequence[Place]) -> Game:
    """Deal the room's next game. The server draws the seed, and shows only its hash until the lists may be seen."""
    seed, images = secrets.token_hex(32), shows_images(room)
    covered = [found for place in places if (found := coverage_at(place))] if len(places) == 2 else []
    refereed = len(covered) == 2 and not any(found.gaps for found in covered)
    if refereed:
        referee = referee_of(room.card_game)
        players = tuple(
            coverage.seat_player(referee, place.name, place.side, found.deck, images=images)
            for place, found in zip(places, covered, strict=True)
        )
    elif any(place.is_bot for place in places):
        raise InputError(_BOT_NEEDS_REFEREE.format(cards=_name_gaps(*covered)))
    else:
        players = tuple(_seat(room, place, images) for place in places)
    if room.game:
        setup = next_setup(history.latest_state(room.game), seed, players)
    else:
        chooser = _seat_of(places, _best_seed(room, places))
        setup = Setup(room.game_key, room.format_key, seed, players, chooser, judged=room.event_id is not None)
    if (penalised := _seat_of(places, room.penalties.get("chooser"))) is not None:
        setup = replace(setup, chooser=penalised)
    setup = replace(setup, refereed=refereed)
    step = start(setup)
    if covered and not refereed:
        step.events.append(_explain_manual_table(covered))
    game = room.games.create(
        number=room.game.number + 1 if room.game else 1,
        seed_hash=setup.seed_hash,
        refereed=refereed,
        setup=history.write_json(setup.to_json()),
    )
    history.append(game, "deal", SERVER, None, step)
    for seat, place in enumerate(places):
        place.seat = seat
    Place.objects.bulk_update(places, ["seat"])
    return game


def _seat(room: Room, place: Place, images: bool) -> Player:
    deck = current_deck(place)
    if deck is None:
        raise InputError(_NO_LIST.format(name=place.name))
    deck = with_uniques(room.card_game, deck, scope_of(place))
    return seat_player(room.card_game, place.name, place.side, deck, images=images)


def _explain_manual_table(covered: list[Coverage]) -> Json:
    """A line for the log. Each player reads the names of their own cards only, since lists may be secret."""
    private = {
        str(seat): _OWN_GAPS.format(cards=_name_gaps(found)).to_json()
        for seat, found in enumerate(covered)
        if found.gaps
    }
    private["all"] = _OWN_GAPS.format(cards=_name_gaps(*covered)).to_json()
    return {"version": 0, "kind": "judge", "seat": None, "text": _MANUAL_TABLE.to_json(), "private": private}


def _name_gaps(*covered: Coverage) -> Text:
    return join(dict.fromkeys(gap.name for found in covered for gap in found.gaps))


def _best_seed(room: Room, places: Sequence[Place]) -> int | None:
    """Return the side that ranked higher, which chooses who starts in a playoff (MTR 2.2)."""
    if room.match is None or not room.match.round.stage.is_elimination:
        return None
    sides = {place.player.entry_id: place.side for place in places if place.player}
    best = room.match.round.stage.qualifiers.filter(entry_id__in=sides).order_by("seed").first()
    return sides[best.entry_id] if best else None


def _seat_of(places: Sequence[Place], side: int | None) -> int | None:
    return next((seat for seat, place in enumerate(places) if place.side == side), None)


def advance(room: Room, *, quietly: bool = False) -> None:
    """Do whatever is due: call time, end the match, or deal the next game once everybody is ready.

    `quietly` leaves open pages alone unless something happens.
    """
    if not quietly:
        refresh_room(room, staff_too=True)
    if not django_settings.ONLINE or not seating_of(room.pk).is_open:
        return
    if room.match and not room.game:
        _note_waiting_penalties(room, room.match)
    places = places_of(room)
    tally = tally_of(room, places)
    if not room.has_table:
        if not room.started_at and _everyone_is_ready(room, places, tally):
            _update(room, started_at=timezone.now())
    elif tally.decides(room.wins_needed):
        _finish(room, tally)
    elif room.game and not room.game.finished_at:
        _call_time_if_due(room, tally)
        withdraw_time_if_extended(room)
    elif room.game and _is_out_of_time(room) and not (tally.is_level and _needs_winner(room)):
        _finish(room, tally)
    elif _everyone_is_ready(room, places, tally):
        _start_game(room, places, tally)


def note_outcome(room: Room, state: State, *, by_penalty: bool = False) -> None:
    """Record that the current game has ended or, after a rewind, that it goes on."""
    ending = {
        "finished_at": timezone.now() if state.outcome else None,
        "winner": state.outcome["winner"] if state.outcome else None,
        "by_penalty": by_penalty and bool(state.outcome),
    }
    Game.objects.filter(pk=room.game_id or 0).update(**ending)
    room.places.update(ready_for=0)
    room.refresh_from_db()


def reopen(judge: User, room: Room) -> None:
    """Reopen a match before a rewind. A result that the table recorded is cleared; one that a person gave is not."""
    match = room.match
    if match is None or not is_being_played(match):
        raise room_closed()
    result = seat_result_of(room) or match.result
    if result and (result.entered_by_id or result.kind != ScoreKind.PLAYED or (room.board and result == match.result)):
        raise ActionRefusedError(gettext("Clear this table’s result before rewinding its game."), "has_result")
    if room.board:
        store_seat_results(judge, match, {room.board - 1: None}, gettext("Online game rewound"))
    else:
        remove_result(judge, match, gettext("Online game rewound"))
    _update(room, finished_at=None, trouble="", penalties=room.penalties | {"conceded": None})


def act_for_event(room: Room, action: Json) -> State:
    """Play one of the event's own actions in the current game, after any that a player gets in first."""
    game = room.game
    assert game is not None
    while True:
        before = history.latest_state(game)
        try:
            step = apply(before, SERVER, action)
            history.append(game, f"server:{step.state.version}", SERVER, action, step)
        except IntegrityError:
            continue
        except IllegalMoveError:
            return before
        refresh_room(room)
        return step.state


def withdraw_time_if_extended(room: Room) -> None:
    """Withdraw a call of time that the clock made, once there is time left. A judge's call stands."""
    if room.game and not _is_out_of_time(room) and history.latest_state(room.game).time:
        last_call = room.game.moves.filter(CALLS_TIME).exclude(role="player").values_list("role", flat=True).last()
        if last_call == SERVER.role:
            act_for_event(room, {"type": "withdraw_time"})


def _note_waiting_penalties(room: Room, match: Match) -> None:
    effects = effects_of(match, room.board - 1 if room.board else None)
    room.penalties = {"awarded": list(effects.awarded), "out": sorted(effects.out), "chooser": effects.chooser}
    room.save(update_fields=["penalties"])


def _everyone_is_ready(room: Room, places: list[Place], tally: Tally) -> bool:
    playing = [place for place in places if place.side not in tally.out and not place.is_bot]
    if room.game:
        return all(place.ready_for > room.game.number for place in playing)
    settings = room_settings(room)
    return bool(playing) and all(is_here(place, settings) for place in playing)


def _is_out_of_time(room: Room) -> bool:
    clock = room_clock(room, room_settings(room))
    return bool(clock and clock.is_over)


def _needs_winner(room: Room) -> bool:
    return bool(room.match and not may_draw(room.match))


def _call_time_if_due(room: Room, tally: Tally) -> None:
    if not (room.match and room.game and _is_out_of_time(room)) or history.latest_state(room.game).time:
        return
    turns = room.card_game.policy.timing(room.format).extra_turns
    act_for_event(room, {"type": "call_time", "turns": turns, "decisive": tally.is_level and _needs_winner(room)})


def _start_game(room: Room, places: list[Place], tally: Tally) -> None:
    try:
        with transaction.atomic():
            game = deal(room, [place for place in places if place.side not in tally.out])
    except InputError as error:
        _update(room, trouble=localise(error.text)[:500])
        return
    penalties = room.penalties | {"chooser": None, "may_sideboard": True}
    _update(room, game=game, started_at=room.started_at or timezone.now(), penalties=penalties, trouble="")
    _call_time_if_due(room, tally)


def _finish(room: Room, tally: Tally) -> None:
    """Record the match's result through the usual checks. A refusal is left for the staff to settle."""
    _update(room, finished_at=timezone.now(), trouble="")
    if room.match is None:
        return
    try:
        with transaction.atomic():
            if room.board:
                store_seat_results(None, room.match, {room.board - 1: tally.score}, str(_PLAYED_ONLINE))
            else:
                propose(room.match, tally.score)
                store_result(None, room.match, tally.score, str(_PLAYED_ONLINE))
    except ActionRefusedError as refusal:
        _update(room, trouble=refusal.message[:500])


def _update(room: Room, **values: object) -> None:
    for name, value in values.items():
        setattr(room, name, value)
    room.save(update_fields=values)
    refresh_room(room, staff_too=True)


def apply_penalties(room: Room, before: Effects, effects: Effects) -> None:
    """A new game loss ends the game being played. Between games it has only to be counted."""
    losers = {1 - side for side, won in enumerate(effects.awarded) if won > before.awarded[side]}
    drawn = effects.game_drawn and not before.game_drawn
    room.penalties |= {"awarded": list(effects.awarded), "out": sorted(effects.out)}
    if losers or drawn or effects.awarded != before.awarded:
        # Whatever the judge noted, the table knows whether a game has been played.
        room.penalties |= {"chooser": effects.chooser if losers else None, "may_sideboard": not drawn}
    room.save(update_fields=["penalties"])
    if room.game and not room.game.finished_at and seating_of(room.pk).is_open:
        sides = losers | (effects.out - before.out)
        seats = [place.seat for place in places_of(room) if place.side in sides and place.seat is not None]
        rulings: list[Json] = [{"type": "give_loss", "seat": seat} for seat in seats]
        for ruling in [{"type": "adjudicate"}] if drawn else rulings:
            state = act_for_event(room, ruling)
            if state.outcome:
                note_outcome(room, state, by_penalty=bool(losers))
                break
    advance(room)
