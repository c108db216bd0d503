"""Two organisations with one of everything. Each secret is a marker, and whatever a person typed holds markup."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta

import pytest
from django.db import transaction
from django.test import Client
from django.utils import timezone

from accounts.actions.organisations import create_organisation, invite_member
from accounts.actions.people import issue_setup_link
from accounts.actions.tokens import create_token
from accounts.models import Role, TokenScope, User
from accounts.permissions import Permission
from decklists.actions.catalogues import add_cards, store_cards
from decklists.actions.decks import save_deck
from decklists.actions.formats import create_house_format
from decklists.actions.lists import save_plan, submit_list
from decklists.actions.staff import accept_card
from decklists.models import AddedCard
from engine.rulebooks.files import read_rulebook
from judging.actions.deck_checks import start_check
from judging.actions.floor import call_judge, claim_call, watch_table
from judging.actions.penalties import Decision, appeal_penalty, issue_penalty
from judging.actions.rulebooks import store_rulebook
from judging.models import Spectator
from notifications.models import Topic, Webhook
from online.actions.check_in import say
from online.actions.practice import open_practice
from online.actions.settings import configure_remote_play
from online.actions.uniques import enter_unique
from scheduling.actions.times import choose_zone, offer_times
from shop.actions.front import set_logo, update_storefront
from tests.support.decks import CARDS, LEGAL, MAGIC, make_card
from tests.support.directory import fill_directory
from tests.support.factories import finish_round, make_user, play_round
from tests.support.floor import at, draft_of, entry, round_of
from tests.support.money import open_till
from tests.support.online import act, begin, keep_hands
from tests.support.pictures import picture
from tests.support.refereed import DETAILS, UNIQUE, WITH_UNIQUE, add_altered_cards
from tests.support.routes import page_routes
from tests.support.weekend import open_weekend
from tournaments.actions.adjustments import adjust_points
from tournaments.actions.announcements import announce
from tournaments.actions.events import create_event, finish_event, invite_staff, set_picture
from tournaments.actions.guests import claim_entry
from tournaments.actions.latecomers import mark_no_show
from tournaments.actions.leagues import adjust_league_points, save_league
from tournaments.actions.questions import add_question
from tournaments.actions.registration import NewEntry, Person, add_entries, join_as_guest, register
from tournaments.actions.stages import make_cut
from tournaments.links import link_path, stop_news_path, unsubscribe_path
from web.pages import Audience

MARKUP = '"><kbd>{{7*191}}'
STAFF = [role.value for role in Role]
PLAYERS = ["player", "opponent", "guest"]
ROLES = ["anonymous", "stranger", "administrator", *PLAYERS, *STAFF]
"""The stranger owns the other organisation. The opponent sits at the player's table, and the guest at another."""
TARDINESS = "3.1"
DRAFT_TABLES = "27771-27779"
RULEBOOK = f"Règles de Magic, au 18 février 2022\n## 1. Bases\n### 100. Réserve\n**100.1** Une règle {MARKUP}.\n"


@dataclass
class Shop:
    """An organisation, its people by role, its events, and a value for each parameter of a route."""

    mark: str
    people: dict[str, User]
    organisation: object
    running: object = None
    drafting: object = None
    cutting: object = None
    refereed: object = None
    finished: object = None
    weekly: object = None
    ids: dict[str, object] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)

    def secret(self, kind):
        return f"{self.mark}secret{kind}"

    def typed(self, kind):
        return f"{self.secret(kind)}\r\n{MARKUP}"


@dataclass
class World:
    shop: Shop
    rival: Shop
    users: dict[str, User | None]
    site_ids: dict[str, object]

    def client(self, role):
        client = Client(raise_request_exception=False)
        if self.users[role]:
            client.force_login(self.users[role])
        return client

    def values(self, route, event=None):
        shop = self.shop
        event = event or getattr(shop, _OTHER_EVENT.get(route.name, "running"))
        values = {**self.site_ids, **shop.ids, "event": event.slug, "token": shop.links.get(route.name)}
        return values | {name: values.get(value, value) for name, value in _OTHER_VALUES.get(route.name, {}).items()}

    def address(self, route, event=None, /, **values):
        return route.fill(self.values(route, event) | values) + _QUERIES.get(route.name, "")

    def pages(self):
        """For each kind of HTML page: its route's name, an address that gives 200, and a role that may open it."""
        shown = (route for route in page_routes() if "GET" in route.methods and route.name not in _NOT_PAGES)
        return [(route.name, self.address(route), reader_of(route)) for route in shown]


