"""Questions, consent and real names, on every way in and out."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test import Client

from accounts.actions.personal_data import delete_account
from tests.support.api import Api, failure
from tests.support.browser import form_on
from tests.support.event_file import bring_in, repack, rows_in
from tests.support.factories import make_event, make_user, owner_of, start_round
from tournaments.actions.drops import drop_entry
from tournaments.actions.entries import update_own_details
from tournaments.actions.events import copy_event
from tournaments.actions.files import export_event
from tournaments.actions.guests import relink_player
from tournaments.actions.questions import add_question, update_question
from tournaments.actions.registration import add_walk_ins, register
from tournaments.links import link_path
from tournaments.models import Answer, Player
from tournaments.queries.registration import find_entries
from web.errors import ActionRefusedError

pytestmark = pytest.mark.django_db


def ask(event):
    owner = owner_of(event)
    return [
        add_question(owner, event, label="Your <Riot> ID", is_required=True),
        add_question(owner, event, label="Shirt", kind="choice", choices=["S", "Très grand"]),
        add_question(owner, event, label="Born", kind="date"),
        add_question(owner, event, label="I accept the rules", kind="checkbox", is_required=True),
    ]


def typed(questions, *values):
    return {f"question_{each.pk}": value for each, value in zip(questions, values, strict=True) if value}


def given(questions, *values):
    return {each.pk: value for each, value in zip(questions, values, strict=True)}


def values(event):
    return list(Answer.objects.filter(player__event=event).values_list("value", flat=True))


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.mark.parametrize("has_account", [True, False])
def test_answers_and_the_real_name_reach_the_desk_alone_and_go_with_the_account(owner, has_account):
    event = make_event(owner, walk_ins=1)
    questions, home = ask(event), event.get_absolute_url()
    client = browser_of(make_user("Zoé Martin")) if has_account else Client()
    door, names = f"{home}register/" if has_account else event.join_path, {"name": "Zozo", "real_name": "Zoé Martin"}
    for answers in (("", "", "", "on"), ("z#EUW", "", "", ""), ("z#EUW", "XL", "", "on"), ("z#EUW", "", "4/3", "on")):
        assert "Your &lt;Riot&gt; ID" in client.post(door, names | typed(questions, *answers)).text
    assert event.entries.count() == 1
    client.post(door, names | typed(questions, "z#EUW", "Très grand", "2004-03-04", "on"))
    assert values(event) == ["z#EUW", "Très grand", "2004-03-04", "yes"]
    start_round(event)

    pages = [home + path for path in ("", "players/", "event.json", "pairings/", "standings/")]
    public = "".join(Client().get(path).text for path in [*pages, f"/api/v1{home}entries/"])
    assert ("Zozo" in public, "Martin" in public, "z#EUW" in public) == (True, False, False)
    desk = browser_of(owner)
    assert ["Zoé Martin" in (page := desk.get(f"{home}desk/").text), "z#EUW" in page] == [True, True]
    assert [str(entry) for words in ("martin zoe", "Z#euw") for entry in find_entries(event, words)] == ["Zozo"] * 2
    assert "z#EUW" not in desk.get(f"{home}log/").text

    delete_account(event.players.get(name="Zozo").user)
    assert values(event) == []
    assert "Martin" not in repr([list(Player.objects.values()), list(event.log.values())])


def test_a_tick_keeps_its_date_and_its_wording_and_can_be_taken_back(owner):
    event, zoe = make_event(owner), make_user("Zoé")
    rules = add_question(owner, event, label="Old rules", kind="checkbox", is_required=True)
    client, page = browser_of(zoe), f"{event.get_absolute_url()}seat/details/"
    register(zoe, event, answers={rules.pk: True})
    first = Answer.objects.get()
    client.post(page, form_on(client.get(page), "real_name"))
    assert Answer.objects.values_list("pk", "given_at", "by_staff").get() == (first.pk, first.given_at, False)

    update_question(owner, rules, label="New rules")
    desk, entry = browser_of(owner), f"{event.get_absolute_url()}desk/1/"
    desk.post(entry, form_on(desk.get(entry), "awarded_byes"))
    assert (Answer.objects.get().wording, find_entries(event, group="unanswered").count()) == ("Old rules", 1)
    assert "needs some answers" in client.get(f"{event.get_absolute_url()}seat/").text
    client.post(page, form_on(client.get(page), "real_name") | typed([rules], "on"))
    second = Answer.objects.get()
    assert (second.wording, second.value, second.given_at > first.given_at) == ("New rules", "yes", True)

    client.post(page, {"name": "Zoé"})
    assert (values(event), find_entries(event, group="unanswered").count()) == (["no"], 1)


def test_nobody_agrees_to_words_that_changed_while_their_page_was_open(owner):
    event, client = make_event(owner), browser_of(make_user("Zoé"))
    photos = add_question(owner, event, label="Photos in the shop", kind="checkbox")
    page, tick = f"{event.get_absolute_url()}register/", typed([photos], "on")
    form = form_on(client.get(page), "real_name")
    update_question(owner, photos, label="Photos anywhere")
    refused = client.post(page, form | tick)
    assert ("have just changed" in refused.text, event.entries.count()) == (True, 0)
    client.post(page, form_on(refused, "real_name") | tick)
    assert Answer.objects.get().wording == "Photos anywhere"


def test_a_teammate_is_asked_on_opening_their_link(owner, client):
    event = make_event(owner, team_size=2)
    questions = ask(event)
    entry = register(make_user("Ana"), event, teammates=["Bob"], answers=given(questions, "ana#1", "", "", True))
    assert list(find_entries(event, group="unanswered")) == [entry]
    page = client.post(link_path(entry.players.get(name="Bob"))).url
    client.post(page, {"name": "Bobby"} | typed(questions, "bob#2", "", "", "on"))
    assert list(find_entries(event, group="unanswered")) == []
    assert (event.entries.get().name, entry.players.last().real_name) == ("Ana & Bobby", "Bob")


def test_the_desk_answers_for_one_walk_in_and_is_never_held_up(owner):
    event, desk = make_event(owner), browser_of(owner)
    questions, home = ask(event), event.get_absolute_url()
    answers = typed(questions, "a#1", "S", "", "on")
    assert "one player at a time" in desk.post(f"{home}desk/", {"names": "Ana\nBob"} | answers).text
    desk.post(f"{home}desk/", {"names": "Ana"} | answers)
    desk.post(f"{home}desk/", {"names": "Bob"})
    assert list(Answer.objects.values_list("value", "by_staff")) == [("a#1", True), ("S", True), ("yes", True)]
    assert [str(entry) for entry in find_entries(event, group="unanswered")] == ["Bob"]
    start_round(event)
    desk.post(f"{home}control/late-entry/", {"name1": "Cy", "missed": "losses"} | typed(questions, "c#3", "", "", ""))
    assert event.players.get(name="Cy").answers.get().value == "c#3"


def test_the_api_asks_and_checks_every_question(owner):
    event, zoe = make_event(owner), Api(make_user("Zoé Martin"))
    questions, home = ask(event), f"events/{event.slug}/"
    for answers, refusal in (
        (given(questions, "z", "", "", False), (409, "answer_needed")),
        (given(questions, "z", "XL", "", True), (400, "invalid")),
        (given(questions, "z", "", "2004-02-30", True), (400, "invalid")),
        (given(questions, "z" * 201, "", "", True), (400, "invalid")),
        (given(questions, ["z"], "", "", True), (400, "invalid")),
        ({10**9: "z"}, (409, "no_question")),
    ):
        assert failure(zoe("POST", f"{home}me/", {"answers": answers})) == refusal
    assert failure(zoe("POST", f"{home}me/", {"answer": "z"})) == (409, "answer_needed")
    zoe("POST", f"{home}me/", {"name": "Zozo", "answers": given(questions, "z", "tres GRAND", "", True)})
    assert failure(zoe("PATCH", f"{home}me/details/", {"answers": {questions[0].pk: ""}})) == (409, "answer_needed")
    guest = {"code": event.join_code, "name": "Malo", "answers": given(questions, "m", "", "", True)}
    assert Api()("POST", "guests/", guest).status_code == 201
    player = Api(owner).get(f"{home}desk/", q="Zozo")["results"][0]["players"][0]
    assert (player["real_name"], [each["value"] for each in player["answers"]]) == (
        "Zoé Martin",
        ["z", "Très grand", True],
    )


def test_the_released_question_and_answer_fields_keep_working(owner):
    event, api = make_event(owner), Api(owner)
    home = f"events/{event.slug}/"
    assert api("PATCH", home, {"question": "Riot ID"}).json()["question"] == "Riot ID"
    assert Api(make_user("Ana"))("POST", f"{home}me/", {"answer": "ana#1"}).status_code == 201
    assert Api(make_user("Bob"))("POST", f"{home}me/", {}).status_code == 201
    assert api("PATCH", f"{home}entries/2/", {"answer": "bob#2"}).json()["answer"] == "bob#2"
    for question in ("", "Your ID"):
        assert api("PATCH", home, {"question": question}).json()["question"] == question
        assert [entry["answer"] for entry in api.get(f"{home}desk/")["results"]] == ["ana#1", "bob#2"]
    update_question(owner, event.questions.get(), label="ID")
    assert api.get(home)["question"] == "ID"


@pytest.mark.parametrize("question", ["Riot ID", ""])
def test_an_event_file_with_the_single_question_migrates(owner, question):
    rows = rows_in(export_event(owner, make_event(owner, walk_ins=2)))
    rows[0]["values"]["question"] = question
    for row, answer in zip([row for row in rows if row["table"] == "tournaments.entry"], ["", "p#2"], strict=True):
        row["values"]["answer"] = answer
    event = bring_in(repack(rows))
    assert list(event.questions.values_list("label", "is_asked")) == [(question or "Answer", bool(question))]
    assert list(Answer.objects.values_list("player__name", "value")) == [("P002", "p#2")]


@pytest.mark.django_db(transaction=True)
def test_the_single_question_of_a_database_migrates(owner):
    event, silent = make_event(owner, walk_ins=2), make_event(owner, walk_ins=1)
    executor = MigrationExecutor(connection)
    key = next(key for key in executor.loader.graph.nodes if key[1].endswith("_single_question"))
    apps = executor.loader.project_state(key).apps
    entries = apps.get_model("tournaments", "Entry")
    with connection.schema_editor() as editor:
        editor.execute("ALTER TABLE tournaments_entry ADD COLUMN answer varchar(200) NOT NULL DEFAULT ''")
    try:
        type(event).objects.filter(pk=event.pk).update(question="Riot ID")
        entries.objects.filter(number=1).update(answer="p#1")
        executor.loader.graph.nodes[key].operations[0].code(apps, None)
    finally:
        with connection.schema_editor() as editor:
            editor.execute("ALTER TABLE tournaments_entry DROP COLUMN answer")
    found = Answer.objects.order_by("player").values_list("player__event", "value", "wording", "question__is_asked")
    assert list(found) == [(event.pk, "p#1", "Riot ID", True), (silent.pk, "p#1", "Answer", False)]


def test_a_copy_asks_the_same_and_a_regular_keeps_their_public_name(owner):
    event, zoe = make_event(owner), make_user("Zoé Martin")
    questions = ask(event)
    register(zoe, event, name="Zozo", answers=given(questions, "z", "", "", True))
    following = copy_event(owner, event, name="Next", starts_at=event.starts_at + timedelta(weeks=1))
    assert [str(each) for each in following.questions.all()] == [str(each) for each in questions]
    assert values(following) == []
    following.questions.all().delete()
    browser_of(zoe).post(f"{following.get_absolute_url()}register/")
    assert following.players.values_list("name", "real_name").get() == ("Zozo", "Zoé Martin")


def test_a_public_name_changes_until_round_1(owner):
    zoe = make_user("Zoé Martin")
    event = make_event(owner, players=[zoe], walk_ins=1)
    update_own_details(zoe, event.players.get(user=zoe), name="Zozo", real_name="")
    drop_entry(zoe, event.entries.get(name="Zozo"))
    assert register(zoe, event).name == "Zozo"
    start_round(event)
    with pytest.raises(ActionRefusedError, match="ask the desk"):
        update_own_details(zoe, event.players.get(user=zoe), name="Other")


def test_answers_follow_their_account_and_never_pass_to_another(owner):
    event, zoe = make_event(owner, question="ID"), make_user("Zoé")
    listed = add_walk_ins(owner, event, ["Zoé"])[0].players.get()
    register(zoe, event, real_name="Zoé Martin", answer="z#1")
    relink_player(owner, listed, zoe)
    assert list(Answer.objects.values_list("player", "player__real_name")) == [(listed.pk, "Zoé Martin")]
    relink_player(owner, listed, make_user("Other"))
    assert (values(event), event.players.exclude(real_name="").count()) == ([], 0)


def test_bad_questions_are_refused_and_answers_are_not_lost_by_accident(owner):
    event, desk = make_event(owner, question="ID"), browser_of(owner)
    for terms in ({"label": " id "}, {"label": "x" * 121}, {"label": "A", "kind": "choice", "choices": ["é", "E"]}):
        with pytest.raises((ActionRefusedError, ValidationError)):
            add_question(owner, event, **terms)
    question, page = event.questions.get(), f"{event.get_absolute_url()}settings/registration/questions/"
    register(make_user(), event, answer="z")
    with pytest.raises(ActionRefusedError, match="cannot change"):
        update_question(owner, question, kind="date")
    desk.post(f"{page}{question.pk}/remove/", {"seen_answers": 0})
    assert values(event) == ["z"]
    desk.post(page, {"label": "Shirt", "kind": "choice", "choices": "S\r\n\r\n M \r\n"})
    desk.post(f"{page}{question.pk}/remove/", {"seen_answers": 1})
    event.refresh_from_db()
    assert (values(event), event.question, event.questions.get().choices) == ([], "", ["S", "M"])
