import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.support.factories import make_event, owner_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def event():
    return make_event()


@pytest.fixture
def send(client, event):
    """Post a roster's text, or press a button of the preview `after`, as a browser would."""
    client.force_login(owner_of(event))

    def send(after=None, **fields):
        if after:
            shown = after.context
            fields = {
                "previewed": shown["packed"],
                "read_as": shown["read_as"],
                "shown": len(shown["shown"]),
                "role": [column.role for column in shown["columns"]],
                "keep": list(range(len(shown["shown"]))),
            } | fields
        return client.post(reverse("tournaments:roster", args=[event.slug]), fields)

    return send


def names(event):
    return sorted(event.entries.values_list("name", flat=True))


def test_unticked_lines_are_not_added_even_when_the_form_is_sent_twice(send, event):
    preview = send(text="Zoé Martin\nCheers\nLéo Petit")
    send(preview, keep=[0, 2])
    send(preview, keep=[0, 2])
    assert names(event) == ["Léo Petit", "Zoé Martin"]


def test_other_columns_are_previewed_before_anybody_is_added(send, event):
    again = send(send(text="Lyon;Zoé Martin;1\nParis;Léo Petit;2"), role=["club", "name", ""])
    assert (again.status_code, names(event)) == (200, [])
    send(again)
    assert sorted(event.entries.values_list("name", "club")) == [("Léo Petit", "Paris"), ("Zoé Martin", "Lyon")]


def test_columns_without_a_name_keep_the_preview_and_its_ticks(send):
    again = send(send(text="Nom;Club\nAna;Lyon\nBob;Nice"), role=["", "club"], keep=[1])
    assert "No column holds the players’ names" in again.text
    assert (again.context["read_as"], again.context["unticked"]) == ("name,club", {0})


def test_entries_past_those_shown_are_added(send, event):
    send(send(text="\n".join(f"Ana {number}" for number in range(1100))))
    assert event.entries.count() == 1100


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman"])
def test_a_name_that_is_read_in_the_wrong_encoding_is_pointed_out(send, encoding):
    for name in ("Léo", "Jérôme", "Benoît", "Björn", "Jürgen", "María", "Ramón", "ZOÉ", "Ève", "Özil", "D’Amico"):
        page = send(file=SimpleUploadedFile("players.csv", f"Ana Roy\n{name}".encode(encoding))).text
        assert ("If the letters of" in page) == (name not in page), name
