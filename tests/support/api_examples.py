"""For each endpoint, a call that succeeds in the world of `api_world`. Most need nothing but their address."""

import base64
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1, generate_private_key
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.utils import timezone

from accounts.actions.people import create_guest, set_second_factor
from accounts.links import digest
from accounts.models import Organisation, SetupLink
from decklists.actions.catalogues import store_cards
from decklists.actions.lists import submit_list
from decklists.models import AddedCard, FormatRuling
from online.actions.settings import configure_remote_play
from payments.actions.credit import add_customer
from payments.actions.online import tend_online_payments
from payments.models import StripeAccount
from scheduling.actions.times import offer_times
from tests.support.api import ENDPOINTS, Api, address, code_now
from tests.support.api_world import LIST
from tests.support.decks import CARDS, MAGIC
from tests.support.factories import PASSWORD, finish_round, make_event, make_user, play_round, start_round
from tests.support.online import act, begin, keep_hands
from tests.support.pictures import picture
from tests.support.refereed import DETAILS, UNIQUE, WITH_UNIQUE, add_altered_cards
from tests.support.stripe import KEY, shared_stand_in
from tests.support.world import RULEBOOK
from tournaments.actions.directory import add_profile
from tournaments.actions.events import finish_event
from tournaments.actions.files import export_event
from tournaments.actions.guests import claim_entry
from tournaments.actions.registration import NewEntry, Person, add_entries
from tournaments.actions.weekends import invite_weekend_staff
from tournaments.links import link_path
from tournaments.models import Event
from web.pages import Audience

WIN = {"wins": [2, 1]}
REASON = {"reason": "A mistake"}
NEWCOMER = {"players": [{"name": "Zoé", "email": "zoe@example.org"}]}
BAN = {"rulings": [{"kind": "banned", "subject": "Ponder"}, {"kind": "value", "subject": "main_min", "value": 40}]}
SHEET = {"game": "magic", "text": "name,type\nHomemade,Instant"}
PRACTICE = {"game": "magic", "format": "modern", "decklist": LIST}
PLAN = {"name": "Burn", "moves": [{"card": "Island", "copies": 1, "leaves": "main", "joins": "sideboard"}]}
CONCESSION = {"id": "a1", "game": 1, "action": {"type": "concede"}}
FACTOR = "A" * 32
_POINT = generate_private_key(SECP256R1()).public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
SUBSCRIPTION = {
    "endpoint": "https://push.test/a",
    "p256dh": base64.urlsafe_b64encode(_POINT).decode(),
    "auth": "A" * 22,
}
ENTERED = {"reference": UNIQUE, "details": DETAILS}
AS_PLAYER = {
    *("get_deck", "update_deck", "delete_deck", "add_card_to_deck"),
    "check_in_to_room",
    "share_link",
    "call_judge_to_room",
    "say",
    "present_deck",
    "concede_match",
    "get_my_coverage",
}


@dataclass
class Example:
    body: object = None
    query: dict = field(default_factory=dict)
    before: object = None
    """Prepares the world, given the `Scene`."""


