"""Each role against each route of the URL map, and what each of them can read."""

from accounts.actions.people import create_guest
from accounts.api.requests import accepted_scopes
from accounts.models import Role, TokenScope
from accounts.permissions import ROLES_ALLOWED, Permission
from ronde.api_urls import urlpatterns
from tests.support.api import ENDPOINTS, Api, address, failure, undone
from tests.support.api_examples import Example, examples_for
from tests.support.factories import finish_round, make_event, make_user, owner_of
from tournaments.actions.rounds import pair_round
from web.pages import Audience

FEW = (Audience.PLAYER, Audience.ADMINISTRATOR)
SECRETS = ("card", "notes", "question", "mail", "staff", "hook", "plan", "chat", "event")
JUDGES = {"card", "notes", "question", "chat"}
DESK = {"card", "mail", "join code"}
OPEN_POSTS = {
    "join_queue_as_guest",
    *("check_list", "sign_up", "ask_for_password_reset", "create_token", "set_up_site"),
    *("read_join_code", "join_as_guest", "read_private_link", "open_private_link", "claim_entry"),
}


def member(world, role):
    user = make_user(str(role))
    world.event.organisation.staff.create(user=user, role=role)
    return user


def knock(api, endpoint, names):
    """With a body that no endpoint takes, so that a write which is let in changes nothing."""
    return api(endpoint.method, address(endpoint, names), b"x", kind="multipart/form-data").status_code


def test_every_route_is_classified():
    assert [each.name for each in urlpatterns if not hasattr(each.callback, "endpoints")] == ["docs", "unknown"]
    assert sum(len(getattr(each.callback, "endpoints", ())) for each in urlpatterns) == len(ENDPOINTS)
    assert {name for name, each in ENDPOINTS.items() if each.method != "GET" and not each.writes} == OPEN_POSTS


def test_each_role_gets_in_where_the_permission_table_says(world):
    callers = {role: Api(member(world, role)) for role in Role}
    callers |= {"player": world.as_player, "stranger": Api(owner_of(make_event())), "guest": Api(create_guest("Guest"))}
    callers["administrator"] = Api(make_user(is_administrator=True))
    audiences = {Audience.PLAYER: {"player"}, Audience.ADMINISTRATOR: {"administrator"}}
    for endpoint in (each for each in ENDPOINTS.values() if isinstance(each.access, Permission) or each.access in FEW):
        admitted = {who for who, api in callers.items() if knock(api, endpoint, world.names) != 403}
        assert admitted == (ROLES_ALLOWED | audiences)[endpoint.access], endpoint.route
    for endpoint in (each for each in ENDPOINTS.values() if each.access is Audience.ACCOUNT):
        assert knock(callers["guest"], endpoint, world.names) == 403, endpoint.route


def test_other_methods_are_refused(world):
    for endpoints in (each.callback.endpoints for each in urlpatterns if hasattr(each.callback, "endpoints")):
        path = address(next(iter(endpoints.values())), world.names)
        for method in sorted({"GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"} - endpoints.keys()):
            assert failure(world.as_owner(method, path)) == (405, "method_not_allowed"), (method, path)


def test_only_public_endpoints_answer_without_a_token_and_cookies_do_not_count(world):
    anonymous = Api()
    anonymous.client.force_login(world.owner)
    for endpoint in ENDPOINTS.values():
        if endpoint.access is not Audience.PUBLIC:
            assert knock(anonymous, endpoint, world.names) == 401, endpoint.route


def test_a_token_without_the_scope_or_read_only_is_refused(world):
    reader, tokens = Api(world.owner, is_read_only=True), {}
    for endpoint in ENDPOINTS.values():
        path = address(endpoint, world.names)
        if scopes := accepted_scopes(endpoint):
            if scopes not in tokens:
                tokens[scopes] = Api(world.owner, set(TokenScope) - set(scopes))
            assert failure(tokens[scopes](endpoint.method, path)) == (403, "missing_scope"), path
        if endpoint.writes:
            assert failure(reader(endpoint.method, path)) == (403, "read_only_token"), path


def test_ids_of_another_organisation_are_not_found_through_ones_own(world):
    own = make_event(walk_ins=2)
    stranger, examples = Api(owner_of(own)), examples_for(world)
    names = world.names | {"event": own.slug, "organisation": own.organisation.slug}
    foreign = ("round_id", "match", "player", "webhook", "decklist", "house", "card", "call_id", "check", "no_show")
    foreign += ("deck",)
    foreign += ("adjustment", "league_adjustment")
    foreign += ("announcement", "accepted", "league", "penalty", "token_id", "price", "prize", "line", "customer")
    foreign += ("weekend",)
    foreign += ("profile", "note")
    tried = [each for each in ENDPOINTS.values() if any(f":{name}>" in each.route for name in foreign)]
    assert len(tried) > 60
    for endpoint in (each for each in tried if each.access not in FEW):
        example = examples.get(endpoint.handler.__name__, Example())
        with undone():
            reply = stranger(endpoint.method, address(endpoint, names), example.body, query=example.query)
        assert reply.status_code == 404, endpoint.route


def readable_by(api, world, examples):
    text = ""
    for name, endpoint in ENDPOINTS.items():
        if endpoint.method == "GET" and name not in ("get_schema", "get_printout", "get_my_account"):
            reply = api("GET", address(endpoint, world.names), query=examples.get(name, Example()).query)
            text += reply.content.decode(errors="replace").lower()
    secrets = {"join code": world.event.join_code.lower(), "account": world.player.email}
    secrets |= {word: f"hush{word}" for word in SECRETS}
    assert not any(player.link_salt.lower() in text for player in world.event.players.all())
    return {name for name, secret in secrets.items() if secret in text}


def test_secrets_reach_only_those_who_may_see_them(world):
    callers = {
        "anonymous": (Api(), set()),
        "another organisation's owner": (Api(owner_of(make_event())), set()),
        "a guest": (Api(create_guest("Guest")), set()),
        "another player": (Api(world.rival), set()),
        "the player": (world.as_player, {"card", "plan", "chat"}),
        "the player, without the play scope": (Api(world.player, ["results"]), set()),
        "scorekeeper": (Api(member(world, Role.SCOREKEEPER)), DESK),
        "judge": (Api(member(world, Role.JUDGE)), JUDGES),
        "owner": (world.as_owner, JUDGES | DESK | {"staff", "hook", "event", "account"}),
        "owner, read-only": (Api(world.owner, is_read_only=True), JUDGES | DESK | {"staff", "event", "account"}),
        "owner, with the results scope": (Api(world.owner, ["results"]), set()),
    }
    examples = examples_for(world)
    for who, (api, expected) in callers.items():
        assert readable_by(api, world, examples) == expected, who


def test_a_draft_is_not_found_by_players_or_judges(world):
    finish_round(world.round)
    draft = pair_round(world.owner, world.event)
    base = f"events/{world.event.slug}/"
    paths = [f"rounds/{draft.pk}/{part}" for part in ("", "matches/", "draw/", "check/")]
    for api in (Api(), world.as_player, Api(member(world, Role.JUDGE)), Api(world.owner, ["results"])):
        for path in (*paths, f"matches/{draft.matches.first().pk}/"):
            assert failure(api("GET", base + path)) == (404, "not_found")
        assert api.get(f"{base}rounds/", status="draft")["count"] == api.get(f"{base}matches/", round=3)["count"] == 0
    assert world.as_player.get(f"{base}me/")["round"]["number"] == 2
    assert world.as_owner.get(base + paths[1])["count"] == 4