_OTHER_EVENT = {
    "tournaments:review": "drafting",
    "tournaments:register": "drafting",
    "tournaments:bracket": "finished",
    "tournaments:cut": "cutting",
    **dict.fromkeys(("scheduling:match", "scheduling:overview", "scheduling:calendar"), "weekly"),
    **dict.fromkeys(("online:what_if", "online:uniques", "online:enter_unique"), "refereed"),
}
_OTHER_VALUES = {
    "tournaments:pdf": {"kind": "pairings-by-name"},
    "tournaments:remove_staff": {"grant": "event_grant"},
    "tournaments:readmit": {"number": "dropped"},
    "decklists:remove_card": {"card": "site_card"},
    "judging:rule": {"number": "100.1"},
    "online:practice_unique": {"game": "altered"},
    "online:again": {"room": "practice"},
    "online:close": {"room": "practice"},
}
_QUERIES = {
    "decklists:cards": "?game=magic&q=",
    "judging:issue": f"?infraction={TARDINESS}",
    "judging:issue_to_spectator": "?name=Sam&infraction=4.1",
}
_NOT_PAGES = {
    *("weekends:of_event", "shop:mine"),
    *("healthz", "readyz", "tournaments:push", "tournaments:league_spreadsheet"),
    *("tournaments:calendar", "tournaments:public_file", "tournaments:spreadsheet", "tournaments:pdf"),
    *("tournaments:manifest", "tournaments:service_worker", "tournaments:round_draw", "decklists:export"),
    *(
        "accounts:download_data",
        "decklists:card_names",
        "decklists:event_card_names",
        "judging:export",
        "payments:export",
        "tournaments:directory_export",
        "payments:organisation_export",
        "online:replay_step",
        *("tournaments:picture", "shop:logo", "shop:colours", "shop:feed"),
        "scheduling:calendar",
        *("discord_callback", "google_callback", "socialaccount_signup"),
    ),
}
_READERS = {
    # Anyone with a password is asked for it first.
    "accounts:personal_data": "guest",
    "tournaments:register": "stranger",
    "tournaments:import": "owner",
    "tournaments:create": "owner",
    "accounts:new_organisation": "owner",
    "tournaments:join": "anonymous",
    "tournaments:find_name": "anonymous",
    "tournaments:private_link": "anonymous",
}


def reader_of(route):
    if isinstance(route.access, Permission):
        return "owner"
    return _READERS.get(route.name, "administrator" if route.access is Audience.ADMINISTRATOR else "player")


def build_world():
    setup = issue_setup_link()
    administrator = make_user("Administrator", is_administrator=True)
    store_cards(MAGIC, CARDS)
    add_cards(administrator, MAGIC, [make_card(f"Site Card {MARKUP}")])
    site_ids = {
        "game": MAGIC.key,
        "format_key": "modern",
        "edition": store_rulebook(MAGIC, read_rulebook(MAGIC, RULEBOOK.encode())).edition.pk,
        "site_card": AddedCard.objects.latest("pk").pk,
        "colour": "ffdd00",
        "sheet": "players",
        "extension": "csv",
        "form": "text",
        "kind": "swap",
        "number": 1,
        "reference": UNIQUE,
    }
    shop, rival = _open_shop("our"), _open_shop("rival")
    _referee_an_event(shop)
    _arrange_a_match(shop)
    shop.cutting = _play_swiss(shop, "Cutting")
    shop.links["accounts:setup"] = _token(setup)
    site_ids["account"] = shop.people["player"].pk
    outsiders = {"anonymous": None, "stranger": rival.people["owner"], "administrator": administrator}
    return World(shop, rival, outsiders | shop.people, site_ids)


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    """Never committed: for tests marked `django_db` that stay in one thread. Others call `build_world`."""
    with django_db_blocker.unblock(), undone():
        yield build_world()


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def _open_shop(mark):
    people = {
        role: User.objects.create_user(f"{mark}secretmail{role}@example.org", name=f"={mark.title()}{role} {MARKUP}")
        for role in (*STAFF, "player", "opponent")
    }
    owner = people["owner"]
    owner.may_create_organisations = True
    owner.save()
    shop = Shop(mark, people, create_organisation(owner, f"{mark} shop {MARKUP}"))
    for role in STAFF[1:]:
        grant = shop.organisation.staff.create(user=people[role], role=role)
    shop.links["accounts:invitation"] = _token(invite_member(owner, shop.organisation, Role.JUDGE, _mail(shop, "new")))
    add_cards(owner, MAGIC, [make_card(f"House Card {MARKUP}")], shop.organisation)
    house = create_house_format(owner, shop.organisation, MAGIC, "modern", f"House {MARKUP}")
    shop.ids.update(
        organisation=shop.organisation.slug, grant=grant.pk, house=house.pk, card=AddedCard.objects.latest("pk").pk
    )
    texts = dict.fromkeys(("description", "address", "phone", "legal", "privacy"), f"A\r\n{MARKUP}")
    update_storefront(owner, shop.organisation, colour="#ffdd00", **texts)
    set_logo(owner, shop.organisation, picture())
    _connect(shop)
    _finish_an_event(shop)
    _run_an_event(shop)
    _judge(shop)
    shop.ids.update(open_till(shop.running, MARKUP))
    _draft_an_event(shop)
    names, shop.links["weekends:invitation"] = open_weekend(shop.running, MARKUP)
    shop.ids.update(names)
    return shop