class Scene:
    """One example's view of the world."""

    def __init__(self, world):
        self.world, self.names = world, dict(world.names)

    def send(self, name, body=None, query=None):
        endpoint = ENDPOINTS[name]
        is_player = endpoint.access is Audience.PLAYER or name in AS_PLAYER
        api = self.world.as_player if is_player else self.world.as_owner
        return api(endpoint.method, address(endpoint, self.names), body, query=query)

    def do(self, name, body=None, **keep):
        reply = self.send(name, body)
        assert reply.status_code < 300, (name, reply.content)
        self.names |= {parameter: reply.json()[key] for parameter, key in keep.items()}

    def upcoming(self, **details):
        event = make_event(self.world.owner, **{"players": [self.world.player], "walk_ins": 3} | details)
        self.names |= {"event": event.slug, "entry": event.entries.count(), "player": event.players.first().pk}
        return event

    def draft(self):
        self.upcoming()
        self.do("pair_round", round_id="id")

    def between_rounds(self):
        event = self.upcoming(rounds=1, cut=2)
        play_round(event)
        return event

    def trios(self):
        event = make_event(self.world.owner, team_size=3)
        users = {"A1": self.world.player}
        teams = [NewEntry([Person(t + n, user=users.get(t + n)) for n in "123"]) for t in "AB"]
        add_entries(self.world.owner, event, teams)
        self.names |= {"event": event.slug, "match": start_round(event).matches.get().pk}

    def pool(self):
        self.upcoming(format_key="sealed")
        self.do("record_pool", {"text": LIST})

    def practice(self):
        self.do("open_practice", PRACTICE, room="key")

    def game(self):
        self.do("open_practice", PRACTICE | {"players": 1}, room="key")

    def finished_game(self):
        self.game()
        self.do("play_move", CONCESSION)

    def between_games(self):
        event = make_event(self.world.owner, players=[self.world.player, self.world.rival])
        configure_remote_play(self.world.owner, event, mode="table")
        for player in event.players.all():
            submit_list(player.user, player, LIST)
        room = keep_hands(begin(start_round(event).matches.get().rooms.get()))
        act(self.world.rival, room, "concede")
        self.names["room"] = room.key

    def refereed(self):
        add_altered_cards()
        players = [self.world.player, self.world.rival]
        event = make_event(self.world.owner, game="altered", format_key="standard", players=players)
        configure_remote_play(self.world.owner, event, mode="table")
        for player in event.players.all():
            submit_list(player.user, player, WITH_UNIQUE)
        self.names |= {"event": event.slug, "room": start_round(event).matches.get().rooms.get().key}
        return event

    def entered_unique(self):
        event = self.refereed()
        self.do("enter_unique", ENTERED, unique="id")
        return event

    def refereed_game(self):
        event = self.entered_unique()
        self.do("rule_on_unique", {"confirm": True})
        act(self.world.rival, begin(event.rooms.get()), "concede")

    def late_room(self):
        self.do("check_in_to_room")
        self.world.event.rooms.update(opened_at=timezone.now() - timedelta(hours=1))

    def walk_in(self):
        self.names["player"] = self.world.event.players.filter(user=None).first().pk

    def public_lists(self):
        self.names["player"] = self.world.event.players.get(user=self.world.rival).pk
        self.do("enter_list", {"text": LIST})


def sign_in(world):
    world.as_owner, world.as_player = Api(world.owner), Api(world.player)
    return world


def examples_for(world):
    return (
        _for_newcomers(world)
        | _for_accounts(world)
        | _for_events(world)
        | _for_rounds(world)
        | _for_lists(world)
        | _for_judges(world)
        | _for_match_times()
        | _for_money(world)
        | _for_the_directory(world)
        | _for_the_shop_front()
        | _for_the_season(world)
        | _for_weekends(world)
    )


def _for_the_season(world):
    sheet = {"text": "Rank,Name,Points\n1,Ada,9\n2,Bo,7.5"}
    played = sheet | {"name": "Open", "starts_at": "2020-05-04T19:00Z", "game": "magic", "format": "modern"}
    own = world.event.players.get(user=world.player).profile_id
    return {
        "preview_standings": Example(sheet),
        "import_standings": Example(
            played | {"series": world.names["league"], "players": [{"row": 1, "profile": own}]}
        ),
        "correct_standings": Example(sheet, before=lambda scene: scene.do("import_standings", played, event="slug")),
        "weigh_event": Example({"event": world.event.slug, "weight": 1.5}),
        "adjust_series_points": Example({"profile": own, "points": 2, **REASON}),
    }


