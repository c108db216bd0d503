"""The demo's events: every game, and every moment of an event's life."""

from datetime import timedelta
from decimal import Decimal

from django.conf import settings
from django.utils import timezone

from accounts.models import Role, User
from engine.imported import read_standings
from engine.text import Text
from judging.actions.floor import call_judge
from judging.actions.penalties import Decision, appeal_penalty, issue_penalty
from payments.actions.ledger import settle_entries
from payments.actions.prizes import add_prize, hand_over
from payments.models import Method
from payments.queries.prizes import awards_of
from ronde.demo import staging
from ronde.demo.people import Cast
from ronde.demo.staging import in_both_languages, match_of, open_event, submit_lists
from tournaments.actions.announcements import announce
from tournaments.actions.imported import import_standings
from tournaments.actions.leagues import save_league
from tournaments.actions.reports import report_result
from tournaments.actions.rounds import extend_match, seat_draft_pods, start_clock
from tournaments.actions.stages import set_building_clock
from tournaments.actions.weekends import add_to_weekend, create_weekend
from tournaments.models import Event, Match, Player
from tournaments.scores import Score
from weekends.actions.queues import join_queue, save_queue

OPEN = "demo-open"
CHAMPIONSHIP = "demo-championship"
PODS = "demo-pods"
DRAFT = "demo-draft"
FULL = "demo-full"
LEAGUE = "demo-league"
NEXT_LEG = f"{LEAGUE}-4"
ELSEWHERE = f"{LEAGUE}-1"
SOON = "demo-soon"
REMOTE = "demo-remote"
WEEKEND = "demo-weekend"
STAGED = (OPEN, CHAMPIONSHIP, PODS, DRAFT, FULL, ELSEWHERE, f"{LEAGUE}-2", f"{LEAGUE}-3", NEXT_LEG, SOON, REMOTE)

_WEEK_MINUTES = 7 * 24 * 60


def stage_events(cast: Cast) -> None:
    _stage_open(cast)
    if settings.ONLINE:
        _stage_remote(cast)
    _stage_pods(cast)
    _stage_draft(cast)
    _stage_full(cast)
    _stage_soon(cast)
    _stage_league(cast)
    _stage_championship(cast)
    _stage_weekend(cast)
    staging.save_decks(cast.rivals[0])


def _stage_open(cast: Cast) -> None:
    about = Text("Five Swiss rounds, then a top 8.", "Cinq rondes suisses, puis un top 8.")
    players = [*cast.rivals, *cast.crowd[:22]]
    event = open_event(
        cast, OPEN, "Paprika Open", about, players,
        game_key="magic", format_key="modern", rounds=5, cut=8, level="competitive", lists="required",
    )  # fmt: skip
    submit_lists(event, players[:-2])
    submit_lists(event, players[-2:-1], cut_short=True)
    first = staging.start_round(cast, event, rivals_meet=False)
    staging.enter_results(cast, list(first.matches.outstanding()), favourites=cast.rivals)
    second = staging.start_round(cast, event, rivals_meet=True)
    staging.run_clock(cast, second)
    disputed, calling, slow, reported, *others = second.matches.exclude(pk=match_of(second, cast.rivals[0]).pk)
    staging.enter_results(cast, others[2:])
    for user, wins in zip(_users_at(disputed), [(2, 1), (1, 2)], strict=True):
        report_result(user, disputed, Score.of(wins))
    report_result(_users_at(reported)[0], reported, Score.of((2, 0)))
    call_judge(_users_at(calling)[0], calling, in_both_languages(Text("I saw a card", "J’ai vu une carte")))
    _penalise(cast, slow, others[0])
    news = Text("Lunch break after this round.", "Pause déjeuner après cette ronde.")
    announce(cast.organiser, event, in_both_languages(news))