def _connect(shop):
    """Nothing is sent: no worker runs, and a loopback target would be refused."""
    for style in (Webhook.Style.DISCORD, Webhook.Style.JSON):
        settings = {"url": f"http://127.0.0.1:9/{shop.secret('hook')}", "style": style}
        shop.ids["webhook"] = shop.organisation.webhooks.create(topics=Topic.values, **settings).pk
    player = shop.people["player"]
    create_token(player, shop.typed("token"), TokenScope.values)
    shop.ids["token_id"] = player.api_tokens.get().pk


def _open_event(shop, name, **details):
    """Entries 1 and 2 are the player and the opponent."""
    details |= {"name": f"={name}\r\nBcc: x {MARKUP}", "venue": f"Hall;\r\n{MARKUP}", "description": f"A\r\n{MARKUP}"}
    event = create_event(shop.people["owner"], shop.organisation, game_key="magic", format_key="modern", **details)
    question = add_question(shop.people["owner"], event, label=f"=Your ID {MARKUP}")
    consent = add_question(shop.people["owner"], event, label=f"Photos {MARKUP}", kind="checkbox")
    if name == "Running":
        shop.ids["question"] = question.pk
    for role in ("player", "opponent"):
        user = shop.people[role]
        answers = {question.pk: f"={shop.typed(f'answer{role}')}", consent.pk: True}
        register(user, event, real_name=shop.typed(f"real{role}"), answers=answers)
        cards = f"4 {shop.secret(f'list{role}')} {MARKUP}\n{LEGAL}"
        submit_list(user, event.players.get(user=user), cards, name=shop.typed(f"list{role}"))
    return event


def _add_walk_ins(shop, event, count):
    people = [Person(f"@{shop.mark.title()}walker{n}\n{MARKUP}", _mail(shop, f"walker{n}")) for n in range(count)]
    add_entries(shop.people["owner"], event, [NewEntry([person], club=f"+Club {MARKUP}") for person in people])


def _play_swiss(shop, name):
    event = _open_event(shop, name, rounds=1, cut=2)
    _add_walk_ins(shop, event, 2)
    finish_round(round_of(event, (1, 3), (2, 4)))
    return event


def _finish_an_event(shop):
    owner, event = shop.people["owner"], _play_swiss(shop, "Finished")
    make_cut(owner, event)
    play_round(event)
    finish_event(owner, event)
    shop.finished = event
    league = save_league(owner, shop.organisation, None, events=[event], name=f"League {MARKUP}")
    adjustment = adjust_league_points(owner, league, event.players.last().profile, 2, f"Helped {MARKUP}")
    shop.ids.update(league=league.slug, league_adjustment=adjustment.pk)