def _for_the_shop_front():
    until, second = {"until": "2100-01-15"}, {"day": "2100-01-08"}

    def upcoming(scene):
        scene.upcoming(starts_at=datetime(2100, 1, 1, 19, tzinfo=UTC))

    def repeated(scene):
        upcoming(scene)
        scene.do("repeat_event", until)

    return {
        "update_front": Example({"colour": "#8a1c4b", "address": "1 High Street"}),
        "set_logo": Example(picture()),
        "update_legal_pages": Example({"privacy": "# Privacy"}),
        "repeat_event": Example(until | {"skipped": ["2100-01-08"]}, before=upcoming),
        "set_repeat_end": Example({"until": "2100-01-22"}, before=repeated),
        **dict.fromkeys(["skip_date", "restore_date"], Example(second, before=repeated)),
        "publish_repeat": Example(before=repeated),
        "change_following": Example({"parts": ["venue", "extras"]}, before=repeated),
    }


def _for_newcomers(world):
    newcomer = {"name": "Zoé", "email": "zoe@example.org", "password": PASSWORD}
    event = make_event(world.owner, walk_ins=1, name="Tonight")
    link = {"token": link_path(event.players.get()).split("/")[-2]}
    return {
        "set_up_site": Example(
            newcomer | {"token": "printed", "organisation": "Club"},
            before=lambda _scene: SetupLink.objects.create(token_digest=digest("printed")),
        ),
        "sign_up": Example(newcomer),
        "ask_for_password_reset": Example({"email": world.player.email}),
        "create_token": Example({"email": world.player.email, "password": PASSWORD, "name": "App", "scopes": ["play"]}),
        "read_join_code": Example({"code": event.join_code}),
        "join_as_guest": Example({"code": event.join_code, "name": "Zoé"}),
        **dict.fromkeys(["read_private_link", "open_private_link", "claim_private_link"], Example(link)),
        "adopt_guest": Example({"token": Api(create_guest("Guest")).token}),
        "read_invitation": Example({"token": world.invitations[1]}),
    }


def _for_accounts(world):
    proof, with_code = {"password": PASSWORD}, {"password": PASSWORD}
    new_factor = proof | {"secret": FACTOR}

    def protect(_scene):
        with_code["code"] = set_second_factor(world.owner, FACTOR)[0]

    def leave_an_heir(_scene):
        for organisation in Organisation.objects.all():
            organisation.staff.create(user=world.rival, role="owner")

    return {
        "change_my_password": Example(proof | {"new_password": "another-long-password"}),
        "change_my_email": Example(proof | {"email": "boss@example.org"}),
        **dict.fromkeys(["export_my_account", "issue_password_link"], Example(proof)),
        "disconnect_provider": Example(proof | {"provider": "discord"}),
        "choose_my_mentions": Example({"wanted": False}),
        "update_site_policy": Example({"organisers": "anyone"}),
        "update_site_account": Example({"is_suspended": True, "may_create_organisations": False}),
        "hide_event": Example({"is_hidden": True}),
        "delete_my_account": Example(proof, before=leave_an_heir),
        "set_second_factor": Example(new_factor, before=lambda _scene: new_factor.update(secret_code=code_now(FACTOR))),
        **dict.fromkeys(["renew_recovery_codes", "remove_second_factor"], Example(with_code, before=protect)),
        "subscribe_to_push": Example(SUBSCRIPTION),
        "unsubscribe_from_push": Example({"endpoint": SUBSCRIPTION["endpoint"]}),
        "update_my_account": Example({"name": "Boss"}),
        "create_organisation": Example({"name": "Club"}),
        "rename_organisation": Example({"name": "Club"}),
        "invite_member": Example({"role": "judge"}),
        "invite_staff": Example({"role": "judge", "email": "judge@example.org"}),
        "accept_membership": Example({"token": world.invitations[0]}),
        "accept_event_role": Example({"token": world.invitations[1]}),
        "remove_member": Example(before=lambda s: s.names.update(grant=world.event.organisation.staff.last().pk)),
        "create_webhook": Example({"url": "https://hooks.test/a", "is_active": False}),
        "update_webhook": Example({"topics": ["round.published"]}),
        "adjust_points": Example({"points": -1, **REASON}),
        "create_series": Example({"name": "Cup", "events": [world.event.slug], "place_points": [3, 1]}),
        "update_series": Example({"best_events": 2}),
    }