def _penalise(cast: Cast, slow: Match, late: Match) -> None:
    judge = cast.parts[Role.JUDGE]
    issue_penalty(judge, _players_at(slow)[0], Decision("3.3"))
    extend_match(judge, slow, 3)
    tardiness = issue_penalty(judge, _players_at(late)[0], Decision("3.1"))
    grounds = Text("I was at the wrong table", "J’étais à la mauvaise table")
    appeal_penalty(_users_at(late)[0], tardiness, in_both_languages(grounds))


def _stage_remote(cast: Cast) -> None:
    from online.actions.settings import configure_remote_play

    about = Text(
        "One round a week, on the online table: meet your opponent when it suits you both.",
        "Une ronde par semaine, sur la table en ligne : retrouvez votre adversaire quand cela vous arrange.",
    )
    players = [*cast.rivals, *cast.crowd[:4]]
    event = open_event(
        cast, REMOTE, "Tonka Online", about, players,
        game_key="magic", format_key="modern", rounds=3, cut=0, minutes=_WEEK_MINUTES, lists="required",
    )  # fmt: skip
    configure_remote_play(
        cast.organiser, event, mode="table", check_in_minutes=None, match_minutes=50, spectators=True, spectator_delay=0
    )
    submit_lists(event, players)
    round_ = staging.start_round(cast, event, rivals_meet=True)
    start_clock(cast.organiser, round_)


def _stage_pods(cast: Cast) -> None:
    about = Text("Three rounds in pods of four, or three.", "Trois rondes en tables de quatre, ou de trois.")
    event = open_event(
        cast, PODS, "Curry Commander", about, cast.crowd[10:],
        game_key="magic", format_key="commander", rounds=3, cut=0,
    )  # fmt: skip
    submit_lists(event, cast.crowd[10:14])
    staging.play_round(cast, event)
    second = staging.start_round(cast, event)
    staging.run_clock(cast, second)
    staging.enter_results(cast, list(second.matches.outstanding())[:1])


def _stage_draft(cast: Cast) -> None:
    about = Text("Draft in pods of eight, build, then three rounds.", "Draft à huit, construction, puis trois rondes.")
    event = open_event(
        cast, DRAFT, "Sumac Draft", about, cast.crowd[:16], game_key="altered", format_key="draft", rounds=3, cut=0
    )
    stage = event.stages.get(number=1)
    seat_draft_pods(cast.organiser, stage)
    set_building_clock(cast.organiser, stage, 25)


def _stage_weekend(cast: Cast) -> None:
    """Its queue lacks one player, so that a visitor starts a pod."""
    weekend = create_weekend(
        cast.organiser, cast.shop, name="Spice Festival", tables="1-40", time_zone=staging.TIME_ZONE
    )
    weekend.slug = WEEKEND
    weekend.save(update_fields=["slug"])
    for slug in (OPEN, DRAFT):
        add_to_weekend(cast.organiser, weekend, cast.shop.events.get(slug=slug))
    queue = save_queue(cast.organiser, weekend, None, name="Saffron Draft", game_key="magic", format_key="draft")
    for user in cast.crowd[-7:]:
        join_queue(user, queue)


def _stage_full(cast: Cast) -> None:
    about = Text(
        "Twelve places. When somebody withdraws, the first on the waiting list gets theirs.",
        "Douze places. En cas de désistement, la première personne en liste d’attente prend la place.",
    )
    players = cast.crowd[5:20]
    event = open_event(
        cast, FULL, "Masala Cup", about, players, days=2,
        game_key="wakfu", format_key="constructed", capacity=12, entry_fee=Decimal(5), check_in="desk",
        lists="required",
    )  # fmt: skip
    submit_lists(event, players[:6])
    submit_lists(event, players[6:7], cut_short=True)
    _offer_prizes(cast, event)
    settle_entries(cast.organiser, event, event.entries.order_by("number")[:8], Method.CASH)


def _offer_prizes(cast: Cast, event: Event) -> None:
    add_prize(cast.organiser, event, first_rank=1, last_rank=1, share=40)
    add_prize(cast.organiser, event, first_rank=2, last_rank=2, share=20)
    add_prize(cast.organiser, event, first_rank=3, last_rank=4, goods="3 boosters")


