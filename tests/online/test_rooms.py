from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format

from engine.games import all_games
from notifications.models import OutboxMessage
from online.actions.check_in import check_in, record_no_show, say, share_link
from online.actions.deadlines import watch_deadlines
from online.actions.practice import forget_old_practice, join_practice, open_practice, play_again
from online.actions.settings import configure_remote_play
from online.models import Place, Room
from online.queries.access import places_of
from tests.support.factories import make_event, make_user, owner_of, start_round
from tests.support.online import act, begin, list_for, make_remote_event, state_of, users_of
from tournaments.actions.repairs import swap_entries
from tournaments.actions.reports import report_result
from tournaments.actions.take_back import restore_round, take_back_round
from tournaments.models import Match, Round
from tournaments.scores import Score, ScoreKind
from web.errors import ActionRefusedError

WEEK = 7 * 24 * 60


def pass_the_deadline():
    Room.objects.update(opened_at=timezone.now() - timedelta(minutes=11))


@pytest.fixture
def long_round(db, settings):
    settings.MAIL_SERVER = "smtp://mail.example"
    return make_remote_event(minutes=WEEK, remote={"check_in_minutes": None}).rooms.get()


def take_mail():
    """Addresses and titles of the mail that gives the round's end."""
    mails = [message.payload for message in OutboxMessage.objects.filter(channel="mail").order_by("id")]
    OutboxMessage.objects.all().delete()
    return sorted(
        (mail["to"], mail["subject"].partition(" · ")[0])
        for mail in mails
        if "round ends" in mail["body"] or "se termine" in mail["body"]
    )


def test_only_a_remote_event_has_rooms_and_a_bye_has_none(db):
    event = make_event(walk_ins=5)
    start_round(event)
    assert event.rooms.count() == 0
    for _ in range(2):
        configure_remote_play(owner_of(event), event, mode="table")
    assert [room.places.count() for room in event.rooms.all()] == [2, 2]
    with pytest.raises(PermissionDenied):
        configure_remote_play(make_user(), event, mode="in_person")


def test_a_repair_opens_new_rooms_and_keeps_the_stopped_game(db):
    event = make_remote_event(4)
    old, other = event.rooms.all()
    player = users_of(begin(old))[0]
    swap_entries(owner_of(event), old.match.round, old.match.entries[0], other.match.entries[0], "Wrong result")
    rooms = event.rooms.filter(finished_at=None)
    assert [[place.player.entry for place in places_of(room)] for room in rooms] == [r.match.entries for r in rooms]
    assert (rooms.count(), old.games.count()) == (2, 1)
    with pytest.raises(ActionRefusedError, match="no longer being played"):
        act(player, old, "concede")


def test_a_round_taken_back_stops_its_games_until_it_is_restored(dealt):
    owner, round_ = owner_of(dealt.event), dealt.match.round
    take_back_round(owner, round_, "Too early")
    with pytest.raises(ActionRefusedError, match="no longer being played"):
        act(users_of(dealt)[0], dealt, "roll")
    restore_round(owner, round_)
    act(users_of(dealt)[0], dealt, "roll")
    assert state_of(dealt).version == 1


def test_a_no_show_is_proposed_after_the_deadline_and_staff_decide(room):
    owner, (present, absent) = owner_of(room.event), users_of(room)
    check_in(present, room)
    with pytest.raises(ActionRefusedError, match="Nobody is late"):
        record_no_show(owner, room)
    pass_the_deadline()
    watch_deadlines()
    watch_deadlines()
    assert (room.event.log.get(change="table.overdue").after, room.match.result) == ([absent.name], None)
    with pytest.raises(PermissionDenied):
        record_no_show(present, room)
    record_no_show(owner, room)
    assert Match.objects.get().result.score == Score.of([2, 0], kind=ScoreKind.NO_SHOW)
    assert room.event.entries.get(status="dropped").name == absent.name


def test_a_late_check_in_withdraws_the_proposal(room):
    pass_the_deadline()
    watch_deadlines()
    with pytest.raises(ActionRefusedError, match="Nobody is late"):
        record_no_show(owner_of(room.event), begin(room))


def test_a_pod_starts_without_its_absentee(db):
    room = make_remote_event(4, format_key="commander").rooms.get()
    _, *present = users_of(room)
    for user in present:
        check_in(user, room)
    pass_the_deadline()
    record_no_show(owner_of(room.event), room)
    assert [player.name for player in state_of(room).setup.players] == [user.name for user in present]
    act(present[0], room, "concede")
    act(present[2], room, "concede")
    assert Match.objects.get(pk=room.match_id).result.score == Score.of([0, 1, 0])


def test_without_a_registered_list_a_legal_one_may_be_pasted_unless_lists_are_required(db):
    room = make_remote_event(lists=[]).rooms.get()
    user = users_of(room)[0]
    for text, code in (("", "no_list"), ("4 Too Few Cards", "bad_list")):
        with pytest.raises(ActionRefusedError) as refusal:
            check_in(user, room, text)
        assert refusal.value.code == code
    check_in(user, room, list_for("Paste"))
    type(room.event).objects.update(lists="required")
    with pytest.raises(ActionRefusedError, match="deals your registered list"):
        check_in(users_of(room)[1], room, list_for("Paste"))


