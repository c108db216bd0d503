import pytest
from django.utils import translation

from tests.support.browser import form_on
from tests.support.factories import make_event, make_user
from tournaments.actions.events import copy_event
from tournaments.actions.questions import add_question
from tournaments.actions.registration import import_roster, register
from tournaments.exports import players_rows, write_csv, write_xlsx
from tournaments.models import Answer
from tournaments.roster_columns import read_players


@pytest.mark.parametrize(("language", "write"), [("en", write_csv), ("fr", lambda rows: write_xlsx(rows, "P"))])
def test_the_players_sheet_reads_back_whole(owner, language, write):
    event = make_event(owner, walk_ins=1, time_zone="Europe/Paris")
    asked = {"First name": "Zoé", "Last name": "Martin", "Status": "Cancelled", "Club": "=1+1", "Nom": "Z"}
    answers = {add_question(owner, event, label=label).pk: value for label, value in asked.items()}
    answers[add_question(owner, event, label="Born", kind="date").pk] = "2004-03-04"
    answers[add_question(owner, event, label="Photos?", kind="checkbox").pk] = True
    register(make_user("Zoé Martin"), event, name="Zozo", answers=answers)
    Answer.objects.update(given_at="2026-03-04T18:30Z")
    copy = copy_event(owner, event, name="Copy", starts_at=event.starts_at)
    with translation.override(language):
        import_roster(owner, copy, write(players_rows(event)))
    assert list(copy.players.values_list("name", "real_name")) == [("P001", ""), ("Zozo", "Zoé Martin")]
    read = Answer.objects.filter(player__event=copy)
    assert [each.value for each in read] == [*asked.values(), "2004-03-04", "yes"]
    assert read.last().given_at.isoformat() == "2026-03-04T18:30:00+00:00"


@pytest.mark.parametrize(
    "text",
    [
        "Real name,Public name\nZoé Martin,Zozo\nAna Roy,",
        "Prénom;Nom;Nom public\nZoé;Martin;Zozo\nAna;Roy;",
        "Real name,Name\nZoé Martin,Zozo\n,Ana Roy",
        "Pseudo;Nom réel\nZozo;Zoé Martin\n;Ana Roy",
    ],
)
def test_a_real_name_beside_a_public_one_stays_private(owner, text):
    players = read_players(make_event(owner), text)[0]
    assert [(each.name, each.real_name) for each in players] == [("Zozo", "Zoé Martin"), ("Ana Roy", "")]


def test_a_list_of_real_names_does_not_add_a_player_again(owner):
    event = make_event(owner)
    register(make_user("Zoé Martin"), event, name="Zozo")
    assert [entry.name for entry in import_roster(owner, event, "Zoé Martin\nAna Roy")] == ["Ana Roy"]


@pytest.mark.parametrize(
    ("language", "cells", "days", "notes"),
    [
        ("en", ["04/03/2004", "25/03/2004"], ["2004-03-04", "2004-03-25"], 0),
        ("fr", ["3/4/2004", "3/25/2004"], ["2004-03-04", "2004-03-25"], 0),
        ("en", ["04/03/2004", "2004/3/25"], [None, "2004-03-25"], 1),
        ("fr", ["04.03.2004", "1er août 2004"], ["2004-03-04", "2004-08-01"], 1),
        ("en", ["March 4, 2004", "31/02/2004"], ["2004-03-04", None], 1),
    ],
)
def test_dates_are_read_as_their_column_spells_them_or_named_in_a_note(owner, language, cells, days, notes):
    event = make_event(owner)
    born = add_question(owner, event, label="Born on?", kind="date")
    with translation.override(language):
        players, said, _columns = read_players(event, f"Name;BORN ON *\nAna;{cells[0]}\nBob;{cells[1]}")
    assert ([each.answers.get(born.pk) for each in players], len(said)) == (days, notes)


def test_a_column_is_given_to_a_question_in_the_preview(owner, client):
    event = make_event(owner)
    shirt = add_question(owner, event, label="Shirt", kind="choice", choices=["S", "M"])
    client.force_login(owner)
    page = f"{event.get_absolute_url()}desk/roster/"
    preview = client.post(page, {"text": "Name,Email,Size\nAna,,m\nBob,,XL"})
    roles = {"role": ["name", "email", f"question_{shirt.pk}"]}
    preview = client.post(page, form_on(preview, "previewed") | roles)
    assert "it is none of the choices" in preview.text
    client.post(page, form_on(preview, "previewed") | roles)
    assert (event.entries.count(), list(Answer.objects.values_list("player__name", "value"))) == (2, [("Ana", "M")])