def _stage_soon(cast: Cast) -> None:
    about = Text("Registration opens in a few days.", "Les inscriptions ouvrent dans quelques jours.")
    opening = (timezone.now() + timedelta(days=3)).replace(hour=10, minute=0, second=0, microsecond=0)
    event = open_event(
        cast, SOON, "Harissa Masters", about, [], days=14,
        game_key="altered", format_key="standard", rounds=6, cut=8, capacity=64, registration_opens_at=opening,
        lists="required", entry_fee=Decimal(15),
    )  # fmt: skip
    _offer_prizes(cast, event)


def _stage_league(cast: Cast) -> None:
    about = Text("A weekly league: each evening’s points add up.", "Une ligue hebdomadaire : les points se cumulent.")
    rosters = {-9: [*cast.rivals, *cast.crowd[:4]], -2: [*cast.rivals, *cast.crowd[2:6]], 5: cast.crowd[:5]}
    legs = [
        open_event(
            cast, f"{LEAGUE}-{number}", f"Cumin League #{number}", about, players, days=days,
            game_key="mage-noir", format_key="constructed", rounds=3, cut=0, capacity=16,
            entry_fee=Decimal(4),
        )
        for number, (days, players) in enumerate(rosters.items(), 2)
    ]  # fmt: skip
    add_prize(cast.organiser, legs[-1], wins=3, amount=Decimal(10))
    for leg in legs[:-1]:
        settle_entries(cast.organiser, leg, leg.entries.all(), Method.CASH)
        staging.play_to_the_end(cast, leg)
    events = [_import_first_leg(cast), *legs]
    league = save_league(
        cast.organiser, cast.shop, None, events=events, name="Cumin League", attendance_points=1, qualifying_places=4
    )
    league.slug = LEAGUE
    league.save(update_fields=["slug"])


def _import_first_leg(cast: Cast) -> Event:
    """The season's first evening, which was run with another program and pasted in."""
    players = [cast.crowd[2], cast.rivals[0], cast.crowd[0], cast.rivals[1], cast.crowd[4], cast.crowd[1]]
    results = enumerate(zip(players, (9, 6, 6, 3, 3, 0), strict=True), 1)
    sheet = "\n".join(["Rank,Player,Points", *(f"{rank},{user.name},{points}" for rank, (user, points) in results)])
    profiles = {row: cast.shop.profiles.get(user=user).pk for row, user in enumerate(players)}
    event = import_standings(
        cast.organiser, cast.shop, read_standings(sheet.encode()), profiles,
        name="Cumin League #1", game_key="mage-noir", format_key="constructed",
        starts_at=staging.start_in(days=-16), time_zone=staging.TIME_ZONE,
    )  # fmt: skip
    staging.set_address_and_picture(cast, event, ELSEWHERE)
    return event


def _stage_championship(cast: Cast) -> None:
    about = Text("Four Swiss rounds and a top 8, with public lists.", "Quatre rondes et un top 8, listes publiques.")
    players = [*cast.rivals, *cast.crowd[8:22]]
    event = open_event(
        cast, CHAMPIONSHIP, "Wasabi Grand Prix", about, players, days=-6,
        game_key="riftbound", format_key="standard", rounds=4, cut=8, level="competitive", lists="required",
        lists_public_after=True, entry_fee=Decimal(10),
    )  # fmt: skip
    _offer_prizes(cast, event)
    settle_entries(cast.organiser, event, event.entries.all(), Method.CARD)
    submit_lists(event, players)
    staging.play_to_the_end(cast, event)
    hand_over(cast.organiser, awards_of(event)[0].entry)


def _players_at(match: Match) -> list[Player]:
    return [entry.players.get() for entry in match.entries]


def _users_at(match: Match) -> list[User]:
    return [player.user for player in _players_at(match) if player.user]