def _run_an_event(shop):
    """Round 2 is being played online: at table 1 the first game is over, and table 3 has a no-show."""
    owner, player = shop.people["owner"], shop.people["player"]
    event = shop.running = _open_event(shop, "Running", rounds=3, cut=2, level="competitive")
    set_picture(owner, event, picture())
    shop.people["guest"] = join_as_guest(event, f"-{shop.mark.title()}guest {MARKUP}")
    _add_walk_ins(shop, event, 3)
    configure_remote_play(owner, event, mode="table", spectators=True, spectator_delay=0)
    finish_round(round_of(event, (1, 3), (2, 5), (4, 6)))
    round_ = round_of(event, (1, 2), (3, 4), (5, 6))
    mark_no_show(owner, at(round_, 3), [entry(event, 6)])
    room = keep_hands(begin(at(round_, 1).rooms.get()))
    say(player, room, shop.typed("chat"), "first")
    act(shop.people["opponent"], room, "concede")
    decklist = event.decklists.get(player__user=player)
    shop.links["tournaments:invitation"] = _token(invite_staff(owner, event, Role.JUDGE, _mail(shop, "helper")))
    shop.links["tournaments:unsubscribe"] = _token(unsubscribe_path(decklist.player))
    shop.ids.update(fill_directory(entry(event, 2).players.get(), shop.typed("remark")))
    shop.links["tournaments:stop_news"] = _token(stop_news_path(decklist.player.profile))
    shop.links["tournaments:private_link"] = _token(link_path(entry(event, 4).players.get()))
    shop.ids.update(
        round_id=round_.pk,
        stage=round_.stage_id,
        match=at(round_, 1).pk,
        no_show_id=round_.no_shows.get().pk,
        dropped=6,
        claim=claim_entry(entry(event, 5).players.get(), None).claims.get().pk,
        player=decklist.player_id,
        decklist=decklist.pk,
        deck=save_deck(player, None, "magic", "modern", shop.typed("plan"), LEGAL).pk,
        plan=save_plan(player, decklist, shop.typed("plan"), [], shop.typed("plan")).pk,
        accepted=accept_card(owner, event, f"Odd Card {MARKUP}", f"Seen {MARKUP}").pk,
        announcement=announce(owner, event, f"Lunch {MARKUP}").pk,
        adjustment=adjust_points(owner, entry(event, 4), 1, f"Costume {MARKUP}").pk,
        event_grant=event.staff.get().pk,
        room=room.key,
        practice=open_practice(player, "magic", "modern", LEGAL, players=1).key,
    )


def _referee_an_event(shop):
    """An Altered event, still open, whose player has entered a Unique."""
    owner, player = shop.people["owner"], shop.people["player"]
    add_altered_cards()
    details = {"game_key": "altered", "format_key": "standard"}
    event = shop.refereed = create_event(owner, shop.organisation, name=f"Refereed {MARKUP}", **details)
    register(player, event)
    configure_remote_play(owner, event, mode="table")
    submit_list(player, event.players.get(user=player), WITH_UNIQUE)
    enter_unique(player, event, UNIQUE, DETAILS)


def _arrange_a_match(shop):
    """A round of a week, whose players have agreed on a time. The opponent offers another."""
    owner, player, opponent = (shop.people[role] for role in ("owner", "player", "opponent"))
    details = {"game_key": "magic", "format_key": "modern", "minutes": 7 * 24 * 60}
    event = shop.weekly = create_event(owner, shop.organisation, name=f"Weekly {MARKUP}", **details)
    for user in (player, opponent):
        register(user, event)
        choose_zone(user, "America/Toronto")
    match, tomorrow = at(round_of(event, (1, 2)), 1), timezone.now() + timedelta(days=1)
    for user, time in ((player, tomorrow), (opponent, tomorrow), (opponent, tomorrow + timedelta(days=1))):
        offer_times(user, match, [time])
    choose_zone(owner, "Europe/Paris")


def _judge(shop):
    event, judge, player = shop.running, shop.people["judge"], shop.people["player"]
    match = event.rounds.get(number=2).matches.get(table=1)
    decision = Decision(TARDINESS, "under_a_minute", reason=shop.typed("note"), notes=shop.typed("note"))
    penalty = issue_penalty(judge, event.players.get(user=player), decision)
    appeal_penalty(player, penalty, f"Unfair {MARKUP}")
    issue_penalty(judge, Spectator(event, f"=Onlooker {MARKUP}"), Decision("4.1"))
    call = call_judge(player, match, shop.typed("question"))
    claim_call(judge, call)
    watch_table(judge, match)
    shop.ids.update(call=call.pk, check=start_check(judge, match)[0].pk)


def _draft_an_event(shop):
    event = shop.drafting = _open_event(shop, "Drafting", table_ranges=DRAFT_TABLES)
    _add_walk_ins(shop, event, 2)
    draft_of(event, (1, 2), (3, 4))
    shop.ids["code"] = event.join_code


def _mail(shop, whose):
    return f"{shop.secret('mail')}{whose}@example.org"


def _token(link):
    return link.rstrip("/").rpartition("/")[2]