def _for_events(world):
    unlinked = world.event.players.filter(user=None).last()
    new = {"organisation": world.names["organisation"], "game": "magic", "format": "modern", "name": "Open"}
    soon = (timezone.now() + timedelta(days=7)).isoformat()
    roster = base64.b64encode("Nom;Email\nZoé;zoe@example.org".encode("cp1252")).decode()
    return {
        "create_event": Example(new | {"starts_at": soon, "entry_fee": "5.00", "capacity": 8}),
        "update_event": Example({"venue": "Upstairs"}),
        "copy_event": Example({"name": "Next", "starts_at": soon}),
        "delete_event": Example(before=Scene.upcoming),
        "set_event_picture": Example(picture()),
        "finish_event": Example(before=Scene.between_rounds),
        "add_question": Example({"label": "Photos", "kind": "checkbox"}),
        "update_question": Example({"choices": ["S", "M", "L"]}),
        "update_my_details": Example({"real_name": "Ada King", "answers": {world.names["question"]: "M"}}),
        "update_hall": Example({"table_ranges": "1-10", "mails_players": False}),
        "announce": Example({"text": "Doors close at six"}),
        "add_entries": Example({"entries": [NEWCOMER]}, before=Scene.upcoming),
        "import_roster": Example({"file": roster}, before=Scene.upcoming),
        "update_entry": Example({"club": "North", "fixed_table": 9, "is_paid": True}),
        "undrop_entry": Example(before=lambda s: s.do("drop_entry")),
        "readmit_entry": Example(before=lambda s: s.do("drop_entry")),
        "admit_entry": Example(before=lambda s: s.upcoming(capacity=2)),
        "admit_late": Example(before=lambda s: start_round(s.upcoming(capacity=2))),
        "add_late_entry": Example(NEWCOMER | {"missed": "byes"}),
        "remove_absent": Example(before=lambda s: s.upcoming(check_in="desk")),
        "update_player": Example({"name": "Ada L."}),
        "relink_player": Example({"email": make_user().email}),
        "claim_entry": Example({"code": world.event.join_code, "player": unlinked.pk}),
        **dict.fromkeys(
            ["get_my_claim", "withdraw_my_claim"], Example(before=lambda s: claim_entry(unlinked, world.owner))
        ),
        "show_private_link": Example(before=Scene.walk_in),
        "register": Example(before=Scene.upcoming),
        "update_my_seat": Example({"wants_mail": False}),
        "get_my_chances": Example(before=lambda s: finish_round(Event.objects.get(pk=world.event.pk).rounds.last())),
        "import_event": Example(export_event(world.owner, world.hidden)),
        "export_spreadsheet": Example(query={"sheet": "players"}),
        "get_printout": Example(query={"kind": "pairings-by-name"}),
        "add_stage": Example({"system": "swiss", "planned_rounds": 2}),
        "update_stage": Example({"round_minutes": 40}),
        "remove_stage": Example(before=lambda s: s.names.update(stage=2)),
        "set_scoring": Example({"floor": "0.25", "tiebreakers": ["omw"]}),
        "make_cut": Example(before=Scene.between_rounds),
        "undo_cut": Example(before=lambda s: (s.between_rounds(), s.do("make_cut"))),
        **dict.fromkeys(
            ["reopen_cut", "keep_cut"],
            Example(REASON, before=lambda s: (s.between_rounds(), s.do("make_cut"), s.names.update(stage=2))),
        ),
        "get_bracket": Example(before=lambda s: (s.between_rounds(), s.do("make_cut"))),
        "seat_draft_pods": Example(before=lambda s: s.upcoming(format_key="draft")),
        "set_building_clock": Example({"minutes": 30}, before=lambda s: s.upcoming(format_key="sealed")),
    }