def test_a_match_played_elsewhere_has_a_link_and_the_usual_report(db):
    room = begin(make_remote_event(lists=[], remote={"mode": "elsewhere"}).rooms.get())
    with pytest.raises(ValidationError):
        share_link(users_of(room)[0], room, "javascript:alert(1)")
    share_link(users_of(room)[0], room, "https://video.example/table")
    for user in users_of(room):
        report_result(user, room.match, Score.of([2, 1]))
    room.refresh_from_db()
    assert (room.link, room.game, bool(room.started_at), bool(room.finished_at)) == (
        "https://video.example/table",
        None,
        True,
        True,
    )


def test_a_round_of_days_writes_to_its_players_and_reminds_them_once(long_round):
    room = long_round
    first, second = sorted(users_of(room), key=lambda user: user.email)
    assert take_mail() == [(user.email, "Arrange your match") for user in (first, second)]
    say(first, room, "Tuesday at eight?", "a")
    say(first, room, "Or Wednesday.", "b")
    watch_deadlines()
    assert take_mail() == [(second.email, "A message about your match")]
    earlier = timezone.now() - timedelta(days=6, hours=1)
    Round.objects.update(clock_ends_at=earlier + timedelta(days=7))
    Room.objects.update(opened_at=earlier)
    type(second).objects.filter(pk=second.pk).update(language="fr")
    watch_deadlines()
    watch_deadlines()
    assert take_mail() == [
        (first.email, "Your match is still to be played"),
        (second.email, "Votre match reste à jouer"),
    ]


def test_a_round_of_days_runs_from_its_publication_and_the_seat_page_gives_its_end(long_round, client):
    round_ = Round.objects.get()
    assert (round_.clock_ends_at - round_.published_at).days == 7
    client.force_login(users_of(long_round)[0])
    end = date_format(round_.clock_ends_at.astimezone(round_.event.zone), "l j F, H:i")
    assert f"Play before {end} (UTC)" in client.get(reverse("tournaments:seat", args=[round_.event.slug])).text


def test_in_a_round_of_days_an_old_check_in_starts_nothing(long_round):
    room = long_round
    first, second = sorted(users_of(room), key=lambda user: user.email)
    check_in(first, room)
    Place.objects.exclude(checked_in_at=None).update(checked_in_at=timezone.now() - timedelta(days=1))
    take_mail()
    check_in(second, room)
    assert (room.game, take_mail()) == (None, [(first.email, "You are awaited in your match room")])
    check_in(first, room)
    assert room.game.number == 1


def test_chat_has_limits(room):
    user = users_of(room)[0]
    for text in (" \x00\n", "x" * 501):
        with pytest.raises(ActionRefusedError, match="1 to 500 characters"):
            say(user, room, text, "wrong")
    for number in range(20):
        say(user, room, "Hello", str(number))
    with pytest.raises(ActionRefusedError, match="too many messages"):
        say(user, room, "Hello", "more")
    with pytest.raises(PermissionDenied):
        say(make_user(), room, "Hello", "stranger")


def test_practice_alone_is_dealt_at_once_and_can_be_played_again(db):
    user = make_user()
    room = open_practice(user, "magic", "modern", "20 Island", players=1)
    first = state_of(room).setup.seed
    act(user, room, "concede")
    play_again(user, room)
    check_in(user, room)
    assert (room.game.number, state_of(room).setup.seed != first) == (1, True)


def test_a_friend_takes_the_free_place_and_nobody_else_can(db):
    room = open_practice(make_user("Host"), "magic", "modern", list_for("Host"))
    with pytest.raises(ActionRefusedError):
        join_practice(make_user("Without a list"), room, "")
    join_practice(make_user("Friend"), room, list_for("Friend"))
    assert [player.name for player in state_of(room).setup.players] == ["Host", "Friend"]
    with pytest.raises(ActionRefusedError, match="full"):
        join_practice(make_user(), room, list_for("Late"))


@pytest.mark.parametrize(
    ("game", "format_key", "text", "players"),
    [("altered", "standard", "3 A Card", 3), ("magic", "modern", "401 Island", 1), ("magic", "modern", "", 1)],
)
def test_a_refused_practice_leaves_no_room(db, game, format_key, text, players):
    with pytest.raises(ActionRefusedError):
        open_practice(make_user(), game, format_key, text, players)
    assert Room.objects.count() == 0


@pytest.mark.parametrize("game", all_games().values(), ids=lambda game: game.key)
def test_every_format_deals_a_list_of_unknown_cards_without_its_hero(db, game):
    host, friend = make_user(), make_user()
    for game_format in {(each.pod_size, each.team_size, each.build): each for each in game.formats}.values():
        room = open_practice(host, game.key, game_format.key, "2 Some Card", game_format.team_size)
        for _ in range(1, game_format.team_size):
            join_practice(friend, room, "1 Another Card")
        room.refresh_from_db()
        assert (room.trouble, room.game.number) == ("", 1)


def test_old_practice_is_forgotten_but_not_an_events_games(dealt):
    open_practice(make_user(), "magic", "modern", "20 Island", players=1)
    Room.objects.update(opened_at=timezone.now() - timedelta(days=31))
    forget_old_practice()
    assert list(Room.objects.all()) == [dealt]