def _for_rounds(world):
    first, second = world.other.entries[0].number, world.spare.entries[0].number
    preview = REASON | {"preview": True}
    dropped = world.other.entries[0].number

    def after_a_drop(scene):
        scene.names["entry"] = dropped
        scene.do("drop_entry")

    return {
        "pair_round": Example(before=Scene.upcoming),
        **dict.fromkeys(["review_draft", "publish_round", "discard_draft", "pair_again"], Example(before=Scene.draft)),
        "take_back_round": Example(REASON),
        "restore_round": Example(before=lambda s: s.do("take_back_round", REASON)),
        "set_clock": Example({"minutes": 20}),
        "report_result": Example(WIN),
        "enter_result": Example(WIN),
        "list_result_versions": Example(before=lambda s: s.do("enter_result", WIN)),
        "extend_match": Example({"minutes": 3}),
        "move_match": Example({"table": 40}),
        "mark_no_show": Example({"entries": [world.names["entry"]]}),
        "enter_duel_results": Example({"duels": [{"position": 0, "score": WIN}]}, before=Scene.trios),
        "report_my_duel": Example(WIN, before=Scene.trios),
        "swap_entries": Example(preview | {"entries": [first, second]}),
        "pair_by_hand": Example(preview | {"tables": [[first, second]]}),
        "re_pair_tables": Example(REASON | {"tables": [world.other.table]}, before=after_a_drop),
    }


def _for_lists(world):
    def site_ruling(scene):
        scene.do("add_site_rulings", BAN)
        scene.names["ruling"] = FormatRuling.objects.last().pk

    def site_card(scene):
        scene.do("add_site_cards", SHEET)
        scene.names["card"] = AddedCard.objects.get(organisation=None).pk

    return {
        **dict.fromkeys(["check_list", "check_list_for_event", "enter_list"], Example({"text": LIST})),
        "submit_my_list": Example({"text": LIST, "name": "Mono blue"}, before=Scene.upcoming),
        "record_pool": Example({"text": LIST}, before=lambda s: s.upcoming(format_key="sealed")),
        **dict.fromkeys(["get_pool", "get_my_pool"], Example(before=Scene.pool)),
        "import_lists": Example({"text": f'Nobody,"{LIST}"'}),
        "get_play_rates": Example(before=Scene.public_lists),
        "accept_card": Example(REASON | {"name": "Homemade"}),
        "create_deck": Example({"game": "magic", "format": "modern", "name": "Blue", "text": LIST}),
        "update_deck": Example({"name": "Bluer"}),
        "add_card_to_deck": Example({"card": "Test Bolt"}, before=lambda _scene: store_cards(MAGIC, CARDS)),
        "find_cards": Example(query={"q": "test"}, before=lambda _scene: store_cards(MAGIC, CARDS)),
        "submit_my_deck": Example({"deck": world.names["deck"]}, before=Scene.upcoming),
        **dict.fromkeys(["create_plan", "replace_plan"], Example(PLAN)),
        "check_sideboarding": Example({"moves": PLAN["moves"]}),
        **dict.fromkeys(["add_site_rulings", "add_house_rulings"], Example(BAN)),
        "remove_site_ruling": Example(before=site_ruling),
        "create_house_format": Example({"name": "Budget", "game": "magic", "format": "modern"}),
        "use_house_format": Example({"house": world.names["house"]}),
        **dict.fromkeys(["add_site_cards", "add_own_cards"], Example(SHEET)),
        "remove_site_card": Example(before=site_card),
        "import_cards": Example(SHEET["text"].encode()),
    }


def _for_judges(world):
    offence = {"code": world.names["code"]}
    rule = {"name_en": "Noise", "category": "conduct", "base": "warning"}
    return {
        "propose_penalty": Example(query=offence),
        "issue_penalty": Example(offence | REASON | {"sanction": "game_loss", "played": [0, 0]}),
        "penalise_spectator": Example({"name": "Sam", "code": "4.1"}),
        "amend_penalty": Example(offence | REASON),
        "rescind_penalty": Example(REASON),
        "uphold_penalty": Example(before=lambda s: s.do("appeal_my_penalty")),
        "save_house_rule": Example(rule, before=lambda s: s.names.update(game="wakfu")),
        "reset_house_rule": Example(before=lambda s: s.names.update(game="wakfu")),
        "watch_table": Example({"watching": True, "turn": 0}),
        "tick_lines": Example({"ticked": ["main:Island"]}),
        "judge_deck_as_found": Example(query={"game": 2, "added": "Opt"}),
        "finish_deck_check": Example({"penalty": offence, "corrected_list": "60 Island"}),
        "import_rulebook": Example(RULEBOOK.encode()),
        "open_practice": Example(PRACTICE),
        **dict.fromkeys(["play_again", "close_practice"], Example(before=Scene.practice)),
        "get_table": Example(query={"since": 0}, before=Scene.game),
        "play_move": Example(CONCESSION, before=Scene.game),
        **dict.fromkeys(["list_room_games", "replay_game"], Example(before=Scene.finished_game)),
        "list_watched_tables": Example(before=lambda s: s.do("configure_remote_play", {"spectators": True})),
        "share_link": Example({"link": "https://meet.test/ada"}),
        **dict.fromkeys(["present_deck", "concede_match"], Example(before=Scene.between_games)),
        "say": Example({"text": "Hello"}),
        "configure_remote_play": Example({"spectators": True}),
        "record_room_no_show": Example(before=Scene.late_room),
        "explore_position": Example(
            {"position": {"players": [{}, {}], "moves": [{"pass": True}]}}, before=Scene.refereed
        ),
        "take_position": Example(query={"step": 0}, before=Scene.refereed_game),
        "get_my_coverage": Example(before=Scene.refereed),
        "enter_unique": Example(ENTERED, before=Scene.refereed),
        "list_entered_uniques": Example(before=Scene.entered_unique),
        "rule_on_unique": Example({"confirm": True}, before=Scene.entered_unique),
        "enter_practice_unique": Example(ENTERED | {"game": "altered"}, before=Scene.refereed),
        "set_table_settings": Example({"card_images": True}),
    }


def _for_match_times():
    time = (timezone.now() + timedelta(days=1)).replace(second=0, microsecond=0)
    one, several = {"time": time.isoformat()}, {"times": [time.isoformat()]}

    def paired(scene):
        event = scene.upcoming(players=[scene.world.player, scene.world.rival], walk_ins=0, minutes=7 * 24 * 60)
        match = start_round(event).matches.get()
        scene.names["match"] = match.pk
        offer_times(scene.world.rival, match, [time])

    def agreed(scene):
        paired(scene)
        scene.do("accept_time", one)

    return {
        "configure_round_calendar": Example({"round_days": 7, "ends_on": 6, "ends_at_hour": "20:00"}),
        "get_my_match_time": Example(before=paired),
        "get_my_match_calendar": Example(before=agreed),
        "offer_times": Example(several, before=paired),
        **dict.fromkeys(["accept_time", "withdraw_time"], Example(one, before=paired)),
        "cancel_time": Example(one, before=agreed),
        "choose_my_zone": Example({"time_zone": "America/Toronto"}),
    }


def _for_weekends(world):
    weekend, agrees = world.event.weekend, Example({"agrees": True})
    token = invite_weekend_staff(world.owner, weekend, "judge").split("/")[-2]
    return {
        "create_weekend": Example({"name": "Open", "tables": "1-40"}),
        "update_weekend": Example({"tables": "1-50"}),
        "delete_weekend": Example(before=lambda s: s.do("remove_from_weekend")),
        "add_to_weekend": Example({"event": world.hidden.slug}),
        "invite_weekend_staff": Example({"role": "judge"}),
        "accept_weekend_role": Example({"token": token}),
        "create_queue": Example({"name": "Draft", "game": "magic", "format": "draft"}),
        "update_queue": Example({"size": 2}),
        "add_to_queue": Example({"name": "Zoé"}),
        "join_queue_as_guest": Example({"name": "Zoé", "code": weekend.join_code}),
        "score_feature": Example({"wins": [1, 0]}, before=lambda s: s.do("feature_match")),
        "set_my_stream_agreement": agrees,
        "set_stream_agreement": Example({"agrees": False}),
    }


def _for_the_directory(world):
    other = add_profile(world.owner, world.event.organisation, "Ada L.")
    mail, walk_in = {"subject": "Parking", "body": "Behind the shop."}, world.event.players.filter(user=None).first()

    def with_readers(scene):
        settings.MAIL_SERVER = "mail.test"
        scene.do("set_my_news", {"wanted": True})

    def merged(scene):
        scene.names["profile"] = other.pk
        scene.do("merge_profiles", {"into": world.names["profile"]})

    return {
        **dict.fromkeys(["mail_players", "mail_news"], Example(mail, before=with_readers)),
        **dict.fromkeys(["add_profile", "edit_profile"], Example({"name": "Sam"})),
        "add_note": Example({"text": "Plays on Fridays"}),
        "bar_profile": Example(REASON),
        "merge_profiles": Example({"into": other.pk}),
        "undo_merge": Example(before=merged),
        "erase_profile": Example(before=lambda s: s.names.update(profile=other.pk)),
        "tell_apart": Example({"other": other.pk}),
        "add_known_player": Example({"name": "Sam"}, before=Scene.upcoming),
        "confirm_players": Example({"matches": [{"player": walk_in.pk, "profile": walk_in.profile_id}]}),
        "identify_player": Example({"profile": other.pk}, before=lambda s: s.names.update(player=walk_in.pk)),
        "set_my_news": Example({"wanted": True}),
        "open_credit": Example({}),
    }


def _for_money(world):
    cash, pair = {"amount": "1.10", "method": "cash"}, {"entries": [1, 2]}

    def finished(scene):
        event = scene.upcoming(rounds=1, cut=0)
        play_round(event)
        finish_event(world.owner, event)
        scene.do("add_prize", {"first_rank": 1, "last_rank": 4, "amount": "5"})

    def handed_over(scene):
        finished(scene)
        scene.do("hand_over_prize")

    def with_stripe(scene):
        settings.STRIPE_API_URL = shared_stand_in().url
        scene.do("connect_stripe", {"secret_key": KEY})

    def paid_online(scene):
        with_stripe(scene)
        scene.do("start_checkout", checkout="url")
        shared_stand_in().pay(scene.names["checkout"].rpartition("/")[2])
        tend_online_payments()

    def refund_due(scene):
        paid_online(scene)
        scene.do("cancel_event")

    def key_lost(scene):
        with_stripe(scene)
        scene.do("start_checkout")
        StripeAccount.objects.update(secret_key="sk_test_revokedkey")

    other = add_customer(world.owner, world.event.organisation, "Zoé", "EUR")
    return {
        **dict.fromkeys(["record_payment", "record_refund"], Example(cash)),
        "add_price": Example({"name": "Student", "amount": "4"}),
        "choose_price": Example({"price": world.names["price"]}),
        "settle_entries": Example(pair | {"method": "card"}),
        "add_prize": Example({"wins": 3, "goods": "A booster"}),
        "split_prizes": Example(pair),
        "undo_split": Example(before=lambda s: s.do("split_prizes", pair)),
        "hand_over_prize": Example(before=finished),
        "take_back_prize": Example(before=handed_over),
        "connect_stripe": Example({"secret_key": KEY}, before=with_stripe),
        "start_checkout": Example(before=with_stripe),
        "send_refund": Example({"amount": "1"}, before=paid_online),
        "send_due_refunds": Example(before=refund_due),
        "abandon_stripe": Example(before=key_lost),
        "add_customer": Example({"name": "Sam"}),
        "adjust_credit": Example({"amount": "-1", "note": "Sleeves"}),
        "merge_customers": Example({"into": other.pk}),
    }
